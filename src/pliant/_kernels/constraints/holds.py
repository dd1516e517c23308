"""Holds: each particle of a held body has no weight, and hangs on a damped spring from its home.

With the body's frequency w and damping ratio z, an implicit step of a = w^2 (home - x) - 2 z w v is

    x = (x_free + k home + c x_start) / (1 + k + c),   k = w^2 h^2,   c = 2 z w h
"""

from math import pi

from pliant._compiler.lang import inline, kernel
from pliant._layout.rows import NONE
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
