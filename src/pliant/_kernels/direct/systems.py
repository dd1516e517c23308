"""Which components are solved together: contacts join them into systems, until the step ends.

Whatever a direct component touches joins it. A rigid body comes whole, and any other particle as a
node with its own mass alone.
"""

from math import inf

from pliant._compiler.lang import append, inline, kernel, overflowed, resize, vec
from pliant._compiler.lang.spans import restore_lengths
from pliant._kernels.direct.ordering import analyse, use_pattern
from pliant._kernels.rigid.pose import first_point
from pliant._kernels.spans import empty
from pliant._layout.direct_scratch import AT_LOW, FREE, Component
from pliant._layout.rows import NONE
from pliant._layout.state import State

MOST_NODES = 1500
"""Two systems are not joined past this, and the sweeps keep them apart. A small one always is."""
SMALL = 2
NO_BUDGET = 2**30


@kernel
def new_component(s: State) -> int:
    k = append(s.components)
    component = s.components[k]
    for span in (component.nodes, component.links, component.bends, component.triangles):
        empty(span)
    for span in (component.pins, component.joints, component.rows):
        empty(span)
    component.mass, component.lightest, component.bodies = 0.0, inf, 0
    append(s.systems)
    return k


@inline
def add_node(s: State, k: int, p: int, rigid: int, mass: float) -> int:
    component = s.components[k]
    node = s.nodes[component.nodes.end]
    node.particle, node.rigid, node.component, node.grab = p, rigid, k, NONE
    node.offset = vec(0.0, 0.0)
    if mass > 0.0:
        component.mass, component.lightest = component.mass + mass, min(component.lightest, mass)
    component.nodes.end += 1
    return component.nodes.end - 1


@kernel
def _set_nodes_of(s: State, rigid: int, node: int) -> None:
    for i in range(s.rigids[rigid].points.first, s.rigids[rigid].points.end):
        s.node_of[s.rigid_points[i].particle] = node


@kernel
def add_nodes(s: State, k: int, p: int) -> None:
    """Give a particle the component's next node, or its rigid body the next two."""
    rigid = s.rigid_of[p]
    if rigid == NONE:
        s.node_of[p] = add_node(s, k, p, NONE, 1.0 / s.w[p])
    else:
        _set_nodes_of(s, rigid, add_node(s, k, first_point(s, rigid), rigid, s.rigids[rigid].mass))
        add_node(s, k, NONE, rigid, 0.0)
        s.components[k].bodies += 1


@kernel
def separate(s: State, k: int) -> None:
    """Make a component a system by itself."""
    component, system = s.components[k], s.systems[k]
    component.system, component.next, system.last_component = k, NONE, k
    system.node_count, system.first_contact = component.nodes.end - component.nodes.first, NONE
    system.mass, system.lightest = component.mass, component.lightest
    system.stale, system.disturbed, system.max_move = False, False, 0.0
    system.refuses_swept = False


@kernel
def add_body(s: State, p: int) -> None:
    """Make a component of a particle that has no node, or of its rigid body."""
    k = new_component(s)
    s.components[k].nodes.first = s.components[k].nodes.end = len(s.nodes)
    resize(s.nodes, len(s.nodes) + (1 if s.rigid_of[p] == NONE else 2))
    add_nodes(s, k, p)
    separate(s, k)
    s.systems[k].stale = s.any_direct_contact = True


@inline
def system_of(s: State, p: int) -> int:
    return NONE if s.node_of[p] == NONE else s.components[s.nodes[s.node_of[p]].component].system


@inline
def can_join(s: State, j: int, k: int) -> bool:
    if j == k or min(j, k) == NONE:
        return True
    first, second = s.systems[j].node_count, s.systems[k].node_count
    return first + second <= MOST_NODES or min(first, second) <= SMALL


