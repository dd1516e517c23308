"""What the kernels that take hold of things read and write."""

from pliant._layout.rows import Long, Row, Rows, Vec

LIQUID_RADIUS = 0.8
"""In spacings. Discs of this radius round the particles of a calm liquid leave no gaps."""


class Held(Row):
    particle: int
    weight: float


class BodyReach(Row):
    """What decides whether a point takes hold of a body."""

    center: Vec  # the mean of its particles' positions
    size: float  # their mean distance from that
    count: int
    winding: int  # of its outlines about the point
    has_outline: bool


class Hand(Row):
    state: Long  # the address of the world's `State`
    grab: Long  # the row of the grab to move to `point`; with `NONE`, a hold is chosen there
    point: Vec
    reach: float  # if negative, it is in scale with each thing

    held: Rows[Held]  # empty for a liquid, or if nothing is in reach
    offset: Vec
    acceleration: float
    liquid_reach: float  # 0 unless it is a liquid that is held

    bodies: Rows[BodyReach]
    reaches: Rows[float]  # for each particle
