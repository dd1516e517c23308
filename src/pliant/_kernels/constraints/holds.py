"""Holds: each particle of a held body has no weight, and hangs on a damped spring from its home.

With the body's frequency w and damping ratio z, an implicit step of a = w^2 (home - x) - 2 z w v is

    x = (x_free + k home + c x_start) / (1 + k + c),   k = w^2 h^2,   c = 2 z w h
"""

from math import pi

from pliant._compiler.lang import inline, kernel
from pliant._kernels.constraints.shape_matching import KNOTTED
from pliant._kernels.maths import winding
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State


@inline
def _is_held(s: State, p: int) -> bool:
    body = s.particles[p].body
    return body != NONE and s.bodies[body].hold > 0.0 and s.w[p] > 0.0


@kernel
def load_holds(s: State) -> None:
    """Takes out again the gravity that `load_particles` has put in."""
    for i in range(len(s.bone_members)):
        p = s.bone_members[i].particle
        if _is_held(s, p):
            m, fall = s.motion[p], s.settings.gravity * s.particles[p].gravity_scale
            m.acceleration, m.delta_v = m.acceleration - fall, m.delta_v - fall * s.h
            if not s.groups[s.group_of[p]].first_order:
                m.mean_velocity += fall * (0.5 * s.h)


@kernel
def pull_holds(s: State) -> None:
    for i in range(len(s.bone_members)):
        p, home = s.bone_members[i].particle, s.bone_members[i].home
        if _is_held(s, p):
            body, h2 = s.bodies[s.particles[p].body], s.groups[s.group_of[p]].h2
            w = 2.0 * pi * body.hold
            k, c = w * w * h2, 2.0 * body.hold_damping * w * h2 / s.h
            s.x[p] = home + (s.x[p] - home + (s.start[p] - home) * c) / (1.0 + k + c)


@inline
def _side(s: State, first: int, count: int, i: int) -> Vec:
    a, b = s.outline_members[first + i % count], s.outline_members[first + (i + 1) % count]
    return s.x[b.particle] - s.x[a.particle]


@kernel
def find_knots(s: State) -> None:
    """A mesh that is wound twice round a vertex has no inverted triangle, and resists a hold.

    Its outline's turning number is then not 1. That calls on its shape, as inversion does.
    """
    first = 0
    for end in range(1, len(s.outline_members) + 1 if len(s.bones) > 0 else 0):
        ring = s.outline_members[first]
        if end < len(s.outline_members) and s.outline_members[end].owner == ring.owner:
            continue
        shape, turns = s.shape_of[ring.particle], 0
        if shape != NONE and s.bodies[s.outlines[ring.owner].body].hold > 0.0:
            for i in range(end - first):
                turns += winding(
                    _side(s, first, end - first, i), _side(s, first, end - first, i + 1)
                )
            if abs(turns) != 1:
                state = s.shape_states[shape]
                state.inverted += 2.0 * KNOTTED * (state.members.end - state.members.first)
        first = end
