"""A whole SVG drawing as one picture and its shape, in pixels at 96 to the inch."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._assets import painting
from pliant._assets.contours import contours, solid_pixels
from pliant._assets.crossings import is_tangled
from pliant._assets.images import Rgba, image_of
from pliant._assets.placement import Art
from pliant._assets.sources import cost_limit, is_format_1
from pliant._assets.svg_document import Drawing, open_drawing
from pliant._assets.svg_outlines import islands_of
from pliant._base.check import Floats
from pliant._base.libraries import shapely
from pliant._base.user_warnings import warn_user
from pliant._errors import BadValueError

if TYPE_CHECKING:
    from shapely import Polygon

PICTURE = 1024
"""Pixels along the longer side of a drawing's picture."""
AGREEMENT = 2
"""Pixels of that picture by which the outlines of its paths may differ from it, and be used."""
MOST_EXACT_POINTS = 20_000
"""With more, tracing the picture is quicker than joining the paths."""
MOST_COATS = 2000
"""How many times the boxes round its shapes may cover the picture."""
OFF_PAGE = 0.05
"""The share of its area that may be off its page, where a browser hides it, with no warning."""
MOST_FAULTS = 5
"""That one warning lists."""


def drawing_art(path: Any, name: str = "path") -> Art:
    art, faults = _art(drawing := open_drawing(path, name))
    warn_of(drawing, faults + _off_page(drawing, art))
    return art


def warn_of(drawing: Drawing, faults: Sequence[str]) -> None:
    if faults := list(dict.fromkeys(faults)):
        more = [f"And {len(faults) - MOST_FAULTS:,} more"] * (len(faults) > MOST_FAULTS)
        warn_user(f"{drawing.subject}: {'. '.join([*faults[:MOST_FAULTS], *more])}")


def art_of(pixels: Rgba, box: Floats, islands: "list[Polygon]", grain: float = 0) -> Art:
    left, top, right, bottom = box.ravel().tolist()
    return Art(image_of(pixels), (left, top, right, bottom), islands, grain, "smooth")


@lru_cache(8)
def _art(drawing: Drawing) -> tuple[Art, list[str]]:
    """Cached: painting takes many frames' time, and a game reloads a level on each retry."""
    hints = [outline.bounds for outline in drawing.outlines.values()]
    _check_coats(drawing, hints)
    faults = [fault for chain in drawing.shapes for fault in drawing.faults(chain)]
    islands = _exact_islands(drawing)
    if not (islands and is_format_1()):
        if (box := painting.extent(drawing, hints)) is None:
            raise drawing.blank()
        pixels = painting.paint(drawing, box, painting.size_of(box, PICTURE))
        if not pixels[..., 3].any():
            raise drawing.blank()
        if not _agree(islands, pixels, box):
            pixels, box = painting.cropped(pixels, box)
            grain = float(np.ptp(box, axis=0).max()) / PICTURE
            return art_of(pixels, box, contours(pixels[..., 3], box), grain), faults
    box = np.reshape(shapely.MultiPolygon(islands).bounds, (2, 2))
    pixels = painting.paint(drawing, box, painting.size_of(box, PICTURE))
    return art_of(pixels, box, islands), faults


def _off_page(drawing: Drawing, art: Art) -> list[str]:
    page = shapely.box(*painting.page_of(drawing).ravel())
    if not {"viewBox", "width"} & {*drawing.root.attrib} or page.covers(shapely.box(*art.box)):
        return []
    off = (
        shapely.area(shapely.difference(art.islands, page)).sum() / shapely.area(art.islands).sum()
    )
    return [f"{off:.0%} of it is off its page, and is kept"] if off > OFF_PAGE else []


def _check_coats(drawing: Drawing, boxes: list[Floats]) -> None:
    if len(boxes) > cost_limit(MOST_COATS):
        side = np.ptp(np.vstack(boxes), axis=0).max()
        if np.ptp(boxes, axis=1).prod(axis=1).sum() > MOST_COATS * side**2:
            raise BadValueError(
                f"{drawing.subject} is too large: its shapes cover it more than "
                f"{MOST_COATS:,} times over; simplify it, or use a PNG of it"
            )


def _exact_islands(drawing: Drawing) -> "list[Polygon]":
    """From its paths, if that is quick. Their corners are sharp, and no renderer changes them."""
    outlines = list(drawing.outlines.values())
    lines = [line for outline in outlines for line in outline.lines]
    if not lines or sum(map(len, lines)) > cost_limit(MOST_EXACT_POINTS) or is_tangled(lines):
        return []
    return islands_of(outlines)


def _agree(islands: "list[Polygon]", pixels: Rgba, box: Floats) -> bool:
    if not islands or not shapely.box(*box.ravel()).covers(shape := shapely.MultiPolygon(islands)):
        return False
    painted = solid_pixels(pixels[..., 3])
    covered = solid_pixels(painting.coverage(shape, box, painted.shape[::-1]))
    return not any(
        painting.strays(*masks, AGREEMENT) for masks in ((painted, covered), (covered, painted))
    )
