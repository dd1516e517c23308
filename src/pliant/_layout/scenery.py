"""The table of what is only drawn. The solver never reads it."""

from pliant._layout.rows import Row, Rows, Vec
from pliant._layout.tables import Entity

DRAWING, GRADIENT, SHADOWS = range(3)


class Scenery(Entity):
    """Its shapes, colours or settings are in its notes."""

    kind: int
    position: Vec
    depth: float  # the share of the camera's sideways move that it makes too
    repeat: float  # the distance between its copies along x, or 0
    front: bool


class SceneryTables(Row):
    scenery: Rows[Scenery]
