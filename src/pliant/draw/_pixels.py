"""A world as an array of pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base.colors import Color
from pliant._base.libraries import PIL
from pliant._world.world import World
from pliant.draw._painters.canvas import Pixels
from pliant.draw._picture import paint_world
from pliant.draw._projection import Projection

CLEAR: Color = (0, 0, 0, 0)


def packed(color: Color) -> int:
    return int.from_bytes(bytes(color), "little")


def render_pixels(
    world: World, projection: Projection, size: tuple[int, int], background: Color
) -> Pixels:
    pixels = np.empty(size[::-1], np.uint32)
    paint_world(pixels, world, projection, background, clears=True)
    return pixels


def channels(pixels: Pixels) -> NDArray[np.uint8]:
    """`(height, width, 4)`: red, green, blue and alpha, not premultiplied."""
    return np.ascontiguousarray(pixels)[..., None].view(np.uint8)


def as_pillow(pixels: Pixels) -> Any:
    """A Pillow image, with alpha only if some of it is not opaque."""
    image = PIL.Image.fromarray(channels(pixels))
    return image.convert("RGB") if pixels.min() >= 0xFF000000 else image
