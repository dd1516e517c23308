import numpy as np
import pytest

from pliant.draw._painters.canvas import paint
from pliant.draw._picture import shapes
from pliant.draw._projection import Projection


@pytest.fixture
def shot():
    """A world on a clear picture, indexed by y, x and channel."""

    def take(world, size=(200, 200), view=None, y_up=False):
        pixels = np.zeros(size[::-1], np.uint32)
        paint(pixels, shapes(world, Projection.showing(view or (0, 0, *size), size, y_up)))
        return pixels.view(np.uint8).reshape(*pixels.shape, 4).astype(int)

    return take
