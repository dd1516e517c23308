"""Newton's method on a whole system at once, so that no load stretches or crushes it.

A substep minimises sum(m |x - x_free|^2) / (2 h^2) plus the constraints' energy, in which what is
rigid is a very stiff spring. Each iteration linearises at the present positions, with the last
one's forces in the geometric stiffness, and leaves the rest to `active_set`.
"""

from math import inf, sqrt

from pliant._compiler.lang import inline, kernel, parallel_for, stage, vec
from pliant._kernels.direct.active_set import INDEFINITE, SOLVED, UNFINISHED, minimise
from pliant._kernels.direct.bends import assemble_bends
from pliant._kernels.direct.chains_wide import solve_chain_batches
from pliant._kernels.direct.contacts import assemble_contacts, measure_contact, update_contacts
from pliant._kernels.direct.fallback import give_back_contacts
from pliant._kernels.direct.limits import (
    EXACT,
    FEWEST_SOLVES,
    MOST_ITERATIONS,
    TOLERANCE,
    most_solves,
    rigid_stiffness,
)
from pliant._kernels.direct.links import assemble_links, assemble_pins, update_links
from pliant._kernels.direct.triangles import assemble_triangles, count_inverted, triangle_error
from pliant._kernels.direct.work import has_gained_energy
from pliant._kernels.dynamics.integrate import mobility
from pliant._kernels.dynamics.order import report_inexact
from pliant._kernels.joints.rows import assemble_joints, begin_joints, turn_soft_sides
from pliant._kernels.rigid.pose import move_body, place_points
from pliant._layout.direct_scratch import Component, Node, System
from pliant._layout.rows import NONE
from pliant._layout.scheduler import NEVER
from pliant._layout.state import State

TRUST_REGION = 0.5
"""The most that an iteration may turn a link or a body, in radians, or strain a triangle."""
ELASTIC_TOLERANCE = 1e-4
"""The strain that the last solve may have missed in a triangle, or in a loose body's turn."""
UPRIGHT = 1e18
"""How many times its inertia a body has that is kept upright."""
ROUGH = 1e-3
"""A system that runs out of solves counts as converged if it has missed less than this."""


@stage("strands")
def solve_systems(s: State) -> None:
    for k in range(len(s.systems)):
        system = s.systems[k]
        wanted = system.disturbed or not (s.prestabilizing or s.resolving)
        system.pending, system.disturbed = wanted and s.components[k].system == k, False
    if not (s.prestabilizing or s.resolving):
        parallel_for(s, solve_chain_batches, len(s.chain_batches), 2)
    parallel_for(s, _solve_pending, len(s.systems), NEVER if s.totals.any_soft_joint else 2)


