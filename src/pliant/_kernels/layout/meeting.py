"""Working memory for contacts. Like the rest of the solver's, it is never saved."""

from pliant._kernels.layout.rows import Lanes, Long, Row, Rows, Vec, Wide, WideRow, WideVec
from pliant._kernels.layout.tables import Touch
from pliant._kernels.layout.work import Contact, Span

OWNS_A, OWNS_B = 1, 2
MOVES, PLAIN, GRAIN = 1, 2, 4
"""A point's traits in one step. A plain one needs none of the finer points of a contact, and a
grain is plain and lone."""
STEERED = -2
VACANT = 2**31 - 1
"""Fills the end of a sorted list of neighbours."""


class Box(Row):
    low: Vec
    high: Vec


class Dot(Row):
    """A particle or a point of an obstacle, as contacts see it."""

    restitution: float
    layer: Long
    mask: Long
    body: int
    obstacle: int
    shell: int
    kin: int  # the same for all that rigid links join
    inside: int  # a shell that it is on its way out of
    exemption: int  # the first of a list
    props: int  # that lean on it
    asleep: bool
    suspect: bool
    owned: bool
    steered: bool  # of an obstacle or a creature
    clique: int  # two of one clique are no pair: the steered, or a body that never meets itself
    lone: bool  # a disc that is in no body, and that no rigid link holds
    inner: bool  # within its body's outline
    allowance: Vec
    creep: Vec  # from the last substep, and from this one
    next_creep: Vec
    escape: Vec  # a velocity that it has for this step only


class Zone(Row):
    """A point's place among those that move as one because nothing else keeps them apart."""

    leader: int
    next: int  # round a ring of the members
    mass: float
    move: Vec


class Collider(Row):
    """An edge, or a disc if `a` is `b`. Every point that collides is owned by exactly one."""

    a: int
    b: int
    owns: int
    slot: int  # among the tree's leaves


class Shell(Row):
    """The outline of a body, or an obstacle."""

    edges: Span
    box: Box
    mass: float
    center: Vec
    size: float
    closed: bool
    suspect: bool
    tangled: bool
    seen_by: int
    escape: Vec
    braking: Vec  # takes away its speed into what it is leaving


class Tangle(Row):
    """Two shells that overlap, and so pass through each other until they are clear."""

    first: int
    second: int


class Branch(WideRow):
    """A node of the bounding volume tree: the boxes of its children, side by side."""

    low_x: Lanes[float]
    low_y: Lanes[float]
    high_x: Lanes[float]
    high_y: Lanes[float]
    clique: int  # that all below it belong to
    movers: int  # a bit for each child that can move


class Leaf(WideRow):
    """The colliders of a lowest branch, where they lie at the start of the step."""

    a: Lanes[float]  # indices, as floats so that they can be compared all at once
    b: Lanes[float]
    x: Lanes[float]
    y: Lanes[float]
    edge_x: Lanes[float]
    edge_y: Lanes[float]
    reach: Lanes[float]  # as a probe's
    per_length2: Wide
    colliders: Lanes[int]
    discs: int  # a bit for each
    grains: int


class Probe(Box):
    """A point as it looks for colliders. Its box takes in its radius."""

    origin: Vec  # where it is at the start of the step
    reach: float  # its radius, with a margin, and the furthest that it can go within its box
    rank: float  # it meets only discs of a higher index than this


class Search(Box):
    """A walk through the tree."""

    clique: int
    still: int  # -1 if children that keep still are wanted too, else 0
    level: int
    number: int  # of the branch that it has come to, within its level
    pending: Lanes[int]  # the children yet to be visited, at each level above the leaves


class Finds(Row):
    """Points that search together, some leaves that they have found, and what each may meet."""

    points: Lanes[int]
    leaves: Lanes[int]
    hits: Lanes[Long]  # for each point, a byte for each leaf
    count: int  # of the points


class Neighbours(Row):
    """What a point may meet. Both lists are sorted, so that the order of solving holds steady."""

    colliders: Lanes[int]
    grains: Lanes[int]  # particles
    slots: Lanes[int]  # where those pairs are, among the lanes of all the grain batches
    first_pair: int
    crowded: bool  # there were more than the lists could hold


