"""Takes back what a step changed before it failed.

The solver writes nothing until its step is good, but the timeline and the creatures go before it.
Each says here what it is about to change, so that an ordinary step copies little.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from pliant._store.table import Array
from pliant._world.handles.scope import Checkpoint, Scope

_MOVED_WITH_CREATURES = (
    *("creatures", "vertebrae", "legs", "pursuits", "mounts"),
    *("followers", "follower_parts"),
)


class Undo:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._store = scope, scope.store
        # Each way back, with the store's revision at the time and whether it restores everything.
        self._ways: list[tuple[Callable[[], None], int, bool]] = []

    def keep_all(self) -> None:
        if not any(whole for _, _, whole in self._ways):
            self._ways.append((Checkpoint(self._scope).restore, self._store.revision, True))

    def keep_table(self, table: str) -> None:
        self._keep(partial(self._store[table].undump, self._store[table].dump()))

    def keep_particles(self, rows: Array, column: str) -> None:
        table = self._store["particles"]
        values = table[column][rows]
        self._keep(lambda: table[column].__setitem__(rows, values))

    def keep_life(self) -> None:
        life = self._scope.derived(_Life)
        life.keep()
        self.keep_table("brushes")  # whose length changes from step to step
        self._keep(life.put_back)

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


class _Life:
    """All that `_kernels.life` writes. It is copied in every step, so its views are made once."""

    def __init__(self, scope: Scope) -> None:
        self._store = scope.store
        wholes, self._picks = self._views()
        self._copies = [(memoryview(bytearray(len(octets))), octets) for octets in wholes]

    def _views(self) -> tuple[list[memoryview], list[tuple[Array, Array]]]:
        """The bytes of whole tables; and particles' targets or rows, to gather by index."""
        store, particles = self._store, self._store["particles"].rows
        tables = [store[table].rows for table in _MOVED_WITH_CREATURES]
        ropes = np.append(store["mounts"]["root"], store["tufts"]["particle"])
        picks = [
            (particles["target"].view("V16")[:, 0], store["vertebrae"]["particle"]),
            (particles.view(f"V{particles.itemsize}"), ropes),
        ]
        return (
            [rows.view(np.uint8).data for rows in tables if len(rows)],
            [(items, rows.astype(np.intp)) for items, rows in picks if len(rows)],
        )

    def keep(self) -> None:
        self._lived = self._store.settings["lived"]
        for copy, octets in self._copies:
            copy[:] = octets
        self._picked = [items[rows] for items, rows in self._picks]

    def put_back(self) -> None:
        self._store.settings["lived"] = self._lived
        wholes, picks = self._views()  # afresh, in case a table has moved in memory
        for octets, (copy, _) in zip(wholes, self._copies, strict=True):
            octets[:] = copy
        for (items, rows), picked in zip(picks, self._picked, strict=True):
            items[rows] = picked