@kernel
def _solve_pending(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        system = s.systems[k]
        if system.pending:
            _begin(s, k)
            exact = True
            while not _iterate(s, k):
                exact = False
                if not give_back_contacts(s, system):
                    break
                _undo_moves(s, k)
            _finish(s, k, exact)


@inline
def _begin_rigid(s: State, node: Node, turn: Node) -> None:
    body = s.rigids[node.rigid]
    h2, held = s.groups[body.group].h2, 1.0 if body.inv_inertia > 0.0 else UPRIGHT
    node.inertia, turn.inertia = body.mass / h2, held * body.inertia / h2


@kernel
def _measure_contacts(s: State, system: System) -> None:
    k = system.first_contact
    while k != NONE:
        measure_contact(s, s.direct_contacts[k])
        k = s.direct_contacts[k].next


@inline
def _begin(s: State, k: int) -> None:
    """When `resolving`, what has moved a node since the last solve counts as an outside push."""
    system, resolving = s.systems[k], s.resolving
    system.stiffness, system.most_solves = rigid_stiffness(s, system), most_solves(system.pattern)
    if resolving:
        _measure_contacts(s, system)
    while k != NONE:
        component = s.components[k]
        for i in range(component.nodes.first, component.nodes.end):
            node = s.nodes[i]
            if not resolving:
                node.offset = vec(0.0, 0.0)
            node.first_offset = node.offset
            if node.particle == NONE:
                continue
            if node.rigid == NONE:
                node.inertia = 1.0 / mobility(s, node.particle)
                if s.prestabilizing and s.particles[node.particle].anchor:
                    node.inertia *= 1e6  # its body is not being mended with it
            else:
                _begin_rigid(s, node, s.nodes[i + 1])
        begin_joints(s, component)
        for t in range(component.links.first, component.links.end if resolving else 0):
            s.direct_links[t].total -= s.direct_links[t].tension
        k = component.next


@inline
def _finish(s: State, k: int, converged: bool) -> None:
    converged = converged and (s.systems[k].first_contact == NONE or not has_gained_energy(s, k))
    while k != NONE:
        component = s.components[k]
        for t in range(component.links.first, component.links.end):
            s.direct_links[t].total += s.direct_links[t].tension
        turn_soft_sides(s, component)
        if not (s.resolving or s.prestabilizing):
            count_inverted(s, component)
        for i in range(component.nodes.first, 0 if converged else component.nodes.end):
            if s.nodes[i].particle != NONE and not s.prestabilizing:
                report_inexact(s, s.nodes[i].particle)
        k = component.next


@inline
def _assemble_inertia(s: State, component: Component) -> None:
    for i in range(component.nodes.first, component.nodes.end):
        node = s.nodes[i]
        stiffness, force = node.inertia, node.offset * -node.inertia
        if node.grab != NONE and not s.prestabilizing:
            grab = s.grab_states[node.grab]
            force += (grab.goal - s.x[node.particle]) * grab.stiffness
            stiffness += grab.stiffness
        node.block.force, node.block.xx, node.block.xy = force, stiffness, 0.0
        node.block.yy = stiffness


@inline
def _linearise(s: State, k: int) -> None:
    system = s.systems[k]
    system.first_row, system.any_bounded = NONE, False
    for e in range(system.pattern.entries.first, system.pattern.entries.end):
        s.entries[e].x = s.entries[e].y = vec(0.0, 0.0)
    while k != NONE:
        component = s.components[k]
        _assemble_inertia(s, component)
        assemble_links(s, system, component)
        if component.rows.end > component.rows.first:
            assemble_pins(s, system, component)
            assemble_joints(s, system, component)
            assemble_triangles(s, system, component)
            if not s.prestabilizing:
                assemble_bends(s, system, component)
        k = component.next
    assemble_contacts(s, system)


@inline
def _errors(s: State, k: int) -> tuple[float, float]:
    """The worst strain that the solve missed in what is rigid, and in what is elastic."""
    rigid = elastic = 0.0
    while k != NONE:
        component = s.components[k]
        rigid = max(rigid, update_links(s, component))
        elastic, jointed = max(elastic, triangle_error(s, component)), k < s.planned.components
        for i in range(component.nodes.first, component.nodes.end if component.bodies else 0):
            turns = s.nodes[i].particle == NONE and s.nodes[i].rigid != NONE
            error = 0.5 * s.nodes[i].move.x ** 2 if turns else 0.0
            rigid, elastic = max(rigid, error if jointed else 0.0), max(elastic, error)
        k = component.next
    return rigid, elastic


@inline
def _apply_moves(s: State, k: int, share: float) -> None:
    while k != NONE:
        component = s.components[k]
        for i in range(component.nodes.first, component.nodes.end):
            node = s.nodes[i]
            move = node.move * share
            node.offset += move
            if node.particle == NONE:
                continue
            if node.rigid == NONE:
                s.x[node.particle] += move
            else:
                turn = s.nodes[i + 1].move.x if s.rigids[node.rigid].inv_inertia > 0.0 else 0.0
                move_body(s, node.rigid, move, turn * share)
                place_points(s, node.rigid)
        k = component.next


@kernel
def _undo_moves(s: State, k: int) -> None:
    pattern = s.systems[k].pattern
    for column in range(pattern.columns.first, pattern.columns.end):
        node = s.nodes[s.columns[column].node]
        node.move = node.first_offset - node.offset
    _apply_moves(s, k, 1.0)
    _measure_contacts(s, s.systems[k])


@inline
def _iterate(s: State, k: int) -> bool:
    """True if it converged."""
    system, iteration, error = s.systems[k], 0, inf
    system.solves, system.convex = 0, False
    while True:
        _linearise(s, k)
        outcome = minimise(s, system)
        if outcome == INDEFINITE:
            system.convex = True
            continue
        if outcome == UNFINISHED and iteration > 0:
            return error < ROUGH  # the last iterate is better than this one
        rigid, elastic = _errors(s, k)
        error = max(rigid, elastic)
        trust = TRUST_REGION if system.first_row != NONE or elastic > 0.0 else inf
        _apply_moves(s, k, min(trust / sqrt(2.0 * error), 1.0))
        settled = update_contacts(s, system, iteration) and outcome == SOLVED
        if (
            settled
            and rigid < (TOLERANCE if iteration > 0 else EXACT)
            and elastic < ELASTIC_TOLERANCE
        ):
            return True
        iteration += 1
        spent = system.first_row != NONE and system.solves >= system.most_solves
        if outcome == UNFINISHED or iteration >= (FEWEST_SOLVES if spent else MOST_ITERATIONS):
            return outcome == SOLVED and error < ROUGH