class Pair(Row):
    """A point and a collider that may meet in this step."""

    p: int
    a: int
    b: int
    owns: int
    radius: float
    allowance: float
    impulse: float
    point: Vec  # and normal, where it last pushed
    normal: Vec
    fixed: bool  # whether one side cannot be pushed
    pressed: bool  # in the last substep
    near: bool
    slot: int  # its colour, and then its lane among the edge batches; `NONE` if it is awkward


class EdgeBatch(WideRow):
    """Pairs of plain points with none in common, one in each vector lane. See `Contact`."""

    p: Lanes[int]
    a: Lanes[int]
    b: Lanes[int]
    pairs: Lanes[int]
    reach: Lanes[float]
    friction: Lanes[float]
    w_p: Lanes[float]
    w_a: Lanes[float]
    w_b: Lanes[float]
    t: Lanes[float]
    normal_x: Lanes[float]
    normal_y: Lanes[float]
    mass: Wide  # along the normal; 0 where there is no contact
    sideways: Wide  # the point's place across the normal, at the start of the substep
    push: Wide
    grip: Wide
    total: Lanes[float]  # `push`, summed over the substeps
    count: int
    owns_a: int  # this and the rest have a bit for each lane
    owns_b: int
    edges: int  # and not discs
    near: int
    pressed: int  # at any time in this step
    doubtful: int  # may have crossed


class GrainBatch(WideRow):
    """Pairs of lone discs with none in common, one in each vector lane."""

    p: Lanes[int]
    q: Lanes[int]
    reach: Lanes[float]
    friction: Lanes[float]
    share: Lanes[float]  # of a correction that moves `p`
    start: WideVec  # from `q` to `p`, at the start of the substep
    push: Wide  # the corrections so far, as distances
    grip: Wide
    total: Lanes[float]  # `push`, summed over the substeps
    known: Lanes[bool]  # as a touch, before this step
    count: int
    pressed: int  # a bit for each lane, at the end of the step
    near: int
    touching: int
    first_touch: int


class Encounter(Row):
    """Two things that are near each other in this step."""

    touch: Touch
    point: Vec
    normal: Vec  # from `a` toward `b`
    impulse: float
    strongest: float
    pressed: bool
    known: bool


class Notice(Row):
    """A touch that began or ended."""

    a: Long
    b: Long
    point: Vec
    normal: Vec
    impulse: float
    began: bool


class Meeting(Row):
    dots: Rows[Dot]
    traits: Rows[int]  # this and the next two are read most, so they are kept apart
    friction: Rows[float]
    things: Rows[Long]  # the id of each point's body or obstacle, or its own
    boxes: Rows[Box]  # within which each point is expected to stay
    strayed: Rows[bool]
    zones: Rows[Zone]
    colliders: Rows[Collider]
    shells: Rows[Shell]  # the obstacles' first, in their order
    obstacle_spans: Rows[Span]  # their rows in `x`
    next_exemption: Rows[int]
    body_shells: Rows[int]
    tangles: Rows[Tangle]
    keys: Rows[Long]  # colliders under their Hilbert codes
    spare_keys: Rows[Long]
    tally: Rows[int]
    curve: Rows[int]  # a table of the Hilbert curve
    branches: Rows[Branch]  # the leaves, then each level above
    levels: Rows[int]
    leaves: Rows[Leaf]
    probes: Rows[Probe]
    neighbours: Rows[Neighbours]
    found: Rows[int]
    pairs: Rows[Pair]
    awkward: Rows[int]  # the pairs that are in no batch
    doubtful: Rows[int]  # and those in one that may have crossed
    colors: Rows[Long]  # for each point, a bit for each colour that its pairs have
    edge_batches: Rows[EdgeBatch]
    edge_colors: Rows[Span]
    grain_batches: Rows[GrainBatch]
    grain_colors: Rows[Span]
    carried: Rows[bool]  # for each touch, whether it goes on between two grains
    contacts: Rows[Contact]
    stubborn: Rows[int]  # contacts that get extra sweeps
    encounters: Rows[Encounter]
    encounter_table: Rows[int]
    next_touches: Rows[Touch]
    notices: Rows[Notice]
    corner: Vec  # of the Hilbert curve
    per_cell: float
    first_batch: int  # of the colour that is being swept
    final: bool  # whether points are being judged at their last places in the substep
    any_stray: bool
    any_sleeper: bool
    any_layers: bool  # whether any two points' layers might not meet
    any_suspect: bool
    any_allowance: bool
    any_excuse: bool  # whether any pair may have a reason not to collide
    woke: bool
    fell_asleep: bool
