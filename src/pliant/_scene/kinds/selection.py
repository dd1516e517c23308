"""The rows that one table of a scene stands for, as a kind reads its arguments from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._errors import BadValueError
from pliant._layout.tables import ALL_LAYERS
from pliant._scene.metadata.classes import base_of
from pliant._store.table import Array
from pliant._world.handles.scope import Scope

Values = dict[str, Any]


def one_or_each(column: Array) -> Any:
    return column.tolist() if np.count_nonzero(column != column[0]) else column[0].tolist()


@dataclass
class Selection:
    scope: Scope
    table: str
    heads: Ints  # the row of the thing that the call returns, or those of a sequence
    many: bool
    owned: Mapping[str, Ints]  # all of its rows, by table
    source_kind: str = ""  # what its scene file called it
    name_of: Callable[[str, int], Any] | None = None  # without it, every reference reads as None

    @cached_property
    def rows(self) -> Array:
        return self.scope.store[self.table].rows.take(self.heads)

    @property
    def row(self) -> Any:
        return self.rows[0]

    @cached_property
    def thing(self) -> Any:
        return self.scope.handle(self.table, self.heads[0])

    @property
    def notes(self) -> dict[str, Any]:
        return self.scope.store.notes.get(
            self.scope.store[self.table]["id"].item(self.heads[0]), {}
        )

    def is_a(self, built_in: type) -> bool:
        """Whether that is its class, or the nearest built-in one that its class derives from."""
        return base_of(type(self.thing)) is built_in

    def columns(self, *same: str, **renamed: str) -> Values:
        """Arguments from columns of the same name, or given as `argument="column"`."""
        columns = dict(zip(same, same, strict=True)) | renamed
        return {key: one_or_each(self.rows[column]) for key, column in columns.items()}

    def surface(self) -> Values:
        """The arguments that say how it collides."""
        friction = self.rows["friction"]
        return {
            **self.columns("radius", "restitution", "stickiness"),
            "friction": one_or_each(friction) if (friction >= 0).all() else None,
            **self.bits("layer", "mask"),
        }

    def bits(self, *columns: str) -> Values:
        """Sets of layers. One that lacks only a few is a negative number."""
        bits = {key: int(self.row[key]) for key in columns}
        return {key: n - ALL_LAYERS - 1 if n > 2**31 else n for key, n in bits.items()}

    def colors(self) -> Values:
        """As hex strings, if it is a sequence whose items all have their own."""
        column = self.rows["color"]
        if not self.many or (column < 0).any():
            return {}
        texts = [f"#{each:08x}".removesuffix("ff") for each in column.tolist()]
        return {"colors": texts if len(set(texts)) > 1 else texts[0]}

    def reference(self, table: str, row: int) -> Any:
        return self.name_of(table, row) if self.name_of else None

    def reference_at(self, address: Any) -> Any:
        if address is None or self.name_of is None:
            return None
        (table, ids), store = address, self.scope.store
        if isinstance(ids, list):
            names = [name for name, each in store.names.items() if tuple(each) == (table, ids)]
            if not names:
                raise BadValueError("it refers to a sequence that has no name")
            return names[0]
        row = store[table].find(ids) if table in store.tables else None
        if row is None:
            raise BadValueError("it refers to something that is gone")
        return self.reference(table, row)

    def ends(self, columns: Sequence[str], key: str) -> Values:
        """The particles in these columns: an argument for each, or for a sequence one, `key`."""
        rows = [[self.reference("particles", row[end]) for end in columns] for row in self.rows]
        return {key: rows} if self.many else dict(zip(columns, rows[0], strict=True))

    def members(self, table: str) -> list[Any]:
        particles = self.scope.store[table]["particle"][self.owned.get(table, [])]
        return [self.reference("particles", row) for row in particles]
