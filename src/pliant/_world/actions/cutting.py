"""Draws a knife across a world."""

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._base.geometry import segments_cross
from pliant._layout.tables import ALL_LAYERS
from pliant._world.handles.scope import Scope
from pliant._world.objects.body import Body, outline_edges
from pliant._world.objects.links import break_links
from pliant._world.queries.events import Event, break_events


def cut(
    scope: Scope, start: Floats, end: Floats, mask: int, aim: int | None
) -> tuple[list[Body], list[Event]]:
    """The new bodies, and an event for each link that breaks. `aim` is the only body to cut."""

    def in_the_way(a: Ints, b: Ints) -> Ints:
        """Which of these edges it crosses. Few lie astride its line, so those are found first."""
        if not len(a):
            return a
        particles = scope.store["particles"]
        places, (run, rise) = particles["position"], (end - start).tolist()
        sides = run * (places[:, 1] - start[1]) > rise * (places[:, 0] - start[0])
        found = (sides.take(a) != sides.take(b)).nonzero()[0]
        if mask != ALL_LAYERS:
            found = found[particles["layer"][a[found]] & particles["layer"][b[found]] & mask != 0]
        ends = places.take(a.take(found), 0), places.take(b.take(found), 0)
        return found[segments_cross(start, end, *ends)]  # type: ignore[no-any-return]

    owners, first, second = scope.derived(outline_edges)
    crossed = sorted(set(owners.take(in_the_way(first, second)).tolist()))
    crossed = [row for row in crossed if aim in (None, row)]
    pieces: list[Body] = []
    sliced: list[Body] = []
    for body in [scope.handle("bodies", row) for row in crossed]:
        if (made := body._slice(start, end)) is not None:
            pieces, sliced = pieces + made, [*sliced, body, *made]
    links = scope.store["links"]
    if len(rows := in_the_way(links["a"], links["b"])):
        rows = rows[~links["broken"][rows] & (links["length"][rows] > 0)]
        rows = rows[~np.isin(links["body"][rows], [body._row for body in sliced])]
        rows = rows if aim is None else rows[links["body"][rows] == aim]
    if not len(rows):
        return pieces, []
    break_links(scope, rows)
    # A creature's links do not stay broken.
    return pieces, list(break_events(scope, rows[links["broken"][rows]]))
