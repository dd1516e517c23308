"""Finds the shape in a picture, from its transparency or from its plain background."""

import os
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._assets import backgrounds
from pliant._assets.contours import FAINTEST
from pliant._assets.drawings import drawing_art
from pliant._assets.images import Rgba, image_of, read_image
from pliant._assets.placement import Art
from pliant._assets.sources import describe, digest_of
from pliant._assets.svg import is_drawing
from pliant._base.colors import parse_color
from pliant._base.libraries import PIL, shapely
from pliant._base.polygons import polygons_of
from pliant._errors import BadValueError

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry

SPECK = 0.0025
"""An island with less than this share of the area of the largest is dropped as noise."""
GAP = 2.5
"""In steps of the tracing."""
GLINT = 0.02
"""An enclosed patch of the background's colour with less than this share of the area is no hole."""
EYE = 0.3
"""Nor is one up to this share, if it has a pupil."""
PUPIL = 0.03
"""As a share of the patch. Less is only the noise of a JPEG."""
MOST_RUNS = 12_000
"""Of pixels along rows. A noisier picture is traced more coarsely."""


def picture_art(
    path: Any, background: Any = None, *, holes: bool = True, cells: int = 512, speck: float = SPECK
) -> Art:
    """`cells` is the most steps that its outline is traced in, along the longer side."""
    if background is not None and background is not False:
        background = parse_color("background", background)
    if is_drawing(path):
        art = drawing_art(path)
        return _without_color(describe("path", path), art, background, holes) if background else art
    if isinstance(path, str | os.PathLike):
        return _file_art(
            digest_of("path", path), os.fsdecode(path), background, holes, cells, speck
        )
    return _art(path, background, holes, cells, speck)


@lru_cache(8)
def _file_art(digest: bytes, *arguments: Any) -> Art:
    """Cached, since a scene may make many jellies of one picture."""
    return _art(*arguments)


def _art(path: Any, background: Any, holes: bool, cells: int, speck: float) -> Art:
    pixels, (width, height) = read_image("path", path)
    subject, alpha = describe("path", path), pixels[..., 3]
    if not alpha.any():
        raise BadValueError(f"{subject} is blank: every pixel is transparent")
    solid = alpha > FAINTEST * alpha.max()
    if background:
        pixels, solid = _without(subject, pixels, np.array(background[:3], float), holes)
    elif background is None and solid.all():
        found = backgrounds.plain_background(pixels)
        # One colour all over is a blank sheet only if it is white, black or grey.
        if found is not None and (
            np.ptp(found) < 8 or backgrounds.foreground(pixels, found)[1].any()
        ):
            pixels, solid = _without(subject, pixels, found, holes)
    shape, step = traced(solid, cells)
    scale = np.array([width, height]) / solid.shape[::-1]
    islands = without_specks(shape, GAP * step, speck)
    islands = [shapely.transform(island, lambda points: points * scale) for island in islands]
    return Art(image_of(pixels), (0, 0, width, height), islands, step * float(scale.max()))


def _without_color(subject: str, art: Art, color: Any, holes: bool) -> Art:
    pixels, solid = _without(subject, art.image.pixels, np.array(color[:3], float), holes)
    shape, step = traced(solid, 512)
    low, scale = np.array(art.box[:2]), np.subtract(art.box[2:], art.box[:2]) / solid.shape[::-1]
    islands = without_specks(shape, GAP * step)
    islands = [shapely.transform(each, lambda points: low + points * scale) for each in islands]
    return replace(art, image=image_of(pixels), islands=islands, grain=step * float(scale.max()))


def _without(subject: str, pixels: Rgba, color: Any, holed: bool) -> tuple[Rgba, Any]:
    distances, solid = backgrounds.foreground(pixels, color)
    solid &= pixels[..., 3] > 0
    if not solid.any():
        advice = "give background=False to keep it all"
        raise BadValueError(f"{subject} is blank: it is all of its background's colour; {advice}")
    solid |= _enclosed_foreground(solid, holed)
    return backgrounds.remove_background(pixels, color, distances, solid), solid


def _enclosed_foreground(solid: Any, holed: bool) -> Any:
    """The white of an eye is not a hole, even on a white page: it is small, or has a pupil."""
    shape, step = traced(solid, 1024)
    islands = without_specks(shape, GAP * step)
    pupils = shapely.STRtree(islands)
    pen = PIL.ImageDraw.Draw(paint := PIL.Image.new("1", solid.shape[::-1]))
    for island in islands:
        most = GLINT * shapely.Polygon(island.exterior).area if holed else np.inf
        for patch in map(shapely.Polygon, island.interiors):
            pupil = shapely.area(pupils.geometries[pupils.query(patch, "contains")]).sum()
            if patch.area < most or patch.area < min(EYE * island.area, pupil / PUPIL):
                pen.polygon((shapely.get_coordinates(patch) - 0.5).ravel().tolist(), fill=1)
    # Coarse tracing leaves a rim of each patch out.
    return backgrounds.dilated(np.asarray(paint), step - 1)


def traced(solid: Any, cells: int) -> "tuple[BaseGeometry, int]":
    """A shape that holds every solid pixel, and the size of its steps."""
    height, width = solid.shape
    step = -(-max(height, width) // cells)
    while True:
        coarse = solid
        for axis in (0, 1):
            coarse = np.logical_or.reduceat(coarse, np.arange(0, solid.shape[axis], step), axis)
        rows, columns = np.nonzero(np.diff(coarse, axis=1, prepend=False, append=False))
        if len(rows) <= 2 * MOST_RUNS:
            break
        step *= 2
    top, left, right = rows[::2] * step, columns[::2] * step, columns[1::2] * step
    runs = shapely.box(left, top, np.minimum(right, width), np.minimum(top + step, height))
    return shapely.union_all(runs).simplify(0), step


def without_specks(shape: "BaseGeometry", gap: float, speck: float = SPECK) -> "list[Polygon]":
    """Islands within `gap` of each other count as one, as the pixels of a slanting hair do."""
    islands = polygons_of(shape)
    areas = shapely.area(islands)
    if areas[-1] >= speck * areas[0]:
        return islands
    clusters = polygons_of(shapely.union_all(shapely.buffer(islands, gap / 2, quad_segs=1)))
    each, cluster = shapely.STRtree(clusters).query(shapely.point_on_surface(islands), "within")
    totals = np.bincount(cluster, areas[each])
    return [islands[index] for index in each[totals[cluster] >= speck * totals.max()]]
