"""Brings the last of a rocking or a swaying to an end, as the losses in real things do.

When a group that rubs on something is nearly still and slowing, it is slowed by as much again.
That takes the same share from a wobble of any frequency, and nothing from a motion that is steady
or gaining speed. What touches nothing is never calmed.
"""

from math import inf, sqrt

from pliant._kernels.lang import stage, vec
from pliant._kernels.layout.state import State
from pliant._kernels.layout.work import PINNED
from pliant._kernels.maths import TINY, dot, lower, norm, upper

NEARLY_STILL = 0.01
"""Kinetic energy below that of a fall by this share of the group's size."""
IN_HAND = 0.6
"""The extra slowing of what a still hand holds, at any speed."""


@stage("integration")
def calm_groups(s: State) -> None:
    for g in range(len(s.groups)):
        group = s.groups[g]
        group.energy_before = group.energy = group.mass = 0.0
        group.low, group.high = vec(inf, inf), vec(-inf, -inf)
    gravity = norm(s.settings.gravity)
    for weighed in (False, True):
        for r in range(len(s.runs)):
            run = s.runs[r]
            group = s.groups[run.group]
            if run.group == PINNED or not (group.rubbed or group.held):
                continue
            kept = 1.0
            if weighed:
                slow = group.energy < 2.0 * NEARLY_STILL * group.mass * gravity * norm(
                    group.high - group.low
                )
                extra = 1.0 if slow else IN_HAND if group.held else 0.0
                lost = max(group.energy_before - group.energy, 0.0) / (group.energy + TINY)
                kept = sqrt(max(1.0 - extra * lost, 0.25))
            for p in range(run.first, run.end):
                m, before = s.motion[p], s.particles[p].velocity
                if weighed:
                    m.velocity, m.drift = m.velocity * kept, m.drift * kept
                else:
                    group.energy_before += m.mass * dot(before, before)
                    group.energy += m.mass * dot(m.velocity, m.velocity)
                    group.mass += m.mass
                    girth = vec(s.radius[p], s.radius[p])
                    group.low, group.high = (
                        lower(group.low, m.start - girth),
                        upper(group.high, m.start + girth),
                    )
