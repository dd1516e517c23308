"""An undo log, which rolls back what a step changed before it failed.

The solver writes nothing until its step has succeeded, but the timeline and the creatures run
first. Each saves here what it is about to change, so that an ordinary step copies little.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pliant._store.table import Array
from pliant._world.handles.scope import Checkpoint, Scope

_MOVED_WITH_CREATURES = (
    *("creatures", "vertebrae", "legs", "pursuits", "mounts"),
    *("followers", "follower_parts", "walkers", "walker_joints", "limbs"),
)
_MOVED_WITH_MOUNTS = ("position", "previous", "target", "teleported", "banked_force")


class Undo:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._store = scope, scope.store
        # Each is a function, the store's revision when saved, and whether it restores everything.
        self._entries: list[tuple[Callable[[], None], int, bool]] = []

    def save_all(self) -> None:
        if not any(whole for _, _, whole in self._entries):
            self._entries.append((Checkpoint(self._scope).restore, self._store.revision, True))

    def save_table(self, table: str) -> None:
        self._push(partial(self._store[table].undump, self._store[table].dump()))

    def save_values(self, places: list[tuple[Array, Any]]) -> None:
        """Each place is a column, and some of its rows."""
        saved = [column[rows].copy() for column, rows in places]

        def restore() -> None:
            for (column, rows), values in zip(places, saved, strict=True):
                column[rows] = values

        self._push(restore)

    def save_creatures(self) -> None:
        backup = self._scope.derived(_CreatureBackup)
        backup.save()
        self.save_table("creature_touches")  # whose length changes from step to step
        self._push(backup.restore)

    def _push(self, restore: Callable[[], None]) -> None:
        self._entries.append((restore, self._store.revision, False))

    def forget(self) -> None:
        self._entries.clear()

    def rewind(self) -> None:
        revision = self._store.revision
        while self._entries:
            restore, then, whole = self._entries.pop()
            # If rows have come or gone since, as by a force function, the saved rows are stale.
            if whole or then == revision:
                restore()
                revision = then


class _CreatureBackup:
    """All that the creature kernels write. It is copied every step, so the views are cached."""

    def __init__(self, scope: Scope) -> None:
        self._store = scope.store
        wholes, self._picks = self._views()
        self._copies = [(memoryview(bytearray(len(raw))), raw) for raw in wholes]

    def _views(self) -> tuple[list[memoryview], list[tuple[Array, Array]]]:
        """The bytes of whole tables; and columns of particles, to gather by index."""
        store, particles = self._store, self._store["particles"]
        tables = [store[table].rows for table in _MOVED_WITH_CREATURES]
        ropes = np.append(store["mounts"]["root"], store["mounted_particles"]["particle"])
        picks = [(particles[each], store["vertebrae"]["particle"]) for each in ("target", "radius")]
        picks += [(particles[column], ropes) for column in _MOVED_WITH_MOUNTS]
        return (
            [rows.view(np.uint8).data for rows in tables if len(rows)],
            [(items, rows.astype(np.intp)) for items, rows in picks if len(rows)],
        )

    def save(self) -> None:
        self._lived = self._store.settings["creature_steps"]
        for copy, raw in self._copies:
            copy[:] = raw
        self._picked = [items.take(rows, axis=0) for items, rows in self._picks]

    def restore(self) -> None:
        self._store.settings["creature_steps"] = self._lived
        wholes, picks = self._views()  # afresh, in case a table has moved in memory
        for raw, (copy, _) in zip(wholes, self._copies, strict=True):
            raw[:] = copy
        for (items, rows), picked in zip(picks, self._picked, strict=True):
            items[rows] = picked
