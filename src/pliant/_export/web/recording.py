"""Finds what a Python setter writes, by calling it on copies of a world and comparing them.

So a page needs no second version of any setter, so long as what it writes follows from the value
alone. That is checked with a second copy, in which everything is elsewhere and moves otherwise.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._export.web.tables import UnplayableError
from pliant._layout.rows import refs_of
from pliant._layout.state import ROW_TYPES
from pliant._store.store import Store, columns_of
from pliant._store.table import Array
from pliant._world.world import World
from pliant.draw._looks.writer import looks_of

Setter = Callable[[World, Any], object]

_MOVING = {
    "particles": ("position", "previous", "target", "velocity"),
    "obstacles": (
        "position",
        "previous",
        "pending_move",
        "angle",
        "previous_angle",
        "pending_turn",
    ),
}
_UNTOUCHED: dict[str, dict[str, Any]] = {
    "particles": {
        "sleep_time": 1e-300,
        "teleported": False,
        "bdf_velocity_offset": 0.0,
        "bdf_delta_v": 0.0,
    },
    "obstacles": {"teleported": False},
}
"""Values against which waking and teleporting show, and rescaling the history does not."""


@dataclass(frozen=True)
class ColumnCells:
    """Those of one column that the setter writes."""

    table: str  # or "settings"
    column: str
    dtype: np.dtype[Any]
    rows: Ints
    lanes: Ints  # 0 for a number or an x, and 1 for a y


@dataclass(frozen=True)
class Recording:
    columns: list[ColumnCells]
    before: Floats  # each of their cells, in the world as it is
    results: Floats  # `(cells, values)`
    replans: bool
    is_idempotent: bool


def record(world: World, setter: Setter, values: Sequence[Any]) -> Recording:
    """No two values may be the same, since a setter may do nothing for the one that it has."""
    plain, moved = (_Trial(world, setter, values, shift) for shift in (0.0, 0.37))
    cells = np.unique(np.concatenate([cells for cells, _ in plain.changes + moved.changes]))
    results = plain.results(cells)
    if not np.array_equal(results, moved.results(cells)):
        raise UnplayableError("depends on where things are")
    if looks_of(plain.world._scope) != plain.first_looks:
        raise UnplayableError("changes a picture or a shape")
    store = world._scope.store
    located = _locate(store, cells)
    if any(each.column in refs_of(ROW_TYPES.get(each.table, object)) for each in located):
        raise UnplayableError("joins things anew")
    return Recording(located, _flatten(store)[cells], results, plain.replans, plain.is_idempotent)


class _Trial:
    def __init__(self, world: World, setter: Setter, values: Sequence[Any], shift: float) -> None:
        self.world, self._setter = world.copy(), setter
        self._store = store = self.world._scope.store
        store.settings["steps"] += 1  # before the first step, some changes are made at once
        self._size, revision = self._measure(), (store.edits, store.revision)
        self._given = {table: dict(columns) for table, columns in _UNTOUCHED.items()}
        for table, columns in _MOVING.items():
            for number, column in enumerate(columns, 1):
                self._given[table][column] = store[table][column] * (1 + shift) + shift * number
        self._rewind()
        self._start = _flatten(store)
        self._set(values[-1])
        self.changes: list[tuple[Ints, Floats]] = []
        for value in values:
            now = self._set(value)
            if len(self.changes) == 0 and not shift:
                self.first_looks = looks_of(self.world._scope)
            self.changes.append((changed := np.flatnonzero(now != self._start), now[changed]))
        self.replans = revision != (store.edits, store.revision)
        self._rewind()
        self.is_idempotent = np.array_equal(_flatten(store), self._set(values[-1]))

    def _measure(self) -> object:
        return self._store.counts(), int(self._store.settings["next_id"])

    def _rewind(self) -> None:
        for table, columns in self._given.items():
            for column, values in columns.items():
                self._store[table][column][:] = values

    def _set(self, value: Any) -> Floats:
        self._rewind()
        self._setter(self.world, value)
        if self._measure() != self._size:
            raise UnplayableError("adds or removes parts")
        return _flatten(self._store)

    def results(self, cells: Ints) -> Floats:
        results = np.repeat(self._start[cells, None], len(self.changes), axis=1)
        for number, (changed, values) in enumerate(self.changes):
            results[cells.searchsorted(changed), number] = values
        return results


def _columns(store: Store) -> list[tuple[str, str, Array]]:
    tables = {"settings": store.state["settings"]}
    tables |= {name: table.rows for name, table in store.tables.items() if len(table)}
    return [
        (name, column, _in_halves(values) if column == "color" else values)
        for name, rows in tables.items()
        for column, values in columns_of(rows).items()
    ]


def _in_halves(colors: Array) -> Array:
    """Cells are replayed from floats, which would round 64 bits."""
    return colors[:, None].view(np.int32)


def _flatten(store: Store) -> Floats:
    return np.concatenate([values.ravel() for _, _, values in _columns(store)], dtype=float)


def _locate(store: Store, cells: Ints) -> list[ColumnCells]:
    located, first = [], 0
    for table, column, values in _columns(store):
        if len(own := cells[(first <= cells) & (cells < first + values.size)] - first):
            rows, lanes = np.divmod(own, values.size // len(values))
            located.append(ColumnCells(table, column, values.dtype, rows, lanes))
        first += values.size
    return located
