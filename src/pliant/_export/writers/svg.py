"""A picture as SVG: plain shapes that Inkscape and browsers draw alike, and nothing external."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from pliant._assets.images import image_of
from pliant._base.geometry import Plane
from pliant._base.libraries import shapely
from pliant._export.frame_source import Pose, WorldFrames
from pliant.draw._painters.canvas import paint as rasterise
from pliant.draw._painters.single_shapes import SingleShape, single_shapes
from pliant.draw._picture import backdrop, shapes
from pliant.draw._pixels import channels
from pliant.draw._shapes import Batch, Paint, Triangles

SEAM = 0.6
"""Pixels by which triangles overlap, or what is behind would show along their shared sides."""
FINENESS, FINEST_SIDE = 3, 4096
"""A textured body has so many pixels to each of the page's, unless the page is large."""
HREF = "xlink:href"  # older editors know no plain `href`
GLEAM_STOPS = np.linspace(0, 1, 7)
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def document(world_frames: WorldFrames, pose: Pose) -> bytes:
    width, height = world_frames.size
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    root.attrib |= {"width": str(width), "height": str(height)}
    root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
    for tag, text in (("title", world_frames.title), ("desc", ", ".join(pose.world.names))):
        if text:
            SubElement(root, tag).text = _NOT_IN_XML.sub("\ufffd", text)
    drawing = Drawing(root, world_frames.size)
    for world, opacity in ((pose.world, 1), (pose.overlay, pose.share)):
        if world is not None:
            drawing.start_layer(opacity)
            drawing.boxes(
                backdrop(world, pose.projection, world_frames.size, world_frames.background)
            )
            for batch in shapes(world, pose.projection, world_frames.background, world_frames.size):
                drawing.batch(batch)
    indent(root, " ")
    return tostring(root, "utf-8", xml_declaration=True)  # type: ignore[no-any-return]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:.2f}".rstrip("0").rstrip(".")


def _add(parent: Element, tag: str, **attributes: Any) -> Element:
    named = {key.replace("_", "-"): _text(value) for key, value in attributes.items()}
    return SubElement(parent, tag, named)


def _path(rings: Iterable[Any], close: str = "Z") -> str:
    runs = (" ".join(f"{_text(z.real)},{_text(z.imag)}" for z in ring.tolist()) for ring in rings)
    return "".join(f"M{run}{close}" for run in runs)


def _outline(region: Any) -> str:
    rings = shapely.get_rings(shapely.get_parts(region.simplify(0.03)))
    return _path(shapely.get_coordinates(ring)[:-1] @ (1, 1j) for ring in rings)


def _area(triangle: Any) -> float:
    """Doubled, and signed."""
    return float(((triangle[1] - triangle[0]).conjugate() * (triangle[2] - triangle[0])).imag)


def _grown(triangle: Plane) -> Any:
    """With each side moved out by `SEAM`, and its corners cut off."""
    following = np.roll(triangle, -1)
    sides = following - triangle
    outward = -1j * np.sign(_area(triangle)) * SEAM * sides / (abs(sides) + 1e-30)
    return np.column_stack([triangle + outward, following + outward]).ravel()


def _ink(role: str, color: Any) -> dict[str, Any]:
    """`color` may also refer to a gradient."""
    if isinstance(color, str):
        return {role: color}
    ink = {"stop_color" if role == "stop" else role: "#" + bytes(map(round, color[:3])).hex()}
    return ink if color[3] >= 254.5 else ink | {f"{role}_opacity": f"{color[3] / 255:.3f}"}


