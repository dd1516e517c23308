"""Artificial damping near rest, which ends the last of a rocking or a swaying.

A group with friction that is nearly still, and lost the kinetic energy dE in this step, loses dE
again: v *= sqrt(1 - dE / E). That takes the same share from a wobble of any frequency, and nothing
from a motion that is steady or gaining speed. What touches nothing is never damped, nor what a
motor drives.
"""

from math import inf, sqrt

from pliant._compiler.lang import inline, kernel, parallel_for, stage, vec
from pliant._kernels.maths import TINY, dot, norm, vmax, vmin
from pliant._layout.rows import NONE
from pliant._layout.scheduler import FEW_GROUPS
from pliant._layout.solver_scratch import PINNED, IntegratorGroup
from pliant._layout.state import State

NEARLY_STILL = 0.01
"""Kinetic energy below that of a fall by this share of the group's size."""
IN_HAND = 0.6
"""The extra slowing of what a still grab holds, at any speed."""


@inline
def _share_kept(s: State, group: IntegratorGroup, gravity: float) -> float:
    before = energy = weight = 0.0  # twice the kinetic energy, at the start and the end of the step
    low, high, r = vec(inf, inf), vec(-inf, -inf), group.first_range
    while r != NONE:
        for p in range(s.ranges[r].first, s.ranges[r].end):
            m, extent = s.motion[p], vec(s.radius[p], s.radius[p])
            energy += m.mass * dot(m.velocity, m.velocity)
            weight += m.mass * abs(s.particles[p].gravity_scale)
            low, high = vmin(low, s.start[p] - extent), vmax(high, s.start[p] + extent)
        before, r = before + s.ranges[r].energy, s.ranges[r].next
    slow = energy**2 < (2.0 * NEARLY_STILL * weight * gravity) ** 2 * dot(high - low, high - low)
    extra = 1.0 if slow else IN_HAND if group.held else 0.0
    lost = extra * (before - energy)
    return sqrt(max(1.0 - lost / (energy + TINY), 0.25)) if lost > 0.0 else 1.0


@kernel
def _damp_groups(s: State, first: int, end: int) -> None:
    gravity = norm(s.settings.gravity)
    for g in range(max(first, PINNED + 1), end):
        group = s.groups[g]
        if (group.had_friction and not group.driven) or group.held:
            kept = _share_kept(s, group, gravity)
            r = group.first_range if kept < 1.0 else NONE
            while r != NONE:
                for p in range(s.ranges[r].first, s.ranges[r].end):
                    m = s.motion[p]
                    m.velocity, m.mean_velocity = m.velocity * kept, m.mean_velocity * kept
                r = s.ranges[r].next


@stage("integration")
def damp_near_rest(s: State) -> None:
    parallel_for(s, _damp_groups, len(s.groups), FEW_GROUPS)
