"""Chooses a light background for art that would be lost on the usual dark one."""

from typing import Any

import numpy as np

from pliant._assets.backgrounds import dilated
from pliant._assets.images import Image
from pliant._base.colors import Color
from pliant._world.handles.scope import scope_of
from pliant._world.world import World
from pliant.draw._palette import BACKGROUND

LIGHT: Color = (238, 240, 245, 255)
ALIKE = 48
"""Levels, out of 255. A colour with every channel so near the background's is lost on it."""
MOST = 0.75
"""The share of a thing that must be lost for all of it to count as lost."""
NOTICEABLE = 0.1
"""As a share of a picture's outline."""
SAMPLES = 256
"""Along a picture's longer side."""


def background_for(world: World) -> Color:
    """Light if a body's picture, or a whole level, would be lost, and less would be on that."""
    store = scope_of(world).store

    def styles_of(table: str) -> list[Any]:
        return [*filter(None, (store.styles[k] for k in np.unique(store[table]["style"])))]

    things = [_sampled(style.image) for style in styles_of("bodies") if style.image]
    level = [
        style.image.mean_color if style.image else style.color
        for style in styles_of("obstacles")
        if style.image or (style.color and style.edge_width == 0)
    ]
    things += [np.array([level], float)] if level else []
    on_dark, on_light = (
        sum(_lost(thing, ground) > MOST for thing in things) for ground in (BACKGROUND, LIGHT)
    )
    return LIGHT if on_dark > on_light else BACKGROUND


def background_for_outline(image: Image) -> Color | None:
    """For a picture that is shown alone: light, if its outline shows better on that."""
    pixels = np.pad(_sampled(image), ((1, 1), (1, 1), (0, 0)))
    rim = pixels[dilated(pixels[..., 3] <= pixels[..., 3].max() // 2, 2)]
    return LIGHT if _lost(rim, BACKGROUND) > max(_lost(rim, LIGHT), NOTICEABLE) else None


def _sampled(image: Image) -> Any:
    step = 1 + max(image.pixels.shape) // SAMPLES
    return image.pixels[::step, ::step]


def _lost(pixels: Any, background: Color) -> float:
    is_alike = abs(pixels[..., :3].astype(int) - background[:3]).max(axis=-1) <= ALIKE
    return float(pixels[..., 3][is_alike].sum() / max(pixels[..., 3].sum(), 1))
