"""The kinds of picture and animation, and what each can and cannot hold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pliant._base import check
from pliant._base.colors import Color
from pliant._base.files import destination
from pliant._errors import BadValueError
from pliant._export.frame_source import FrameSource
from pliant._export.playback import Progress
from pliant._export.timing import Timing
from pliant._export.writers import atlas, gif, mp4, stills, webp

FPS = 30
SLOWEST, FASTEST = 0.01, 1000
MOST_PIXELS = 10**12
"""In all frames together: over an hour of 4K at 30 frames a second."""

Size = tuple[int, int]


@dataclass(frozen=True)
class Format:
    write: Callable[[Path, FrameSource, Timing, Progress], None]
    clock: Callable[[float, float], Timing] = Timing.even
    check_limits: Callable[[Timing, Size | None, Color], None] = lambda timing, size, background: (
        None
    )
    longest: Callable[[Timing], int | None] = lambda timing: None  # a default size's longer side
    multiple: int = 1  # of which a default size's sides must be
    moving: bool = True
    files: Callable[[Path, Timing], list[Path]] = lambda path, timing: [path]

    def timing(self, seconds: float, fps: Any) -> Timing:
        rate = check.number("fps", FPS if fps is None else fps, SLOWEST, FASTEST)
        return self.clock(seconds, rate)

    def rounded(self, size: Size) -> Size:
        return size[0] + -size[0] % self.multiple, size[1] + -size[1] % self.multiple

    def check(self, timing: Timing, size: Size | None, background: Color) -> None:
        """`size` is None until the view is known."""
        if size and len(timing) * size[0] * size[1] > MOST_PIXELS:
            asked = f"{len(timing):,} frames of {size[0]} x {size[1]}"
            raise BadValueError(f"{asked} are over the limit of {MOST_PIXELS:.0e} pixels in all")
        self.check_limits(timing, size, background)


_STILL = Format(stills.write_one, stills.moment, moving=False)
SEQUENCE = Format(
    stills.write_sequence, check_limits=stills.check_sequence_limits, files=stills.numbered
)
FORMATS = {
    ".png": _STILL,
    ".gif": Format(gif.write, partial(Timing.in_ticks, rate=100, shortest=gif.SHORTEST)),
    ".webp": Format(webp.write, partial(Timing.in_ticks, rate=1000, shortest=webp.SHORTEST)),
    ".mp4": Format(mp4.write, check_limits=mp4.check_limits, multiple=2),
    ".svg": _STILL,
    ".json": Format(
        atlas.write, check_limits=atlas.check_limits, longest=atlas.longest, files=atlas.files
    ),
}


PAGE = ".html"


def is_page(path: Any) -> bool:
    return destination(path, [*FORMATS, PAGE])[1] == PAGE


def format_of(path: Any) -> tuple[Path, Format]:
    file, extension = destination(path, FORMATS)
    numbered = not FORMATS[extension].moving and stills.NUMBER.search(file.stem)
    return file, SEQUENCE if numbered else FORMATS[extension]
