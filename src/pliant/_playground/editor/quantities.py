"""What can be graphed: every number that a thing has, with its unit."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import degrees, hypot, isfinite
from typing import Any

import numpy as np

from pliant import Body, Particle, PliantError, World

SPAN = 10.0
"""Seconds."""
_UNITS = {
    "{L}": "center position length offset radius",
    "{L}/s": "velocity",
    "{L}²": "area",
    "°": "angle heading",
    "rad/s": "spin",
    "{F}": "tension force",
    "{E}": "energy kinetic_energy potential_energy elastic_energy",
    "kg {L}/s": "momentum",
    "kg {L}²/s": "angular_momentum",
    "kg": "mass",
    "": "strain growth",
}
"""Of the properties that may change as it runs."""
_SIZES = {"velocity": "speed", "center": "", "position": ""}
"""What the length of a vector is called, if not by the vector's name."""


@dataclass(frozen=True)
class Quantity:
    label: str
    unit: str
    read: Callable[[], float] = field(compare=False)
    owner: Any = None


def unit_names(world_unit: float) -> dict[str, str]:
    """A scene under 100 units across is taken to be in metres, and a larger one in pixels."""
    if world_unit < 0.1:
        return {"L": "m", "F": "N", "E": "J"}
    return {"L": "px", "F": "kg px/s²", "E": "kg px²/s²"}


def figure(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e8 else f"{value + 0:.4g}"


def _read(owner: Any, name: str, part: Callable[[Any], float]) -> float:
    return float(part(getattr(owner, name)))


def quantities_of(owner: Any, world_unit: float) -> list[Quantity]:
    """Of a thing, or of the world."""
    found, names = [], unit_names(world_unit)
    for unit, properties in _UNITS.items():
        for name in properties.split():
            value, label = getattr(owner, name, None), name.replace("_", " ")
            parts: dict[str, Any] = {}
            if isinstance(value, float):
                parts = {label: degrees if unit == "°" else float}
            elif isinstance(value, np.ndarray) and value.shape == (2,):
                size, prefix = _SIZES.get(name, label), f"{label} " * (_SIZES.get(name) != "")
                parts = {f"{prefix}x": lambda v: v[0], f"{prefix}y": lambda v: v[1]}
                parts |= {size: lambda v: hypot(*v)} if size else {}
            found += [
                Quantity(key, unit.format(**names), partial(_read, owner, name, part), owner)
                for key, part in parts.items()
            ]
    if isinstance(owner, Body | Particle):
        kinetic = lambda: owner.mass * hypot(*owner.velocity) ** 2 / 2  # noqa: E731
        found.append(Quantity("energy of travel", names["E"], kinetic, owner))
    return found


class Record:
    """Samples over time. Going back keeps what was undone, as `earlier`, to compare with."""

    def __init__(self, read: Callable[[], Any]) -> None:
        self._read = read
        self.rows: deque[tuple[float, ...]] = deque()
        self.earlier: list[tuple[float, ...]] = []

    def sample(self, world: World) -> None:
        rows, time = self.rows, world.time
        if rows and rows[-1][0] > time + 0.5:
            self.earlier = list(rows)
        while rows and rows[-1][0] >= time:
            rows.pop()
        while rows and rows[0][0] < time - SPAN:
            rows.popleft()
        with suppress(PliantError):  # its thing is gone
            if all(map(isfinite, values := np.ravel(self._read()).tolist())):
                rows.append((time, *values))


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers within a range."""
    rough = (high - low) / most
    power = 10 ** np.floor(np.log10(rough))
    step = next(power * k for k in (1, 2, 5, 10) if power * k >= rough)
    return [
        float(k * step) for k in range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)
    ]
