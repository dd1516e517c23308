"""Things as plain data, which holds in every copy of a world, and the way back."""

from typing import Any

import numpy as np

from pliant._errors import BadValueError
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
    """A body, a loose particle or an obstacle; None if it is gone."""
    for table in ("bodies", "obstacles", "particles"):
        if (row := scope.store[table].find(identity)) is not None:
            return scope.handle(table, row)
    return None
