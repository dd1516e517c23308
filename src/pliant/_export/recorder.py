"""Records a world that is being played with, which no second run could repeat."""

import os
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

import numpy as np

from pliant._errors import BadValueError
from pliant._export.formats import FASTEST, FORMATS, SLOWEST
from pliant._export.playback import Progress, parse_progress
from pliant._export.staging import LONGEST_SIDE, parse_background
from pliant._world import check
from pliant._world.colors import Color
from pliant._world.files import WriteError, destination
from pliant._world.world import World
from pliant.draw._painters.canvas import Pixels
from pliant.draw._pixels import shoot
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
        self._size = parse_pixels(size, LONGEST_SIDE)
        self._fps = check.number("fps", fps, SLOWEST, FASTEST)
        self._background = parse_background(background)
        self._spans: list[Future[tuple[int, int]]] = []  # where each frame lies in the spool
        self._elapsed = 0.0
        try:
            self._spool = TemporaryFile(buffering=0)  # noqa: SIM115
        except OSError as error:
            raise _no_room(error) from None
        self._packer = ThreadPoolExecutor(1)  # zlib releases the GIL, so the game goes on

    @property
    def size(self) -> tuple[int, int]:
        """Of its frames, in pixels."""
        return self._size

    @property
    def background(self) -> Color:
        """Red, green, blue and alpha."""
        return self._background

    @property
    def seconds(self) -> float:
        """The length of what it holds."""
        return len(self) / self._fps

    def __len__(self) -> int:
        return len(self._spans)

    def capture(self, world: World, camera: Camera, seconds: float) -> None:
        """Show the world as it is now for the next `seconds`. It draws only if a frame is due."""
        projection = projection_for(world, camera)
        if camera.size != self._size:
            raise BadValueError(f"camera has the size {camera.size}, and not {self._size}")
        elapsed = self._elapsed + check.number("seconds", seconds, 0, 3600)
        self._check_open()
        if (due := int(np.ceil(elapsed * self._fps - 1e-6)) - len(self)) > 0:
            pixels = shoot(world, projection, self._size, self._background)
            if self._spans and (failure := self._spans[-1].exception()):  # waits, so none pile up
                self._spans = [span for span in self._spans if not span.exception()]
                raise failure
            self._spans += [self._packer.submit(self._pack, pixels)] * due
        self._elapsed = elapsed

    def save(self, path: str | os.PathLike[str], *, progress: Progress | None = None) -> Path:
        """Write a `.gif`, a `.webp` or an `.mp4`. It can be saved again, or go on recording."""
        file, extension = destination(path, EXTENSIONS)
        kind, report = FORMATS[extension], parse_progress(progress)
        self._check_open()
        if not len(self):
            raise BadValueError("nothing has been captured yet")
        timing = kind.timing(self.seconds, self._fps)
        kind.check(timing, self._size, self._background)
        kind.write(file, _Reel(self), timing, report)
        return file

    def close(self) -> None:
        """Throw the frames away."""
        self._packer.shutdown()
        self._spool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._spool.closed:
            raise BadValueError("this Recorder has been closed")

    def _pack(self, pixels: Pixels) -> tuple[int, int]:
        packed = zlib.compress(pixels.data, 1)
        try:
            start = self._spool.seek(0, os.SEEK_END)
            rest = memoryview(packed)
            while rest:
                rest = rest[self._spool.write(rest) :]
        except OSError as error:
            raise _no_room(error) from None
        return start, len(packed)

    def _unpack(self, span: Future[tuple[int, int]]) -> Pixels:
        start, length = span.result()
        self._spool.seek(start)
        pixels = np.frombuffer(zlib.decompress(self._spool.read(length)), np.uint32)
        return pixels.reshape(self._size[::-1])


class _Reel:
    """What a recorder holds, as the writers of animations ask for it."""

    def __init__(self, recorder: Recorder) -> None:
        self.size, self.background, self._recorder = recorder.size, recorder.background, recorder

    def frames(self, moments: Iterable[float]) -> Iterator[Pixels]:
        recorder = self._recorder
        for moment in moments:
            span = recorder._spans[min(round(moment * recorder._fps), len(recorder) - 1)]
            # By the packer, which alone moves about in the spool.
            yield recorder._packer.submit(recorder._unpack, span).result()


def _no_room(error: OSError) -> WriteError:
    return WriteError(f"cannot keep the recording in a temporary file: {error.strerror}")
