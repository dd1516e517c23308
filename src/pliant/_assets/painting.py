"""Paints a drawing's shapes as a picture."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._assets.images import Rgba
from pliant._assets.sources import cost_limit
from pliant._base.colors import Color
from pliant._base.libraries import PIL, shapely
from pliant._base.polygons import polygons_of
from pliant._errors import BadValueError

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry

PICTURE = 1024
"""Pixels along the longer side of a drawing's picture."""
OVERSIZE = 3
"""It is painted so many times too large and then reduced, for smooth edges."""
MOST_COATS = 500
"""How many times the boxes round the shapes that need a mask may cover the picture."""


def painted(subject: str, layers: "list[tuple[BaseGeometry, Color]]", box: Any) -> Rgba:
    """In premultiplied colour, where painting over is a plain blend of all four channels."""
    low, extent = np.array(box[:2]), np.subtract(box[2:], box[:2])
    size = OVERSIZE * np.maximum(np.round(extent / extent.max() * PICTURE), 1).astype(int)
    page, parts = shapely.box(-1, -1, *(size + 1)).buffer(0), []
    for shape, color in layers:
        placed = shapely.transform(shape, lambda points: (points - low) / extent * size)
        placed = shapely.make_valid(placed)  # rounding can make a thin stroke cross itself
        parts += [(part, color) for part in polygons_of(placed.intersection(page))]
    masked = sum(part.envelope.area for part, color in parts if _needs_mask(part, color))
    if masked > cost_limit(MOST_COATS) * (OVERSIZE * PICTURE) ** 2:
        raise BadValueError(
            f"{subject} is too large: its translucent or hollow shapes cover it more than "
            f"{MOST_COATS} times over; simplify it, or use a PNG of it"
        )
    # CMYK only for its four plain channels: in RGBa, Pillow would not blend over a clear pixel.
    pen = PIL.ImageDraw.Draw(picture := PIL.Image.new("CMYK", size.tolist()))
    for part, color in parts:
        if not _needs_mask(part, color):
            pen.polygon(shapely.get_coordinates(part).ravel().tolist(), fill=color)
            continue
        left, top, right, bottom = (max(int(bound), 0) for bound in part.bounds)
        stencil = PIL.ImageDraw.Draw(
            mask := PIL.Image.new("L", (right - left + 1, bottom - top + 1))
        )
        for number, ring in enumerate(shapely.get_rings(part)):
            points = (shapely.get_coordinates(ring) - (left, top)).ravel().tolist()
            stencil.polygon(points, fill=0 if number else color[3])
        picture.paste((*color[:3], 255), (left, top), mask)
    small = picture.reduce(OVERSIZE)
    return np.asarray(PIL.Image.frombytes("RGBa", small.size, small.tobytes()).convert("RGBA"))


def _needs_mask(part: "Polygon", color: Color) -> bool:
    return color[3] < 255 or len(part.interiors) > 0
