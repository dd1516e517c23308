"""What a world and its handles share: the store, the handles, and the body being built."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints
from pliant._base.geometry import blended
from pliant._errors import BadTypeError, BadValueError, UnknownNameError
from pliant._layout.rows import NONE, refs_of
from pliant._layout.state import ROW_TYPES
from pliant._store.checkpoint import StoreCheckpoint
from pliant._store.query_tree import QueryTree
from pliant._store.store import Store
from pliant._world.style import StyleLike, parse_style

T = TypeVar("T")

HANDLE_TYPES: dict[str, Any] = {}
"""The class of handle for each table; a sequence of them is under the table's name and `[]`."""
SHORT_SCAN = 1024
"""Up to so many rows are searched one by one, sooner than sort their table."""
_BODY_PARTS = {table for table, row in ROW_TYPES.items() if "body" in refs_of(row)}
_MEMBERS = {"areas": "area_members", "shapes": "shape_members", "outlines": "outline_members"}


class Scope:
    def __init__(self, store: Store, world: Any) -> None:
        self.store, self.world = store, world
        self.owned_handles: dict[int, Any] = {}  # those with Python state, such as a class
        self.builder: Any = None  # the body that new parts belong to
        self.forced = False  # whether a force is waiting to be scaled by `advance`
        self.source: Any = None  # the scene file that the world came from
        # The table and row of the last thing constructed, and `store.removals` then. No row that
        # was there before it, of which there were `older_rows`, can belong to it.
        self.newest: tuple[str, int, int] | None = None
        self.older_rows: dict[str, int] = {}
        self._cache: WeakValueDictionary[int, Any] = WeakValueDictionary()
        self._derived: dict[Any, Any] = {}
        self._derived_at = NONE
        self._groups: dict[tuple[str, str], tuple[tuple[int, int], tuple[Ints, Ints]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        shared = {
            name: getattr(self, name) for name in ("world", "owned_handles", "forced", "source")
        }
        return Scope, (self.store, None), shared

    @cached_property
    def tree(self) -> QueryTree:
        return QueryTree(self.store)

    def handle(self, table: str, row: Any) -> Any:
        """The one handle of a row."""
        return self.get_handle(table, int(self.store.tables[table].rows["id"][row]))

    def get_handle(self, table: str, identity: int) -> Any:
        """The one handle of an id, whose row may be gone."""
        found = self.owned_handles.get(identity)
        if found is None:
            found = self._cache.get(identity)
        if found is None:
            found = self._cache[identity] = object.__new__(
                HANDLE_TYPES[table]._class_of(self, identity)
            )
            found._bind(self, identity)
        return found

    def is_cached(self, identity: int, handle: Any) -> bool:
        return self._cache.get(identity) is handle

    def handles(self, table: str, rows: Any) -> Any:
        """A sequence of handles, made only as they are asked for."""
        return HANDLE_TYPES[table + "[]"](self, self.store.tables[table].rows["id"][rows])

    def add(self, table: str, count: int, style: StyleLike = None, **columns: Any) -> Ints:
        return self._add(table, count, style, columns)

    def _add(self, table: str, count: int, style: StyleLike, columns: dict[str, Any]) -> Ints:
        if style is not None:
            columns["style"] = self.store.style_number(parse_style(style))
        if self.builder is not None and table in _BODY_PARTS:
            columns["body"] = self.builder._row
        rows = self.store.add(table, count, **columns)
        if table == "links":
            self.store.prestabilize_links(rows)
        elif table == "fields":
            self.store.wake()
        return rows

    def add_with_members(
        self, table: str, particles: Ints, members: dict[str, Any], **columns: Any
    ) -> int:
        """Add an area, a shape or an outline, and a row with these `members` for each particle."""
        row: int = self._add(table, 1, None, columns).item()
        self.store.add(_MEMBERS[table], len(particles), owner=row, particle=particles, **members)
        return row

    def add_one(self, table: str, name: str | None, style: StyleLike = None, **columns: Any) -> Any:
        self.check_name(name)
        row = self._add(table, 1, style, columns).item()
        handle = self.handle(table, row)
        handle._found, handle._found_at = row, self.store.removals
        self.give_name(name, table, handle._id)
        return handle

    def add_many(
        self, table: str, count: int, name: str | None, style: StyleLike, **columns: Any
    ) -> Any:
        self.check_name(name)
        rows = self._add(table, count, style, columns)
        many = self.handles(table, rows)
        many._found, many._found_at = rows, self.store.removals
        self.give_name(name, table, many._ids.tolist() if name else [])
        return many

    @contextmanager
    def making(
        self, handle: Any, table: str, name: str | None, style: StyleLike, **columns: Any
    ) -> Iterator[None]:
        """Add the row of a handle that is being constructed. If the block fails, it is undone."""
        self.check_name(name)
        store = self.store
        with store.all_or_nothing() as older_rows:
            row = self._add(table, 1, style, columns).item()
            handle._bind(self, store.tables[table].rows["id"].item(row))
            handle._found, handle._found_at = row, store.removals
            self.newest, self.older_rows = (table, row, store.removals), older_rows
            self.give_name(name, table, handle._id)
            self.owned_handles[handle._id] = handle
            try:
                yield
            except BaseException:
                del self.owned_handles[handle._id]
                raise

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block fails, the things that it has made are gone."""
        first = int(self.store.settings["next_id"])
        try:
            with self.store.all_or_nothing():
                yield
        except BaseException:
            self.owned_handles = {k: kept for k, kept in self.owned_handles.items() if k < first}
            raise

    def remove(self, table: str, rows: Any) -> None:
        self.remove_all({table: rows})

    def remove_all(self, rows: dict[str, Any]) -> None:
        if "fields" in rows or "liquids" in rows:
            self.store.wake()
        for identity in self.owned_handles.keys() & self.store.remove_all(rows):
            del self.owned_handles[identity]

    def derived(self, compute: Callable[["Scope"], T]) -> T:
        """`compute(self)`, remembered until the topology changes."""
        if self._derived_at != self.store.revision:
            self._derived, self._derived_at = {}, self.store.revision
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return self._derived[compute]  # type: ignore[no-any-return]

    def grouped(self, table: str, column: str, owners: str) -> tuple[Ints, Ints]:
        """A table's rows sorted by owner, and where each owner's start."""
        store = self.store
        now = store.revision - store.additions, len(store.tables[table].rows)
        kept = self._groups.get((table, column))
        if kept is None or kept[0] != now:
            keys = store[table][column]
            order = np.argsort(keys, kind="stable")
            starts = np.searchsorted(keys[order], np.arange(len(store[owners]) + 1))
            kept = self._groups[table, column] = now, (order, starts)
        return kept[1]

    def drawn(self, table: str, column: str = "position", before: str = "previous") -> Floats:
        """A column interpolated between the last two steps, by the time left over in `advance`."""
        rows = self.store[table]
        return blended(rows[before], rows[column], self.store.settings["interpolation_alpha"])

    def check_name(self, name: str | None) -> None:
        if name is None:
            return
        if not check.instance("name", name, str):
            raise BadValueError("name must not be empty")
        if self.has_name(name):
            raise BadValueError(f"name {name!r} is already taken")

    def give_name(self, name: str | None, table: str, ids: int | list[int]) -> None:
        if name is not None:
            self.store.names.pop(name, None)
            self.store.names[name] = table, ids
            if isinstance(ids, int):
                self.store.notes.setdefault(ids, {})["name"] = name

    def has_name(self, name: str) -> bool:
        return self.store.has_name(name)

    def named(self, name: str) -> Any:
        if not self.has_name(check.instance("name", name, str)):
            hint = check.suggestion(name, self.store.names.keys() - {name})
            raise UnknownNameError(f"nothing in this world is named {name!r}{hint}")
        table, ids = self.store.names[name]
        if isinstance(ids, int):
            return self.handle(table, self.store[table].find(ids))
        return self.handles(table, np.isin(self.store[table]["id"], ids))


class Checkpoint:
    """A scope as it was at one moment: its store, and the handles that carry Python state."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self.store = scope, StoreCheckpoint(scope.store)
        self._owned_handles, self._forced = dict(scope.owned_handles), scope.forced

    def restore(self) -> None:
        self.store.restore(self._scope.store)
        self._scope.owned_handles, self._scope.forced = dict(self._owned_handles), self._forced


def scope_of(world: Any) -> Scope:
    scope = getattr(world, "_scope", None)
    if not isinstance(scope, Scope) or scope.world is not world:  # its handles have one too
        raise BadTypeError(f"world must be a World, not {check.show(world)}")
    return scope


def rows_of(scope: Scope, table: str, owner: int, column: str = "body", of: str = "bodies") -> Ints:
    """The rows of a table that belong to one body, or to one other owner, in order."""
    if scope.newest == (of, owner, scope.store.removals):
        first = scope.older_rows[table]
        keys = scope.store.tables[table].rows[column][first:]
        if len(keys) <= SHORT_SCAN or scope.builder is not None:
            return (keys == owner).nonzero()[0] + first  # type: ignore[no-any-return]
    order, starts = scope.grouped(table, column, of)
    return order[starts[owner] : starts[owner + 1]] if owner + 1 < len(starts) else order[:0]
