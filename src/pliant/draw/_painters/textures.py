"""Pictures as the rasteriser wants them: premultiplied, bordered, and in a mipmap."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from pliant._assets.images import Image, Rgba
from pliant._layout.canvas import MipLevel, Sampler
from pliant._layout.rows import dtype_of
from pliant.draw._shapes import Material, header_of

Shifts: TypeAlias = tuple[int, int, int]
"""Where red, green and blue lie in a pixel."""


class _Mipmap:
    """Rows of `MipLevel`, and the texels that they point to."""

    def __init__(self, material: Material, shifts: Shifts) -> None:
        count = max(material.image.pixels.shape[:2]).bit_length() if material.smooth else 1
        self._texels = [
            _texels(level, material.repeats, shifts)
            for level in _levels(material.image.pixels, count)
        ]
        levels = [(header_of(t), t.shape[1] - 2, t.shape[0] - 2) for t in self._texels]
        self.levels = np.array(levels, dtype_of(MipLevel))


_mipmaps: WeakKeyDictionary[Image, dict[Any, _Mipmap]] = WeakKeyDictionary()


class Samplers:
    """Rows of `Sampler` for a list of materials that may grow. Each is made when first painted."""

    def __init__(self, materials: Sequence[Material], shifts: Shifts) -> None:
        self.materials, self._shifts = materials, shifts
        self._mipmaps: list[_Mipmap] = []  # which keep the texels alive
        self._rows = np.zeros(0, dtype_of(Sampler))
        self._header = header_of(self._rows)

    def header(self) -> tuple[int, int, int, int]:
        if missing := len(self.materials) - len(self._rows):
            self._rows = np.append(self._rows, np.zeros(missing, self._rows.dtype))
            self._header = header_of(self._rows)
        return self._header

    def load(self, number: int, longest: float = inf) -> None:
        """Levels with a side over `longest` are left out, if there is a smaller one."""
        material = self.materials[number]
        known = _mipmaps.setdefault(material.image, {})
        if (key := (material.smooth, material.repeats, self._shifts)) not in known:
            known[key] = _Mipmap(material, self._shifts)
        self._mipmaps.append(known[key])
        levels = known[key].levels
        too_large = np.count_nonzero(np.maximum(levels["width"], levels["height"])[:-1] > longest)
        self._rows[number] = header_of(levels[too_large:]), material.smooth, material.repeats


def _levels(pixels: Rgba, count: int) -> Iterator[Rgba]:
    """Premultiplied, each half the size of the last, and box-filtered from the first."""
    full = ((pixels * pixels[..., 3:].astype(np.uint16) + 127) // 255).astype(np.uint8)
    full[..., 3] = pixels[..., 3]
    yield full
    if count > 1:
        column_sums = _running_sums(full.swapaxes(0, 1))
        for halvings in range(1, count):
            narrow = _box_means(column_sums, halvings).swapaxes(0, 1)
            yield _box_means(_running_sums(narrow), halvings)


def _running_sums(rows: Rgba) -> NDArray[np.uint32]:
    sums = np.zeros((len(rows) + 1, *rows.shape[1:]), np.uint32)
    sums[1:] = rows
    for above, row in pairwise(sums):  # several times as fast as `cumsum` along this axis
        row += above
    return sums


def _box_means(sums: NDArray[np.uint32], halvings: int) -> Rgba:
    """The mean of each run of rows, in 22-bit fixed point."""
    rows = len(sums) - 1
    edges = np.linspace(0.5, rows + 0.5, max(rows >> halvings, 1) + 1).astype(np.intp)
    weights = (2**22 / np.diff(edges)).round().astype(np.uint32)[:, None, None]
    means: Rgba = ((np.diff(sums[edges], axis=0) * weights + 2**21) >> 22).astype(np.uint8)
    return means


def _texels(level: Rgba, repeats: bool, shifts: Shifts) -> NDArray[np.uint32]:
    channels = level.take([*(shifts.index(shift) for shift in (0, 8, 16)), 3], axis=2)
    texels = np.pad(np.ascontiguousarray(channels).view("<u4")[..., 0], 1, "edge")
    if repeats:
        texels[:, [0, -1]] = texels[:, [-2, 1]]
    return texels.astype(np.uint32)
