"""The memory of those tables, and what has already been worked out for them."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from pliant._base.geometry import as_points
from pliant._layout.looks import Looks
from pliant._store.table import Array, buffers_of
from pliant.draw._shapes import Material

T = TypeVar("T")
Rows = tuple[int, int]
"""The first of some rows, and the one past the last."""

SPARE = 256
"""So many unused entries may gather, besides one for each that is in use."""


class LookTables:
    def __init__(self, record: Array) -> None:
        self.buffers = buffers_of(Looks, record)
        self.materials: list[Material] = []
        self._added: dict[Hashable, Any] = {}
        self._kept: dict[Hashable, Any] = {}
        self._kept_before: dict[Hashable, Any] = {}
        self._most: int | None = None

    @property
    def is_cluttered(self) -> bool:
        """Whether much may belong to things that are gone. The first answer sets the measure."""
        self._most = self._most or 2 * len(self._added) + SPARE
        return len(self._added) > self._most

    def clear(self) -> None:
        for buffer in self.buffers.values():
            buffer.resize(0)
        self.materials, self._added, self._most = [], {}, None
        self._kept, self._kept_before = {}, self._kept

    def add(self, table: str, count: int, **columns: Any) -> Rows:
        return self.buffers[table].extend(count, **columns)

    def add_rows(self, table: str, rows: Any) -> Rows:
        """From a list of tuples, or an array of plain values."""
        return self.add(table, len(rows), values=rows) if len(rows) else (0, 0)

    def add_form(self, points: Any) -> Rows:
        return self.add_rows("forms", as_points(np.asarray(points)))

    def replace(self, table: str, count: int, **columns: Any) -> None:
        self.buffers[table].resize(0)
        if count:
            self.add(table, count, **columns)

    def once(self, key: Hashable, add: Callable[..., T], *arguments: Any) -> T:
        """What `add(*arguments)` answered when it added this key's rows."""
        if key not in self._added:
            self._added[key] = add(*arguments)
        return self._added[key]  # type: ignore[no-any-return]

    def kept(self, key: Hashable, compute: Callable[..., T], *arguments: Any) -> T:
        """The same for costly plain data, which outlasts one `clear` if it is asked for again."""
        if key not in self._kept:
            known = key in self._kept_before
            self._kept[key] = self._kept_before.pop(key) if known else compute(*arguments)
        return self._kept[key]  # type: ignore[no-any-return]

    def texture(self, material: Material) -> int:
        if material not in self._added:
            self._added[material] = len(self.materials)
            self.materials.append(material)
        return self._added[material]  # type: ignore[no-any-return]
