"""Turns a world into plain shapes, from the back of the picture to the front."""

import numpy as np

from pliant._world.body import scope_of
from pliant._world.style import Color
from pliant._world.world import World
from pliant.draw import _palette as palette
from pliant.draw._camera import Camera
from pliant.draw._creatures import creatures
from pliant.draw._followers import followers
from pliant.draw._links import links
from pliant.draw._obstacles import obstacles
from pliant.draw._outlines import outlines
from pliant.draw._particles import grabs, hinges, particles
from pliant.draw._shapes import Batch
from pliant.draw._sheets import surfaces
from pliant.draw._sitting import Sitting, Size
from pliant.draw._streamers import streamers

LAYERS = (
    obstacles,
    surfaces,
    links,
    outlines,
    particles,
    hinges,
    streamers,
    creatures,
    followers,
    grabs,
)


def shapes(
    world: World, camera: Camera, background: Color | None = None, size: Size = None
) -> list[Batch]:
    """The `background` and `size` of the picture, if known. Some of what is outside is left out."""
    sitting = Sitting(scope_of(world), camera, background, size)
    return [batch for layer in LAYERS for batch in layer(sitting)]


def backdrop(
    world: World, camera: Camera, size: tuple[int, int], background: Color
) -> list[tuple[Color, tuple[int, int, int, int]]]:
    """Boxes to fill first, as (left, top, right, bottom): a shade darker beyond the bounds."""
    whole = (0, 0, *size)
    if world.bounds is None:
        return [(background, whole)]
    corners = camera.project(np.reshape(world.bounds, (2, 2))).view(float).reshape(2, 2)
    left, top, right, bottom = np.sort(corners, axis=0).round().clip(0, size).astype(int).flat
    stage = int(left), int(top), int(right), int(bottom)
    if stage == whole:
        return [(background, whole)]
    shade = 0.88 if palette.is_light(background) else 0.62
    red, green, blue = (round(channel * shade) for channel in background[:3])
    return [((red, green, blue, background[3]), whole), (background, stage)]
