"""Working memory for contacts. Like the rest of the solver's, it is never saved."""

from pliant._kernels.layout.rows import Lanes, Long, Row, Rows, Vec
from pliant._kernels.layout.tables import Touch
from pliant._kernels.layout.work import Contact, Span

OWNS_A, OWNS_B = 1, 2
STEERED = -2


class Box(Row):
    low: Vec
    high: Vec


class Dot(Row):
    """A particle or a point of an obstacle, as contacts see it."""

    friction: float
    restitution: float
    layer: Long
    mask: Long
    thing: Long  # the id of its body or obstacle, or its own
    body: int
    obstacle: int
    shell: int
    kin: int  # the same for all that rigid links join
    inside: int  # a shell that it is on its way out of
    exemption: int  # the first of a list
    props: int  # that lean on it
    moves: bool
    asleep: bool
    suspect: bool
    owned: bool
    steered: bool  # of an obstacle or a creature
    clique: int  # two of one clique are no pair: the steered, or a body that never meets itself
    grain: bool  # a loose disc that needs none of the finer points of a contact
    stage: int
    roaming: float  # the furthest that it can go within its box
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


class Branch(Row):
    """A node of the bounding volume tree: the boxes of its children, side by side."""

    low_x: Lanes[float]
    low_y: Lanes[float]
    high_x: Lanes[float]
    high_y: Lanes[float]
    clique: int  # that all below it belong to
    movers: int  # in a leaf, a bit for each collider that can move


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


class Candidate(Row):
    """A pair as the broad phase finds it."""

    p: int
    a: int
    b: int
    owns: int
    radius: float


class GrainBatch(Row):
    """Pairs of loose discs with none in common, one in each vector lane."""

    p: Lanes[int]
    q: Lanes[int]
    reach: Lanes[float]
    friction: Lanes[float]
    share: Lanes[float]  # of a correction that moves `p`
    start_x: Lanes[float]  # from `q` to `p`, at the start of the substep
    start_y: Lanes[float]
    push: Lanes[float]  # the corrections so far, as distances
    grip: Lanes[float]
    total: Lanes[float]  # `push`, summed over the substeps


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
    boxes: Rows[Box]  # within which each point is expected to stay
    strayed: Rows[bool]
    zones: Rows[Zone]
    colliders: Rows[Collider]
    shells: Rows[Shell]  # the obstacles' first, in their order
    obstacle_spans: Rows[Span]  # their rows in `x`
    next_exemption: Rows[int]
    body_shells: Rows[int]
    tangles: Rows[Tangle]
    keys: Rows[Long]  # colliders under their Morton codes
    spare_keys: Rows[Long]
    tally: Rows[int]
    order: Rows[int]  # the collider in each slot
    branches: Rows[Branch]  # the leaves, then each level above
    levels: Rows[int]
    stack: Rows[int]
    found: Rows[int]
    pairs: Rows[Pair]
    candidates: Rows[Candidate]
    ordered: Rows[Candidate]
    distant: Rows[Candidate]  # cannot meet unless a point strays
    pair_starts: Rows[int]
    grains: Rows[Candidate]
    grain_stages: Rows[int]
    grain_batches: Rows[GrainBatch]
    stage_starts: Rows[int]
    starts: Rows[Vec]
    contacts: Rows[Contact]
    stubborn: Rows[int]  # contacts that get extra sweeps
    encounters: Rows[Encounter]
    encounter_table: Rows[int]
    next_touches: Rows[Touch]
    notices: Rows[Notice]
    edge_pairs: int
    any_suspect: bool
    any_allowance: bool
    any_excuse: bool  # whether any pair may have a reason not to collide
    woke: bool
    fell_asleep: bool
