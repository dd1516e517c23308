"""The state hash."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from pliant._store.column_ranges import ID_COLUMNS, ID_NOTES
from pliant._store.store import THINGS, Store, columns_of
from pliant._store.table import Array

NOT_MOTION = ("style", "color", "next_id", "interpolation_alpha", "accumulator")
"""How things are drawn, and how `advance` has met the frames, make no difference to a step."""


def digest(store: Store) -> str:
    """Only the order of ids bears on a step, so each counts as its rank among those in use."""
    ids = np.sort(np.concatenate([store[table]["id"] for table in THINGS if table != "scenery"]))

    def ranks(some: Any) -> Array:
        return np.where(np.isin(some, ids), np.searchsorted(ids, some), -1).astype(np.int64)

    total = hashlib.sha256()
    tables = {name: table.rows for name, table in store.tables.items() if len(table)}
    tables.pop("scenery", None)
    for table, rows in ({"settings": store.state["settings"]} | tables).items():
        for name, column in columns_of(rows).items():
            if name not in NOT_MOTION:
                values = ranks(column) if name == "id" or (table, name) in ID_COLUMNS else column
                total.update(f"{table}.{name} {len(rows)}".encode())
                total.update(little_endian(values))
    for identity in store["scripts"]["id"].tolist():
        notes = with_ids(store.notes[identity], lambda table, some: ranks(some).tolist())
        total.update(json.dumps(notes | {"name": None}, sort_keys=True).encode())
    return total.hexdigest()[:32]


def little_endian(values: Array) -> bytes:
    return values.astype(values.dtype.newbyteorder("<"), copy=False).tobytes()


def with_ids(notes: dict[str, Any], convert: Callable[[str, Any], Any]) -> dict[str, Any]:
    """Notes with `convert(table, ids)` in place of the ids in them.

    Those are the values that `ID_NOTES` names, and addresses: a table, then one id or a list.
    """
    converted = dict(notes)
    for key, value in notes.items():
        if key in ID_NOTES:
            converted[key] = convert(ID_NOTES[key], value)
        elif isinstance(value, list) and len(value) == 2 and value[0] in THINGS:
            converted[key] = [value[0], convert(*value)]
    return converted
