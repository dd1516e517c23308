"""Bones."""

from functools import partial
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints, Point
from pliant._base.geometry import rotated
from pliant._layout.rows import NONE
from pliant._store.column_ranges import BONE_SCALES
from pliant._world.handles.columns import LiveColumn
from pliant._world.handles.handle import Handle
from pliant._world.objects.body import Body
from pliant._world.objects.moves import Glide, note_move
from pliant._world.objects.particles import Particles, set_pinned

_scale = partial(check.number, low=BONE_SCALES[0], high=BONE_SCALES[1])


class Bone(Handle, table="bones"):
    """A stiff part of a jelly, which goes where it is told while the rest lags and follows through.

    It takes a new pose over the next step. A child's pose is within its parent's, so it is given
    as if the parent had not moved.
    """

    position = LiveColumn[Floats]("Where its pivot is.", check.point)
    angle = LiveColumn[float]("Its turn about its pivot, from the pose at rest.", check.number)
    scale = LiveColumn[float]("Its size, as a multiple of that at rest.", _scale)
    stretch = LiveColumn[float]("Above 1 it is taller and thinner, and below 1 squashed.", _scale)

    @property
    def body(self) -> Body | None:
        """The jelly that it is in."""
        return self._other("bodies", "body")  # type: ignore[no-any-return]

    @property
    def parent(self) -> "Bone | None":
        """The bone that carries it."""
        return self._other("bones", "parent")  # type: ignore[no-any-return]

    @property
    def particles(self) -> Particles:
        """Those of its stiff part. They are pins, and it lets go of any that are unpinned."""
        return self._scope.handles("particles", self._stiff_rows)  # type: ignore[no-any-return]

    def move_to(self, position: Point, angle: float | None = None) -> None:
        """Glide there, over the next step or the time given to the next `advance`."""
        place = check.point("position", position)
        self.angle = self.angle if angle is None else angle
        self.position = place
        note_move(self)

    def remove(self) -> None:
        """Remove it. Its part hangs free, and its parent takes over its children."""
        if self.removed:
            return
        bones, members = self._scope.store["bones"], self._scope.store["bone_members"]
        set_pinned(self._scope, self._stiff_rows, False)
        self._scope.store["particles"]["style"][self._stiff_rows] = 0
        members["stiff"][members["owner"] == self._row] = False
        bones["parent"][bones["parent"] == self._row] = self._record["parent"]
        body: Any = self.body
        super().remove()
        if hasattr(body, "_share_out"):
            body._share_out()

    def _other(self, table: str, column: str) -> Any:
        row = self._record[column]
        return None if row == NONE else self._scope.handle(table, row)

    @property
    def _stiff_rows(self) -> Ints:
        members = self._scope.store["bone_members"]
        return members["particle"][members["stiff"] & (members["owner"] == self._row)]  # type: ignore[no-any-return]

    def _posed(self, places: Floats) -> Floats:
        """Where it puts these places at rest. The kernel `pose_bones` does the same in a step."""
        size = self.scale * np.array([1 / self.stretch, self.stretch])
        places = self.position + rotated((places - self._record["pivot"]) * size, self.angle)
        return places if self.parent is None else self.parent._posed(places)

    def _glide(self, steps: float) -> Glide:
        def glide(left: float) -> None:
            self._record["share"] = 1 / left

        return glide
