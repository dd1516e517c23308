"""Converts between the kernels' `ShapeList` and batches, which Python's painters take."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base.check import Floats
from pliant._base.geometry import as_plane, as_points
from pliant._layout.rows import NONE, dtype_of
from pliant._layout.shapes import COLOR_UNIT, MESH, POLYGON, STROKE, PlainShape, ShapeList, Vertex
from pliant._store.table import Array
from pliant.draw._shapes import (
    Batch,
    Material,
    Paint,
    Polygons,
    Strokes,
    Texture,
    Triangles,
    header_of,
)


def to_rgba(colors: Any) -> NDArray[np.int64]:
    """From rows of four channels to what `_layout.shapes` calls `Rgba`."""
    channels = np.clip(np.asarray(colors, float), 0, 255) * COLOR_UNIT + 0.5
    return channels.astype("<u2", order="C").view("<i8")[..., 0]  # type: ignore[no-any-return]


def from_rgba(colors: NDArray[np.int64]) -> Floats:
    return np.ascontiguousarray(colors).view("<u2").reshape(-1, 4) / COLOR_UNIT  # type: ignore[no-any-return]


def batches_of(
    shapes: Array, vertices: Array, indices: Array, materials: Sequence[Material]
) -> list[Batch]:
    """Each run of shapes of one kind and texture is a batch. None shares the arrays' memory."""
    if not len(shapes):
        return []
    changes = np.flatnonzero(np.diff(shapes["kind"]) | np.diff(shapes["texture"])) + 1
    starts, index_starts = (np.append(0, shapes[end]) for end in ("end", "indices_end"))
    batches: list[Batch] = []
    for i, j in pairwise([0, *changes.tolist(), len(shapes)]):
        run, own = shapes[i:j], vertices[starts[i] : starts[j]]
        points = as_plane(own["position"].copy())
        numbers = indices[index_starts[i] : index_starts[j]].astype(np.intp) - starts[i]
        if run["kind"][0] == MESH:
            texture = None
            if (number := run["texture"][0]) != NONE:
                image, smooth, repeats = materials[number]
                texture = Texture(image, as_plane(own["uv"].copy()), smooth, repeats)
            batches.append(
                Triangles(points, from_rgba(own["color"]), numbers.reshape(-1, 3), texture)
            )
            continue
        fill, edge, light = (from_rgba(run[name]) for name in ("fill", "edge", "light"))
        width, spot, reach = (run[name].copy() for name in ("edge_width", "spot", "reach"))
        paint = Paint(fill, edge, width, light, as_plane(spot), reach)
        if run["kind"][0] == STROKE:
            batches.append(Strokes(points, own["radius"].copy(), run["end"] - starts[i], paint))
        else:
            batches.append(Polygons(points, numbers, run["indices_end"] - index_starts[i], paint))
    return batches


class PackedBatches:
    """A `ShapeList` at `address`, and the materials that its meshes number."""

    def __init__(self, batches: Iterable[Batch]) -> None:
        self.materials: list[Material] = []
        batches = [batch for batch in batches if len(batch.points)]
        self._vertices = np.zeros(sum(len(batch.points) for batch in batches), dtype_of(Vertex))
        shapes, indices = [np.zeros(0, dtype_of(PlainShape))], [np.zeros(0, np.int32)]
        first = first_index = 0
        for batch in batches:
            own, numbers = self._pack(batch, self._vertices[first : first + len(batch.points)])
            own["end"] += first
            own["indices_end"] += first_index
            shapes.append(own)
            indices.append((numbers + first).astype(np.int32))
            first, first_index = first + len(batch.points), first_index + len(numbers)
        self._shapes = np.concatenate(shapes, dtype=dtype_of(PlainShape))
        self._indices = np.concatenate(indices)
        headers = tuple(map(header_of, (self._shapes, self._vertices, self._indices)))
        self._list = np.array([headers], dtype_of(ShapeList))
        self.address: int = self._list.ctypes.data

    def _pack(self, batch: Batch, vertices: Array) -> tuple[Array, Array]:
        """Fill in its vertices, and return its shapes and indices, counted from its own start."""
        vertices["position"] = as_points(batch.points)
        if isinstance(batch, Triangles):
            shapes, corners = np.zeros(1, dtype_of(PlainShape)), np.ravel(batch.corners)
            shapes["kind"], shapes["texture"] = MESH, len(self.materials) if batch.texture else NONE
            shapes["end"], shapes["indices_end"] = len(vertices), len(corners)
            vertices["color"] = to_rgba(batch.colors)
            if texture := batch.texture:
                vertices["uv"] = as_points(texture.uvs)
                self.materials.append(Material(texture.image, texture.smooth, texture.repeats))
            return shapes, corners
        shapes, paint = np.zeros(len(batch.ends), dtype_of(PlainShape)), batch.paint
        for name in ("fill", "edge", "light"):
            shapes[name] = to_rgba(getattr(paint, name))
        shapes["edge_width"], shapes["reach"] = paint.edge_width, paint.reach
        shapes["spot"] = as_points(paint.spot)
        if isinstance(batch, Strokes):
            shapes["kind"], shapes["end"], vertices["radius"] = STROKE, batch.ends, batch.radii
            return shapes, np.zeros(0, np.int32)
        shapes["kind"], shapes["indices_end"] = POLYGON, batch.ends
        shapes["end"] = np.append(0, batch.ring_ends)[batch.ends]
        return shapes, batch.ring_ends
