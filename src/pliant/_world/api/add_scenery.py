"""The part of `World` that adds what is only seen."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from pliant._assets.placement import Placement
from pliant._base import check
from pliant._base.check import Point
from pliant._base.colors import Color, parse_color
from pliant._errors import BadValueError
from pliant._layout.scenery import DRAWING, GRADIENT, SHADOWS
from pliant._world.handles.scope import Scope
from pliant._world.objects.scenery import Scenery, parse_depth
from pliant._world.queries.measures import extent
from pliant._world.style import Style

MOST_COLORS = 64
SOFTNESS = 0.012
"""Of shadows, as a share of the scene's size."""


def _add(scope: Scope, name: str | None, style: Any, notes: dict[str, Any], **row: Any) -> Scenery:
    made: Scenery = scope.add_one("scenery", name, style, **row)
    made._notes.update(notes)
    return made


@lru_cache(64)
def _flat_shapes(path: Any, digest: bytes, scale: float, y_up: bool) -> str:
    """As text, which costs a snapshot little. Empty if any is not of one colour."""
    from pliant._assets.shapes import placed_shapes

    pieces = placed_shapes(path, None, Placement.of((0, 0), scale, y_up))
    rows = [[s.closed, s.radius, s.color, s.points.ravel().tolist()] for s, _ in pieces]
    return "" if any(art for _, art in pieces) else json.dumps(rows)


def _contents(path: Any, placement: Placement) -> tuple[Style | None, dict[str, Any]]:
    """Flat colours stay sharp as shapes. Anything else is a picture."""
    from pliant._assets import drawings, images, sources, svg  # which most programs never need

    if svg.is_drawing(path):
        digest = sources.digest_of("path", path)
        if shapes := _flat_shapes(path, digest, placement.scale, placement.flipped):
            return None, {"shapes": shapes}
        art = drawings.drawing_art(path)
        picture, corners = art.image, art.corners
    else:
        pixels, size = images.read_image("path", path)
        picture, corners = images.image_of(pixels), np.multiply(size, ((0, 0), (1, 0), (0, 1)))
    return Style(image=picture), {"frame": placement(corners).tolist()}


class SceneryMethods:
    _scope: Scope

    @property
    def scenery(self) -> list[Scenery]:
        """Its backdrops, drawings and shadows, in the order made."""
        return [self._scope.handle("scenery", k) for k in range(len(self._scope.store["scenery"]))]

    def add_backdrop(self, colors: Sequence[Color | str], *, name: str | None = None) -> Scenery:
        """Fill the picture with a gradient, from top to bottom, in place of its background."""
        if not isinstance(colors, list | tuple) or not 0 < len(colors) <= MOST_COLORS:
            wanted = f"a list of 1 to {MOST_COLORS} colours"
            raise BadValueError(f"colors must be {wanted}, not {check.show(colors)}")
        stops = [list(parse_color(f"colors[{k}]", each)) for k, each in enumerate(colors)]
        return _add(self._scope, name, None, {"colors": stops}, kind=GRADIENT)

    def add_scenery(
        self,
        path: Any,
        *,
        position: Point = (0, 0),
        scale: float = 1,
        depth: float = 0,
        repeat: float = 0,
        front: bool = False,
        name: str | None = None,
    ) -> Scenery:
        """Show a picture or an SVG drawing behind everything, or else in `front`.

        At a `depth` of 1 it keeps up with a camera that moves sideways, as the sky does. It comes
        again along x every `repeat`, if that is not 0.
        """
        row: dict[str, Any] = {
            "position": check.point("position", position),
            "depth": parse_depth("depth", depth),
            "repeat": check.number("repeat", repeat, 0),
            "front": check.flag("front", front),
        }
        style, notes = _contents(path, Placement.of((0, 0), scale, self._scope.world.y_up))
        return _add(self._scope, name, style, notes, kind=DRAWING, **row)

    def add_shadows(
        self,
        *,
        color: Color | str = "#140c2838",
        softness: float | None = None,
        offset: Point | None = None,
        floor: float | None = None,
        slant: Point = (0.2, 0.15),
        name: str | None = None,
    ) -> Scenery:
        """Have everything cast a shadow on the scenery, at an `offset`, with an edge so soft.

        Given the y of a `floor`, they lie on that, and reach `slant` to the right and down the
        picture for each unit of height.
        """
        world = self._scope.world
        softness = SOFTNESS * extent(self._scope) if softness is None else softness
        softness = check.number("softness", softness, positive=True)
        if offset is None:
            offset = np.multiply((0.6, -0.9 if world.y_up else 0.9), softness * (floor is None))
        notes = {
            "color": list(parse_color("color", color)),
            "softness": softness,
            "offset": check.point("offset", offset).tolist(),
            "slant": check.point("slant", slant).tolist(),
        }
        notes |= {} if floor is None else {"floor": check.number("floor", floor)}
        return _add(self._scope, name, None, notes, kind=SHADOWS)
