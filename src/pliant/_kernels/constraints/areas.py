"""Areas: XPBD on the signed area of a ring.

The area is A = sum(x_i cross x_i+1) / 2, and its gradient at a point is
g_i = -perp(x_i+1 - x_i-1) / 2. With the compliance c, a sweep changes the pressure P by

    dP = (rest - A - c P) / (sum(w_i |g_i|^2) + c)
"""

from math import inf

from pliant._compiler.lang import inline, kernel, parallel_for, stage, vec
from pliant._kernels.growth.factors import substep_factor
from pliant._kernels.maths import clamp, cross, perp
from pliant._layout.scheduler import FEW_BODIES, NEVER
from pliant._layout.solver_scratch import PINNED
from pliant._layout.state import State
from pliant._layout.tables import Area

GROWTH = 3.0
"""The most that a rest area changes in a second, as a multiple of itself."""
BOOSTING = 2.0
"""How fast, per second, a shortfall is made up. Much faster would set a pile ringing."""
MOST_BOOST = 0.15
LARGEST_FIX = 0.1
"""The share of its area that one sweep may restore. The gradient holds only for small moves."""


@inline
def rest_area(area: Area, seconds: float) -> float:
    """The rest area this far into the step."""
    most = GROWTH * seconds * max(abs(area.rest), 0.1 * abs(area.goal))
    return clamp(area.goal, area.rest - most, area.rest + most)


@kernel
def _sweep_areas(s: State, first: int, end: int) -> None:
    x, members, backward = s.x, s.area_members, s.backward
    for n in range(first, end):
        k = first + end - 1 - n if backward else n
        area_state, area = s.area_states[k], s.areas[k]
        if area_state.group == PINNED:
            continue
        origin = x[members[area_state.members.first].particle]
        p = members[area_state.members.end - 1].particle
        behind = x[members[area_state.members.end - 2].particle]
        swept = yielding = vec(0.0, 0.0)  # summed axis by axis, which is quicker
        for i in range(area_state.members.first, area_state.members.end):
            q = members[i].particle
            chord = x[q] - behind
            swept += (x[p] - origin) * vec(chord.y, chord.x)
            yielding += chord * chord * s.w[p]
            behind, p = x[p], q
        h2 = s.groups[area_state.group].h2
        twice_area, inv_mass = 0.5 * (swept.x - swept.y), 0.25 * h2 * (yielding.x + yielding.y)
        if inv_mass == 0.0:
            continue
        rest = rest_area(area, s.progress * s.settings.dt) * (1.0 + area.boost)
        rest *= substep_factor(s, area.body) ** 2
        most = LARGEST_FIX * max(abs(rest), 0.5 * abs(twice_area))
        before, compliance = area_state.pressure if backward else 0.0, 1.0 / area.stiffness
        change = (rest - 0.5 * twice_area - compliance * before) / (inv_mass + compliance)
        change = clamp(change, -most / inv_mass, most / inv_mass)
        area_state.pressure, step = before + change, 0.5 * change * h2
        p = members[area_state.members.end - 1].particle
        behind, last = x[members[area_state.members.end - 2].particle], x[p]
        for i in range(area_state.members.first, area_state.members.end):
            q = members[i].particle
            chord = (last if i == area_state.members.end - 1 else x[q]) - behind
            behind = x[p]
            x[p] -= perp(chord) * (step * s.w[p])
            p = q


@stage("shapes")
def sweep_areas(s: State, backward: bool) -> None:
    s.backward = backward
    parallel_for(
        s, _sweep_areas, len(s.area_states), NEVER if s.totals.shared_members else FEW_BODIES
    )


@kernel
def _commit_areas(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        area, members = s.areas[k], s.area_states[k].members
        area.rest = rest_area(area, s.settings.dt)
        origin = behind = s.x[s.area_members[members.end - 1].particle]
        if (
            area.stiffness == inf
            and area.rest != 0.0
            and s.w[s.area_members[members.first].particle] > 0.0
        ):
            twice_area = 0.0
            for i in range(members.first, members.end):
                point = s.x[s.area_members[i].particle]
                twice_area, behind = twice_area + cross(behind - origin, point - origin), point
            rest = area.rest * substep_factor(s, area.body) ** 2
            shortfall = clamp(1.0 - 0.5 * twice_area / rest, -MOST_BOOST, MOST_BOOST)
            area.boost = clamp(
                area.boost + shortfall * min(BOOSTING * s.settings.dt, 0.1), 0.0, MOST_BOOST
            )


@stage("shapes")
def commit_areas(s: State) -> None:
    """Contacts are solved last, so a load leaves a rigid area short. Aim higher until it is not."""
    parallel_for(s, _commit_areas, len(s.areas), FEW_BODIES)
