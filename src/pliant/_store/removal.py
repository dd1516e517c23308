"""Describes the tables to the kernel that removes rows."""

from functools import cache

import numpy as np

from pliant._layout.plan import Part
from pliant._layout.rows import NONE, ColumnRow, Ref, dtype_of, fields_of, offset_of, refs_of
from pliant._layout.schema import Field, Reference, TableSchema
from pliant._layout.state import ROW_TYPES, TABLE_NUMBERS, State
from pliant._store.table import Array, parts_of


def holds_particle(ref: Ref) -> bool:
    """Whether what it refers to wakes when its row comes or goes."""
    return ref.table == "particles" and not ref.weak


def _offset(row: type, name: str) -> int:
    return offset_of(row, name) if name in fields_of(row) else NONE


def field_of(table: str, name: str) -> tuple[int, ...]:
    """A column as a `Field`; with no name, the whole row."""
    row, offset = ROW_TYPES[table], max(_offset(ROW_TYPES[table], name), 0)
    if issubclass(row, ColumnRow):
        return TABLE_NUMBERS[table], 0, offset, dtype_of(row)[name].itemsize
    return TABLE_NUMBERS[table], offset, 0, dtype_of(row).itemsize


@cache
def schema() -> dict[str, Array]:
    """The contents of the arrays of `RemovalScratch` that do not depend on the world."""
    schemas, stretches, references = [], list[tuple[int, ...]](), []
    for table, row in ROW_TYPES.items():
        first = len(stretches)
        stretches += [field_of(table, name) for name, _, _ in parts_of(row)]
        places = _offset(State, table), _offset(Part, table), (first, len(stretches))
        schemas.append((*places, field_of(table, "id"), "id" in fields_of(row), 0, (0, 0), False))
        references += [
            (
                field_of(table, name),
                TABLE_NUMBERS[ref.table],
                ref.weak,
                ref.vital,
                holds_particle(ref),
            )
            for name, ref in refs_of(row).items()
        ]
    return {
        "schemas": np.array(schemas, dtype_of(TableSchema)),
        "stretches": np.array(stretches, dtype_of(Field)),
        "references": np.array(references, dtype_of(Reference)),
    }
