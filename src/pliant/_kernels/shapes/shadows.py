"""Soft shadows, from the distance to the shapes that cast them, on a coarse grid.

The grid is drawn as one mesh, so shadows that overlap are no darker, and any painter can draw them.
"""

from math import floor

from pliant._compiler.lang import inline, kernel, resize, vec
from pliant._kernels.maths import clamp, closest_t, cross, norm, vmax, vmin
from pliant._kernels.shapes.colors import faded
from pliant._kernels.shapes.output import add_mesh, add_mesh_point, add_quad
from pliant._kernels.shapes.view import project, turned
from pliant._layout.drawing import Drawing
from pliant._layout.looks import SceneryLook
from pliant._layout.rows import NONE, Vec
from pliant._layout.shapes import COLOR_UNIT, MESH, STROKE

MOST_CELLS = 200
"""Along the picture's diagonal."""
PENUMBRA = 2.0
"""In cells."""
HEIGHT = 30.0
"""In cells. On a floor, what is so far above it casts half the shadow."""


@inline
def _node_range(d: Drawing, low: Vec, high: Vec) -> tuple[int, int, int, int]:
    grid = d.shadow_grid
    right, bottom = float(grid.width), float(grid.height)
    return (
        int(clamp(low.x + 1.0, 0.0, right)),
        int(clamp(low.y + 1.0, 0.0, bottom)),
        int(clamp(high.x + 1.0, 0.0, right)),
        int(clamp(high.y + 1.0, 0.0, bottom)),
    )


@inline
def _on_grid(d: Drawing, vertex: int) -> Vec:
    return d.out.vertices[vertex].position / d.shadow_grid.cell - d.shadow_grid.origin


@kernel
def _splat_side(d: Drawing, a: Vec, b: Vec, radius: float, strength: float, sign: int) -> None:
    """A side of a filled shape also adds its `sign` to the winding numbers at its right."""
    reach = vec(radius + PENUMBRA, radius + PENUMBRA)
    left, top, right, bottom = _node_range(d, vmin(a, b) - reach, vmax(a, b) + reach)
    for y in range(top, bottom):
        row = y * d.shadow_grid.width
        for x in range(left, right):
            arm, node = vec(float(x), float(y)) - a, d.shadow_nodes[row + x]
            u = clamp((norm(arm - (b - a) * closest_t(arm, b - a)) - radius) / PENUMBRA, 0.0, 1.0)
            node.shade = max(node.shade, strength * (1.0 - u * u * (3.0 - 2.0 * u)))
        if sign != 0 and (a.y <= y) != (b.y <= y):
            x = int(max(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y) + 1.0, 0.0))
            if x < d.shadow_grid.width:
                d.shadow_nodes[row + x].winding += sign if a.y < b.y else -sign


@inline
def _splat_ring(d: Drawing, first: int, end: int, sign: int) -> None:
    for i in range(first, end):
        _splat_side(d, _on_grid(d, i), _on_grid(d, i + 1 if i + 1 < end else first), 0.0, 1.0, sign)


@inline
def _winding_sign(d: Drawing, first: int, end: int) -> int:
    area, origin = 0.0, _on_grid(d, first)
    for i in range(first + 1, end - 1):
        area += cross(_on_grid(d, i) - origin, _on_grid(d, i + 1) - origin)
    return 1 if area > 0.0 else -1


