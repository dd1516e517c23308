"""What particles and bodies share: their own gravity scale and drag."""

from typing import Any

from pliant._base import check
from pliant._store.table import Table
from pliant._world.handles.handle import Handle
from pliant._world.objects.surface import Surface

FALLING = {"gravity_scale": 1, "drag": 0}
"""The particles' columns, and their defaults."""


def parse_falling(column: str, value: Any, count: int, name: str = "") -> Any:
    least = 0 if column == "drag" else -check.LARGEST
    return check.numbers(name or column, value, count, least)


def falling_columns(count: int, gravity_scale: Any, drag: Any) -> dict[str, Any]:
    """Those that are not the default, which costs a small body no check and no writing."""
    given = {"gravity_scale": gravity_scale, "drag": drag}
    return {
        column: parse_falling(column, value, count)
        for column, value in given.items()
        if type(value) is not int or value != FALLING[column]
    }


def mean_by_mass(particles: Table, column: str, rows: Any) -> float:
    """Exactly their value, if they all have the same."""
    values = particles[column].take(rows)
    least, most = check.extremes(values)
    if least == most:
        return float(least)
    masses = particles["mass"].take(rows)
    return float(masses @ values / masses.sum())


class Falling(Surface, Handle):
    """A particle, or a body, which has the mean by mass of its particles' values."""

    def _mean_of(self, column: str) -> float:
        table, rows = self._scope.store["particles"], self._surface_rows()[1]
        return mean_by_mass(table, column, rows) if len(rows) else float(FALLING[column])

    def _set_all(self, column: str, value: float) -> None:
        table, rows = self._scope.store["particles"], self._surface_rows()[1]
        if (table[column][rows] != value).any():
            table[column][rows] = value
            self._wake()

    @property
    def gravity_scale(self) -> float:
        """The share of the world's gravity that it feels: 0 floats, and less than that rises."""
        return self._mean_of("gravity_scale")

    @gravity_scale.setter
    def gravity_scale(self, scale: float) -> None:
        self._set_all("gravity_scale", check.number("gravity_scale", scale))

    @property
    def drag(self) -> float:
        """Its air drag, added to the world's: a speed decays as `exp(-drag * seconds)`."""
        return self._mean_of("drag")

    @drag.setter
    def drag(self, drag: float) -> None:
        self._set_all("drag", check.number("drag", drag, 0))
