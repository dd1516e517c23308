"""What a creature or a follower chases or flees."""

from typing import Any

import numpy as np

from pliant._base import check
from pliant._errors import BadTypeError, BadValueError
from pliant._world.handles.handle import Handle, row_in
from pliant._world.handles.scope import Scope, rows_of

_COLUMNS = {"particles": "particle", "follower_parts": "part", "bodies": "body"}


def _head(scope: Scope, body: int) -> int:
    return int(rows_of(scope, "particles", body)[0])


def locate(scope: Scope, name: str, thing: Any) -> dict[str, Any]:
    """The columns that refer to a thing, or to a point. A creature is where its head is."""
    if not isinstance(thing, Handle):
        return {"point": check.point(name, thing)}
    table, row, store = thing._table, row_in(scope, name, thing, Handle), scope.store
    if table == "followers":
        if not len(parts := rows_of(scope, "follower_parts", row, "owner", "followers")):
            raise BadValueError(f"{name} is {thing!r}, which has no parts left")
        table, row = "follower_parts", int(parts[0])
    if table not in _COLUMNS:
        wanted = "a point, a particle, a body, a creature, a follower or one of its parts"
        raise BadTypeError(f"{name} must be {wanted}, not {thing!r}")
    if table == "bodies" and store["bodies"]["steered"][row]:
        table, row = "particles", _head(scope, row)
    point = thing.center if table == "bodies" else store[table]["position"][row].copy()  # type: ignore[attr-defined]
    return {_COLUMNS[table]: row, "point": point}


def pursuits_of(scope: Scope, kind: str, row: int, *, fleeing: bool) -> Any:
    table = scope.store["pursuits"]
    return np.flatnonzero((table[kind] == row) & ((table["fear"] > 0) == fleeing))


def stop_chasing(scope: Scope, kind: str, row: int) -> None:
    if len(scope.store["pursuits"]) and len(rows := pursuits_of(scope, kind, row, fleeing=False)):
        scope.remove("pursuits", rows)


def set_target(scope: Scope, kind: str, row: int, target: Any, chaser: Handle) -> Any:
    """Have a chaser go for a point or a thing, and return where that is. `kind` is its column."""
    if target is chaser:
        raise BadValueError(f"target is {chaser!r}, which cannot chase itself")
    columns = locate(scope, "target", target)
    if kind == "creature" and columns.get("particle") == _head(scope, chaser._row):
        raise BadValueError(f"target is the head of {chaser!r}, which cannot chase itself")
    stop_chasing(scope, kind, row)
    if isinstance(target, Handle):
        scope.store.add("pursuits", 1, **{kind: row}, **columns)
    return columns["point"]
