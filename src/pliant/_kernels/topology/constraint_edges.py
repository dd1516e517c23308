"""Lists the edges that each constraint adds to the constraint graph, from its declaration alone."""

from collections.abc import Callable
from itertools import combinations

from pliant._compiler.lang import append, indices, inline, overflowed
from pliant._compiler.lang.tables import getter
from pliant._layout.plan import Part
from pliant._layout.state import State
from pliant._layout.tables import CONSTRAINT_ENDS

Lister = Callable[[State, Part], None]


@inline
def _begin(s: State, part: Part) -> None:
    part.constraint_edges.first = len(s.constraint_edges)


def _and_then(earlier: Lister, table: str, first: str, second: str) -> Lister:
    rows_of, first_of, second_of = map(getter, (table, first, second))

    @inline
    def list_edges(s: State, part: Part) -> None:
        earlier(s, part)
        for i in indices(rows_of(part)):
            edge = s.constraint_edges[append(s.constraint_edges)]
            edge.p, edge.q = first_of(rows_of(s)[i]), second_of(rows_of(s)[i])

    return list_edges


def _lister() -> Lister:
    """Every two ends make an edge, since nothing is joined through an end that is pinned."""
    lister: Lister = _begin
    for table, ends in CONSTRAINT_ENDS.items():
        for first, second in combinations(ends, 2):
            lister = _and_then(lister, table, first, second)
    return lister


_list_edges = _lister()


@inline
def list_constraint_edges(s: State, part: Part) -> bool:
    """False if there is no room."""
    _list_edges(s, part)
    part.constraint_edges.end = len(s.constraint_edges)
    return not overflowed(s.constraint_edges)
