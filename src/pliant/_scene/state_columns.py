"""The columns that a scene's `state` can hold, worked out once for each table."""

from functools import cache
from typing import NamedTuple

from pliant._layout.rows import dtype_of
from pliant._layout.state import ROW_TYPES
from pliant._scene.file_format import SCHEMA
from pliant._scene.file_format.columns import SavedTable
from pliant._store.column_ranges import INDEPENDENT_FLOATS

METADATA = frozenset({"style", "notes", "names"})


class StateColumns(NamedTuple):
    """Keys are names in files, and values are names in the store."""

    stored: dict[str, str]
    targets: dict[str, str]
    """The table that each reference leads to."""
    copies: list[tuple[str, str]]
    """In the store's names: a column that scenes leave out, and the one that it starts equal to."""
    independent: frozenset[str]
    """The keys whose values cannot make any other value wrong."""


def state_columns(table: str) -> StateColumns:
    return _state_columns(table, SCHEMA.tables[SCHEMA.saved_table(table)])


@cache
def _state_columns(table: str, saved: SavedTable) -> StateColumns:
    every = {name: column.stored or name for name, column in saved.columns.items()}
    held = {n: each for n, each in saved.columns.items() if each.in_scenes and not each.copy_of}
    floats = [name for name in held if dtype_of(ROW_TYPES[table])[every[name]].base.kind == "f"]
    return StateColumns(
        {name: every[name] for name in held},
        {n: SCHEMA.stored_table(each.refers_to) for n, each in held.items() if each.refers_to},
        [(every[n], every[each.copy_of]) for n, each in saved.columns.items() if each.copy_of],
        METADATA.union(floats if table in INDEPENDENT_FLOATS else ()),
    )
