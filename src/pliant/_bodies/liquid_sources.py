"""Where a liquid comes from, and where it goes."""

from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._layout.liquids import WIDEST_EMITTER
from pliant._world.handles.columns import Column, LiveColumn
from pliant._world.handles.handle import Handle


def parse_width(width: Any, spacing: float) -> float:
    return check.number("width", width, high=WIDEST_EMITTER * spacing, positive=True)


class Fitting(Handle):
    """It belongs to a liquid, and goes with it."""

    open = LiveColumn[bool]("Whether it is at work.", check.flag)

    @property
    def _woken(self) -> Any:
        return np.empty(0, np.intp)

    @property
    def liquid(self) -> Any:
        """The `Liquid` that it belongs to."""
        return self._scope.handle("liquids", self._record["owner"])


class Emitter(Fitting, table="emitters"):
    """A tap. It pours its width times its speed, except where there is liquid already."""

    position = LiveColumn[Floats]("The middle of its mouth.", check.point)
    velocity = LiveColumn[Floats]("Of its jet. With none, it pours gently downward.", check.point)
    poured = Column[int]("How many particles it has poured.")

    @property
    def width(self) -> float:
        """Of its jet, which has a whole number of particles across."""
        return float(self._record["width"])

    @width.setter
    def width(self, width: float) -> None:
        self._record["width"] = parse_width(width, self.liquid.spacing)


class Drain(Fitting, table="drains"):
    """A box that takes away the liquid that enters it."""

    position = LiveColumn[Floats]("The middle of its box.", check.point)
    size = Column[Floats]("The width and the height of its box.")
    drained = Column[int]("How many particles it has taken.")
