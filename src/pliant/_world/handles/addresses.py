"""Things as plain data, which holds in every copy of a world, and the way back."""

from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._errors import BadValueError
from pliant._layout.queries import THING_TABLES
from pliant._layout.rows import NONE
from pliant._world.handles.handle import Handle, Handles, row_in
from pliant._world.handles.scope import Scope


def address(thing: Handle | Handles[Any]) -> list[Any]:
    """A thing as plain data: its table, and one id or a list of them."""
    return [thing._table, thing._ids.tolist() if isinstance(thing, Handles) else thing._id]


def checked_address(scope: Scope, name: str, thing: Any) -> list[Any] | None:
    """That of an argument, which must be None or else alive in this world."""
    if thing is None:
        return None
    if isinstance(thing, Handles) and not len(thing):
        raise BadValueError(f"{name} is empty")
    row_in(scope, name, thing[0] if isinstance(thing, Handles) else thing, Handle)
    return address(thing)


def find(scope: Scope, where: list[Any] | None) -> Any:
    """What is left of the thing at an address, or None."""
    if where is None:
        return None
    table, ids = where
    if isinstance(ids, int):
        row = scope.store[table].find(ids)
        return None if row is None else scope.handle(table, row)
    left = scope.handles(table, np.isin(scope.store[table]["id"], ids))
    return left if len(left) else None


def thing_with_id(scope: Scope, identity: int) -> Any:
    """A body, a loose particle, an obstacle or a liquid; None if it is gone."""
    for table in (*THING_TABLES, "liquids"):
        if (row := scope.store[table].find(identity)) is not None:
            return scope.handle(table, row)
    return None


def tables_of(scope: Scope, ids: Ints) -> Ints:
    """For each id, its table's index in `THING_TABLES`, or `NONE`."""
    found = [np.isin(ids, scope.store[table]["id"]) for table in THING_TABLES]
    return np.select(found, range(len(found)), NONE)


def things_with_ids(
    scope: Scope, ids: Ints, tables: Ints, owned: dict[int, Any] | None = None
) -> list[Any]:
    """None where the table is `NONE`. `owned` stands in for the scope's `owned_handles`."""
    identities = ids.tolist()
    things = list(map((scope.owned_handles if owned is None else owned).get, identities))
    if things.count(None) > np.count_nonzero(tables == NONE):
        for i, table in enumerate(tables.tolist()):
            if things[i] is None and table != NONE:
                things[i] = scope.get_handle(THING_TABLES[table], identities[i])
    return things
