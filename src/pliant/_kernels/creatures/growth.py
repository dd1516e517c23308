"""A creature's growth: new bones open out, and its girth eases to a new one."""

from math import sqrt

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._kernels.maths import normalize
from pliant._kernels.topology.parts import replan_from
from pliant._layout.creatures import Creature, CreatureScratch
from pliant._layout.rows import NONE
from pliant._layout.state import State

OPENING_RATE = 3.0
"""The share of its length that a new bone gains in a second."""
FATTENING_RATE = 10.0
"""The share of what is left that its girth gains in a second."""
LEAST_FATTENING = 0.05
"""And the least share of its girth, so that it gets there."""


@inline
def grow_bones(s: State, a: CreatureScratch) -> None:
    """The joints behind slide back along the spine, which would otherwise buckle."""
    gained, ahead = 0.0, s.vertebrae[a.spine.first].guide
    for i in range(a.spine.first + 1, a.spine.end):
        joint = s.vertebrae[i]
        bone = min(joint.bone + joint.full * OPENING_RATE * s.settings.dt, joint.full)
        gained, joint.bone = gained + (bone - joint.bone) * joint.tuck, bone
        back, ahead = joint.guide - ahead, joint.guide
        if gained > 0.0:
            joint.guide += normalize(back)[0] * gained


@inline
def _next_girth(c: Creature, dt: float) -> float:
    gap = c.full_girth - c.girth
    move = max(abs(gap) * FATTENING_RATE / (1.0 + FATTENING_RATE * dt), LEAST_FATTENING * c.girth)
    return c.full_girth if move * dt >= abs(gap) else c.girth + gap * (move * dt / abs(gap))


@kernel
def grow_girth(s: State, c: Creature, a: CreatureScratch) -> None:
    """Its legs and ropes move out with its sides, and it turns more widely."""
    girth = _next_girth(c, s.settings.dt)
    ratio, head = girth / c.girth, s.vertebrae[a.spine.first].particle
    c.turn_radius *= sqrt(max(girth, 1.0) / max(c.girth, 1.0))
    c.girth = girth
    for i in indices(a.legs):
        leg, side = s.legs[i], 1.0 if (i - a.legs.first) & 1 else -1.0
        out = vec(0.0, side * (ratio - 1.0) * s.vertebrae[a.spine.first + leg.joint].radius)
        leg.hip, leg.rest = leg.hip + out, leg.rest + out
    for i in indices(a.spine):
        joint = s.vertebrae[i]
        joint.radius *= ratio
        s.particles[joint.particle].radius = joint.radius
    for k in range(len(s.mounts)):
        mount = s.mounts[k]
        if mount.creature != NONE and s.creatures[mount.creature].body == c.body:
            mount.offset = mount.offset * vec(1.0, ratio)
    replan_from(s, head)
