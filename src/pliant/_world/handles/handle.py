"""Handles: small objects that stand for one row of the store, or for many."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints
from pliant._errors import BadIndexError, BadTypeError, BadValueError
from pliant._layout.rows import NONE
from pliant._world.handles.constructor_args import recording_arguments
from pliant._world.handles.near_misses import WarnsOfNearMisses
from pliant._world.handles.scope import HANDLE_TYPES, Scope
from pliant._world.style import Style, StyleLike, parse_style

if TYPE_CHECKING:
    from pliant._world.world import World


class Handle(WarnsOfNearMisses):
    """Something in a world: the base of particles, links, bodies, obstacles and the rest.

    It stands for the same thing for good, however the world's rows move.
    """

    _table: ClassVar[str]
    _scope: Scope
    _id: int
    _found: int | None  # its row, when `store.removals` was `_found_at`
    _found_at: int

    def __init_subclass__(cls, table: str = "") -> None:
        if table:
            cls._table, HANDLE_TYPES[table] = table, cls
        if cls.__module__.startswith("pliant.") and "__init__" in vars(cls):
            cls.__init__ = recording_arguments(cls.__init__)  # type: ignore[method-assign]

    def __init__(self) -> None:
        raise BadTypeError(f"a {type(self).__name__} comes from a World's methods")

    @classmethod
    def _class_of(cls, scope: Scope, identity: int) -> "type[Handle]":
        """For a table whose rows are of several kinds."""
        return cls

    def _bind(self, scope: Scope, identity: int) -> None:
        vars(self).update(_scope=scope, _id=identity, _found=None, _found_at=NONE)  # for speed

    def __reduce__(self) -> tuple[Any, ...]:
        """In a deep copy or a pickle, it goes with its world and is that world's handle."""
        if self._scope.is_cached(self._id, self):
            return Scope.get_handle, (self._scope, self._table, self._id)
        return object.__new__, (type(self),), vars(self) | {"_found_at": NONE}

    def _find(self) -> int | None:
        store = self._scope.store
        if self._found_at != store.removals:
            self._found, self._found_at = store[self._table].find(self._id), store.removals
        return self._found

    @property
    def _row(self) -> int:
        row = self._found if self._found_at == self._scope.store.removals else self._find()
        if row is None:
            raise BadValueError(f"this {type(self).__name__} has been removed from its world")
        return row

    @property
    def _woken(self) -> Any:
        """The rows of the particles that a change to this thing may affect, or a slice for all."""
        record = self._record
        if "body" in record.dtype.names and record["body"] != NONE:
            return self._scope.handle("bodies", record["body"])._woken
        return slice(None)

    def _wake(self) -> None:
        self._scope.store.wake(self._woken)

    def _about_to_vary(self, name: str) -> None:
        """A motion or a web page will set this property. Add the rows that it is kept in."""

    def _counterpart(self, scope: Scope) -> "Handle":
        """The same thing in a copy of its world."""
        return self if self.removed else scope.get_handle(self._table, self._id)

    @property
    def _record(self) -> Any:
        """The row itself. Writes go through, until the next addition or removal."""
        return self._scope.store.tables[self._table].rows[self._row]

    @property
    def world(self) -> "World":
        """The world that it belongs to."""
        return self._scope.world  # type: ignore[no-any-return]

    @property
    def name(self) -> str | None:
        """What `world[name]` finds it by."""
        return self._scope.store.notes.get(self._id, {}).get("name")

    @property
    def removed(self) -> bool:
        """Whether it has left its world, so that any other use is an error."""
        return self._find() is None

    @property
    def style(self) -> Style | None:
        """How it is drawn. Set it to a colour or to a mapping of style keys."""
        return self._scope.store.styles[self._record["style"]]  # type: ignore[no-any-return]

    @style.setter
    def style(self, style: StyleLike) -> None:
        if (parsed := parse_style(style)) == self.style:
            return  # a game may set it in every frame, and a change clears drawing's caches
        self._record["style"] = self._scope.store.style_number(parsed)
        self._scope.store.revision += 1
        self._scope.store.prune()

    def remove(self) -> None:
        """Remove it and whatever depends on it. A second call does nothing."""
        if not self.removed:
            self._scope.remove(self._table, [self._row])

    def __repr__(self) -> str:
        which = "removed" if self.removed else repr(self.name) if self.name else self._row
        return f"<{type(self).__name__} {which}>"


H = TypeVar("H", bound=Handle)


def row_in(scope: Scope, name: str, handle: Any, kind: type[Handle]) -> int:
    """The row of a handle given as an argument, which must be a live one of this world."""
    check.instance(name, handle, kind)
    if handle._scope is not scope:
        raise BadValueError(f"{name} is {handle!r}, which belongs to another world")
    if handle.removed:
        raise BadValueError(f"{name} is a {kind.__name__} that has been removed from its world")
    return handle._row  # type: ignore[no-any-return]


class Handles(WarnsOfNearMisses, Sequence[H]):
    """A fixed sequence of things of one kind."""

    _table: ClassVar[str]

    def __init_subclass__(cls, table: str) -> None:
        cls._table, HANDLE_TYPES[table + "[]"] = table, cls

    def __init__(self, scope: Scope, ids: Ints) -> None:
        self._scope, self._ids = scope, np.array(ids)
        self._found: Ints
        self._found_at = NONE

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._scope, self._ids)

    def _find(self) -> Ints:
        """Each item's row, or `NONE`."""
        store = self._scope.store
        if self._found_at != store.removals:
            self._found = store[self._table].find_all(self._ids)
            self._found_at = store.removals
        return self._found

    @property
    def _rows(self) -> Ints:
        rows = self._find()
        if len(rows) and rows.item(first := rows.argmin()) == NONE:
            raise self._removed(int(first))
        return rows

    def _removed(self, item: int) -> BadValueError:
        return BadValueError(f"item {item} of these {self._table} has been removed from its world")

    def _counterpart(self, scope: Scope) -> Self:
        return type(self)(scope, self._ids)

    def _read(self, column: str) -> Floats:
        return check.frozen(self._scope.store[self._table][column][self._rows])

    def __len__(self) -> int:
        return len(self._ids)

    @overload
    def __getitem__(self, item: int) -> H: ...
    @overload
    def __getitem__(self, item: slice | Sequence[int] | Ints) -> Self: ...
    def __getitem__(self, item: Any) -> Any:
        try:
            ids = self._ids[item]
        except IndexError:
            message = f"{check.show(item)} is not an index of these {len(self)} {self._table}"
            raise BadIndexError(message) from None
        if ids.ndim:
            some = type(self)(self._scope, ids)
            if self._found_at == self._scope.store.removals:
                some._found, some._found_at = self._found[item], self._found_at
            return some
        return self._scope.get_handle(self._table, int(ids))

    def __iter__(self) -> Iterator[H]:
        return (self[i] for i in range(len(self)))

    def remove(self) -> None:
        """Remove them all, and whatever depends on them. A second call does nothing."""
        rows = self._find()
        self._scope.remove(self._table, rows[rows != NONE])

    def __repr__(self) -> str:
        return f"<{len(self)} {type(self).__name__}>"
