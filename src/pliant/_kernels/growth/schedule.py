"""Finds how much each body grows in the coming step."""

from pliant._compiler.lang import inline, kernel, resize
from pliant._kernels.maths import clamp
from pliant._layout.growth import FASTEST, LARGEST_CHANGE, Growth
from pliant._layout.rows import NONE
from pliant._layout.state import State


@inline
def time_kept(growth: Growth, dt: float) -> float:
    """The share of its time that is left after a step. Rounding leaves no sliver."""
    kept = 1.0 - growth.rate * dt
    return kept if kept > 1e-9 else 0.0


@inline
def next_scale(growth: Growth, dt: float) -> float:
    """It slows steadily to a stop, since a sudden one would throw off what lies on it."""
    wanted = growth.goal + (growth.scale - growth.goal) * time_kept(growth, dt) ** 2
    most = growth.scale * min(FASTEST * dt, LARGEST_CHANGE)
    return clamp(wanted, growth.scale - most, growth.scale + most)


@kernel
def schedule_growth(s: State) -> bool:
    """And wake what grows. False if some array needs more room first."""
    wanted = False
    for k in range(len(s.growths)):
        wanted |= s.growths[k].scale != s.growths[k].goal or s.growths[k].morph_time > 0.0
    if not wanted:
        return True
    if not resize(s.growth_states, len(s.bodies)):
        return False
    s.any_growth, s.first_growing = True, len(s.particles)
    for body in range(len(s.bodies)):
        state = s.growth_states[body]
        state.factor, state.morph, state.pace, state.jammed = 1.0, 0.0, 0.0, False
    for k in range(len(s.growths)):
        growth, state = s.growths[k], s.growth_states[s.growths[k].body]
        state.factor = next_scale(growth, s.settings.dt) / growth.scale
        if growth.morph_time > 0.0:
            state.morph = min(s.settings.dt / growth.morph_time, 1.0)
    for m in range(len(s.mounts)):  # a tail grows with its creature
        mount = s.mounts[m]
        if mount.creature != NONE:
            carrier = s.growth_states[s.creatures[mount.creature].body]
            s.growth_states[mount.rope].factor *= carrier.factor
    for p in range(len(s.particles)):
        body = s.particles[p].body
        if body != NONE and (
            s.growth_states[body].factor != 1.0 or s.growth_states[body].morph > 0.0
        ):
            s.particles[p].sleep_time, s.first_growing = 0.0, min(s.first_growing, p)
    return True
