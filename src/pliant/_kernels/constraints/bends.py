"""Bends: a torsion spring, and limits, on the turn from one segment to the next.

For the segments e = b - a and f = c - b, the turn has the gradients perp(e) / |e|^2 at a and
perp(f) / |f|^2 at c. The torque is stiffness * (turn - angle), found by XPBD when it is swept.
"""

from math import inf

from pliant._compiler.lang import inline, kernel, stage
from pliant._kernels.constraints.links import fold_damping
from pliant._kernels.dynamics.integrate import mobility
from pliant._kernels.maths import TINY, angle_between, clamp, dot, perp, wrap
from pliant._layout.rows import Vec
from pliant._layout.span import Span
from pliant._layout.state import State
from pliant._layout.tables import Bend


@inline
def _nearest_angle(bend: Bend, first: Vec, second: Vec) -> float:
    """The turn between two segments, counted from the middle of the bend's range."""
    middle = bend.angle if bend.high == inf else 0.5 * (bend.low + bend.high)
    return middle + wrap(angle_between(first, second) - middle)


@kernel
def measure_bend(s: State, bend: Bend) -> tuple[float, Vec, Vec]:
    """The angle, and its gradients at `a` and `c`. The one at `b` is minus their sum."""
    first, second = s.x[bend.b] - s.x[bend.a], s.x[bend.c] - s.x[bend.b]
    # A segment of next to no length has no direction to speak of.
    floor = 1e-6 * (dot(first, first) + dot(second, second)) + TINY
    at_a = perp(first) / max(dot(first, first), floor)
    at_c = perp(second) / max(dot(second, second), floor)
    return _nearest_angle(bend, first, second), at_a, at_c


@kernel
def prepare_bends(s: State) -> None:
    """Give each bend its rest angle and stiffness for this substep."""
    for j in range(len(s.bend_states)):
        bend_state = s.bend_states[j]
        bend = s.bends[bend_state.bend]
        bend_state.angle, bend_state.stiffness = bend.angle, bend.stiffness
        bend_state.torque = 0.0
        if bend.damping > 0.0 and bend.stiffness < inf:
            a, b, c = s.motion[bend.a], s.motion[bend.b], s.motion[bend.c]
            first, second = s.start[bend.b] - s.start[bend.a], s.start[bend.c] - s.start[bend.b]
            now = _nearest_angle(bend, first, second)
            first, second = (
                first - (b.mean_velocity - a.mean_velocity) * s.h,
                second - (c.mean_velocity - b.mean_velocity) * s.h,
            )
            before = now + wrap(angle_between(first, second) - now)
            viscosity, coasting = fold_damping(s, now, before, bend.damping)
            bend_state.stiffness += viscosity
            bend_state.angle += (coasting - bend.angle) * viscosity / bend_state.stiffness


@kernel
def _sweep(s: State, span: Span, backward: bool) -> None:
    for k in range(span.first, span.end):
        bend_state = s.bend_states[span.first + span.end - 1 - k if backward else k]
        bend = s.bends[bend_state.bend]
        angle, at_a, at_c = measure_bend(s, bend)
        at_b = -(at_a + at_c)
        wa, wb, wc = mobility(s, bend.a), mobility(s, bend.b), mobility(s, bend.c)
        inv_mass = wa * dot(at_a, at_a) + wb * dot(at_b, at_b) + wc * dot(at_c, at_c)
        if inv_mass > 0.0:
            # Undo the earlier sweep's torque, then solve the spring and the limits as one.
            free = angle + inv_mass * bend_state.torque
            sprung = bend_state.angle + (free - bend_state.angle) / (
                1.0 + inv_mass * bend_state.stiffness
            )
            torque = (free - clamp(sprung, bend.low, bend.high)) / inv_mass
            change, bend_state.torque = torque - bend_state.torque, torque
            s.x[bend.a] -= at_a * (wa * change)
            s.x[bend.b] -= at_b * (wb * change)
            s.x[bend.c] -= at_c * (wc * change)


@stage("shapes")
def sweep_bends(s: State, backward: bool) -> None:
    """XPBD for the bends that are in no direct system."""
    for k in range(len(s.parts) if len(s.bends) > 0 else 0):
        _sweep(s, s.parts[k].swept_bends, backward)
