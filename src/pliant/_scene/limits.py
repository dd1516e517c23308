"""How much a file may ask for. Each limit is checked before the memory is taken."""

from collections.abc import Mapping
from typing import Any

from pliant._errors import BadValueError
from pliant._layout.rows import dtype_of
from pliant._layout.state import ROW_TYPES

MOST_BYTES = 64 * 2**20
"""Of a scene file, and of the names and notes in a snapshot."""
MOST_TABLE_BYTES = 4 * 2**30
"""Of a loaded world's tables, in memory."""
MOST_PARTICLES = 4_000_000
"""In a scene."""
MOST_OBJECTS = 100_000
"""Bodies, or others that each have a Python object, that a `count` may bring a scene up to."""
MOST_NESTING = 32
_ROW_BYTES = {table: dtype_of(row).itemsize for table, row in ROW_TYPES.items()}


def check_size(counts: Mapping[str, int]) -> None:
    """`counts` are rows, by table."""
    check_bytes(sum([count * _ROW_BYTES.get(table, 0) for table, count in counts.items()]))


def check_bytes(size: int) -> None:
    if size > MOST_TABLE_BYTES:
        limit = MOST_TABLE_BYTES >> 20
        raise BadValueError(f"its tables take {size >> 20:,} MB, over the limit of {limit:,} MB")


def check_particles(count: int) -> None:
    if count > MOST_PARTICLES:
        raise BadValueError(
            f"the scene would have {count:,} particles, over the limit of {MOST_PARTICLES:,}"
        )


def check_nesting(data: Any) -> None:
    """Level by level, so that the check itself needs no stack."""
    level = [data]
    for _ in range(MOST_NESTING):
        level = [
            item
            for holder in level
            for item in (holder.values() if isinstance(holder, dict) else holder)
            if isinstance(item, (dict, list))
        ]
    if level:
        raise BadValueError(f"is nested too deeply: the limit is {MOST_NESTING} levels")
