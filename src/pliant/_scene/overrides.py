"""Applies a table's `state`: overrides for the rows that its call has just added to the store."""

import re
from functools import partial
from typing import Any

import numpy as np

from pliant._base import check
from pliant._errors import BadTypeError, BadValueError
from pliant._layout.rows import NONE, refs_of
from pliant._layout.state import ROW_TYPES
from pliant._scene.file_format import SCHEMA
from pliant._scene.limits import MOST_OBJECTS, check_size
from pliant._scene.metadata import classes
from pliant._scene.metadata.notes import verify_common_notes
from pliant._scene.metadata.validation import validated
from pliant._scene.references import Resolver
from pliant._scene.save_warnings import warn
from pliant._scene.scene_tables import normalize_keys
from pliant._scene.state_columns import METADATA, state_columns
from pliant._store.column_ranges import MOST_COUNTED
from pliant._store.state_hash import with_ids
from pliant._store.store import THINGS
from pliant._store.table import Array
from pliant._store.validate import verify_floats, verify_rows
from pliant._world.handles.handle import Handle
from pliant._world.style import parse_style
from pliant._world.world import World

STATE_TABLES = list(filter(SCHEMA.in_scenes, ROW_TYPES))
"""The store's tables that a scene holds."""


class AddedRows:
    """The rows that a world has gained since this was made. They are the last of each table."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.scope, self.store = (
            resolver,
            resolver.world._scope,
            resolver.world._scope.store,
        )
        self.firsts = self.store.counts()
        self.first_id = int(self.store.settings["next_id"])

    def rows(self, table: str) -> Array:
        return self.store.tables[table].rows[self.firsts[table] :]

    def indices(self) -> dict[str, Array]:
        return {
            name: np.arange(first, len(self.store[name])) for name, first in self.firsts.items()
        }

    def counts(self) -> dict[str, int]:
        """Of the tables that have gained any."""
        now = self.store.counts()
        return {name: now[name] - first for name, first in self.firsts.items() if now[name] > first}

    def resize(self, table: str, count: int) -> None:
        store, more = self.store, count - len(self.rows(table))
        if more > 0:
            total = len(store[table]) + more
            check_size(store.counts() | {table: total})
            if table in classes.TABLES_WITH_CLASSES and more > 1 and total > MOST_OBJECTS:
                limit = f"over the limit of {MOST_OBJECTS:,}"
                raise BadValueError(f"{SCHEMA.label(table)}.count would make {total:,}, {limit}")
            columns = SCHEMA.defaults(table) | dict.fromkeys(refs_of(ROW_TYPES[table]), NONE)
            if table in THINGS:
                columns["id"] = store.settings["next_id"] + np.arange(more)
                store.settings["next_id"] += more
            store[table].append(more, columns)
            store.changed()
        elif more < 0:
            gone = self.rows(table)["id"][count:].tolist() if table in THINGS else []
            store[table].resize(self.firsts[table] + count)
            store.forget(gone)
            for identity in gone:
                self.scope.owned_handles.pop(identity, None)

    def undo(self) -> None:
        for table in self.firsts:
            self.resize(table, 0)

    def apply(self, state: Any) -> None:
        tables = {_table_named(name): keys for name, keys in parse_state(state).items()}
        # A call that made particles made a valid whole, and most states leave that as it is.
        is_plain = len(self.rows("particles")) and all(
            keys.keys() <= state_columns(table).independent for table, keys in tables.items()
        )
        for table, keys in tables.items():
            if "count" in keys:
                self.resize(
                    table, check.whole(SCHEMA.label(f"{table}.count"), keys.pop("count"), 0)
                )
        for table, keys in tables.items():
            self._set_columns(table, keys)
        self.store.changed()
        if is_plain:
            for table, keys in tables.items():
                rows, stored = self.rows(table), state_columns(table).stored
                floats = {stored[key]: rows[stored[key]] for key in keys if key not in METADATA}
                verify_floats(table, floats, SCHEMA.label)
        else:
            verify_rows(self.store, self.firsts, SCHEMA.label)
        for table, keys in tables.items():
            self._set_metadata(table, keys)
        if not is_plain or any("notes" in keys for keys in tables.values()):
            classes.verify_owned_handles(self.scope, self.first_id)

    def _set_columns(self, table: str, keys: dict[str, Any]) -> None:
        rows, (stored, targets, copies, _) = self.rows(table), state_columns(table)
        saved = SCHEMA.saved_table(table)
        extras = ["names", "notes"] * (table in THINGS) + ["kinds"] * (
            table in classes.TABLES_WITH_CLASSES
        )
        for key, value in keys.items():
            name = f"{saved}.{key}"
            if key not in stored:
                check.choice(f"a key of {saved}", key, [*stored, *extras])
            elif key == "style":
                styles = [parse_style(each or None) for each in self._given(name, table, value)]
                rows[stored[key]] = [self.store.style_number(style) for style in styles]
            elif key in targets:
                find = partial(self.row_of, name, targets[key])
                rows[stored[key]] = [find(each) for each in self._given(name, table, value)]
            elif stored[key] == "color":  # a float would round a liquid's, which has 63 bits
                given = self._given(name, table, value)
                rows["color"] = [check.whole(name, each, NONE, 2**63 - 1) for each in given]
            else:
                rows[stored[key]] = column_values(name, value, rows[stored[key]])
        if table == "links":
            rows["driven"] |= rows["length"] != rows["next_length"]
        for copy, original in copies:
            rows[copy] = rows[original]

    def _given(self, name: str, table: str, value: Any) -> list[Any]:
        """As `_each`, but a value for all comes only once."""
        each = self._each(name, table, value)
        return each if isinstance(value, list) else each[:1]

    def _each(self, name: str, table: str, value: Any) -> list[Any]:
        count = len(self.rows(table))
        if isinstance(value, list) and len(value) != count:
            raise BadValueError(f"{name} must be one value, or {count} of them, not {len(value)}")
        return value if isinstance(value, list) else [value] * count

    def _set_metadata(self, table: str, keys: dict[str, Any]) -> None:
        if keys.keys().isdisjoint(("names", "notes", "kinds")):
            return
        ids = self.rows(table)["id"].tolist() if table in THINGS else []
        saved = SCHEMA.saved_table(table)
        for name, which in check.instance(f"{saved}.names", keys.get("names", {}), dict).items():
            self.scope.check_name(name)
            rows = check.indices(f"{saved}.names", np.ravel([which]), None, len(ids))
            named = [ids[row] for row in rows]
            if not isinstance(which, list) and "name" in self.store.notes.get(named[0], {}):
                raise BadValueError(f"{saved}.names gives a second name, {name!r}, to one thing")
            self.scope.give_name(name, table, named if isinstance(which, list) else named[0])
        if "notes" in keys:
            for identity, notes in zip(ids, self._each("notes", table, keys["notes"]), strict=True):
                self._set_notes(identity, check.instance(f"{saved}.notes", notes, dict))
        if "kinds" in keys:
            for identity, kind in zip(ids, self._each("kinds", table, keys["kinds"]), strict=True):
                self._restore_class(identity, validated(classes.SavedClass, kind, f"{saved}.kinds"))

    def _set_notes(self, identity: int, notes: dict[str, Any]) -> None:
        if "name" in notes:
            raise BadValueError("notes cannot hold a name")
        verify_common_notes(notes := with_ids(SCHEMA.stored_notes(notes), self.ids_of))
        self.store.notes.setdefault(identity, {}).update(notes)

    def _restore_class(self, identity: int, saved: classes.SavedClass) -> None:
        losses: list[str] = []
        classes.restore_class(self.scope, identity, saved, losses)
        classes.restore_attributes(
            self.scope.owned_handles[identity], saved.attributes, self.ids_of
        )
        warn("the scene is loaded without", losses)

    def row_of(self, name: str, table: str, reference: Any) -> int:
        """A number counts from the first of these rows, and "#7" from the world's first."""
        if not isinstance(reference, str):
            row = check.whole(name, reference, NONE, len(self.rows(table)) - 1)
            return NONE if row == NONE else self.firsts[table] + row
        if re.fullmatch(r"#[0-9]{1,9}", reference):
            return check.whole(name, int(reference[1:]), 0, len(self.store[table]) - 1)
        found = self.resolver.thing(name, reference)
        if not isinstance(found, Handle) or found._table != table:
            saved = SCHEMA.saved_table(table)
            raise BadValueError(f"{name} must be one of the {saved}, which {reference!r} is not")
        return found._row

    def ids_of(self, table: str, references: Any) -> Any:
        many = isinstance(references, list)
        rows = [
            self.row_of("a reference", table, r) for r in (references if many else [references])
        ]
        ids = [NONE if row == NONE else int(self.store[table]["id"][row]) for row in rows]
        return ids if many else ids[0]


