"""Makes a picture's plain background transparent."""

from typing import Any

import numpy as np

from pliant._assets.images import Rgba
from pliant._base.check import Floats
from pliant._base.libraries import PIL

PLAIN = 0.7
"""The share of a picture's border that a plain background takes up, at the least."""
ALIKE = 12
"""Levels, out of 255, by which a background may vary, as it does in a JPEG."""
FEW_COLORS = 32
"""A picture with no more than these has hard edges."""


def plain_background(pixels: Rgba) -> Floats | None:
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])[:, :3]
    color: Floats = np.median(border, axis=0)
    return color if (abs(border - color).max(axis=1) <= ALIKE).mean() >= PLAIN else None


def dilated(values: Any, reach: int) -> Any:
    """The greatest value within so many pixels."""
    for _ in range(2):
        spread = values.copy()
        for step in range(1, reach + 1):
            np.maximum(spread[step:], values[:-step], out=spread[step:])
            np.maximum(spread[:-step], values[step:], out=spread[:-step])
        values = spread.T
    return values


def foreground(pixels: Rgba, color: Floats) -> tuple[Any, Any]:
    """How far each pixel is from the background, and whether it is of the subject."""
    distances = abs(pixels[..., :3] - color.round().astype(np.int16)).max(axis=2)
    if _is_hard_edged(pixels):
        return distances, distances > 2
    # A JPEG rings beside an edge, by a share of that edge's contrast.
    return distances, distances > np.maximum(ALIKE, dilated(distances, 4) // 7)


def _is_hard_edged(pixels: Rgba) -> bool:
    return PIL.Image.fromarray(pixels).getcolors(FEW_COLORS) is not None


def remove_background(pixels: Rgba, color: Floats, distances: Any, subject: Any) -> Rgba:
    """Make the background transparent, and unmix its colour from the subject's edge pixels."""
    result = pixels.copy()
    result[~subject] = 0
    if not _is_hard_edged(pixels):
        rim = subject & dilated(~subject, 1)
        share = (np.maximum(distances[rim], 1) / np.maximum(dilated(distances, 2)[rim], 1))[:, None]
        result[rim, :3] = (color + (pixels[rim, :3] - color) / share).clip(0, 255)
        result[rim, 3] = 255 * share[:, 0]
    return result
