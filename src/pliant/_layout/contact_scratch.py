"""Working memory for contacts. Like the rest of the solver's, it is never saved."""

from pliant._layout.broad_phase import Aabb, BvhLeaf, BvhNode, Collider, Neighbours, PointQuery
from pliant._layout.pairs import EdgeBatch, GrainBatch, GrainFlags, GrainPair, Pair
from pliant._layout.plan import ContactTotals
from pliant._layout.rows import ColumnRow, Long, Row, Rows, Vec
from pliant._layout.solver_scratch import Contact
from pliant._layout.span import Span
from pliant._layout.tables import Passage, Touch

MOVES, PLAIN, GRAIN, SOFT_OUTLINE = 1, 2, 4, 8
"""A point's traits in one step. A plain one can go in the vectorised contact solvers, and a
grain is a plain one that is `lone`."""
STEERED, HELD = -2, -3
"""Filter groups. Held bodies pass through each other, or one might keep another from its place."""


class CollisionPoint(ColumnRow):
    """A particle or a point of an obstacle, as contacts see it."""

    restitution: float
    stickiness: float
    core_radius: float  # of a rigid disc, within its skin
    layer: Long
    mask: Long
    body: int
    obstacle: int
    boundary: int
    link_component: int  # the same for all that rigid links join
    overlap_group: int  # if that overlaps anything
    next_mover: int  # of that group
    exception: int  # the first of a list
    asleep: bool
    carried: bool  # a pin that an obstacle moves in this step
    may_overlap: bool
    owned: bool
    steered: bool  # of an obstacle or a creature
    filter_group: int  # two of one group never collide
    lone: bool  # a disc that is in no body, and that no rigid link holds
    inner: bool  # within its body's outline
    on_rim: bool  # of a rigid disc, which collides by its core alone
    before: int  # its neighbours along a boundary, or itself
    after: int
    allowed_overlap: Vec
    intrudes: bool  # a loose point that is in a boundary, or on an edge across one
    held: bool  # for the root of a rope, that it cannot leave what it is in


class ImpactZone(Row):
    """A point's entry in an impact zone: a set of points that translate as one for a substep."""

    root: int
    next: int  # round a ring of the members
    mass: float
    move: Vec


class Boundary(Row):
    """The outline of a body, or an obstacle."""

    edges: Span
    box: Aabb
    center: Vec
    size: float
    closed: bool
    may_overlap: bool
    seen_by: int


class Intrusion(Row):
    """A loose point that is in a boundary, or on an edge that crosses it."""

    point: int
    boundary: int
    inside: bool
    excepted: bool


class OverlapGroup(Row):
    """What moves as one out of an overlap: a body, an obstacle, a rope or a loose point."""

    point: int  # any of its own
    first_edge: int  # this and the next two start lists
    first_mover: int
    first_overlap: int  # with an earlier group
    box: Aabb
    radius: float  # the least of its points'
    disc: float  # its radius, if it is one loose disc
    size: float
    mass: float  # of its movers
    pace: float  # the fastest of its overlaps'
    free_velocity: Vec  # after a step of free flight, less its speed into what it is leaving
    move: Vec  # since the start of the step
    shift: Vec  # by its overlaps, in this substep
    pushed: Vec  # the sum of those
    single: bool  # it is `point` alone, without its edges
    tethered: bool
    overlaps: bool


class OverlappingPair(Row):
    """A group and a boundary that overlap, and so pass through each other until they are clear."""

    first: int
    second: int
    next: int  # of the first's
    way: Vec  # for the first to go
    pace: float
    first_w: float  # inverse masses
    second_w: float
    push: float  # the multiplier, summed over the substeps


class BulkMotion(Row):
    """A soft body's motion as a whole, at the end of the step and, if `old`, at its start."""

    mass: float
    inertia: float
    center: Vec
    velocity: Vec
    old_velocity: Vec
    spin: float  # these two as angular momenta
    old_spin: float


class IslandEnergy(Row):
    """Sums over an island in which something is leaving an overlap."""

    pace: float  # the fastest at which anything is
    mass: float
    momentum: Vec
    energy: float  # twice the kinetic, at the end of the step
    before: float  # and at its start
    work: float  # twice that of the outside forces


class AssemblyMember(ColumnRow):
    """A particle's entry in an assembly: what goes through a one-way obstacle as a whole."""

    root: int
    next_thing: int  # a list from the root, with a particle of each body and each loose one
    first_segment: int  # this and the rest are the root's
    first_encounter: int
    suspect: bool  # it may have been put down across an obstacle


class Segment(Row):
    """A piece of an assembly: an edge, a disc, or a tie between two of its parts."""

    a: int
    b: int
    next: int
    in_outline: bool


