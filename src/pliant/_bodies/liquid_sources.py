"""Where a liquid comes from, and where it goes."""

from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._base.colors import Color, color_of, parse_color, rgba_of
from pliant._layout.liquids import WIDEST_EMITTER
from pliant._layout.rows import NONE
from pliant._world.handles.columns import Column, LiveColumn
from pliant._world.handles.handle import Handle


def parse_width(width: Any, spacing: float) -> float:
    return check.number("width", width, high=WIDEST_EMITTER * spacing, positive=True)


def parse_jet_color(color: Any) -> int:
    return rgba_of(None if color is None else parse_color("color", color))


def _parse_size(name: str, size: Any) -> Floats:
    return np.asarray(check.numbers(name, check.point(name, size), 2, 0))


class _Width(LiveColumn[float]):
    """A column, which a motion needs no Python for, whose range depends on the liquid."""

    def __set__(self, handle: Any, value: Any) -> None:
        super().__set__(handle, parse_width(value, handle.liquid.spacing))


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
    width = _Width("Of its jet, which has a whole number of particles across.", check.number)
    poured = Column[int]("How many particles it has poured.")

    @property
    def color(self) -> Color | None:
        """Of what it pours from now on, or None for its liquid's."""
        rgba = int(self._record["color"])
        return None if rgba == NONE else color_of(rgba)

    @color.setter
    def color(self, color: Any) -> None:
        self._record["color"] = parse_jet_color(color)


class Drain(Fitting, table="drains"):
    """A box that takes away the liquid that enters it."""

    position = LiveColumn[Floats]("The middle of its box.", check.point)
    size = LiveColumn[Floats]("The width and the height of its box.", _parse_size)
    drained = Column[int]("How many particles it has taken.")

    @property
    def box(self) -> check.Box:
        """`(min_x, min_y, max_x, max_y)`. To change it, set `position` or `size`."""
        (x0, y0), (x1, y1) = (self.position + np.outer((-0.5, 0.5), self.size)).tolist()
        return x0, y0, x1, y1
