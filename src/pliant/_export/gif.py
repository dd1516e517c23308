"""Writes a GIF a frame at a time, with one palette for all, so that nothing flickers."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from pliant.draw._canvas import Pixels

FASTEST = 50
"""Frames a second. Delays are in hundredths, and browsers stretch a delay of 1 to 10."""
SLOWEST = 0.01
CLEAR = 255
"""The index of transparency."""
FLAT_COLORS = 12
"""So many of the commonest colours are kept exactly."""
_KEEP, _ERASE = 1, 2  # what becomes of a frame when the next is due


def moments(seconds: float, fps: float) -> list[int]:
    """When each frame starts and the last ends, in hundredths. A frame shows its own moment."""
    total = max(round(seconds * 100), 100 // FASTEST)
    frames = min(max(round(seconds * fps), 1), total * FASTEST // 100)
    return [k * total // frames for k in range(frames + 1)]


def _channels(colors: NDArray[Any]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(colors).view(np.uint8).reshape(-1, 4)[:, :3]


class Palette:
    def __init__(self, samples: Iterable[Pixels]) -> None:
        from PIL import Image

        found = [np.unique(pixels & 0xFFFFFF, return_counts=True) for pixels in samples]
        colors, where = np.unique(np.concatenate([pair[0] for pair in found]), return_inverse=True)
        counts = np.bincount(where, np.concatenate([pair[1] for pair in found]))
        self.colors = _channels(colors)
        if len(colors) > CLEAR:
            # By the root of its count, a background does not crowd out the edges of small things.
            votes = np.repeat(self.colors, np.sqrt(counts).astype(np.intp), axis=0)
            cut = Image.fromarray(votes[None]).quantize(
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
        from PIL import GifImagePlugin, Image

        self._output, self._palette, self._see_through = output, palette, see_through
        self._shown: Pixels | None = None
        screen = Image.new("P", size)
        screen.putpalette(palette.colors.tobytes().ljust(768, b"\0"))
        output.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])

    def add(self, pixels: Pixels, hundredths: int) -> None:
        """Over an opaque frame, only what has changed is written."""
        from PIL import GifImagePlugin, Image

        top = left = 0
        if self._shown is None or self._see_through:
            indices = self._palette.indices(pixels)
        else:
            changed = pixels != self._shown
            (top, bottom), (left, right) = (_span(changed.any(axis=axis)) for axis in (1, 0))
            changed = changed[top:bottom, left:right]
            indices = np.full(changed.shape, CLEAR, np.uint8)
            indices[changed] = self._palette.indices(pixels[top:bottom, left:right][changed])
        self._shown = pixels
        self._output.writelines(
            GifImagePlugin.getdata(
                Image.fromarray(indices),
                (left, top),
                duration=10 * hundredths,
                transparency=CLEAR,
                disposal=_ERASE if self._see_through else _KEEP,
            )
        )

    def finish(self) -> None:
        self._output.write(b";")


def _span(marked: Any) -> tuple[int, int]:
    where = np.flatnonzero(marked)
    return (int(where[0]), int(where[-1]) + 1) if len(where) else (0, 1)
