"""Working memory for the direct solver."""

from pliant._layout.plan import DirectLengths
from pliant._layout.rows import ColumnRow, Lanes, Row, Rows, Vec, Wide, WideVec
from pliant._layout.solver_scratch import Contact
from pliant._layout.span import Span
from pliant._layout.tables import CachedContact

AT_LOW, FREE, AT_HIGH = -1, 0, 1
"""Where a row's force lies between its bounds."""
SWEPT = -2
"""In place of the index of a contact that was given back to the sweeps."""


class Pattern(Row):
    """The sparsity of a factorisation."""

    columns: Span
    entries: Span
    updates: Span


class Component(Row):
    """All that direct constraints join. One that a contact adds has a body's nodes alone."""

    nodes: Span
    links: Span
    bends: Span
    triangles: Span
    pins: Span
    joints: Span
    rows: Span
    pattern: Pattern  # when it is a system by itself
    mass: float
    lightest: float
    bodies: int  # rigid ones
    is_chain: bool
    system: int  # the first of the components that are solved with it
    next: int


class System(Row):
    """Components that touch, solved in one matrix. It has the index of the first of them."""

    pattern: Pattern
    last_component: int
    node_count: int
    first_contact: int
    first_row: int  # of those in the present linearisation
    solves: int  # factorisations so far, in this call
    most_solves: int
    mass: float
    lightest: float
    stiffness: float  # of what is rigid
    max_move: float  # how far the solve might move one of its points
    stale: bool  # its pattern lacks a contact
    convex: bool  # negative curvature is left out of the matrix
    any_bounded: bool  # of its rows, so that it may be solved again
    pending: bool
    refuses_swept: bool  # it has given back its contacts with swept bodies
    disturbed: bool  # by a contact outside its matrix, so that it must be solved again


class Block(Row):
    """A 2 x 2 block below the diagonal: a row for each axis of the node that is eliminated."""

    x: Vec
    y: Vec


class Diagonal(Row):
    """A node's symmetric block and its right-hand side."""

    force: Vec  # and after a solve, the solution
    xx: float  # after elimination, these are 1 / D_x, L and 1 / D_y
    xy: float
    yy: float


class Node(Row):
    """Two unknowns: a particle's move, a rigid body's, or in the next node that body's turn.

    A joint on a soft body also has a node for that body's turn.
    """

    block: Diagonal
    inertia: float  # mass over the square of the effective substep
    offset: Vec  # how far the solve has taken it from where it would go freely
    first_offset: Vec  # as this call found it
    move: Vec  # in this iteration
    particle: int  # `NONE` for a turn, whose second unknown is idle
    rigid: int
    component: int
    column: int
    grab: int


class Column(Row):
    """A node in the order of elimination, and its blocks with later nodes."""

    node: int
    entries: Span


class OrderingVertex(Row):
    """A node of the quotient graph, while an order is being chosen."""

    neighbours: Span  # nodes that are left, and eliminated ones that stand for their cliques
    degree: int
    before: int  # in the list of those with its degree
    after: int
    mark: int
    outside: int  # of its clique, how many are not in the newest one
    absorbed: bool


class Gradient(Row):
    node: int
    value: Vec


class JacobianRow(Row):
    """A scalar constraint C, with the force clamp(stiffness C, low, high) against its gradient."""

    gradients: Span
    next: int
    next_wrong: int  # of those whose states are wrong somewhere along a line search
    state: int
    value: float  # of C, where it was linearised
    stiffness: float
    low: float
    high: float
    slop: float  # a change of C that is not worth another factorisation
    force: float
    reached: float  # C after the nodes' moves
    change: float  # from there to the last solution


