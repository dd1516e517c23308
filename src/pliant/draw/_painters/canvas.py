"""Paints shapes into an array of pixels, with the compiled rasteriser."""

import threading
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pliant._compiler.loader import entry
from pliant._layout.canvas import BATCH, PIECE_COLUMNS, STREAM, Canvas
from pliant._layout.rows import WIDTH, dtype_of
from pliant._layout.state import DONE
from pliant._store.table import Array, Buffer, buffers_of
from pliant.draw._painters.textures import Samplers, Shifts
from pliant.draw._shape_list import PackedBatches
from pliant.draw._shapes import Batch

Pixels: TypeAlias = NDArray[np.uint32]
RGB: Shifts = (0, 8, 16)
"""The order of a pixel whose bytes Pillow reads as RGBA."""


def canvas_scratch(record: Array) -> dict[str, Buffer]:
    """The working memory of a `Canvas`. What depends on the picture's size is left empty."""
    buffers = buffers_of(Canvas, record, but=("pixels", "samplers"))
    sizes = {"spare": WIDTH, "queue": BATCH, "slabs": BATCH, "pieces": PIECE_COLUMNS * BATCH}
    for name, size in (sizes | dict.fromkeys(("xs", "ys", "sampled", "tints"), STREAM)).items():
        buffers[name].resize(size)
    return buffers


class _ThreadCanvas(threading.local):
    """Each thread has its own, since the kernel releases the GIL."""

    def __init__(self) -> None:
        self.memory = np.zeros(1, dtype_of(Canvas))
        self.record, self.address, self.blocks = self.memory[0], self.memory.ctypes.data, 0
        self.setting: object = None  # what `record` holds, since writing it is slow
        self.buffers = canvas_scratch(self.memory)

    def reserve(self, blocks: int) -> None:
        if blocks > self.blocks:
            self.buffers["cells"].resize(2 * WIDTH * blocks)
            self.buffers["carries"].resize(2 * blocks)
            self.buffers["crossed"].resize(blocks // 64 + 1)
            self.blocks = blocks


_canvas = _ThreadCanvas()


def paint(
    pixels: Pixels, batches: Iterable[Batch], shifts: Shifts = RGB, *, opaque: bool = False
) -> None:
    """Paint over `(height, width)` pixels with alpha in the top byte, unless they are `opaque`."""
    packed = PackedBatches(batches)
    paint_list(pixels, packed.address, Samplers(packed.materials, shifts), shifts, opaque)


def paint_list(
    pixels: Pixels, address: int, samplers: Samplers, shifts: Shifts, opaque: bool
) -> None:
    """The same, for the `ShapeList` at an address."""
    (height, width), pitch, record = pixels.shape, pixels.strides[0] // 4, _canvas.record
    setting = address, samplers.header(), pixels.__array_interface__["data"][0], pixels.shape, pitch
    if _canvas.setting != (setting, shifts, opaque):
        _canvas.setting = None  # in case this is interrupted
        _canvas.reserve(height * (width // WIDTH + 1))
        record["shape_list"], record["samplers"] = setting[:2]
        record["pixels"], record["opaque"] = (setting[2], *[height * pitch] * 3), opaque
        record["width"], record["height"], record["pitch"] = width, height, pitch
        record["red_shift"], record["green_shift"], record["blue_shift"] = shifts
        _canvas.setting = setting, shifts, opaque
    record["next_shape"] = 0
    while entry("paint")(_canvas.address) != DONE:
        samplers.load(record["missing_texture"])
