"""The tools that turn a drawn outline into a jelly, a rigid body or an obstacle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from pliant import Jelly, PliantError, Rigid
from pliant._playground.editor.fields import InspectorField
from pliant._playground.editor.marks import LineMark, Mark
from pliant._playground.editor.things import distance
from pliant._playground.editor.tools.base import BodyTool
from pliant._playground.editor.viewport import Floats

THINNEST = 3.0
"""In the viewport's units: half the width of the thinnest part that is kept."""


def outline_of(stroke: Floats, unit: float) -> shapely.Polygon:
    """The largest shape that a stroke closes off, without its jitter, crossings and hairs."""
    if len(stroke) >= 3:
        loops = shapely.make_valid(shapely.Polygon(stroke), method="structure")
        solid = loops.buffer(-THINNEST * unit, join_style="mitre")
        if not solid.is_empty:
            largest = max(shapely.get_parts(solid), key=lambda part: part.area)
            shape = largest.buffer(THINNEST * unit, join_style="mitre", mitre_limit=2)
            return shapely.Polygon(shape.exterior).simplify(1.2 * unit)  # type: ignore[return-value]
    raise PliantError("draw all the way round a shape, with some room inside it")


class FreehandTool(BodyTool):
    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        self._stroke = [point]

    def drag(self, point: Floats) -> None:
        super().drag(point)
        if distance(self._stroke[-1], point) > self.reach / 4:
            self._stroke.append(point)

    def release(self) -> None:
        self.make(self.name, lambda: self.build(np.array([*self._stroke, self.end])))

    def build(self, stroke: Floats) -> Any:
        raise NotImplementedError

    def closed(self, stroke: Floats) -> tuple[Any, float]:
        """The outline that it makes, and the area inside that."""
        shape = outline_of(stroke, self.unit)
        return self.tidy(shapely.get_coordinates(shape)[:-1]), shape.area

    def sketch(self) -> Sequence[Mark]:
        gap = LineMark(np.array([self.end, self.start]), "hovered")
        return [gap, LineMark(np.array([*self._stroke, self.end]), "sketch")]


class JellyTool(FreehandTool):
    name, key, kind = "jelly", "j", Jelly
    hint = "Draw any outline, and it becomes a jelly. Or drop a picture on the window."

    def build(self, stroke: Floats) -> Jelly:
        outline, area = self.closed(stroke)
        return Jelly(self.world, outline, **self.body_arguments(area))


class RigidTool(FreehandTool):
    name, key, kind = "rigid body", "d", Rigid
    hint = "Draw any outline, and it becomes a rigid body."

    def build(self, stroke: Floats) -> Rigid:
        outline, area = self.closed(stroke)
        return Rigid(self.world, outline, **self.body_arguments(area))


class ObstacleTool(FreehandTool):
    name, key = "obstacle", "o"
    hint = "Draw a loop for a solid, a stroke for a ramp, or click for a peg. They stay put."

    def _is_loop(self, stroke: Floats) -> bool:
        extent = np.ptp(stroke, axis=0).max()
        return bool(self.has_moved and distance(stroke[0], stroke[-1]) < 0.35 * extent)

    def build(self, stroke: Floats) -> Any:
        if not self.has_moved:
            return self.world.add_obstacle([self.tidy(self.start)], radius=18 * self.unit)
        if self._is_loop(stroke):
            return self.world.add_obstacle(self.closed(stroke)[0])
        line = shapely.get_coordinates(shapely.LineString(stroke).simplify(1.2 * self.unit))
        return self.world.add_obstacle(self.tidy(line), radius=5 * self.unit, closed=False)

    def sketch(self) -> Sequence[Mark]:
        is_loop = self._is_loop(np.array([*self._stroke, self.end]))
        return super().sketch()[0 if is_loop else 1 :]

    def options(self) -> list[InspectorField]:
        return []