class DirectLink(ColumnRow):
    """If only one end can move, that is `a`."""

    length: float
    stiffness: float
    tension: float
    total: float
    link: int
    a: int
    b: int
    node_a: int
    node_b: int
    entry: int
    row: int  # the first of its rows, or `NONE` if it needs none
    plain: bool  # each end is a pin or has a node of its own
    thread: bool  # rigid and slack, in a large mesh
    reeled: bool  # by a winch that can stall
    normal: Vec
    distance: float
    used_stiffness: float


class Winch(Row):
    """How a reeled link has kept up with its schedule in this step."""

    scheduled: float  # its length by the end of this substep, if it never stalled
    stroke: float  # what it should take in during this substep
    behind: float  # what it failed to take in before
    stalled: float  # and what it has failed to now


class DirectTriangle(Row):
    triangle: int
    row: int  # keeps it from being flattened
    ab: int  # the entry of each side, or its complement if the second corner comes first
    bc: int
    ca: int


class BendState(Row):
    bend: int
    row: int  # of three, if it is solved directly
    angle: float  # at rest, and `stiffness`, with damping folded in
    stiffness: float
    torque: float


class ChainBatch(Row):
    """Plain chains that are solved side by side, one in each vector lane."""

    components: Lanes[int]
    rows: Span


class ChainRow(Row):
    """One point of each chain of a batch, and the link to the next. A short chain is padded."""

    particle: Lanes[int]
    link: Lanes[int]
    movers: int  # a bit for each that is a node, and no pin or padding


class ChainRowSystem(Row):
    """What a `Node` and a `DirectLink` hold, for a `ChainRow`."""

    mobility: Lanes[float]
    length: Lanes[float]
    stiffness: Lanes[float]
    tension: Lanes[float]
    inertia: Wide
    x: WideVec
    free: WideVec
    normal: WideVec
    distance: Wide
    across: Wide  # the geometric stiffness
    move: WideVec  # if the next point kept still
    follow_x: WideVec  # and how it follows that one's move along each axis
    follow_y: WideVec


class DirectContact(Row):
    """A contact in a system's matrix. It lasts to the end of the step."""

    contact: Contact
    next: int
    row: int  # the first of its rows
    depth: float
    friction_limit: float
    friction_base: float  # the force at no slip


class DirectScratch(Row):
    components: Rows[Component]
    systems: Rows[System]
    nodes: Rows[Node]
    node_of: Rows[int]  # for a point of a rigid body, the first of that body's two
    anchor_of: Rows[int]  # for a particle that stands for other nodes, its row of `anchors`
    direct_links: Rows[DirectLink]
    direct_link_of: Rows[int]  # for each link
    winches: Rows[Winch]  # for each direct link
    direct_triangles: Rows[DirectTriangle]
    direct_pins: Rows[int]  # rows of `anchors`
    bend_states: Rows[BendState]  # of each part, its components' and then its `swept_bends`
    direct_contacts: Rows[DirectContact]
    wall_contacts: Rows[int]  # for each particle and axis; valid only if that contact agrees
    first_cached: Rows[int]  # for each particle, its first row of `contact_cache`
    next_cached: Rows[int]
    next_contact_cache: Rows[CachedContact]
    jacobian_rows: Rows[JacobianRow]
    gradients: Rows[Gradient]
    columns: Rows[Column]
    entry_nodes: Rows[int]
    entries: Rows[Block]
    updates: Rows[int]  # the entry that each pair of a column's entries changes
    saved_entries: Rows[Block]  # the matrix without its rows
    saved_diagonals: Rows[Diagonal]
    ordering: Rows[OrderingVertex]
    adjacency: Rows[int]
    degree_lists: Rows[int]
    chain_batches: Rows[ChainBatch]
    chain_rows: Rows[ChainRow]
    chain_row_systems: Rows[ChainRowSystem]
    chain_order: Rows[int]  # the plain chains, shortest first
    chain_counts: Rows[int]  # by length
    planned: DirectLengths
    any_direct_contact: bool
    cache_changed: bool
    any_breakable: bool  # some direct link can break
    resolving: bool  # only the systems that are `disturbed`
