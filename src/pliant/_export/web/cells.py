"""Writes a recording as a `Property` and its `Cell`s."""

from typing import Any

import numpy as np

from pliant._base.check import Floats
from pliant._export.web.recording import ColumnCells, Recording
from pliant._export.web.tables import PlayerTables, UnplayableError
from pliant._layout import player as k
from pliant._layout.player import Cell
from pliant._layout.rows import NONE, dtype_of, offset_of
from pliant._layout.state import State
from pliant._store.removal import field_of
from pliant._store.table import Array

MOST_NUMBERS = 8000
"""For one property. Past that, it keeps fewer of the samples that it can do without."""
LEAST_SAMPLES = 9
_STORAGES = {"f8": k.FLOAT, "i4": k.INT, "i8": k.LONG, "b1": k.FLAG}


def add_cells(
    tables: PlayerTables, recording: Recording, samples: Floats, exact: Any, present: Floats | None
) -> dict[str, Any]:
    """Returns columns of their property.

    `samples` are `(n, 2)`: the values recorded, of which those that are `exact` are kept. With no
    `present` value, they only number them.
    """
    cells = np.concatenate(
        [np.zeros(0, dtype_of(Cell)), *(_cells(tables, each) for each in recording.columns)],
        dtype=dtype_of(Cell),
    )
    results, sources = recording.results, []
    cells["rule"] = k.SAMPLED
    for axis, rule in ((1, k.Y_VALUE), (0, k.X_VALUE)) if present is not None else ():
        cells["rule"][(results == samples[:, axis]).all(axis=1)] = rule
    cells["rule"][is_constant := (results == results[:, :1]).all(axis=1)] = k.CONSTANT
    for axis, rule in enumerate((k.X_VALUE, k.Y_VALUE)) if present is not None else ():
        holds = (cells["rule"] == rule) & (cells["storage"] == k.FLOAT)
        sources += np.flatnonzero(holds & (recording.before == present[axis]))[:1].tolist()  # type: ignore[index]
    if (is_sampled := cells["rule"] == k.SAMPLED).any() and samples[:, 1].any():
        raise UnplayableError("works out other values from a point")

    constants, which = np.unique(results[is_constant, 0], return_inverse=True)
    cells["series"][is_constant] = tables.numbers(constants)[0] + which
    series, which = np.unique(results[is_sampled], axis=0, return_inverse=True)
    count = min(max(MOST_NUMBERS // max(len(series), 1), LEAST_SAMPLES), len(samples))
    kept = np.union1d(np.linspace(0, len(samples) - 1, count).round(), np.flatnonzero(exact))
    kept = kept.astype(int)
    cells["series"][is_sampled] = tables.numbers(series[:, kept])[0] + which.ravel() * len(kept)
    return {
        "cells": tables.add("cells", len(cells), values=cells),
        "sources": tables.add("cells", len(sources), values=cells[sources]),
        "samples": tables.numbers(samples[kept, 0]),
        "replans": recording.replans,
        "is_idempotent": recording.is_idempotent,
    }


def _cells(tables: PlayerTables, written: ColumnCells) -> Array:
    cells = np.zeros(len(written.rows), dtype_of(Cell))
    if written.table == "settings":
        cells["field"] = NONE, offset_of(State, "settings", written.column), 0, 0
    else:
        rows, which = np.unique(written.rows, return_inverse=True)
        cells["field"] = field_of(written.table, written.column)
        cells["target"] = tables.targets(written.table, rows)[0] + which
    cells["field"]["offset"] += written.lanes * written.dtype.itemsize
    cells["storage"] = _STORAGES[written.dtype.str[1:]]
    return cells
