"""Outlines of an antialiased picture, to a fraction of a pixel."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._assets.backgrounds import dilated
from pliant._base.check import Floats
from pliant._base.libraries import shapely
from pliant._base.polygons import polygons_of

if TYPE_CHECKING:
    from shapely import Polygon

FAINTEST = 1 / 16
"""What is fainter than this, against the most solid pixel, is no part of the shape."""
MOST_SIDES = 60_000
"""A noisier picture is traced more coarsely."""
SMOOTHING = 0.35
"""Pixels by which an outline may stray, to have fewer points."""
_LEVEL = 0.499
"""Not a half, which a pixel's coverage can equal."""


def solid_pixels(alpha: Any) -> Any:
    return alpha > int(FAINTEST * alpha.max())


def contours(alpha: Any, box: Floats) -> "list[Polygon]":
    """The islands of a picture that covers the box, the largest first."""
    pixel = np.ptp(box, axis=0) / alpha.shape[::-1]
    while len(sides := _marching_squares(_coverage(alpha))) > MOST_SIDES:
        for axis in (0, 1):
            alpha = np.maximum.reduceat(alpha, np.arange(0, alpha.shape[axis], 2), axis)
        pixel = 2 * pixel
    shape: Any = shapely.build_area(shapely.multilinestrings(sides))
    shape = shapely.transform(shape.simplify(SMOOTHING), lambda at: box[0] + (at - 0.5) * pixel)
    return polygons_of(shape)


def _coverage(alpha: Any) -> Any:
    """With a clear border. An edge is where the opacity is half of that just inside it."""
    alpha = np.pad(alpha, 1)
    full = np.maximum(dilated(alpha, 1), np.float32(max(2 * FAINTEST * alpha.max(), 1)))
    return np.where(dilated(~solid_pixels(alpha), 1), alpha / full, np.float32(1))


def _marching_squares(field: Any) -> Floats:
    """`(n, 2, 2)`: the sides of the contour, with each pixel's centre at whole coordinates."""
    inside = field > _LEVEL
    across, down = inside[:, 1:] != inside[:, :-1], inside[1:] != inside[:-1]
    y, x = np.nonzero(across[:-1] | across[1:] | down[:, 1:])
    # Round each cell, the contour crosses two edges or all four. Each two in turn make a side.
    crossed = np.column_stack([across[y, x], down[y, x + 1], across[y + 1, x], down[y, x]])
    cell, edge = np.nonzero(crossed)
    y, x, is_down = y[cell] + (edge == 2), x[cell] + (edge == 1), edge % 2
    here, there = field[y, x].astype(float), field[y + is_down, x + 1 - is_down]
    share = (_LEVEL - here) / (there - here)
    return np.column_stack([x + share * (1 - is_down), y + share * is_down]).reshape(-1, 2, 2)
