"""Several worlds side by side, at one scale, each under its label."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from math import ceil, sqrt
from pathlib import Path
from typing import Any

import numpy as np

from pliant._base.colors import Color
from pliant._base.libraries import PIL
from pliant._errors import BadValueError, PliantError
from pliant._export.formats import format_of
from pliant._export.frame_source import WorldFrames
from pliant._export.pictures import prepare, span
from pliant._export.playback import Progress, counted, parse_seconds
from pliant._export.view_options import LONGEST_SIDE, ViewOptions
from pliant.draw._painters.canvas import Pixels
from pliant.draw._palette import ink_on, is_light
from pliant.draw._pixels import packed

USUAL_CELL = 400
GUTTER = 4
MOST_PIXELS = 2 * 10**10
"""In all cells of all frames, which are held, compressed, until the last cell is done."""


@dataclass(frozen=True)
class Grid:
    columns: int
    rows: int
    cell: tuple[int, int]
    lines: int  # of a label

    @property
    def leading(self) -> int:
        return max(round(self.cell[0] / 20), 14)

    @property
    def pitch(self) -> tuple[int, int]:
        return self.cell[0] + GUTTER, self.cell[1] + self.lines * self.leading + 2 * GUTTER

    @property
    def size(self) -> tuple[int, int]:
        return self.columns * self.pitch[0] + GUTTER, self.rows * self.pitch[1] + GUTTER

    def corner(self, number: int) -> tuple[int, int]:
        """Of a cell, whose label lies above it."""
        row, column = divmod(number, self.columns)
        return GUTTER + column * self.pitch[0], (row + 1) * self.pitch[1] - self.cell[1]


@dataclass(frozen=True)
class ContactSheet:
    grid: Grid
    size: tuple[int, int]
    background: Color
    labels: list[list[str]]
    cells: list[dict[float, bytes]]  # each one's compressed frames, by their moments

    def frames(self, moments: Iterable[float]) -> Iterator[Pixels]:
        mount, (width, height) = self._compose(), self.grid.cell
        for moment in moments:
            pixels = mount.copy()
            for number, frames in enumerate(self.cells):
                x, y = self.grid.corner(number)
                cell = np.frombuffer(zlib.decompress(frames[moment]), np.uint32)
                pixels[y : y + height, x : x + width] = cell.reshape(height, width)
            yield pixels

    def _compose(self) -> Pixels:
        grid, (red, green, blue, alpha) = self.grid, self.background
        shade = 0.9 if is_light(self.background) else 0.5
        board = packed((round(red * shade), round(green * shade), round(blue * shade), alpha))
        image = PIL.Image.new("RGBA", self.size, board)
        pen, ink = PIL.ImageDraw.Draw(image), tuple(map(round, ink_on(self.background)))
        lines = [line for label in self.labels for line in label]
        widest = max(map(PIL.ImageFont.load_default(100).getlength, lines)) / 100
        font = PIL.ImageFont.load_default(max(min(0.75 * grid.leading, grid.cell[0] / widest), 1))
        for number, label in enumerate(self.labels):
            x, y = grid.corner(number)
            for above, line in enumerate(reversed(label)):
                place = x + grid.cell[0] / 2, y - GUTTER / 2 - (above + 0.5) * grid.leading
                pen.text(place, line, ink, font, anchor="mm")
        return np.array(image).view(np.uint32)[..., 0]


def compare(
    variations: list[tuple[list[str], ViewOptions]],
    path: Any,
    workers: AbstractContextManager[Executor],
    *,
    seconds: float,
    fps: float | None,
    loop: bool,
    columns: int | None,
    report: Progress,
) -> list[Path]:
    """Each variation is the lines of a label, and view options. One worker runs it whole."""
    file, kind = format_of(path)
    if file.suffix.lower() in (".svg", ".json"):
        raise BadValueError("a sweep is written as .png, .gif, .webp, .mp4 or numbered PNGs")
    labels = [label for label, _ in variations]
    all_options = [options for _, options in variations]
    first, count = all_options[0], len(all_options)
    for options in all_options:
        parse_seconds(options.world, seconds)
    timing, period = prepare(file, kind, first.world, seconds, fps, loop)
    kind.check(timing, None, first.background)
    columns = min(columns or (count if count <= 4 else ceil(sqrt(count))), count)
    with workers as pool:

        def each(job: Callable[[Any], Any], items: list[Any]) -> Iterator[Any]:
            return pool.map(partial(_labelled, job), labels, items)

        if any(options.settle for options in all_options):
            all_options = list(each(ViewOptions.settled, all_options))
        views = np.array(list(each(partial(_view, span(timing, period)), all_options)))
        view = (*views[:, :2].min(axis=0), *views[:, 2:].max(axis=0))
        grid = Grid(
            columns, ceil(count / columns), first.size_for(view, USUAL_CELL), len(labels[0])
        )
        _check_room(size := kind.rounded(grid.size), len(timing))
        sources = [options.world_frames(view, grid.cell, period) for options in all_options]
        cells = list(counted(each(partial(_frames, timing.moments), sources), count, report))
    kind.write(file, ContactSheet(grid, size, first.background, labels, cells), timing, report)
    return kind.files(file, timing)


def _check_room(size: tuple[int, int], frames: int) -> None:
    sheet = f"the sheet would be {size[0]} x {size[1]}"
    if max(size) > LONGEST_SIDE:
        raise BadValueError(f"{sheet}, and the most is {LONGEST_SIDE} a side; lower the size")
    if frames * size[0] * size[1] > MOST_PIXELS:
        advice = "lower the size, fps or seconds"
        raise BadValueError(f"{sheet} for {frames:,} frames, too much to hold; {advice}")


def _labelled(job: Callable[[Any], Any], label: list[str], item: Any) -> Any:
    try:
        return job(item)
    except PliantError as error:
        raise PliantError(f"with {', '.join(label)}: {error}") from None


def _view(seconds: float, view_options: ViewOptions) -> Any:
    return view_options.view_for(seconds)


def _frames(moments: list[float], world_frames: WorldFrames) -> dict[float, bytes]:
    frames = zip(moments, world_frames.frames(moments), strict=True)
    return {moment: zlib.compress(pixels.data, 1) for moment, pixels in frames}
