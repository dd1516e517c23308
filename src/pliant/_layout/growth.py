"""The table of bodies that change their size or their shape, and a step's memory for it."""

from math import inf

from pliant._layout.rows import Row, Rows, Vec
from pliant._layout.tables import BodyRef

FASTEST = 3.0
"""The most that a body's size changes in a second, as a multiple of itself."""
LARGEST_CHANGE = 0.1
"""And in one step."""
LEAST_GROWTH, MOST_GROWTH = 1e-3, 1e3


class Growth(Row):
    body: BodyRef
    scale: float = 1.0  # against the size that it was made in
    goal: float = 1.0  # what `scale` is on its way to
    rate: float = inf  # one over the seconds that are left
    morph_time: float  # seconds until its shapes have eased to its particles' `rest_position`


class GrowthTables(Row):
    growths: Rows[Growth]


class GrowthState(Row):
    """A body in this step."""

    factor: float  # its size at the end over that at the start
    ratio: float  # the same for this substep
    morph: float  # the share of the way that its shapes ease in this step
    center: Vec  # that it grows about
    pin: int  # the only one that holds it, or `NONE`
    pins: int
    jammed: bool
    pace: float  # the speed of its surface, if it is rigid


class GrowthScratch(Row):
    growth_states: Rows[GrowthState]  # for each body, while `any_growth`
    first_growing: int  # particle
    any_growth: bool
