"""Finds the swept meshes that bear more than the sweeps can.

A mesh is overloaded when a rigid link stretches, or a triangle's area changes, by too much. That
step is dropped, and taken again by the direct solver. A mesh of links that is too large for that,
or that stays stretched even so, is swept and held to `energy_limit`, or it would thrash.

It goes back once its load has eased. A direct link does not stretch, so its load is taken to be
T h^2 (w_a + w_b) / L, which is about the strain that a sweep would leave.
"""

from pliant._compiler.lang import inline, kernel
from pliant._kernels.dynamics.order import report_inexact
from pliant._kernels.growth.factors import step_factor
from pliant._kernels.maths import cross, norm
from pliant._kernels.topology.parts import replan_from
from pliant._kernels.topology.solver_choice import (
    LEAST_CARRIED,
    MOST_STRAINED_STEPS,
    group_of_triangle,
    own_mass,
    tied_mass,
)
from pliant._layout.rows import NONE
from pliant._layout.solver_scratch import PINNED, MeshChoice
from pliant._layout.state import State

MOST_STRAIN = 0.04
MOST_AREA_CHANGE = 0.4
EASED_LINKS, EASED_TRIANGLES = 0.6, 0.15
"""The share of its limit below which a mesh goes back. Swept triangles are the softer, and a jelly
that went to and fro would be pumped like a swing."""
CHECK_EVERY = 16
"""Steps, for going back, since each change costs a new plan."""


@inline
def _is_carrying(choice: MeshChoice) -> bool:
    return choice.watch_links and choice.carried > LEAST_CARRIED * own_mass(choice)


@inline
def _find_carried_masses(s: State) -> bool:
    """True if any mesh of links carries enough."""
    for g in range(len(s.groups)):
        choice = s.mesh_choices[g]
        choice.load, choice.carried, choice.driven = 0.0, tied_mass(choice), False
        choice.strained = False
    if len(s.watched_links) == 0:
        return False
    for k in range(len(s.next_touches)):
        p, q = s.next_touches[k].p, s.next_touches[k].q
        if q != NONE and s.group_of[p] != s.group_of[q]:
            first, second = s.mesh_choices[s.group_of[p]], s.mesh_choices[s.group_of[q]]
            first.carried, second.carried = first.carried + second.mass, second.carried + first.mass
    for i in range(len(s.grab_members)):
        s.mesh_choices[s.group_of[s.grab_members[i].particle]].driven = True
    found = False
    for g in range(len(s.groups)):
        found |= _is_carrying(s.mesh_choices[g])
    return found


@inline
def _measure_links(s: State) -> None:
    fall = norm(s.settings.gravity) * s.h * s.h
    for k in range(len(s.watched_links)):
        link, t = s.links[s.watched_links[k]], s.direct_link_of[s.watched_links[k]]
        g = max(s.group_of[link.a], s.group_of[link.b])
        choice = s.mesh_choices[g]
        if not _is_carrying(choice):
            continue
        inv_mass, length = s.w[link.a] + s.w[link.b], link.length * step_factor(s, link.body)
        if t != NONE:
            strain = norm(s.x[link.b] - s.x[link.a]) / length - 1.0
            choice.strained |= strain > MOST_STRAIN and not link.driven
            stretch = abs(s.direct_links[t].total) / s.settings.substeps * s.h * s.h * inv_mass
        else:
            stretch = 0.0 if link.driven else norm(s.x[link.b] - s.x[link.a]) - length
        if choice.can_go_direct and s.groups[g].teleported:  # before a new weight has fallen
            stretch = max(stretch, tied_mass(choice) * fall * inv_mass)
        choice.load = max(choice.load, stretch / (MOST_STRAIN * length))
        for p in (link.a, link.b):
            choice.driven |= s.w[p] == 0.0 and norm(s.motion[p].mean_velocity) > 0.0


@inline
def _measure_triangles(s: State) -> None:
    for i in range(len(s.triangles)):
        triangle = s.triangles[i]
        choice = s.mesh_choices[group_of_triangle(s, triangle)]
        if choice.watch_triangles:
            ab, ac = s.x[triangle.b] - s.x[triangle.a], s.x[triangle.c] - s.x[triangle.a]
            change = abs(cross(ab, ac) / cross(triangle.ab, triangle.ac) - 1.0)
            choice.load = max(choice.load, change / MOST_AREA_CHANGE)


@kernel
def _mark(s: State, g: int, overloaded: bool) -> None:
    """Links that the sweeps left stretched are first drawn in, without that becoming speed."""
    choice, r = s.mesh_choices[g], s.groups[g].first_range
    replan_from(s, s.ranges[r].first)
    while r != NONE:
        for p in range(s.ranges[r].first, s.ranges[r].end):
            s.particles[p].overloaded = overloaded
            s.particles[p].strained_steps = 0
            s.particles[p].teleported |= overloaded and choice.watch_links and choice.can_go_direct
        r = s.ranges[r].next


@kernel
def _count_strained_steps(s: State, g: int) -> None:
    strained, r = s.mesh_choices[g].strained, s.groups[g].first_range
    while r != NONE:
        for p in range(s.ranges[r].first, s.ranges[r].end):
            particle = s.particles[p]
            particle.strained_steps = particle.strained_steps + 1 if strained else 0
            if particle.strained_steps >= MOST_STRAINED_STEPS:
                replan_from(s, p)
        r = s.ranges[r].next


@inline
def _is_limited(choice: MeshChoice) -> bool:
    return choice.watch_links and not choice.can_go_direct


@kernel
def find_overloads(s: State) -> bool:
    """True if the step must be planned and taken again."""
    if not s.totals.any_watched:
        return False
    if _find_carried_masses(s):
        _measure_links(s)
    _measure_triangles(s)
    found = False
    for g in range(PINNED + 1, len(s.groups)):
        choice = s.mesh_choices[g]
        if choice.driven and _is_limited(choice):  # it must be free to gain energy
            choice.load = 0.0
        if choice.load > 1.0 and not choice.overloaded:
            _mark(s, g, True)
            found = True
    due = s.settings.steps % CHECK_EVERY == 0
    for g in range(PINNED + 1, 0 if found else len(s.groups)):
        choice = s.mesh_choices[g]
        if choice.overloaded and choice.watch_links and choice.can_go_direct:
            _count_strained_steps(s, g)
        if (
            choice.overloaded
            and choice.load < (EASED_LINKS if choice.watch_links else EASED_TRIANGLES)
            and (due or (choice.driven and _is_limited(choice)))
        ):
            _mark(s, g, False)
    return found


@kernel
def report_overloads(s: State) -> None:
    """In each substep."""
    for g in range(PINNED + 1, len(s.groups) if s.totals.any_overloaded else 0):
        if s.mesh_choices[g].overloaded and _is_limited(s.mesh_choices[g]):
            report_inexact(s, s.ranges[s.groups[g].first_range].first)
