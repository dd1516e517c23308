"""Pictures and animations of a world."""

import os
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np

from pliant._errors import BadValueError
from pliant._export import gif
from pliant._export.playback import Playback, Progress, parse_progress, parse_seconds, steps_in
from pliant._world import check
from pliant._world.files import destination, replacing
from pliant._world.style import Color, parse_color
from pliant._world.world import World
from pliant.draw._camera import Camera, View, parse_view
from pliant.draw._canvas import Pixels, paint
from pliant.draw._framing import falls_up, fit
from pliant.draw._palette import BACKGROUND
from pliant.draw._picture import backdrop, shapes

SECONDS = 5.0
FPS = 30
LONGEST_SIDE = 8192
USUAL_SIDE = 800
PIXEL_SIZED = (200, 1600)
"""A view whose longer side lies between these is taken to be in pixels."""
SAMPLES = 16
"""Frames from which an animation's colours are chosen."""


def render(
    world: World,
    path: str | os.PathLike[str],
    *,
    seconds: float | None = None,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    view: Any = None,
    background: Any = None,
    y_up: bool | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a `.png` of a world after `seconds` (0), or a `.gif` of its next `seconds` (5).

    It runs a copy, so the world stays as it is. `fps` is 30 by default, and a GIF has at most
    50. `size` is `(width, height)` in pixels. `view`, `(min_x, min_y, max_x, max_y)`, is
    by default the bounds, or else fits the motion. `y_up` is by default whether gravity pulls
    toward -y. `progress(done, total)` is called as the work goes on.
    """
    file, extension = destination(path, (".png", ".gif"))
    moving = extension == ".gif"
    seconds = parse_seconds(world, SECONDS * moving if seconds is None else seconds)
    fps = check.number("fps", FPS if fps is None else fps, gif.SLOWEST)
    size = None if size is None else _parse_size(size)
    given = world.bounds if view is None else parse_view(view)
    color = BACKGROUND if background is None else parse_color("background", background)
    y_up = falls_up(world) if y_up is None else check.flag("y_up", y_up)
    report = parse_progress(progress)
    with replacing(file) as output:
        view = given or fit(world, steps_in(world, seconds))
        size = size or _size_for(view, in_own_units=given is not None)
        studio = Studio(Camera.showing(view, size, y_up), size, color)
        if moving:
            _animate(output, world, studio, gif.moments(seconds, fps), report)
        else:
            _still(output, world, studio, seconds, report)


def _parse_size(size: Any) -> tuple[int, int]:
    sides = check.vector("size", size, 2, "two whole numbers, (width, height)")
    if (sides % 1).any() or sides.min() < 1 or sides.max() > LONGEST_SIDE:
        wanted = f"two whole numbers from 1 to {LONGEST_SIDE}"
        raise BadValueError(f"size must be {wanted}, not {check.show(size)}")
    return int(sides[0]), int(sides[1])


def _size_for(view: View, in_own_units: bool) -> tuple[int, int]:
    width, height = view[2] - view[0], view[3] - view[1]
    longest = max(width, height)
    as_is = in_own_units and PIXEL_SIZED[0] <= longest <= PIXEL_SIZED[1]
    scale = 1 if as_is else USUAL_SIDE / longest
    return max(round(width * scale), 1), max(round(height * scale), 1)


@dataclass(frozen=True)
class Studio:
    camera: Camera
    size: tuple[int, int]
    background: Color

    def shoot(self, world: World) -> Pixels:
        pixels = np.empty(self.size[::-1], np.uint32)
        for color, (left, top, right, bottom) in backdrop(
            world, self.camera, self.size, self.background
        ):
            pixels[top:bottom, left:right] = int.from_bytes(bytes(color), "little")
        paint(pixels, shapes(world, self.camera, self.background))
        return pixels


def _still(
    output: BinaryIO, world: World, studio: Studio, seconds: float, report: Progress
) -> None:
    from PIL import Image

    playback, stages = Playback(world), min(steps_in(world, seconds), 100) + 1
    for stage, moment in enumerate(np.linspace(0, seconds, stages).tolist()):
        report(stage, stages)
        playback.seek(moment)
    image = Image.frombytes("RGBA", studio.size, studio.shoot(playback.world).tobytes())
    image.convert("RGB" if studio.background[3] == 255 else "RGBA").save(output, "PNG")
    report(stages, stages)


def _animate(
    output: BinaryIO, world: World, studio: Studio, moments: list[int], report: Progress
) -> None:
    """Run it once to choose the colours and again to write, so that no frames need be kept."""
    frames = len(moments) - 1
    report(0, frames)
    rehearsal = Playback(world)
    samples = np.unique(np.linspace(0, frames - 1, SAMPLES).astype(int))
    palette = gif.Palette(studio.shoot(rehearsal.seek(moments[k] / 100)) for k in samples)
    writer = gif.Writer(output, studio.size, palette, see_through=studio.background[3] < 128)
    playback = Playback(world)
    for done, (start, end) in enumerate(pairwise(moments), 1):
        writer.add(studio.shoot(playback.seek(start / 100)), end - start)
        report(done, frames)
    writer.finish()
