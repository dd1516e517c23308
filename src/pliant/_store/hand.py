"""Runs the kernels that choose a hold and move a grab."""

from typing import Any

import numpy as np

from pliant._compiler.loader import entry
from pliant._layout.hand import Hand
from pliant._layout.rows import NONE, dtype_of
from pliant._layout.state import FULL
from pliant._store.store import Store
from pliant._store.table import Array, buffers_of, run_with_room


def _request(store: Store, grab: int, point: Array) -> Any:
    record = np.zeros(1, dtype_of(Hand))
    record["state"], record["grab"], record["point"] = store.state.ctypes.data, grab, point
    return record


def choose_hold(store: Store, point: Array, reach: float | None) -> tuple[Array, dict[str, Any]]:
    """Rows of `Held`, of which there may be none, and the columns of a grab that holds them."""
    record = _request(store, NONE, point)
    record["reach"], buffers = NONE if reach is None else reach, buffers_of(Hand, record)
    run_with_room(entry("use_hand"), record.ctypes.data, FULL, buffers.values())
    columns = "offset", "acceleration", "liquid_reach"
    return buffers["held"].contents, {name: record[name][0] for name in columns}


def move_grab(store: Store, grab: int, point: Array) -> None:
    record = _request(store, grab, point)
    entry("use_hand")(record.ctypes.data)
