"""The properties that a page's keys, sliders and motions set, and the values that they reach."""

from contextlib import suppress
from math import inf
from typing import Any

import numpy as np

from pliant._base.check import Floats
from pliant._bodies.liquid import Liquid
from pliant._bodies.rope import Rope
from pliant._errors import PliantError
from pliant._export.web.cells import add_cells
from pliant._export.web.recording import Setter, record
from pliant._export.web.tables import PlayerTables, UnplayableError
from pliant._layout import player as k
from pliant._layout.rows import NONE
from pliant._world.actions.grab import Grab
from pliant._world.handles.addresses import address, find
from pliant._world.handles.handle import Handle
from pliant._world.objects.closed import ClosedBody
from pliant._world.objects.links import Link
from pliant._world.objects.particles import Particle
from pliant._world.style import parse_style
from pliant._world.world import World

MOST_PRESSES = 64
"""Of a key that adds, in one direction, where the value does not go into the tables as it is."""

_KERNELS: dict[Any, tuple[int, float]] = {
    Particle.pinned: (k.PINNED, -inf),
    Grab.target: (k.GRAB_TARGET, -inf),
    Link.length: (k.LINK_LENGTH, 0.0),
    Rope.length: (k.ROPE_LENGTH, 1e-300),
    ClosedBody.center: (k.BODY_CENTER, -inf),
    ClosedBody.velocity: (k.BODY_VELOCITY, -inf),
    ClosedBody.spin: (k.BODY_SPIN, -inf),
    ClosedBody.angle: (k.BODY_ANGLE, -inf),
}
"""The setters that depend on the world's state, and so have a kernel; and their least values."""


def as_vec(value: Any) -> Floats:
    """A number is the x of one."""
    return np.append(np.asarray(value, float), 0.0)[:2]


class Setting:
    """One property of one thing. All its uses are noted first, and then it is written, once."""

    def __init__(self, world: World, owner: Any, name: str) -> None:
        self._world, self._owner, self._name = world, owner, name
        self._where = None if owner is world else address(owner)
        if isinstance(owner, Handle):
            owner._about_to_vary(name)
        self.present = getattr(owner, name)
        self.values: list[Any] = [self.present]  # that it must take exactly
        self.passed: list[Any] = []  # that it goes through, and may be interpolated between
        self.sums: list[tuple[Any, tuple[float, float]]] = []  # steps, and the ranges kept to
        self.has_motion = False
        self._written: int | UnplayableError | None = None
        self._is_quantity = True

    def argument(self, value: Any) -> Floats:
        """What the kernels are given for one of `values`."""
        return as_vec(value if self._is_quantity else [*self._choices].index(repr(value)))

    @property
    def _choices(self) -> dict[str, Any]:
        return {repr(value): value for value in self.values}

    def number(self, tables: PlayerTables) -> int:
        if self._written is None:
            try:
                self._written = tables.add("properties", **self._columns(tables))[0]
            except UnplayableError as error:
                self._written = error
            except PliantError as error:
                self._written = UnplayableError(f"fails: {error}")
        if isinstance(self._written, UnplayableError):
            raise self._written
        return self._written

    def _set(self, world: World, value: Any) -> None:
        setattr(find(world._scope, self._where) or world, self._name, value)

    def _columns(self, tables: PlayerTables) -> dict[str, Any]:
        shape, member = np.shape(self.present), getattr(type(self._owner), self._name)
        if member in (Liquid.color, Liquid.velocities):  # their rows come and go in any step
            raise UnplayableError("changes each particle of a liquid")
        if member in _KERNELS:
            kind, least = _KERNELS[member]
            if kind == k.BODY_ANGLE and self._owner.upright:
                raise UnplayableError("turns an upright body")
            columns = {"kind": kind, "target": tables.target(self._owner), "is_point": bool(shape)}
            return columns | {"value": as_vec(self.present), "low": (least, -inf), "high": inf}
        if shape in ((), (2,)) and all(_is_like(value, shape) for value in self.values):
            columns = self._of_point(tables) if shape else self._of_number(tables)
            return columns | {"value": as_vec(self.present), "target": NONE, "is_quantity": True}
        if self.sums or self.passed:
            raise UnplayableError("adds to what is not a number or a point")
        self._is_quantity = False
        for style in map(parse_style, self.values) if self._name == "style" else ():
            if style and style.image:
                raise UnplayableError("changes a picture")
            self._world._scope.store.style_number(style)
        return choice_columns(tables, self._world, self._set, [*self._choices.values()])

    def _of_point(self, tables: PlayerTables) -> dict[str, Any]:
        points = np.array([*self.values, *self.passed[:1], *self.passed[-1:]], float)
        # One more, off their line, tells the cells that hold its x from those that hold its y.
        other = points[0] + (np.ptp(points).clip(1e-3, 1e9) * np.array([0.0137, 0.0271]))
        with suppress(PliantError):
            self._set(self._world.copy(), other.tolist())
            points = np.vstack([points, other])
        points = np.unique(points, axis=0)
        recording = record(self._world, self._set, points.tolist())
        columns = add_cells(tables, recording, points, [], as_vec(self.present))
        return columns | {"low": -inf, "high": inf, "is_point": True}

    def _of_number(self, tables: PlayerTables) -> dict[str, Any]:
        exact, trial = [float(value) for value in self.values], self._world.copy()
        reached, open_ends = [*exact, *self.passed], set()
        for by, within in self.sums:
            for value in exact:
                for _ in range(MOST_PRESSES):
                    total = 0.0 if abs(value + by) < 1e-9 * abs(by) else value + by
                    total = min(max(total, within[0]), within[1])
                    if total == value or not self._accepts(trial, total):
                        break
                    reached.append(value := total)
                else:
                    open_ends.add(by > 0)
        values = np.unique(np.array(reached, float))
        recording = record(self._world, self._set, values.tolist())
        samples = np.column_stack([values, np.zeros_like(values)])
        columns = add_cells(tables, recording, samples, np.isin(values, exact), as_vec(exact[0]))
        is_plain = columns["sources"][1] > columns["sources"][0] or not len(recording.results)
        slack = 1e-9 * max((abs(by) for by, _ in self.sums), default=0.0)
        low = -inf if is_plain and False in open_ends else values[0] - slack
        high = inf if is_plain and True in open_ends else values[-1] + slack
        return columns | {"low": (low, -inf), "high": (high, inf)}

    def _accepts(self, trial: World, value: float) -> bool:
        with suppress(PliantError):
            self._set(trial, value)
            return True
        return False


def _is_like(value: Any, shape: tuple[int, ...]) -> bool:
    with suppress(ValueError):
        return np.shape(value) == shape and np.asarray(value).dtype.kind in "fi"
    return False


def choice_columns(
    tables: PlayerTables, world: World, setter: Setter, values: list[Any]
) -> dict[str, Any]:
    """Of a property whose value is the number of one of these, and at first of none."""
    samples = np.array([as_vec(number) for number in range(len(values))])
    columns = add_cells(tables, record(world, setter, values), samples, [True] * len(values), None)
    return columns | {"value": (NONE, 0), "target": NONE}


class Settings:
    def __init__(self, world: World) -> None:
        self._world = world
        self._known: dict[tuple[str, str], Setting] = {}

    def of(self, thing: Any, name: str) -> Setting:
        """With no thing, the world's."""
        key = "" if thing is None else repr(address(thing)), name
        if key not in self._known:
            self._known[key] = Setting(self._world, self._world if thing is None else thing, name)
        return self._known[key]
