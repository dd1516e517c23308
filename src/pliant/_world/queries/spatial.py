"""Point, box and ray queries, on the same edges and discs that collide."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base import check
from pliant._base.check import Floats
from pliant._layout.queries import (
    ALONG_RAY,
    ALONG_RAYS,
    AT_POINT,
    AT_POINTS,
    IN_BOX,
    NEAR_THING,
    THING_TABLES,
)
from pliant._layout.rows import NONE
from pliant._store.query_tree import HIT, HIT_THING
from pliant._world.handles.addresses import things_with_ids
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope

XY = tuple[float, float]
_NO_POINTS = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Hit:
    """A place on something, `distance` from where a search began."""

    thing: Any
    """The body, loose particle or obstacle."""
    point: Floats
    """On its surface."""
    normal: Floats
    """A unit vector that points out of it there."""
    distance: float
    """From the start of the ray, or from the thing that was searched round."""


@dataclass(frozen=True, eq=False)
class Hits:
    """What each of many rays met first."""

    hit: NDArray[np.bool_]
    """`(n,)`: whether it met anything."""
    points: Floats
    """`(n, 2)`: on the surface; for a miss, the end of the ray."""
    normals: Floats
    """`(n, 2)`: unit vectors that point out of the things; for a miss, zero."""
    distances: Floats
    """`(n,)`: from the start; for a miss, `inf`."""
    # A lidar needs only the numbers, so the handles are looked up when they are asked for.
    _find_things: Callable[[], list[Any]] = field(repr=False)

    @cached_property
    def _things(self) -> list[Any]:
        return self._find_things()

    @property
    def things(self) -> list[Any]:
        """The body, loose particle or obstacle; for a miss, None."""
        return self._things

    def __len__(self) -> int:
        return len(self.hit)


def _hit(scope: Scope, hits: bytes, offset: int) -> Hit:
    _, _, _, _, distance, identity, table = HIT.unpack_from(hits, offset)
    thing = None if table == NONE else scope.get_handle(THING_TABLES[table], identity)
    vectors = np.frombuffer(hits, float, 4, offset)  # read-only, as bytes are
    return Hit(thing, vectors[:2], vectors[2:], distance)


def _oldest_first(scope: Scope, hits: bytes) -> list[Any]:
    if not hits:
        return []
    found = sorted(HIT_THING.iter_unpack(hits))
    return [scope.get_handle(THING_TABLES[table], identity) for identity, table in found]


def at_point(scope: Scope, point: XY, radius: float, mask: int) -> list[Any]:
    x, y = point
    return _oldest_first(scope, scope.tree.ask(AT_POINT, x, y, x, y, radius, mask, 0, NONE))


def in_box(scope: Scope, box: check.Box, mask: int) -> list[Any]:
    return _oldest_first(scope, scope.tree.ask(IN_BOX, *box, 0.0, mask, 0, NONE))


def are_clear(scope: Scope, points: Floats, radius: float, mask: int, layer: int = 0) -> Any:
    """Whether a disc at each point meets nothing but sensors, and what masks out a `layer`."""
    request = AT_POINTS, *_NO_POINTS, radius, mask, layer, NONE
    hits = scope.tree.ask_many(points, points[:0], *request)
    return hits["table"] == NONE


def cast(
    scope: Scope, start: XY, end: XY, radius: float, mask: int, table: int = NONE
) -> Hit | None:
    """Given one of `THING_TABLES` by its index, it meets only those things."""
    hits = scope.tree.ask(ALONG_RAY, *start, *end, radius, mask, 0, table)
    return _hit(scope, hits, 0) if hits else None


def cast_many(scope: Scope, starts: Floats, ends: Floats, radius: float, mask: int) -> Hits:
    hits = scope.tree.ask_many(starts, ends, ALONG_RAYS, *_NO_POINTS, radius, mask, 0, NONE)
    met = check.read_only(hits["table"] != NONE)
    things = partial(things_with_ids, scope, hits["id"], hits["table"], scope.derived(_owned_now))
    return Hits(met, hits["point"], hits["normal"], hits["distance"], things)


def _owned_now(scope: Scope) -> dict[int, Any]:
    """A copy, in which a body is still found after it has been removed."""
    return dict(scope.owned_handles)


def surfaces_near(scope: Scope, thing: Handle, within: float) -> list[Hit]:
    table = THING_TABLES.index(thing._table)
    hits = scope.tree.ask(NEAR_THING, *_NO_POINTS, within, 0, thing._row, table)
    return [_hit(scope, hits, offset) for offset in range(0, len(hits), HIT.size)]
