"""Has the kernels turn a world into plain shapes, and paint those or hand them over."""

import threading
from functools import lru_cache
from math import inf
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from pliant._base.colors import Color, rgba_of
from pliant._compiler.loader import entry
from pliant._layout.drawing import BACKDROP, OBSTACLES, THINGS, Drawing, DrawingScratch
from pliant._layout.rows import dtype_of
from pliant._layout.shapes import ShapeList
from pliant._layout.state import FULL
from pliant._store.store import Store
from pliant._store.table import buffers_of
from pliant._world.handles.scope import Scope, scope_of
from pliant._world.world import World
from pliant.draw import _palette as palette
from pliant.draw._looks.writer import LookWriter
from pliant.draw._painters.canvas import RGB, Pixels, paint_list
from pliant.draw._painters.textures import Samplers, Shifts
from pliant.draw._projection import Projection
from pliant.draw._shape_list import batches_of, from_rgba
from pliant.draw._shapes import Batch

Size: TypeAlias = tuple[int, int] | None


@lru_cache(64)
def _colors_on(background: Color | None) -> tuple[Any, ...]:
    beyond = background and palette.beyond(background)
    colors = background, beyond, palette.ink_on(background), palette.stone_on(background)
    return *map(rgba_of, colors), palette.contrast_with(background)


def viewport_fields(
    projection: Projection, background: Color | None, size: Size, layers: int
) -> tuple[Any, ...]:
    """The fields of a `Viewport`, in order."""
    center, middle = ((z.real, z.imag) for z in (projection.center, projection.middle))
    box = ((0, 0), size) if size else ((-inf, -inf), (inf, inf))
    scales = projection.scale, projection.dot, -1 if projection.y_up else 1
    return center, middle, *box, *scales, *_colors_on(background), layers


class _Drawing:
    """One world's `Drawing`. Its list of shapes is whole for as long as `lock` is held."""

    def __init__(self, store: Store) -> None:
        self.lock, memory = threading.Lock(), np.zeros(1, dtype_of(Drawing))
        self._record, self._address, self._looks = memory[0], memory.ctypes.data, LookWriter(memory)
        self._record["state"], self._list_address = (
            store.state.ctypes.data,
            memory["out"].ctypes.data,
        )
        self._scratch, self.out = (
            buffers_of(DrawingScratch, memory),
            buffers_of(ShapeList, memory["out"]),
        )
        self._view: object = None
        self._samplers: dict[Shifts, Samplers] = {}

    def build(
        self,
        scope: Scope,
        projection: Projection,
        background: Color | None,
        size: Size,
        layers: int,
    ) -> None:
        if self._looks.update(scope, projection.y_up):
            self._record["stale"] = True
        if (view := (projection, background, size, layers)) != self._view:
            self._record["viewport"], self._view = viewport_fields(*view), view
        while entry("build_shapes")(self._address) == FULL:
            for buffer in (*self._scratch.values(), *self.out.values()):
                buffer.grow_if_asked()

    def batches(self) -> list[Batch]:
        shapes, vertices, indices = (buffer.contents for buffer in self.out.values())
        return batches_of(shapes, vertices, indices, self._looks.tables.materials)

    def paint(self, pixels: Pixels, shifts: Shifts, opaque: bool) -> None:
        materials, samplers = self._looks.tables.materials, self._samplers.get(shifts)
        if samplers is None or samplers.materials is not materials:
            samplers = self._samplers[shifts] = Samplers(materials, shifts)
        paint_list(pixels, self._list_address, samplers, shifts, opaque)


_drawings: WeakKeyDictionary[Store, _Drawing] = WeakKeyDictionary()


def _drawing_of(store: Store) -> _Drawing:
    return _drawings.get(store) or _drawings.setdefault(store, _Drawing(store))


def paint_world(
    pixels: Pixels,
    world: World,
    projection: Projection,
    background: Color | None,
    *,
    clears: bool,
    shifts: Shifts = RGB,
    opaque: bool = False,
) -> None:
    """Links and pins suit the `background`, which is itself painted only if it `clears`."""
    scope, (height, width) = scope_of(world), pixels.shape
    with (drawing := _drawing_of(scope.store)).lock:
        layers = OBSTACLES | THINGS | (BACKDROP if clears else 0)
        drawing.build(scope, projection, background, (width, height), layers)
        drawing.paint(pixels, shifts, opaque)


def shapes(
    world: World,
    projection: Projection,
    background: Color | None = None,
    size: Size = None,
    layers: int = OBSTACLES | THINGS,
) -> list[Batch]:
    """The `background` and `size` of the picture, if known. Some of what is outside is left out."""
    scope = scope_of(world)
    with (drawing := _drawing_of(scope.store)).lock:
        drawing.build(scope, projection, background, size, layers)
        return drawing.batches()


def backdrop(
    world: World, projection: Projection, size: tuple[int, int], background: Color
) -> list[tuple[Color, tuple[int, int, int, int]]]:
    """Boxes to fill first, as (left, top, right, bottom): a shade darker beyond the bounds."""
    scope = scope_of(world)
    with (drawing := _drawing_of(scope.store)).lock:
        drawing.build(scope, projection, background, size, BACKDROP)
        colors = from_rgba(drawing.out["shapes"].contents["fill"]).astype(int).tolist()
        boxes = drawing.out["vertices"].contents["position"].astype(int).reshape(-1, 4).tolist()
    return [(tuple(color), tuple(box)) for color, box in zip(colors, boxes, strict=True)]
