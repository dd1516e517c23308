"""A rigid body that has no room left waits, or it would force its way through what holds it.

It is jammed if the last step has left it sunk into something, or into opposite sides of the bounds.
"""

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._kernels.contact.bounds import meets_walls
from pliant._kernels.growth.factors import step_factor
from pliant._kernels.maths import closest_t, norm, vmax, vmin
from pliant._kernels.rigid.pose import first_point
from pliant._layout.rows import NONE
from pliant._layout.state import State

SUNK = 0.3
"""As a share of its skin."""


@inline
def _swells(s: State, p: int) -> bool:
    return s.rigid_of[p] != NONE and step_factor(s, s.points[p].body) > 1.0


@inline
def _radius_to_come(s: State, p: int) -> float:
    """What the broad phase has been given in advance."""
    return s.radius[p] * (1.0 - 1.0 / max(step_factor(s, s.points[p].body), 1.0))


@inline
def _find_sunk(s: State) -> None:
    for k in range(len(s.pairs)):
        pair = s.pairs[k]
        for p in (pair.p, pair.a):
            if _swells(s, p):
                gap, edge = s.x[pair.p] - s.x[pair.a], s.x[pair.b] - s.x[pair.a]
                reach = pair.radius - _radius_to_come(s, pair.p) - _radius_to_come(s, pair.a)
                depth = reach - norm(gap - edge * closest_t(gap, edge))
                s.growth_states[s.points[p].body].jammed |= (
                    depth > SUNK * s.rigids[s.rigid_of[p]].skin
                )


@inline
def _spans_bounds(s: State, k: int) -> bool:
    body, least, most = s.rigids[k], vec(0.0, 0.0), vec(0.0, 0.0)
    for i in indices(body.points):
        p = s.rigid_points[i].particle
        if meets_walls(s, body, p):
            reach = vec(1.0, 1.0) * (s.radius[p] - _radius_to_come(s, p))
            most = vmax(most, s.settings.low - (s.x[p] - reach))
            least = vmin(least, s.settings.high - (s.x[p] + reach))
    both = vmin(most, -least)
    return max(both.x, both.y) > 0.0


@kernel
def stall_jammed(s: State) -> None:
    """After the broad phase."""
    _find_sunk(s)
    for k in range(len(s.rigids) if s.settings.bounded else 0):
        if s.rigids[k].inv_mass > 0.0 and _swells(s, first_point(s, k)) and _spans_bounds(s, k):
            s.growth_states[s.points[first_point(s, k)].body].jammed = True
    for p in range(s.first_growing, len(s.particles)):
        body = s.particles[p].body
        if body != NONE and s.growth_states[body].jammed:
            s.radius[p] /= s.growth_states[body].factor
    for body in range(len(s.bodies)):
        if s.growth_states[body].jammed:
            s.growth_states[body].factor = 1.0
