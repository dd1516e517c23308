"""Working memory for the pairs that may meet, one by one and in vector batches."""

from pliant._layout.rows import ColumnRow, Lanes, Row, Vec, Wide, WideRow, WideVec


class Pair(Row):
    """A point and a collider that may meet in this step."""

    p: int
    a: int
    b: int
    owns: int
    radius: float
    allowed_overlap: float
    impulse: float
    friction_drift: float  # slip along the tangent that is yet to be made up
    point: Vec  # and normal, where it last pushed
    normal: Vec
    fixed: bool  # whether one side cannot be pushed
    near: bool
    direct_contact: int
    color: int  # `NONE` if it is solved alone


class EdgeBatch(WideRow):
    """Pairs of plain points with none in common, one in each vector lane. See `Contact`."""

    p: Lanes[int]
    a: Lanes[int]
    b: Lanes[int]
    keeper: Lanes[int]  # of the friction drift between steps
    pairs: Lanes[int]
    distance: Lanes[float]
    friction: Lanes[float]
    w_p: Lanes[float]
    w_a: Lanes[float]
    w_b: Lanes[float]
    t: Lanes[float]
    normal_x: Lanes[float]
    normal_y: Lanes[float]
    mass: Wide  # along the normal; 0 where there is no contact
    sideways: Wide  # the place across the normal at which friction holds the point
    normal_lambda: Wide
    tangent_lambda: Wide
    total: Lanes[float]  # `normal_lambda`, summed over the substeps
    count: int
    owns_a: int  # this and the rest have a bit for each lane
    owns_b: int
    edges: int  # and not discs
    soft: int  # a soft body's, which keeps its friction drift
    near: int
    pressed: int  # at any time in this step
    ccd_candidates: int  # may have crossed


class GrainBatch(ColumnRow):
    """Pairs of lone discs with none in common, one in each vector lane."""

    p: Lanes[int]
    q: Lanes[int]
    distance: Lanes[float]
    friction: Lanes[float]
    share: Lanes[float]  # of a correction that moves `p`
    start: WideVec  # from `q` to `p`, at the start of the substep
    normal_lambda: Wide  # the corrections so far, as distances
    tangent_lambda: Wide
    total: Lanes[float]  # `normal_lambda`, summed over the substeps


class GrainFlags(Row):
    """What is known of the lanes of a grain batch."""

    count: int
    pressed: int  # a bit for each lane, at the end of the step
    near: int


class GrainPair(Row):
    p: int
    q: int
    slot: int  # its stage, and then its place among the lanes of all the grain batches
    known: bool  # as a touch, before this step
