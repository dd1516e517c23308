"""Keeps a world's tables of looks up with its edits."""

from typing import Any

import numpy as np

from pliant._layout.looks import Looks
from pliant._layout.rows import dtype_of
from pliant._store.table import Array
from pliant._world.handles.scope import Scope
from pliant.draw import _palette as palette
from pliant.draw._looks.anatomies import write_creatures, write_streamers
from pliant.draw._looks.bodies import HUES, write_bodies
from pliant.draw._looks.obstacles import write_obstacles
from pliant.draw._looks.scenery import write_scenery
from pliant.draw._looks.styles import add_figures, add_looks
from pliant.draw._looks.tables import LookTables
from pliant.draw._looks.walkers import write_walkers


class LookWriter:
    """None of what it remembers flows back into the world."""

    def __init__(self, record: Array) -> None:
        self.tables, self._slots = LookTables(record), palette.Slots()
        self._styles: object = None
        self._revision: tuple[int, int] | None = None
        self._obstacles: Any = None

    def update(self, scope: Scope, y_up: bool) -> bool:
        """Returns whether anything had changed."""
        store, tables = scope.store, self.tables
        obstacles = store["obstacles"]["radius"].tobytes(), y_up  # a new radius is no revision
        revision = store.revision, len(store.styles)
        is_edited = revision != self._revision
        if not is_edited and obstacles == self._obstacles:
            return False
        known, self._revision = self._revision is not None, None  # in case this is interrupted
        if not known or tables.is_cluttered:
            tables.clear()
            add_figures(tables)
            is_edited = True
        if store.styles is not self._styles:  # they have been renumbered
            tables.replace("looks", 0)
        if is_edited:
            add_looks(tables, store.styles)
            write_bodies(tables, scope, self._slots)
            write_creatures(tables, store)
            write_streamers(tables, store)
            write_walkers(tables, store)
            write_scenery(tables, store)
            hues = self._slots.of("followers", store["followers"]["id"]) + palette.SKY
            tables.replace("follower_colors", len(hues), values=HUES[hues % len(HUES)])
        write_obstacles(tables, store, y_up)
        self._styles, self._revision, self._obstacles = store.styles, revision, obstacles
        return True


def looks_of(scope: Scope) -> list[bytes]:
    """The contents of its tables of looks, to compare."""
    writer = LookWriter(np.zeros(1, dtype_of(Looks)))
    writer.update(scope, y_up=False)
    return [buffer.contents.tobytes() for buffer in writer.tables.buffers.values()]
