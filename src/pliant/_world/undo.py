"""Takes back what a step changed before it failed.

The solver writes nothing until its step is good, but the timeline and the creatures go before it.
Each says here what it is about to change, so that an ordinary step copies little.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pliant._store.table import Array, Table
from pliant._world.scope import Checkpoint, Scope

_MOVED_WITH_CREATURES = (
    *("creatures", "vertebrae", "legs", "pursuits", "mounts", "brushes"),
    *("followers", "follower_parts"),
)


class Undo:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._store = scope, scope.store
        self._living = [scope.store[table] for table in _MOVED_WITH_CREATURES]
        # Each way back, with the store's revision at the time and whether it restores everything.
        self._ways: list[tuple[Callable[[], None], int, bool]] = []

    def keep_all(self) -> None:
        if not any(whole for _, _, whole in self._ways):
            self._ways.append((Checkpoint(self._scope).restore, self._store.revision, True))

    def keep_table(self, table: str) -> None:
        self._keep(partial(self._store[table].undump, self._store[table].dump()))

    def keep_particles(self, rows: Array, *columns: str) -> None:
        particles = self._store["particles"]
        for column in columns:
            self._keep(partial(_put, particles, column, rows, _take(particles[column], rows)))

    def keep_life(self) -> None:
        """All that `_kernels.life` writes."""
        store, lived = self._store, self._store.settings["lived"]
        dumps = [table.dump() for table in self._living]

        def put_back() -> None:
            store.settings["lived"] = lived
            for table, dump in zip(self._living, dumps, strict=True):
                table.undump(dump)

        self._keep(put_back)
        spines, ropes = self._scope.derived(_carried_particles)
        self.keep_particles(spines, "target")
        if len(ropes):
            self.keep_particles(ropes, "position", "previous", "target", "banked_force", "fresh")

    def _keep(self, way: Callable[[], None]) -> None:
        self._ways.append((way, self._store.revision, False))

    def forget(self) -> None:
        self._ways.clear()

    def rewind(self) -> None:
        revision = self._store.revision
        while self._ways:
            way, then, whole = self._ways.pop()
            # If rows have come or gone since, as by a force function, these are no longer theirs.
            if whole or then == revision:
                way()
                revision = then


def _carried_particles(scope: Scope) -> tuple[Array, Array]:
    store = scope.store
    ropes = np.append(store["mounts"]["root"], store["tufts"]["particle"])
    return store["vertebrae"]["particle"].astype(np.intp), ropes.astype(np.intp)


def _take(column: Array, rows: Array) -> Array:
    """Points are gathered as complex numbers, which is several times as quick as by rows."""
    if column.ndim == 1:
        return column[rows]
    return column.view(complex)[:, 0][rows].view(float).reshape(-1, 2)


def _put(table: Table, column: str, rows: Array, values: Any) -> None:
    table[column][rows] = values
