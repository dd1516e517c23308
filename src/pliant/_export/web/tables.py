"""A `Player` while it is being filled in."""

from typing import Any

import numpy as np

from pliant._layout.player import POINTERS, Player
from pliant._layout.rows import NONE, dtype_of
from pliant._layout.state import TABLE_NUMBERS
from pliant._store.table import buffers_of

Span = tuple[int, int]


class UnplayableError(Exception):
    """Something that a page cannot do. The message goes on from its name: "which ..."."""


class PlayerTables:
    def __init__(self) -> None:
        self.record = np.zeros(1, dtype_of(Player))
        self._buffers = buffers_of(Player, self.record)
        self.kept: list[object] = []  # whatever else owns memory that the record points to
        self.add("pointers", POINTERS)
        self.targets("grabs", [NONE] * POINTERS)

    def add(self, table: str, count: int = 1, /, **columns: Any) -> Span:
        return self._buffers[table].extend(count, **columns)

    def edits(self, edits: list[dict[str, Any]]) -> Span:
        """Those of a key or a cue, each given by its columns."""
        first = len(self._buffers["edits"].contents)
        for edit in edits:
            self.add("edits", **edit)
        return first, first + len(edits)

    def numbers(self, values: Any) -> Span:
        return self.add("numbers", np.size(values), values=np.ravel(values))

    def targets(self, table: str, rows: Any) -> Span:
        """References to rows of the world, which the kernels keep true."""
        return self.add("targets", len(rows), table=TABLE_NUMBERS[table], row=rows)

    def target(self, thing: Any) -> int:
        return self.targets(thing._table, [thing._row])[0]
