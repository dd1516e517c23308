"""The table of bodies that have changed their size."""

from math import inf

from pliant._layout.rows import Row, Rows
from pliant._layout.tables import BodyRef


class Growth(Row):
    body: BodyRef
    scale: float = 1.0  # against the size that it was made in
    goal: float = 1.0  # what `scale` is on its way to
    rate: float = inf  # how fast, per second


class GrowthTables(Row):
    growths: Rows[Growth]
