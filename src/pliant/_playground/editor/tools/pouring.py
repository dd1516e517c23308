"""The tools that add liquid: by the box, from the pointer, or from a tap; and the drain."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pliant import Liquid, PliantError
from pliant._playground.editor.fields import ChoiceField, InspectorField, SliderField, attribute
from pliant._playground.editor.marks import KnobMark, LineMark, Mark, corners
from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.placing import SLING
from pliant._playground.editor.viewport import Floats

LIQUIDS = ("water", "oil", "honey", "goo")
SPACING, SPLASH, POURING_SPEED = 8, 80, 240
"""In the viewport's units: between particles, across what a click adds, and for each second."""
LIMIT = 5000
"""Particles of one liquid, at which its taps pause."""
DELAY = 0.3
"""Seconds for which the pointer is held still before it pours."""


class PouringTool(Tool):
    """All that is added of one material is one liquid, which is named after it."""

    material = "water"

    @property
    def spacing(self) -> float:
        liquids = self.world.liquids
        return liquids[0].spacing if liquids else float(f"{SPACING * self.unit:.2g}")

    @property
    def downward(self) -> Floats:
        """At the speed of pouring."""
        way: Any = self.world.gravity
        if not way.any():
            way = np.array([0, -1 if self.session.viewport.y_up else 1])
        return way / np.hypot(*way) * POURING_SPEED * self.unit  # type: ignore[no-any-return]

    def liquid(self) -> Liquid:
        world, name = self.world, self.material
        while name in world and not isinstance(world[name], Liquid):
            name = f"more {name}"
        if name not in world:
            Liquid(world, spacing=self.spacing, material=self.material, limit=LIMIT, name=name)
        return world[name]  # type: ignore[no-any-return]

    def options(self) -> list[InspectorField]:
        return [ChoiceField("Liquid", *attribute(self, "material"), LIQUIDS)]


class LiquidTool(PouringTool):
    name, key = "liquid", "u"
    hint = "Drag a box to fill it, or hold still to pour and then move about."

    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        self._gesture, self._since, self._is_pouring = object(), self.world.time, False

    def hold(self, share: float) -> None:
        self._is_pouring |= not self.has_moved and self.world.time - self._since >= DELAY
        if self._is_pouring:
            half = np.array([2, 0.5]) * self.spacing
            with self.session.playing("the pouring", self._gesture):
                self.liquid().fill(
                    corners(self.end - half, self.end + half), velocity=self.downward
                )

    @property
    def outline(self) -> Floats:
        size = abs(self.end - self.start) if self.has_moved else np.full(2, SPLASH * self.unit)
        center, half = (self.start + self.end) / 2, np.maximum(size, self.spacing) / 2
        return corners(center - half, center + half)

    def release(self) -> None:
        if not self._is_pouring:
            self.make(self.material, self._fill)

    def _fill(self) -> Liquid:
        if not (liquid := self.liquid()).fill(self.outline):
            raise PliantError(f"there is no room for {self.material} there")
        return liquid

    def sketch(self) -> Sequence[Mark]:
        if self.has_moved and not self._is_pouring:
            return [LineMark(self.outline, "sketch", closed=True)]
        return [KnobMark(self.end, "sketch")]


class TapTool(PouringTool):
    name, key = "tap", "y"
    hint = "Click for a tap, or drag to aim its jet. Select it to turn it off."
    lanes = 3

    def release(self) -> None:
        velocity = SLING * (self.end - self.start) if self.has_moved else self.downward
        width = self.lanes * self.spacing
        self.make(
            "tap", lambda: self.liquid().add_emitter(self.start, velocity=velocity, width=width)
        )

    def sketch(self) -> Sequence[Mark]:
        jet = LineMark(np.array([self.start, self.end]), "sketch")
        return [jet, KnobMark(self.start, "sketch")]

    def options(self) -> list[InspectorField]:
        width = SliderField("Width", *attribute(self, "lanes"), 1, 12, whole=True)
        return [*super().options(), width]


class DrainTool(PouringTool):
    name, key = "drain", "5"
    hint = "Drag a box that swallows whatever of this liquid runs into it."

    def release(self) -> None:
        half = np.maximum(abs(self.end - self.start) / 2, 2.5 * self.spacing)
        middle = (self.start + self.end) / 2
        self.make("drain", lambda: self.liquid().add_drain((*(middle - half), *(middle + half))))

    def sketch(self) -> Sequence[Mark]:
        return [LineMark(corners(self.start, self.end), "sketch", closed=True)]
