"""The tools that drag out a round or a square body: blob, wheel, box and cloth."""

from collections.abc import Sequence
from math import pi
from typing import ClassVar

import numpy as np

from pliant import Blob, Body, Cloth, Joint, Rigid
from pliant._playground.editor.design import Site
from pliant._playground.editor.fields import ChoiceField, InspectorField, attribute
from pliant._playground.editor.marks import LineMark, Mark, RingMark, corners
from pliant._playground.editor.things import distance
from pliant._playground.editor.tools.base import HUES, WOODS, BodyTool
from pliant._playground.editor.tools.endpoints import Endpoint
from pliant._playground.editor.tools.jointing import mount_wheel
from pliant._playground.editor.viewport import Floats

THINNEST = 8
THREAD = 13
"""Between a cloth's threads. Like the other sizes here, it is in the viewport's units."""


class ShapeTool(BodyTool):
    def release(self) -> None:
        self.make(self.name, self.build)

    def build(self) -> Body:
        raise NotImplementedError


class BlobTool(ShapeTool):
    name, key = "blob", "b"
    kind: ClassVar[type] = Blob
    hint = "Click for a blob, or drag out from its centre."

    @property
    def radius(self) -> float:
        drawn = float(distance(self.start, self.end)) if self.has_moved else 45 * self.unit
        if (bounds := self.world.bounds) is not None:  # one that cannot fit would be crushed
            drawn = min(drawn, 0.45 * min(bounds[2] - bounds[0], bounds[3] - bounds[1]))
        return self.tidy(max(drawn, THINNEST * self.unit))  # type: ignore[no-any-return]

    def build(self) -> Body:
        points = int(np.clip(self.radius / self.unit / 2.2, 14, 48))
        body_arguments = self.body_arguments(pi * self.radius**2)
        return Blob(self.world, self.tidy(self.start), self.radius, points=points, **body_arguments)

    def sketch(self) -> Sequence[Mark]:
        return [RingMark(self.start, self.radius, "sketch")]


class WheelTool(BlobTool):
    name, key, kind = "wheel", "w", Rigid
    hint = "Click for a wheel, or drag out from its centre. On a body, it gets an axle."
    axle = "driven"

    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        self._hub = Endpoint(self.session, point)

    def release(self) -> None:
        chassis = self._hub.thing
        if self.axle == "none" or not isinstance(chassis, Body):
            super().release()
            return
        center, radius = self._hub.position, self.radius

        def edit(at: Site) -> Joint:
            wheel = self._wheel(at.place(chassis, center), radius)
            at.loose.discard(chassis)
            return mount_wheel(
                self.world, wheel, at(chassis), self.unit, driven=self.axle == "driven"
            )

        self.session.selection = [self.session.edit("the new wheel", edit)]

    def options(self) -> list[InspectorField]:
        axles = ChoiceField("Axle", *attribute(self, "axle"), ("driven", "free", "none"))
        return [*super().options(), axles]

    def build(self) -> Body:
        return self._wheel(self.tidy(self.start), self.radius)

    def _wheel(self, center: Floats, radius: float) -> Rigid:
        options = self.body_arguments(pi * radius**2)
        return Rigid.wheel(self.world, center, radius, points=32, **options)


class BoxTool(ShapeTool):
    name, key = "box", "h"
    kind: ClassVar[type] = Rigid
    hint = "Click for a crate, or drag from corner to corner."
    colors: ClassVar[tuple[str, ...]] = WOODS
    usual = 70.0

    @property
    def box(self) -> tuple[Floats, Floats]:
        """Its centre and its size."""
        size = abs(self.end - self.start) if self.has_moved else np.full(2, self.usual * self.unit)
        return (self.start + self.end) / 2, np.maximum(size, THINNEST * self.unit)

    def build(self) -> Body:
        center, size = self.box
        return Rigid.box(
            self.world, self.tidy(center), self.tidy(size), **self.body_arguments(size.prod())
        )

    def sketch(self) -> Sequence[Mark]:
        center, size = self.box
        return [LineMark(corners(center - size / 2, center + size / 2), "sketch", closed=True)]


class ClothTool(BoxTool):
    name, key, kind = "cloth", "c", Cloth
    hint = "Drag from corner to corner to hang up a cloth."
    usual, pin, colors = 180.0, "corners", HUES

    def build(self) -> Body:
        center, size = self.box
        columns, rows = np.clip(size / self.unit / THREAD + 1, 2, 28).astype(int).tolist()
        downward = size * (1, -1 if self.session.viewport.y_up else 1)
        return Cloth(
            self.world,
            self.tidy(center - downward / 2),
            self.tidy(downward),
            columns=columns,
            rows=rows,
            pin=None if self.pin == "nothing" else self.pin,
            **self.body_arguments(size.prod() / 4),
        )

    def options(self) -> list[InspectorField]:
        pins = ChoiceField(
            "Hung by", *attribute(self, "pin"), ("corners", "top", "left", "nothing")
        )
        return [*super().options(), pins]
