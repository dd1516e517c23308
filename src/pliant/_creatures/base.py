"""A creature's rows in the store, for the modules that `Creature` is built from."""

from bisect import bisect_left
from typing import Any

from pliant._base.check import Ints
from pliant._creatures import anatomy
from pliant._world.handles.scope import rows_of
from pliant._world.objects.body import Body


class CreatureBase(Body):
    """A body that also has a row, `_index`, in the table of creatures."""

    @property
    def _index(self) -> int:
        return bisect_left(self._scope.store["creatures"]["body"].data, self._row)

    @property
    def _creature_record(self) -> Any:
        return self._scope.store["creatures"].rows[self._index]

    @property
    def _anatomy(self) -> anatomy.Anatomy:
        return anatomy.anatomy_of(self._notes["preset"])

    def _rows_in(self, table: str) -> Ints:
        return rows_of(self._scope, table, self._index, "owner", "creatures")