class Drawing:
    def __init__(self, root: Element, size: tuple[int, int]) -> None:
        self._root, self._definitions = root, SubElement(root, "defs")
        self._size = size

    def start_layer(self, opacity: float) -> None:
        style = {"stroke_linecap": "round", "stroke_linejoin": "round", "fill_rule": "evenodd"}
        self._layer = _add(self._root, "g", opacity=opacity, **style)

    def boxes(self, boxes: list[tuple[Any, tuple[int, int, int, int]]]) -> None:
        """Each replaces the one before, so it is cut out of it in case they are translucent."""
        corners = [
            np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom])
            for _, (left, top, right, bottom) in boxes
        ]
        for k, (color, _) in enumerate(boxes):
            if color[3]:
                _add(self._layer, "path", d=_path(corners[k : k + 2]), **_ink("fill", color))

    def batch(self, batch: Batch) -> None:
        if not len(batch.points):
            return
        if isinstance(batch, Triangles) and (batch.texture or batch.colors[:, 3].max() < 254.5):
            self._textured(batch)
        elif isinstance(batch, Triangles):
            for corners in batch.corners:
                self._triangle(batch.points[corners], batch.colors[corners])
        else:
            for single in single_shapes(batch):
                self._single_shape(single)

    def _single_shape(self, single: SingleShape) -> None:
        paint = single.paint
        if paint.edge_width > 0 and paint.edge[3] > 0:
            if paint.fill[3] >= 254.5:
                self._shape(single, paint.edge_width, paint.edge)
            else:
                rim = single.region(paint.edge_width) - single.region()
                _add(self._layer, "path", d=_outline(rim), **_ink("fill", paint.edge))
        if paint.fill[3] > 0 or paint.reach > 0:
            self._shape(single, 0, self._gleam(paint) if paint.reach > 0 else paint.fill)

    def _shape(self, single: SingleShape, grow: float, color: Any) -> None:
        points, radii, fill = single.rings[0], single.radii, _ink("fill", color)
        if radii is None and not grow:
            _add(self._layer, "path", d=_path(single.rings), **fill)
        elif radii is None or np.ptp(radii) > 0.01:
            _add(self._layer, "path", d=_outline(single.region(grow)), **fill)
        elif len(points) == 1:
            center = points[0]
            _add(self._layer, "circle", cx=center.real, cy=center.imag, r=radii[0] + grow, **fill)
        else:
            line = {"fill": "none", "stroke_width": 2 * (radii[0] + grow), **_ink("stroke", color)}
            _add(self._layer, "path", d=_path([points], close=""), **line)

    def _define(self, tag: str, **attributes: Any) -> tuple[Element, str]:
        name = f"d{len(self._definitions)}"
        return _add(self._definitions, tag, id=name, **attributes), f"url(#{name})"

    def _gradient(self, tag: str, stops: Iterable[tuple[float, Any]], **place: float) -> str:
        gradient, reference = self._define(tag, gradientUnits="userSpaceOnUse", **place)
        for offset, color in stops:
            _add(gradient, "stop", offset=offset, **_ink("stop", color))
        return reference

    def _gleam(self, paint: Paint) -> str:
        colors = paint.fill + np.outer((1 - GLEAM_STOPS**2) ** 2, paint.light - paint.fill)
        stops, spot = zip(GLEAM_STOPS, colors, strict=True), complex(paint.spot)
        return self._gradient("radialGradient", stops, cx=spot.real, cy=spot.imag, r=paint.reach)

    def _textured(self, mesh: Triangles) -> None:
        """SVG cannot bend a picture, so it is bent here and embedded, finer than the page.

        A clipped copy for each triangle would do, but can take a viewer a minute to draw.
        A translucent mesh comes here too, since its triangles cannot overlap to hide their seams.
        """
        places = np.column_stack([mesh.points.real, mesh.points.imag]).clip(0, self._size)
        low, high = np.floor(places.min(axis=0)), np.ceil(places.max(axis=0))
        if (extent := high - low).all():
            fine = int(np.clip(FINEST_SIDE // max(self._size), 1, FINENESS))
            pixels = np.zeros((extent[::-1] * fine).astype(int), np.uint32)
            rasterise(pixels, [replace(mesh, points=(mesh.points - complex(*low)) * fine)])
            box = {"x": low[0], "y": low[1], "width": extent[0], "height": extent[1]}
            _add(self._layer, "image", **box).set(HREF, image_of(channels(pixels)).as_text())

    def _triangle(self, points: Plane, colors: Any) -> None:
        """SVG has no shading by corner, but the shades of one colour make a linear gradient."""
        order = np.argsort(colors.sum(axis=1))
        (dark, a, b), levels = points[order], colors.sum(axis=1)[order]
        area, rises = _area(points[order]), levels[1:] - levels[0]
        color: Any = colors.mean(axis=0)
        if rises[1] > 3 and abs(area) > 1:
            slope = 1j * (rises[1] * (a - dark) - rises[0] * (b - dark)) / area
            light = dark + rises[1] / slope.conjugate()
            ends = {"x1": dark.real, "y1": dark.imag, "x2": light.real, "y2": light.imag}
            color = self._gradient("linearGradient", enumerate(colors[order[::2]]), **ends)
        outline = _grown(points) if colors[:, 3].min() >= 254.5 else points
        _add(self._layer, "path", d=_path([outline]), **_ink("fill", color))