class Encounter(Row):
    """An assembly and a one-way obstacle that have met."""

    root: int
    obstacle: int
    next: int  # of the root's
    balance: float  # the impulses on the solid side, less those elsewhere
    passing: bool
    touched: bool  # before this step
    supported: bool  # it has a contact on the solid side
    drops: bool


class Bond(Row):
    """A sticky contact that is closed at the start of the substep."""

    slot: int  # of `pair_adhesions`, or the complement of one of `wall_adhesions`
    group: int
    stickiness: float


class BondGroup(Row):
    """The bonds between two things, on the list of the older."""

    other: Long  # the id of the other
    next: int
    count: int


class TouchAccumulator(Row):
    """The sum of the contacts between two things in this step."""

    touch: Touch
    point: Vec
    normal: Vec  # from `a` toward `b`
    impulse: float
    strongest: float
    pressed: bool
    known: bool


class ContactEvent(Row):
    """A touch that began or ended."""

    a: Long
    b: Long
    point: Vec
    normal: Vec
    impulse: float
    began: bool


class ContactScratch(Row):
    points: Rows[CollisionPoint]
    traits: Rows[int]  # this and the next two are read most, so they are kept apart
    friction: Rows[float]
    things: Rows[Long]  # the id of each point's body or obstacle, or its own
    friction_drift: Rows[Vec]  # of the soft contact that each point keeps it for
    aabbs: Rows[Aabb]  # within which each point is expected to stay
    origins: Rows[Vec]  # where it is at the start of the step
    left_aabb: Rows[bool]
    can_sleep: Rows[bool]  # for the root of each island
    new_neighbours: Rows[int]  # points that an enlarged collider may newly meet
    zones: Rows[ImpactZone]
    colliders: Rows[Collider]
    boundaries: Rows[Boundary]  # the obstacles' first, in their order
    obstacle_spans: Rows[Span]  # their rows in `x`
    next_exception: Rows[int]
    body_boundaries: Rows[int]
    intrusions: Rows[Intrusion]
    overlap_groups: Rows[OverlapGroup]  # the boundaries' first, in their order
    overlapping_pairs: Rows[OverlappingPair]
    bulk_motions: Rows[BulkMotion]  # for each boundary
    island_energies: Rows[IslandEnergy]  # for the root of each island
    keys: Rows[Long]  # colliders under their Hilbert codes
    spare_keys: Rows[Long]
    tally: Rows[int]
    curve: Rows[int]  # a table of the Hilbert curve
    bvh_nodes: Rows[BvhNode]  # the leaves, then each level above
    levels: Rows[int]
    bvh_leaves: Rows[BvhLeaf]
    queries: Rows[PointQuery]
    neighbours: Rows[Neighbours]
    found: Rows[int]
    pairs: Rows[Pair]
    pair_order: Rows[int]  # in which they are coloured
    scalar_pairs: Rows[int]  # the pairs that are in no batch
    ccd_candidates: Rows[int]  # and those in one that may have crossed
    colors: Rows[int]  # for each point, the first that its next pair can have
    edge_batches: Rows[EdgeBatch]
    edge_colors: Rows[Span]
    grain_pairs: Rows[GrainPair]
    grain_flags: Rows[GrainFlags]
    grain_batches: Rows[GrainBatch]
    grain_stages: Rows[int]
    grain_patches: Rows[Span]  # of batches
    grain_seams: Span
    carried: Rows[bool]  # for each touch, whether it goes on between two grains
    contacts: Rows[Contact]
    extra_sweep_contacts: Rows[int]  # contacts that get extra sweeps
    assemblies: Rows[AssemblyMember]  # empty unless some obstacle is one-way
    segments: Rows[Segment]
    encounters: Rows[Encounter]
    next_passages: Rows[Passage]
    bonds: Rows[Bond]
    bond_groups: Rows[BondGroup]
    first_bond_group: Rows[int]  # for each body, and then for each particle
    pair_adhesions: Rows[float]  # the most force with which each can pull in this substep
    wall_adhesions: Rows[float]  # the same for each particle and wall; empty if nothing is sticky
    accumulators: Rows[TouchAccumulator]
    accumulator_table: Rows[int]
    next_touches: Rows[Touch]
    contact_events: Rows[ContactEvent]
    contact_totals: ContactTotals
    tree_origin: Vec
    corner: Vec  # of the Hilbert curve
    per_cell: float
    leaf_growth: float  # since the colliders were sorted
    first_batch: int  # of the colour that is being swept
    final: bool  # whether points are being judged at their last places in the substep
    has_tree: bool  # in this step
    any_left_aabb: bool
    any_layers: bool  # whether any two points' layers might not meet
    any_collide: bool  # and whether any might
    any_may_overlap: bool
    any_allowance: bool
    any_filter_exception: bool  # whether any pair may have a reason not to collide
    woke: bool
    crowded: bool
