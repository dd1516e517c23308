"""A world as an artist of matplotlib."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba

from pliant._base.colors import parse_color
from pliant._base.libraries import PIL
from pliant._world.world import World
from pliant.draw._picture import paint_world
from pliant.draw._pixels import channels
from pliant.draw._projection import Projection


class WorldArtist(Artist):  # type: ignore[misc]
    """Painted afresh for the axes' limits and resolution, so it is sharp at any zoom or dpi."""

    def __init__(self, world: World) -> None:
        super().__init__()
        self.world = world

    def draw(self, renderer: Any) -> None:
        box = self.axes.bbox
        width, height = np.rint(box.size * renderer.get_image_magnification()).astype(int).tolist()
        if self.get_visible() and width > 0 and height > 0:
            context = renderer.new_gc()
            context.set_clip_rectangle(box)
            renderer.draw_image(context, round(box.x0), round(box.y0), self._rows(width, height))
            context.restore()
        self.stale = False

    def _rows(self, width: int, height: int) -> Any:
        """From the bottom up, as the renderer takes them."""
        (left, right), (bottom, top) = self.axes.get_xlim(), self.axes.get_ylim()
        view = min(left, right), min(bottom, top), max(left, right), max(bottom, top)
        extent = np.abs([right - left, top - bottom])
        # Axes of unequal scales get a picture at the coarser one, stretched.
        size = np.maximum(np.rint(extent * min((width, height) / extent)), 1).astype(int).tolist()
        projection = Projection.showing(view, tuple(size), y_up=top > bottom)
        paper = parse_color("facecolor", np.multiply(to_rgba(self.axes.get_facecolor()), 255))
        pixels = np.zeros(size[::-1], np.uint32)
        paint_world(pixels, self.world, projection, paper, clears=False)
        rows = np.array(PIL.Image.fromarray(channels(pixels)).resize((width, height)))
        if (alpha := self.get_alpha()) is not None:
            rows[..., 3] = rows[..., 3] * alpha
        return np.ascontiguousarray(rows[::-1, :: 1 if right > left else -1])
