"""The tools that put a joint through the bodies under the pointer."""

from collections.abc import Sequence
from math import hypot
from typing import Any

import numpy as np

from pliant import Blob, Body, Jelly, Joint, Particle, PliantError, Rigid, World
from pliant._playground.editor import things
from pliant._playground.editor.design import Site
from pliant._playground.editor.fields import ChoiceField, InspectorField, attribute
from pliant._playground.editor.marks import KnobMark, LineMark, Mark, marks_of
from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.endpoints import PIN_RADIUS
from pliant._playground.editor.viewport import Floats

ROAD_SPEED = 420
"""Of a driven wheel's rim, in the viewport's units a second."""
TRACTION = 0.45
"""What one driven wheel can push with, as a share of the weight on all. More would flip a car."""
HUB = 0.4
"""The share of a wheel's radius within which a joint snaps to its centre."""


def radius_of(body: Any) -> float:
    """0 unless it is round."""
    reach = things.distance(body.outline, body.center)
    return float(reach.mean()) if len(reach) > 8 and np.ptp(reach) < 0.15 * reach.mean() else 0.0


def mount_wheel(world: World, wheel: Any, chassis: Any, unit: float, *, driven: bool) -> Joint:
    if not driven:
        return world.add_wheel_joint(wheel, chassis)
    radius = float(things.distance(wheel.outline, wheel.center).mean())
    weight = things.weight_of(getattr(chassis, "mass", 0) + 2 * wheel.mass, world, unit)
    speed = float(f"{ROAD_SPEED * unit / radius:.2g}") * (-1 if world.y_up else 1)
    torque = float(f"{TRACTION * weight * radius:.2g}")
    return world.add_wheel_joint(wheel, chassis, speed=speed, torque=torque, keys=("left", "right"))


class JointTool(Tool):
    def bodies_at(self, point: Floats) -> list[Any]:
        """The upper two, a wheel first."""
        solids = things.solids_at(self.world, point, self.reach / 2)
        bodies = [body for body in solids if isinstance(body, Blob | Jelly | Rigid)][:2]
        return sorted(bodies, key=lambda body: not radius_of(body))

    def snapped(self, point: Floats) -> Floats:
        for body in self.bodies_at(point):
            if things.distance(body.center, point) < max(HUB * radius_of(body), self.reach / 2):
                return body.center  # type: ignore[no-any-return]
        return point

    def press(self, point: Floats, adding: bool) -> None:
        """At once, since what it is aimed at may be moving."""
        super().press(point, adding)
        self.add_at(point)

    def add_at(self, point: Floats) -> None:
        if not (bodies := self.bodies_at(point)):
            raise PliantError("Click on a body, or where two overlap")
        a, b, place = bodies[0], [*bodies, None][1], self.snapped(point)

        def edit(at: Site) -> Joint:
            at.bring_together(a, b)
            return self.join(at(a), at(b), at.place(a, place), at.way(b, self.end - self.start))

        self.session.selection = [self.session.edit(f"the new {self.name}", edit)]

    def join(self, a: Body, b: Body | None, place: Floats, way: Floats) -> Joint:
        raise NotImplementedError

    def hover(self, point: Floats) -> Sequence[Mark]:
        marks = [mark for body in self.bodies_at(point) for mark in marks_of(body, "hovered")]
        return [*marks, KnobMark(self.snapped(point), "hovered")]


class PinTool(JointTool):
    name, key = "pin", "n"
    hint = "Click to pin a thing, or to free it. On a body it is a hinge, which can have a motor."

    def _small_thing_at(self, point: Floats) -> Any:
        """A pin or a joint to pull out, or a particle to pin."""
        thing = things.thing_at(self.world, point, self.reach)
        if isinstance(thing, Joint | Particle):
            return thing
        solids = things.solids_at(self.world, point, self.reach / 2)
        bodies = [s for s in solids if isinstance(s, Body) and s not in self.world.creatures]
        is_line = bodies and not isinstance(bodies[0], Blob | Jelly | Rigid)
        return bodies[0].nearest(point) if is_line else None

    def add_at(self, point: Floats) -> None:
        world, session, thing = self.world, self.session, self._small_thing_at(point)
        if isinstance(thing, Joint):
            session.edit("the pin", lambda at: at(thing).remove())
        elif isinstance(thing, Particle):
            pinned = not thing.pinned

            def toggle(at: Site) -> None:
                at.bring_together(thing, None)
                at(thing).pinned = pinned
                things.remove_unused_points(world)

            session.edit("the pin", toggle)
        elif self.bodies_at(point):
            super().add_at(point)
        else:
            radius = PIN_RADIUS * self.unit
            self.make("pin", lambda: world.add_particle(point, radius=radius, pinned=True))

    def join(self, a: Body, b: Body | None, place: Floats, way: Floats) -> Joint:
        return self.world.add_hinge(a, b, at=place)

    def hover(self, point: Floats) -> Sequence[Mark]:
        if (thing := self._small_thing_at(point)) is None:
            return super().hover(point)
        return [*marks_of(thing, "hovered"), KnobMark(point, "hovered")]


class WeldTool(JointTool):
    name, key = "weld", "x"
    hint = "Click where two bodies overlap to make them one, or on one to fix it in place."

    def join(self, a: Body, b: Body | None, place: Floats, way: Floats) -> Joint:
        return self.world.add_weld(a, b, at=place)


class SliderTool(JointTool):
    name, key = "slider", "z"
    hint = "Drag from a body along the way that it may slide, on the body beneath or on the world."

    def press(self, point: Floats, adding: bool) -> None:
        Tool.press(self, point, adding)

    def release(self) -> None:
        self.add_at(self.start)

    def join(self, a: Body, b: Body | None, place: Floats, way: Floats) -> Joint:
        if not (self.has_moved and way.any()):
            return self.world.add_slider(a, b, at=place, axis=(1, 0))
        return self.world.add_slider(a, b, at=place, axis=way, limits=(0, hypot(*way)))

    def sketch(self) -> Sequence[Mark]:
        return [LineMark(np.array([self.start, self.end]), "sketch"), KnobMark(self.end, "sketch")]


class AxleTool(JointTool):
    name, key = "axle", "1"
    hint = "Click a wheel where it overlaps a body, for a sprung axle. The arrow keys drive it."
    axle = "driven"

    def join(self, a: Body, b: Body | None, place: Floats, way: Floats) -> Joint:
        return mount_wheel(self.world, a, b, self.unit, driven=self.axle == "driven")

    def options(self) -> list[InspectorField]:
        return [ChoiceField("Axle", *attribute(self, "axle"), ("driven", "free"))]
