"""A body's size, which the kernels in `_kernels/growth` change."""

from math import inf
from typing import Any

import numpy as np

from pliant._base import check
from pliant._errors import BadValueError
from pliant._layout.growth import LEAST_GROWTH, MOST_GROWTH
from pliant._world.handles.scope import Scope
from pliant._world.objects.body_motion import BodyMotion


def growths_of(scope: Scope) -> check.Floats:
    """`Body.growth`, for every body."""
    growths, scales = scope.store["growths"], np.ones(len(scope.store["bodies"]))
    scales[growths["body"]] = growths["scale"]
    return scales


class BodyGrowth(BodyMotion):
    """The lengths in a body's notes are those at a growth of 1."""

    def _growth_row(self) -> int:
        """It gets one only when it needs one."""
        rows = self._part_rows("growths")
        return int((rows if len(rows) else self._scope.store.add("growths", 1, body=self._row))[0])

    @property
    def _growth_record(self) -> Any:
        row = self._growth_row()
        return self._scope.store["growths"].rows[row]

    def _about_to_vary(self, name: str) -> None:
        if name == "growth":
            self._growth_row()

    @property
    def growth(self) -> float:
        """The size that it has reached, over the size that it was made in.

        Set it, and the body grows or shrinks to that in one second. See also `grow`.
        """
        row, growths = self._row, self._scope.store["growths"]
        scales = growths["scale"][growths["body"] == row] if len(growths) else []
        return float(scales[-1]) if len(scales) else 1.0

    @growth.setter
    def growth(self, growth: float) -> None:
        goals = self._scope.store["growths"]["goal"][self._part_rows("growths")]
        if check.number("growth", growth) not in goals:  # a game may set it in every frame
            self.grow(growth, seconds=1)

    def grow(self, growth: float, *, seconds: float) -> None:
        """Grow or shrink to `growth` times the size that it was made in, slowing to a stop.

        It keeps its mass and its momentum, and eases aside what is in its way. Its size changes by
        at most three times itself in a second, so that doubling takes a quarter of one.
        """
        goal = check.number("growth", growth, LEAST_GROWTH, MOST_GROWTH)
        seconds, store = check.number("seconds", seconds, 0), self._scope.store
        pins = np.count_nonzero(self._members["pinned"])
        if pins > 1 and (store["shapes"]["frequency"][self._part_rows("shapes")] == inf).any():
            raise BadValueError(f"{self!r} is rigid and has {pins} pins, so it cannot grow")
        if len(self._part_rows("growths")) or goal != 1:
            record = self._growth_record
            record["goal"], record["rate"] = goal, 1 / seconds if seconds else inf