@kernel
def join_systems(s: State, j: int, k: int) -> int:
    """Returns the joined system. Either may be `NONE`."""
    if j == k or min(j, k) == NONE:
        return max(j, k)
    j, k = min(j, k), max(j, k)
    system, other = s.systems[j], s.systems[k]
    s.components[system.last_component].next, system.last_component = k, other.last_component
    system.node_count, system.stale = system.node_count + other.node_count, True
    system.mass, system.lightest = system.mass + other.mass, min(system.lightest, other.lightest)
    system.disturbed |= other.disturbed
    system.refuses_swept |= other.refuses_swept
    system.max_move, contact = max(system.max_move, other.max_move), other.first_contact
    while contact != NONE:
        moved = s.direct_contacts[contact]
        later, moved.next, system.first_contact = moved.next, system.first_contact, contact
        contact = later
    while k != NONE:
        s.components[k].system, k = j, s.components[k].next
    return j


@kernel
def direct_overflowed(s: State) -> bool:
    full = overflowed(s.jacobian_rows) | overflowed(s.gradients) | overflowed(s.direct_contacts)
    full |= overflowed(s.columns) | overflowed(s.entry_nodes) | overflowed(s.updates)
    return full | overflowed(s.entries) | overflowed(s.saved_entries) | overflowed(s.adjacency)


@kernel
def ask_for_room(s: State) -> None:
    """For all that contacts add to, since each time that one is full the step starts again."""
    resize(s.direct_contacts, 2 * len(s.direct_contacts) + 64)
    spare = 5 * len(s.direct_contacts)
    resize(s.jacobian_rows, 2 * len(s.jacobian_rows) + spare)
    resize(s.gradients, 2 * len(s.gradients) + 4 * spare)
    resize(s.columns, 2 * len(s.columns) + 4 * len(s.nodes))
    entries = 3 * len(s.entry_nodes) + 4 * spare
    resize(s.entry_nodes, entries)
    resize(s.entries, entries)
    resize(s.saved_entries, entries)
    resize(s.adjacency, 2 * len(s.adjacency) + 4 * spare)
    resize(s.updates, 3 * len(s.updates) + 16 * spare)


@kernel
def analyse_stale(s: State) -> bool:
    """False if some array needs more room."""
    for k in range(len(s.systems)):
        if s.systems[k].stale and s.components[k].system == k and not direct_overflowed(s):
            s.systems[k].stale = not analyse(s, k, NO_BUDGET)
    return not direct_overflowed(s)


@kernel
def reset_systems(s: State) -> None:
    """Forget the last step's contacts, and all that they brought in."""
    planned = s.planned
    resize(s.columns, planned.columns)  # first, since an array that has just grown has no length
    resize(s.entry_nodes, planned.entry_nodes)
    for i in range(planned.nodes, len(s.nodes)):
        node = s.nodes[i]
        if node.rigid == NONE:
            s.node_of[node.particle] = NONE
        else:
            _set_nodes_of(s, node.rigid, NONE)
    for k in range(planned.components if s.any_direct_contact else 0):
        own, system = s.components[k].pattern, s.systems[k]
        moved = s.components[k].system != k or system.stale
        moved |= system.pattern.columns.first != own.columns.first
        separate(s, k)
        if moved:
            use_pattern(s, k, own)
    s.any_direct_contact = False
    resize(s.direct_contacts, 0)
    restore_lengths(s, planned)


@kernel
def reset_rows(s: State, component: Component) -> None:
    """No force carries over from the last step but what the tables hold."""
    for r in range(component.rows.first, component.rows.end):
        s.jacobian_rows[r].force, s.jacobian_rows[r].state = 0.0, FREE
    for t in range(component.links.first, component.links.end):
        link = s.direct_links[t]
        if link.row != NONE and link.length > 0.0:
            table, along = s.links[link.link], s.jacobian_rows[link.row]
            along.force = link.tension
            if table.slack and link.tension <= 0.0:
                along.state = AT_LOW
    for t in range(component.triangles.first, component.triangles.end):
        s.jacobian_rows[s.direct_triangles[t].row].state = AT_LOW
