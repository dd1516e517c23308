"""The tools that put something down with a click: particle and creature."""

from collections.abc import Sequence
from math import atan2
from typing import Any

import numpy as np

from pliant import Creature
from pliant._playground.editor.fields import ChoiceField, InspectorField, SliderField, attribute
from pliant._playground.editor.marks import KnobMark, LineMark, Mark, RingMark
from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.endpoints import BALL_RADIUS
from pliant._playground.editor.viewport import Floats

SLING = 4.0
"""A particle's speed, in lengths of the drag a second."""


class ParticleTool(Tool):
    name, key = "particle", "q"
    hint = "Click to drop a ball, or drag to send it flying."
    radius, mass, bounce = float(BALL_RADIUS), 1.0, 0.0

    def release(self) -> None:
        velocity, radius = SLING * (self.end - self.start) * self.has_moved, self.radius * self.unit
        options: dict[str, Any] = {"mass": self.mass, "radius": radius, "restitution": self.bounce}
        self.make(
            self.name, lambda: self.world.add_particle(self.start, velocity=velocity, **options)
        )

    def sketch(self) -> Sequence[Mark]:
        ball = RingMark(self.start, self.radius * self.unit, "sketch")
        return [ball, LineMark(np.array([self.start, self.end]), "sketch")]

    def hover(self, point: Floats) -> Sequence[Mark]:
        return [RingMark(point, self.radius * self.unit, "hovered")]

    def options(self) -> list[InspectorField]:
        return [
            SliderField("Size", *attribute(self, "radius"), 4, 60, curve=1.5),
            SliderField("Mass", *attribute(self, "mass"), 0.05, 50),
            SliderField("Bounce", *attribute(self, "bounce"), 0, 1),
        ]


class CreatureTool(Tool):
    name, key = "creature", "a"
    hint = "Click to set an animal loose, or drag from its tail to its head."
    preset = "lizard"

    def release(self) -> None:
        across, down = self.end - self.start
        size, heading = Creature.presets()[self.preset]["size"] * self.unit, None
        if (drawn := float(np.hypot(across, down))) > 3 * self.reach:
            size, heading = drawn, atan2(down, across)
        options: dict[str, Any] = {"preset": self.preset, "size": size, "heading": heading}
        self.make(self.preset, lambda: Creature(self.world, self.end, **options))

    def sketch(self) -> Sequence[Mark]:
        return [LineMark(np.array([self.start, self.end]), "sketch"), KnobMark(self.end, "sketch")]

    def options(self) -> list[InspectorField]:
        return [ChoiceField("Animal", *attribute(self, "preset"), tuple(Creature.presets()))]
