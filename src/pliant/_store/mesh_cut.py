"""Runs the kernel that cuts a jelly's mesh."""

from typing import NamedTuple

import numpy as np

from pliant._compiler.loader import entry
from pliant._layout.cutting import NO_ROOM, Cutting
from pliant._layout.rows import dtype_of
from pliant._store.store import Store
from pliant._store.table import Array, Buffer, buffers_of, run_with_room

MOST_KEPT = 1 << 21
"""Bytes of working memory that are kept for the next cut."""


class MeshPieces(NamedTuple):
    """The rows that a `Cutting` describes. They refer to each other, and not yet to the tables."""

    pieces: int
    density: float
    particles: Array
    triangles: Array
    rings: Array
    ring_members: Array


_spare: list[tuple[Array, dict[str, Buffer]]] = []
"""Records with their arrays, which cost as much to make as a small cut does. None holds state."""


def cut_mesh(
    store: Store, body: int, start: Array, end: Array, spacing: float, *, plastic: bool
) -> MeshPieces | None:
    """What a knife would leave of a body's triangles, or None if it would change nothing."""
    try:
        record, buffers = _spare.pop()
    except IndexError:  # the first cut, or another thread's is under way
        buffers = buffers_of(Cutting, record := np.zeros(1, dtype_of(Cutting)))
    record["state"], record["body"] = store.state.ctypes.data, body
    record["start"], record["end"] = start, end
    record["spacing"], record["plastic"] = spacing, plastic
    count = run_with_room(entry("cut_mesh"), record.ctypes.data, NO_ROOM, buffers.values())
    rows = (buffers[name].contents.copy() for name in MeshPieces._fields[2:])
    pieces = MeshPieces(count, record["density"].item(), *rows) if count else None
    if sum(buffer.nbytes for buffer in buffers.values()) <= MOST_KEPT:
        _spare.append((record, buffers))
    return pieces
