"""Draws a knife across a world."""

from typing import Any

import numpy as np

from pliant._kernels.layout.tables import ALL_LAYERS
from pliant._world.body import Body, outline_edges
from pliant._world.check import Floats, Ints
from pliant._world.events import Event, break_events
from pliant._world.geometry import segments_cross
from pliant._world.links import sever
from pliant._world.scope import Scope


def cut(scope: Scope, start: Floats, end: Floats, mask: int) -> tuple[list[Body], list[Event]]:
    """The new bodies, and an event for each link that breaks."""

    def in_the_way(a: Ints, b: Ints) -> Any:
        places, layers = (scope.store["particles"][column] for column in ("position", "layer"))
        exposed = (layers[a] & layers[b] & mask != 0) | (mask == ALL_LAYERS)
        return exposed & segments_cross(start, end, places[a], places[b])

    owners, first, second = scope.derived(outline_edges)
    pieces: list[Body] = []
    sliced: list[Body] = []
    for body in [
        scope.handle("bodies", row) for row in np.unique(owners[in_the_way(first, second)])
    ]:
        if (made := body._slice(start, end)) is not None:
            pieces, sliced = pieces + made, [*sliced, body, *made]
    links = scope.store["links"]
    crossed = in_the_way(links["a"], links["b"]) & ~links["broken"] & (links["length"] > 0)
    rows = np.flatnonzero(crossed & ~np.isin(links["body"], [body._row for body in sliced]))
    if not len(rows):
        return pieces, []
    sever(scope, rows)
    return pieces, list(break_events(scope, rows[links["broken"][rows]]))  # a creature mends itself