@inline
def _splat_shape(d: Drawing, n: int) -> None:
    shape, indices = d.out.shapes[n], d.out.indices
    first = d.out.shapes[n - 1].end if n else 0
    first_index = d.out.shapes[n - 1].indices_end if n else 0
    if shape.kind == MESH:
        for i in range(first_index, shape.indices_end, 3):
            a, b = _on_grid(d, indices[i]), _on_grid(d, indices[i + 1])
            c = _on_grid(d, indices[i + 2])
            for start, end in ((a, b), (b, c), (c, a)):
                _splat_side(d, start, end, 0.0, 1.0, 1 if cross(b - a, c - a) > 0.0 else -1)
    elif shape.fill >> 48 < 160 * COLOR_UNIT or shape.end == first:  # a glow casts none
        return
    elif shape.kind == STROKE:
        for i in range(first, shape.end):
            radius = d.out.vertices[i].radius / d.shadow_grid.cell
            ends = _on_grid(d, i), _on_grid(d, min(i + 1, shape.end - 1))
            _splat_side(d, ends[0], ends[1], radius, min(0.3 + radius, 1.0), 0)
    else:
        sign = _winding_sign(d, first, indices[first_index])
        for i in range(first_index, shape.indices_end):
            _splat_ring(d, first, indices[i], sign)
            first = indices[i]


@kernel
def cast_shadows(d: Drawing, look: SceneryLook, first_shape: int) -> bool:
    """Of the shapes from that one on. False if the grid needs more room."""
    view, grid = d.viewport, d.shadow_grid
    size, offset = view.high - view.low, turned(d, look.offset) * view.scale
    grid.cell = max(look.softness * view.scale / PENUMBRA, norm(size) / MOST_CELLS, 1.0)
    # It keeps its place in the world, so that a moving camera does not make shadows shimmer.
    anchor = project(d, vec(0.0, 0.0)) / grid.cell
    corner = (view.low - offset) / grid.cell - anchor
    grid.origin = anchor + vec(float(floor(corner.x)), float(floor(corner.y)))
    grid.width, grid.height = int(size.x / grid.cell) + 3, int(size.y / grid.cell) + 3
    if not resize(d.shadow_nodes, grid.width * grid.height):
        return False
    for i in range(len(d.shadow_nodes)):
        node = d.shadow_nodes[i]
        node.shade, node.winding, node.vertex = 0.0, 0, NONE
    for n in range(first_shape, len(d.out.shapes)):
        _splat_shape(d, n)
    for y in range(grid.height):
        winding = 0
        for i in range(y * grid.width, (y + 1) * grid.width):
            winding += d.shadow_nodes[i].winding
            if winding != 0:
                d.shadow_nodes[i].shade = 1.0
    return True


@kernel
def _vertex_at(d: Drawing, look: SceneryLook, x: int, y: int) -> int:
    grid = d.shadow_grid
    node = d.shadow_nodes[y * grid.width + x]
    if node.vertex == NONE:
        place, shade = (grid.origin + vec(float(x), float(y))) * grid.cell, float(node.shade)
        if look.on_floor:
            level = project(d, vec(0.0, look.floor)).y
            height = max(level - place.y, 0.0)
            place = vec(place.x, level) + look.slant * height
            shade /= 1.0 + (height / (HEIGHT * grid.cell)) ** 2
        node.vertex, place = len(d.out.vertices), place + turned(d, look.offset) * d.viewport.scale
        add_mesh_point(d, place, faded(look.color, shade), vec(0.0, 0.0))
    return node.vertex


@kernel
def add_shadows(d: Drawing, look: SceneryLook) -> None:
    grid, nodes = d.shadow_grid, d.shadow_nodes
    lowest = project(d, vec(0.0, look.floor)).y / grid.cell - grid.origin.y + 1.0
    for y in range(
        int(clamp(lowest, 0.0, grid.height - 1.0)) if look.on_floor else grid.height - 1
    ):
        for x in range(grid.width - 1):
            i, below = y * grid.width + x, (y + 1) * grid.width + x
            if (
                nodes[i].shade + nodes[i + 1].shade + nodes[below].shade + nodes[below + 1].shade
                > 0
            ):
                a, b = _vertex_at(d, look, x, y), _vertex_at(d, look, x + 1, y)
                add_quad(d, a, b, _vertex_at(d, look, x + 1, y + 1), _vertex_at(d, look, x, y + 1))
    add_mesh(d, NONE)
