"""How much a file may ask for. Each limit is checked before the memory is taken."""

from typing import Any

from pliant._errors import BadValueError

MOST_BYTES = 64 * 2**20
"""Of a scene file, and of the names and notes in a snapshot."""
MOST_SNAPSHOT_BYTES = 4 * 2**30
"""Of a snapshot's tables, in memory."""
MOST_NESTING = 32


def check_nesting(data: Any) -> None:
    """Level by level, so that the check itself needs no stack."""
    level = [data]
    for _ in range(MOST_NESTING):
        level = [
            item
            for holder in level
            for item in (holder.values() if isinstance(holder, dict) else holder)
            if isinstance(item, dict | list)
        ]
    if level:
        raise BadValueError(f"is nested too deeply: the limit is {MOST_NESTING} levels")
