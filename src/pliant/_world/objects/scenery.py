"""Scenery: backdrops, drawings and shadows, which are seen and never touched."""

from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._store.column_ranges import DEPTHS
from pliant._world.handles.columns import LiveColumn
from pliant._world.handles.handle import Handle


def parse_depth(name: str, depth: Any) -> float:
    return check.number(name, depth, *DEPTHS)


class Scenery(Handle, table="scenery"):
    """A backdrop, a drawing or the world's shadows. It changes nothing but the picture."""

    position = LiveColumn[Floats]("Of a drawing: where its top left corner is.", check.point)
    depth = LiveColumn[float]("0 is in the world, and 1 keeps up with the camera.", parse_depth)

    @property
    def _notes(self) -> dict[str, Any]:
        return self._scope.store.notes.setdefault(self._id, {})

    @property
    def _woken(self) -> Any:
        return np.empty(0, np.intp)
