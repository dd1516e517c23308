"""Runs the query kernels on a store, and keeps their tree."""

from struct import Struct
from threading import Lock
from typing import Any

import numpy as np

from pliant._compiler.loader import entry
from pliant._layout.queries import NO_ROOM, Queries, QueryHit, Request
from pliant._layout.rows import NONE, dtype_of, fields_of
from pliant._store.store import Store
from pliant._store.table import Array, buffers_of, run_with_room


def _struct_of(row: type) -> Struct:
    """For a row of eight-byte numbers. It is packed many times as fast as by NumPy's fields."""
    kinds = [dtype_of(hint) for hint in fields_of(row).values()]
    return Struct(
        "".join("q" if kind == np.int64 else "d" * (kind.itemsize // 8) for kind in kinds)
    )


_REQUEST, HIT = _struct_of(Request), _struct_of(QueryHit)
HIT_THING = Struct(f"{HIT.size - 16}x2q")
"""Only the last two fields of a hit: the id and the table."""


class QueryTree:
    """The kernel releases the GIL, so threads that ask at once take turns."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, Lock()
        self._record = record = np.zeros(1, dtype_of(Queries))
        record["state"], record["edits"] = store.state.ctypes.data, NONE
        self._address, self._octets = record.ctypes.data, record.view(np.uint8).data
        self._buffers = buffers_of(Queries, record)
        self._hits = self._buffers["hits"]

    def ask(self, *request: Any) -> bytes:
        """The hits, packed as `HIT`, for the fields of a `Request` up to the store's counts."""
        with self._lock:
            return self._run(request)

    def ask_many(self, starts: Array, ends: Array, *request: Any) -> Array:
        """A read-only `QueryHit` for each start."""
        with self._lock:
            self._buffers["starts"].fill(starts)
            self._buffers["ends"].fill(ends)
            return np.frombuffer(self._run(request), dtype_of(QueryHit))

    def _run(self, request: tuple[Any, ...]) -> bytes:
        store = self._store
        _REQUEST.pack_into(self._octets, 0, *request, store.revision + store.edits, store.moves)
        count = run_with_room(entry("query"), self._address, NO_ROOM, self._buffers.values())
        return self._hits.first_bytes(count * HIT.size) if count else b""
