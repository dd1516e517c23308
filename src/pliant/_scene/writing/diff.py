"""A group's `state`: how its rows differ from those that its call has made."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._layout.rows import NONE
from pliant._scene.file_format import SCHEMA
from pliant._scene.kinds.selection import one_or_each
from pliant._scene.metadata import classes
from pliant._scene.overrides import STATE_TABLES, AddedRows
from pliant._scene.poses import MOTION
from pliant._scene.state_columns import state_columns
from pliant._scene.writing.row_groups import RowGroup
from pliant._scene.writing.row_map import RowMap
from pliant._scene.writing.styles import StyleEncoder
from pliant._store.state_hash import with_ids
from pliant._store.store import THINGS, Store
from pliant._store.table import Array
from pliant._world.handles.constructor_args import ARGUMENTS, MAKER
from pliant._world.handles.scope import Scope

ROUNDING = 1e-12
"""A smaller relative difference is not written, except in particles' positions and velocities."""
_NOT_STATE = ("name", ARGUMENTS, MAKER)


class Diff:
    def __init__(
        self, scope: Scope, row_map: RowMap, styles: StyleEncoder, added: AddedRows
    ) -> None:
        self._scope, self._row_map, self._styles, self._added = scope, row_map, styles, added
        self._references = partial(row_map.references, added)
        self.losses: list[str] = []

    def state(self, group: RowGroup, rows: dict[str, Ints]) -> dict[str, Any]:
        state: dict[str, dict[str, Any]] = defaultdict(dict)
        made = self._added.counts()
        if made != (counts := {table: len(some) for table, some in rows.items()}):
            for table in STATE_TABLES:
                if (count := counts.get(table, 0)) != made.get(table, 0):
                    state[table]["count"] = count
                    self._added.resize(table, count)
        for table, some in rows.items():
            state[table] |= self._columns(table, some)
            if table in THINGS:
                state[table] |= self._metadata(table, some)
        for name, (table, named) in group.names.items():
            if not self._added.scope.has_name(name) and np.isin(named, rows[table]).all():
                local = np.searchsorted(rows[table], named).tolist()
                state[table].setdefault("names", {})[name] = local
        tables = sorted([table for table, keys in state.items() if keys], key=STATE_TABLES.index)
        return {SCHEMA.saved_table(table): state[table] for table in tables}

    def _columns(self, table: str, rows: Ints) -> dict[str, Any]:
        store, keys = self._scope.store, {}
        ours, theirs = store.tables[table].rows.take(rows), self._added.rows(table)
        unequal = _unequal_columns(table, ours, theirs)
        columns = state_columns(table)
        for name, stored in columns.stored.items():
            if target := columns.targets.get(name):
                wanted = ours[stored].tolist()
                placed = self._row_map.rows[target].take(ours[stored]).tolist()
                if placed != theirs[stored].tolist() or placed.count(NONE) > wanted.count(NONE):
                    refer = partial(self._row_map.reference, self._added, target)
                    keys[name] = _one_or_all([refer(row) for row in wanted])
            elif name == "style":
                styles = _styles(store, ours)
                if styles != _styles(self._added.store, theirs):
                    keys[name] = _one_or_all([self._styles.encode(style) or {} for style in styles])
            elif stored in unequal and (
                name != "rest_position" or self._rest_position_matters(rows)
            ):
                exactly = table in ("particles", "liquid_particles") and name in MOTION
                if _differ(ours[stored], theirs[stored], exactly):
                    keys[name] = one_or_each(ours[stored])
        return keys

    def _rest_position_matters(self, rows: Ints) -> bool:
        """For loose particles, it only decides which linked ones may overlap."""
        particles, links = self._scope.store["particles"], self._scope.store["links"]
        if (particles["body"][rows] != NONE).any():
            return True
        thick = rows[particles["radius"][rows] > 0]
        return bool(len(thick) and any(np.isin(links[end], thick).any() for end in "ab"))

    def _metadata(self, table: str, rows: Ints) -> dict[str, Any]:
        ours = self._scope.store[table]["id"][rows].tolist()
        has_class = table in classes.TABLES_WITH_CLASSES
        if not has_class and self._scope.store.notes.keys().isdisjoint(ours):
            return {}
        pairs = list(zip(ours, self._added.rows(table)["id"].tolist(), strict=True))
        keys, notes = {}, [self._notes(*pair) for pair in pairs]
        if any(notes):
            keys["notes"] = _one_or_all(notes)
        if not has_class:
            return keys
        kept, made = self._scope.owned_handles, self._added.scope.owned_handles
        kinds = [classes.describe(kept[i], self.losses, self._references) for i, _ in pairs]
        if any(kind["attributes"] for kind in kinds) or any(
            type(kept[i]) is not type(made.get(j)) for i, j in pairs
        ):
            keys["kinds"] = _one_or_all([{k: v for k, v in kind.items() if v} for kind in kinds])
        return keys

    def _notes(self, ours: int, theirs: int) -> dict[str, Any]:
        wanted = self._scope.store.notes.get(ours, {})
        wanted = {key: value for key, value in wanted.items() if key not in _NOT_STATE}
        wanted, made = with_ids(wanted, self._references), self._added.store.notes.get(theirs, {})
        resolved = with_ids(wanted, self._added.ids_of)
        return {
            key: value
            for key, value in SCHEMA.saved_notes(wanted).items()
            if value is not None and resolved[key] != made.get(key)
        }


def _unequal_columns(table: str, ours: Array, theirs: Array) -> set[str]:
    """Those whose bytes differ in any row, which rules out most for a closer look."""
    stored = state_columns(table).stored.values()
    return {name for name in stored if ours[name].tobytes() != theirs[name].tobytes()}


def _styles(store: Store, rows: Array) -> list[Any]:
    return [store.styles[number] for number in rows["style"].tolist()]


def _one_or_all(values: list[Any]) -> Any:
    return values[0] if all(value == values[0] for value in values) else values


def _differ(wanted: Array, made: Array, exactly: bool) -> bool:
    if not np.count_nonzero(wanted != made):
        return False
    if exactly or wanted.dtype.kind != "f":
        return True
    spread = abs(wanted).max() if wanted.ndim > 1 else 0
    return not np.allclose(made, wanted, rtol=ROUNDING, atol=ROUNDING * spread)