def parse_state(state: Any) -> dict[str, dict[str, Any]]:
    """By table and key, in the clean spelling."""
    return {table: _table(table, keys) for table, keys in _table("it", state).items()}


def _table_named(name: str) -> str:
    table = SCHEMA.stored_table(name)
    if table not in STATE_TABLES or SCHEMA.saved_table(table) != name:
        check.choice("each key", name, list(map(SCHEMA.saved_table, STATE_TABLES)))
    return table


def _table(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadTypeError(f"{name} must be a table of keys, not {check.show(value)}")
    return normalize_keys(value)


def column_values(name: str, value: Any, column: Array) -> Array:
    """Checked numbers for these rows of a column: one for all, or one for each."""
    try:
        numbers = np.array(value, np.float64)
    except (ValueError, TypeError, OverflowError):
        raise BadValueError(f"{name} must be numbers, not {check.show(value)}") from None
    if numbers.shape not in (column.shape, column.shape[1:]):
        one = "point" if column.ndim > 1 else "value"
        raise BadValueError(f"{name} must be one {one}, or {len(column)} of them")
    flat = numbers.ravel()
    if column.dtype.kind == "f":
        check.numbers(name, flat, len(flat), infinite=True)
    else:
        most = 1 if column.dtype.kind == "b" else min(np.iinfo(column.dtype).max, MOST_COUNTED)
        check.indices(name, flat, None, most + 1, low=0 if column.dtype.kind == "b" else -most)
    return numbers


def apply_world_state(world: World, state: Any) -> None:
    """The `state` of `[world]`."""
    for key, value in _table("it", state).items():
        latest = MOST_COUNTED / 2 * world.dt
        time = check.number(check.choice("its key", key, ["time"]), value, 0, latest)
        world._settings["steps"] = round(time / world.dt)
