"""Records a world that is being played with, which no second run could repeat."""

import os
from pathlib import Path
from typing import Any, Self

import numpy as np

from pliant._base import check
from pliant._base.colors import Color
from pliant._base.files import destination
from pliant._errors import BadValueError
from pliant._export.formats import FASTEST, FORMATS, SLOWEST
from pliant._export.frame_buffer import FrameBuffer
from pliant._export.pins import without_pins_on_art
from pliant._export.playback import Progress, parse_progress
from pliant._export.view_options import LONGEST_SIDE, parse_background
from pliant._world.world import World
from pliant.draw._pixels import render_pixels
from pliant.draw._viewing.camera import Camera, parse_pixels, projection_for

EXTENSIONS = (".gif", ".webp", ".mp4")


class Recorder:
    """Collects frames from a game's loop in a temporary file, to save them as an animation.

    >>> import pliant
    >>> world, camera = pliant.load("rod"), pliant.draw.Camera((110, 80), zoom=0.2)
    >>> with Recorder(camera.size) as recorder:
    ...     for _ in range(60):
    ...         _ = world.advance(1 / 60)
    ...         recorder.capture(world, camera, 1 / 60)
    ...     len(recorder), recorder.seconds
    (25, 1.0)
    """

    def __init__(self, size: tuple[int, int], *, fps: float = 25, background: Any = None) -> None:
        size, fps = parse_pixels(size, LONGEST_SIDE), check.number("fps", fps, SLOWEST, FASTEST)
        self._buffer, self._elapsed = FrameBuffer(size, fps, parse_background(background)), 0.0

    @property
    def size(self) -> tuple[int, int]:
        """Of its frames, in pixels."""
        return self._buffer.size

    @property
    def background(self) -> Color:
        """Red, green, blue and alpha."""
        return self._buffer.background

    @property
    def seconds(self) -> float:
        """The length of what it holds."""
        return len(self) / self._buffer.fps

    def __len__(self) -> int:
        return len(self._buffer)

    def capture(self, world: World, camera: Camera, seconds: float) -> None:
        """Show the world as it is now for the next `seconds`. It draws only if a frame is due."""
        projection = projection_for(world, camera)
        if camera.size != self.size:
            raise BadValueError(f"camera has the size {camera.size}, and not {self.size}")
        elapsed = self._elapsed + check.number("seconds", seconds, 0, 3600)
        self._check_open()
        if (due := int(np.ceil(elapsed * self._buffer.fps - 1e-6)) - len(self)) > 0:
            shown = without_pins_on_art(world)
            self._buffer.add(render_pixels(shown, projection, self.size, self.background), due)
        self._elapsed = elapsed

    def save(self, path: str | os.PathLike[str], *, progress: Progress | None = None) -> Path:
        """Write a `.gif`, a `.webp` or an `.mp4`. It can be saved again, or go on recording."""
        file, extension = destination(path, EXTENSIONS)
        kind, report = FORMATS[extension], parse_progress(progress)
        self._check_open()
        if not len(self):
            raise BadValueError("nothing has been captured yet")
        timing = kind.timing(self.seconds, self._buffer.fps)
        kind.check(timing, self.size, self.background)
        kind.write(file, self._buffer, timing, report)
        return file

    def close(self) -> None:
        """Throw the frames away."""
        self._buffer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._buffer.closed:
            raise BadValueError("this Recorder has been closed")
