"""The part of `World` that holds its settings."""

from math import exp
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._store.column_ranges import MOST_SUBSTEPS
from pliant._world.handles.scope import Scope


class SettingsProperties:
    _scope: Scope

    @property
    def _settings(self) -> Any:
        return self._scope.store.settings

    @property
    def time(self) -> float:
        """Simulated seconds."""
        return float(self._settings["steps"] * self._settings["dt"])

    @property
    def dt(self) -> float:
        """The length of a step, in seconds."""
        return float(self._settings["dt"])

    @property
    def integrator(self) -> str:
        """`"bdf2"` or `"verlet"`."""
        return "bdf2" if self._settings["second_order"] else "verlet"

    @property
    def substeps(self) -> int:
        """How many parts a step is solved in. More makes meshes stiffer, and costs more."""
        return int(self._settings["substeps"])

    @substeps.setter
    def substeps(self, substeps: int) -> None:
        substeps = check.whole("substeps", substeps, 1, MOST_SUBSTEPS)
        # Both are changes of velocity over a substep.
        for history in ("bdf_velocity_offset", "bdf_delta_v"):
            self._scope.store["particles"][history][:] *= self.substeps / substeps
        self._settings["substeps"] = substeps
        self._scope.store.replan()
        self.drag = self.drag

    @property
    def gravity(self) -> Floats:
        """The acceleration of free fall."""
        return check.frozen(self._settings["gravity"])

    @gravity.setter
    def gravity(self, gravity: Point) -> None:
        self._change("gravity", check.point("gravity", gravity))

    @property
    def drag(self) -> float:
        """Air drag: left alone, a speed decays as `exp(-drag * seconds)`."""
        return float(self._settings["drag"])

    @drag.setter
    def drag(self, drag: float) -> None:
        self._settings["drag"] = check.number("drag", drag, 0)
        self._settings["drag_factor"] = exp(-self.drag * self.dt / self.substeps)

    @property
    def friction(self) -> float:
        """The coefficient of friction of the bounds, and of whatever names none."""
        return float(self._settings["friction"])

    @friction.setter
    def friction(self, friction: float) -> None:
        self._change("friction", check.number("friction", friction, 0))

    @property
    def sleep(self) -> bool:
        """Whether things that have come to rest on something may sleep."""
        return bool(self._settings["sleep"])

    @sleep.setter
    def sleep(self, sleep: bool) -> None:
        self._change("sleep", check.flag("sleep", sleep))

    def _change(self, setting: str, value: Any) -> None:
        if np.any(self._settings[setting] != value):
            self._settings[setting] = value
            self._scope.store.wake()

    @property
    def bounds(self) -> tuple[float, float, float, float] | None:
        """`(min_x, min_y, max_x, max_y)`, or None for a world with no walls."""
        if not self._settings["bounded"]:
            return None
        (min_x, min_y), (max_x, max_y) = (self._settings[end].tolist() for end in ("low", "high"))
        return min_x, min_y, max_x, max_y

    @bounds.setter
    def bounds(self, bounds: Any) -> None:
        if bounds is not None:
            box = check.box("bounds", bounds)
            self._settings["low"], self._settings["high"] = box[:2], box[2:]
        self._settings["bounded"] = bounds is not None
        self._scope.store["particles"]["teleported"][:] = True
        self._scope.store.replan()
