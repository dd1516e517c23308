"""The tools that join one thing to another: link, spring, muscle and rope."""

from collections.abc import Sequence
from math import inf, radians

import numpy as np

from pliant import Link, Obstacle, Particle, Rope
from pliant._playground.editor import things
from pliant._playground.editor.design import Site
from pliant._playground.editor.fields import InspectorField, SliderField, ToggleField, attribute
from pliant._playground.editor.marks import LineMark, Mark, marks_of
from pliant._playground.editor.tools.base import BodyTool, Tool
from pliant._playground.editor.tools.endpoints import Endpoint, LooseEnd, knobs
from pliant._playground.editor.viewport import Floats

SEGMENT = 14
"""Of a rope, in the viewport's units."""
_RECONNECT = "Drag one by its end to reconnect it."


class JoiningTool(Tool):
    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        self._from = Endpoint(self.session, point)

    def release(self) -> None:
        first, second = self._from.fixed(), Endpoint(self.session, self.end).fixed()
        is_same = first.thing is second.thing and first.thing is not None
        if is_same or things.distance(first.position, second.position) < self.reach:
            self.session.notice.say(f"Drag from one place to another to make a {self.name}")
            return

        def edit(at: Site) -> Link | Rope:
            at.bring_together(first.thing, second.thing)
            return self.join(first.at(at, second.thing), second.at(at, first.thing))

        self.session.selection = [self.session.edit(f"the new {self.name}", edit)]

    def join(self, first: Endpoint, second: Endpoint) -> Link | Rope:
        raise NotImplementedError

    def sketch(self) -> Sequence[Mark]:
        goal = Endpoint(self.session, self.end)
        line = LineMark(np.array([self._from.position, goal.position]), "sketch")
        return [line, *self._from.marks("sketch"), *goal.marks("sketch")]

    def hover(self, point: Floats) -> Sequence[Mark]:
        return Endpoint(self.session, point).marks("hovered")


class LinkTool(JoiningTool):
    name, key = "link", "l"
    hint = f"Drag from one thing to another for a rigid rod. {_RECONNECT}"
    slack = solid = False

    def _link_at(self, point: Floats) -> Link | None:
        if things.particle_at(self.world, point, self.reach / 2):
            return None
        return things.link_at(self.world, point, self.reach / 1.5)

    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        link = self._link_at(point)
        self._loose = LooseEnd(self.session, link, point) if link else None
        if link:
            self.session.selection = [link]

    def release(self) -> None:
        if self._loose is None:
            super().release()
        elif self.has_moved:
            self._loose.connect(self.end)

    def join(self, first: Endpoint, second: Endpoint) -> Link:
        ends = first.particle(), second.particle()
        return self.world.add_link(*ends, slack=self.slack, solid=self.solid)

    def sketch(self) -> Sequence[Mark]:
        if self._loose is None:
            return super().sketch()
        return self._loose.sketch(self.end) if self.has_moved else []

    def hover(self, point: Floats) -> Sequence[Mark]:
        if link := self._link_at(point):
            return [*marks_of(link, "hovered"), *knobs(link, self.reach, "hovered")]
        return super().hover(point)

    def options(self) -> list[InspectorField]:
        slack = ToggleField("Goes slack", *attribute(self, "slack"))
        return [slack, ToggleField("Solid", *attribute(self, "solid"))]


def _spring(
    first: Endpoint, second: Endpoint, stiffness: float, damping: float
) -> dict[str, float]:
    """For the lighter end, so that any load feels alike."""
    mass = 1 if (least := min(first.mass, second.mass)) == inf else least
    return {"stiffness": stiffness * mass, "damping": damping * mass}


class SpringTool(LinkTool):
    name, key = "spring", "s"
    hint = f"Drag from one thing to another for a spring. {_RECONNECT}"
    stiffness, damping = 90.0, 0.6

    def join(self, first: Endpoint, second: Endpoint) -> Link:
        spring = _spring(first, second, self.stiffness, self.damping)
        return self.world.add_spring(first.particle(), second.particle(), **spring)  # type: ignore[arg-type]

    def options(self) -> list[InspectorField]:
        return [
            SliderField("Stiffness", *attribute(self, "stiffness"), 5, 5000),
            SliderField("Damping", *attribute(self, "damping"), 0, 20, curve=2.5),
        ]


class MuscleTool(LinkTool):
    name, key = "muscle", "m"
    hint = f"Drag from one thing to another for a link that beats. {_RECONNECT}"
    amplitude, frequency, phase = 0.2, 1.0, 0.0

    def join(self, first: Endpoint, second: Endpoint) -> Link:
        return self.world.add_muscle(
            first.particle(),
            second.particle(),
            amplitude=self.amplitude,
            frequency=self.frequency,
            phase=radians(self.phase),
            **_spring(first, second, 1500, 15),  # type: ignore[arg-type]
        )

    def options(self) -> list[InspectorField]:
        return [
            SliderField("Swing", *attribute(self, "amplitude"), 0.05, 0.9),
            SliderField("Beat", *attribute(self, "frequency"), 0, 5, curve=1.5, unit=" Hz"),
            SliderField("Phase", *attribute(self, "phase"), -180, 180, whole=True, unit="°"),
        ]


class RopeTool(JoiningTool, BodyTool):
    name, key, kind = "rope", "t", Rope
    hint = "Drag out a rope. An end that lands on something is tied to it."
    slack, pins_start, colors = 0.0, True, ()

    def join(self, first: Endpoint, second: Endpoint) -> Rope:
        start, end = self.tidy(first.position), self.tidy(second.position)
        length = float(things.distance(start, end)) * (1 + self.slack / 100)
        rope = Rope(
            self.world,
            start,
            end,
            segments=int(np.clip(length / self.unit / SEGMENT, 3, 120)),
            length=length if self.slack else None,
            radius=self.tidy(3 * self.unit),
            **self.body_arguments(length * SEGMENT * self.unit),
        )
        self._tie(rope.particles[0], first, self.pins_start)
        self._tie(rope.particles[-1], second, False)
        return rope

    def _tie(self, end: Particle, endpoint: Endpoint, pin: bool) -> None:
        if endpoint.thing is None or isinstance(endpoint.thing, Obstacle):
            end.pinned = pin or endpoint.thing is not None
        else:
            self.world.add_link(end, endpoint.particle(), length=0, style={"visible": False})

    def options(self) -> list[InspectorField]:
        return [
            *super().options(),
            SliderField("Slack", *attribute(self, "slack"), 0, 100, whole=True, unit="%"),
            ToggleField("Pin a free start", *attribute(self, "pins_start")),
        ]
