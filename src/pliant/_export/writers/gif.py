"""Writes a GIF a frame at a time, with one palette for all, so that nothing flickers."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from pliant._base.files import replacing
from pliant._base.libraries import PIL
from pliant._export.frame_source import FrameSource
from pliant._export.playback import Progress, counted
from pliant._export.timing import Timing
from pliant.draw._painters.canvas import Pixels

SHORTEST = 2
"""Hundredths of a second. Browsers stretch a delay of 1 to 10."""
SAMPLES = 16
"""Frames from which the colours are chosen."""
CLEAR = 255
"""The index of transparency."""
FLAT_COLORS = 12
"""So many of the commonest colours are kept exactly."""
_KEEP, _ERASE = 1, 2  # what becomes of a frame when the next is due


def write(path: Path, source: FrameSource, timing: Timing, report: Progress) -> None:
    """Run it once to choose the colours and again to write, so that no frames need be kept."""
    moments = timing.moments
    samples = np.unique(np.linspace(0, len(moments) - 1, SAMPLES).astype(int))
    palette = Palette(source.frames(moments[k] for k in samples))
    frames = counted(source.frames(moments), len(moments), report)
    with replacing(path) as file:
        writer = Writer(file, source.size, palette, see_through=source.background[3] < 128)
        for pixels, delay in zip(frames, timing.delays, strict=True):
            writer.add(pixels, delay)
        writer.finish()


def _channels(colors: NDArray[Any]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(colors).view(np.uint8).reshape(-1, 4)[:, :3]


class Palette:
    def __init__(self, samples: Iterable[Pixels]) -> None:
        found = [np.unique(pixels & 0xFFFFFF, return_counts=True) for pixels in samples]
        colors, where = np.unique(np.concatenate([pair[0] for pair in found]), return_inverse=True)
        counts = np.bincount(where, np.concatenate([pair[1] for pair in found]))
        self.colors = _channels(colors)
        if len(colors) > CLEAR:
            # By the root of its count, a background does not crowd out the edges of small things.
            votes = np.repeat(self.colors, np.sqrt(counts).astype(np.intp), axis=0)
            cut = PIL.Image.fromarray(votes[None]).quantize(
                CLEAR - FLAT_COLORS, kmeans=len(votes) // 50
            )
            chosen = np.array(cut.getpalette(), np.uint8).reshape(-1, 3)[: CLEAR - FLAT_COLORS]
            self.colors = np.vstack([self.colors[np.argsort(-counts)[:FLAT_COLORS]], chosen])
        # Pillow's own mapping drops two bits of each channel, which bands smooth shading.
        self._nearest = np.zeros(1 << 24, np.uint16)  # one more than the index; 0 until needed

    def indices(self, pixels: Pixels) -> NDArray[np.uint8]:
        colors = pixels & 0xFFFFFF
        found = self._nearest.take(colors)
        if not found.all():
            fresh = np.unique(colors[found == 0])
            for batch in np.array_split(fresh, len(fresh) // 4096 + 1):
                gaps = _channels(batch)[:, None].astype(np.int32) - self.colors
                self._nearest[batch] = np.einsum("npc,npc->np", gaps, gaps).argmin(axis=1) + 1
            found = self._nearest.take(colors)
        return np.where(pixels >> 31, found - 1, CLEAR).astype(np.uint8)


class Writer:
    def __init__(
        self, output: BinaryIO, size: tuple[int, int], palette: Palette, *, see_through: bool
    ) -> None:
        self._output, self._palette, self._see_through = output, palette, see_through
        self._shown: Pixels | None = None
        screen = PIL.Image.new("P", size)
        screen.putpalette(palette.colors.tobytes().ljust(768, b"\0"))
        output.writelines(PIL.GifImagePlugin.getheader(screen, info={"loop": 0})[0])

    def add(self, pixels: Pixels, hundredths: int) -> None:
        """Over an opaque frame, only what has changed is written."""
        top = left = 0
        if self._shown is None or self._see_through:
            indices = self._palette.indices(pixels)
        else:
            changed = pixels != self._shown
            left, top, right, bottom = changed_box(changed)
            changed = changed[top:bottom, left:right]
            indices = np.full(changed.shape, CLEAR, np.uint8)
            indices[changed] = self._palette.indices(pixels[top:bottom, left:right][changed])
        self._shown = pixels
        self._output.writelines(
            PIL.GifImagePlugin.getdata(
                PIL.Image.fromarray(indices),
                (left, top),
                duration=10 * hundredths,
                transparency=CLEAR,
                disposal=_ERASE if self._see_through else _KEEP,
            )
        )

    def finish(self) -> None:
        self._output.write(b";")


def changed_box(changed: NDArray[np.bool_]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom. A frame cannot be empty, so it is at least a pixel."""
    columns, rows = (np.flatnonzero(changed.any(axis=axis)).tolist() or [0] for axis in (0, 1))
    return columns[0], rows[0], columns[-1] + 1, rows[-1] + 1
