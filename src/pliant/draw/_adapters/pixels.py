"""A world as a NumPy array of pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base.colors import parse_color
from pliant._world.world import World
from pliant.draw._pixels import CLEAR, channels, render_pixels
from pliant.draw._viewing.camera import Camera, projection_for


def pixels(world: World, camera: Camera, *, background: Any = None) -> NDArray[np.uint8]:
    """What the camera sees, as a new `(height, width, 4)` array: RGBA, not premultiplied.

    Without a `background` colour, it is transparent wherever nothing is drawn.

    >>> import pliant
    >>> world = pliant.World()
    >>> ball = world.add_particle((0, 0), radius=10)
    >>> picture = pixels(world, Camera((64, 48), center=(0, 0)))
    >>> picture.shape, picture[[0, 24], [0, 32], 3].tolist()
    ((48, 64, 4), [0, 255])
    """
    projection = projection_for(world, camera)
    color = CLEAR if background is None else parse_color("background", background)
    return channels(render_pixels(world, projection, camera.size, color))
