"""Draws strokes with round ends and joints, from a distance field.

For a pixel at the distance d from the nearest segment: coverage = clamp(radius + 1/2 - d, 0, 1).
"""

from math import sqrt

from pliant._compiler.lang import inline, kernel, prefetch, vec
from pliant._compiler.lang.pixel_vectors import (
    greater,
    lane_numbers,
    lesser,
    load_reals,
    positive,
    reals,
    sqrt_reals,
    store_reals,
)
from pliant._kernels.maths import closest_t, cross, dot, norm, normalize, vmax, vmin
from pliant._kernels.raster.pixels import clamp_index, prefetch_below, saturate, shade, shade_edged
from pliant._layout.canvas import Canvas
from pliant._layout.rows import WIDTH, Reals, Rows, Vec
from pliant._layout.shapes import Vertex

# Segments overlap at their joints, so a stroke is measured whole before any of it is painted.
MEASURE, PAINT, BOTH = range(3)
VAST = 1e4
"""Pixels. A stroke of a greater radius needs double precision, and is straight within a block."""


@inline
def depths_of(radii: Reals, squared_distances: Reals) -> Reals:
    """How far each pixel is inside the fill. A hairline covers no more of one than its width."""
    return lesser(radii + 0.5 - sqrt_reals(squared_distances), radii + radii)


@inline
def shade_by_depth(c: Canvas, x: int, y: int, depths: Reals, edge_width: float) -> None:
    if edge_width > 0.0:
        shade_edged(c, x, y, saturate(depths), saturate(depths + edge_width))
    else:
        shade(c, x, y, saturate(depths))


@kernel
def paint_disc(c: Canvas, center: Vec, radius: float) -> None:
    edge_width = c.brush.edge_width
    reach = radius + edge_width + 0.5
    left = clamp_index(center.x - reach + 0.5, c.width)
    right = clamp_index(center.x + reach + 0.5, c.width)
    top = clamp_index(center.y - reach + 0.5, c.height)
    for y in range(top, clamp_index(center.y + reach + 0.5, c.height)):
        dy = y + 0.5 - center.y
        if reach > WIDTH:
            half = sqrt(max(reach * reach - dy * dy, 0.0))
            left = clamp_index(center.x - half + 0.5, c.width)
            right = clamp_index(center.x + half + 0.5, c.width)
        x = left
        while x < right:
            dx = lane_numbers() + (x + 0.5 - center.x)
            prefetch_below(c, x, y)
            shade_by_depth(c, x, y, depths_of(reals(radius), dx * dx + dy * dy), edge_width)
            x += WIDTH


@kernel
def vast_depths(a: Vertex, b: Vertex, arm: Vec) -> Reals:
    """From the depths at the block's two ends. `arm` is from `a` to its first pixel."""
    run = b.position - a.position
    along = closest_t(arm, run)
    reach, aside = a.radius + (b.radius - a.radius) * along + 0.5, arm - run * along
    next_arm = arm + vec(float(WIDTH), 0.0)
    slope = (norm(aside) - norm(next_arm - run * closest_t(next_arm, run))) / WIDTH
    return lane_numbers() * slope + (reach - norm(aside))


@inline
def visit_segment(c: Canvas, a: Vertex, b: Vertex, job: int) -> None:
    """Visit the blocks near a segment, a column at a time, so that a row costs only two products.

    Those that keep depths in `cells` lie on a fixed grid, and count from the outside of the edge.
    """
    start, radius, edge_width = a.position, a.radius, c.brush.edge_width
    pad = max(radius, b.radius) + edge_width + 0.5
    if pad <= 0.5:
        return
    way, length = normalize(b.position - start)
    taper, per_run = (b.radius - radius) / max(length, 1e-6), 1.0 / (abs(way.x) + 1e-9)
    slope = way.y * (per_run if way.x > 0.0 else -per_run)
    half = (pad + 0.5 * WIDTH * abs(way.y)) * per_run
    low, high = vmin(start, b.position) - vec(pad, pad), vmax(start, b.position) + vec(pad, pad)
    x, right = clamp_index(low.x + 0.5, c.width), clamp_index(high.x + 0.5, c.width)
    x, pitch = x if job == BOTH else x & -WIDTH, c.width + WIDTH - 1 & -WIDTH
    while x < right:
        middle = start.y + (x + 0.5 * WIDTH - start.x) * slope
        y = clamp_index(max(middle - half, low.y) + 0.5, c.height)
        bottom = clamp_index(min(middle + half, high.y) + 0.5, c.height)
        arm, rows, steps = vec(x + 0.5, y + 0.5) - start, reals(0.0), lane_numbers() * way.x
        # Each end has a sum of its own, which is small, and so precise, near that end.
        past_start, past_end = steps + dot(arm, way), steps + (dot(arm, way) - length)
        beside = lane_numbers() * way.y + cross(arm, way)
        while y < bottom:
            if job == PAINT:
                depths = load_reals(c.cells, y * pitch + x) - edge_width
                store_reals(c.cells, y * pitch + x, reals(0.0))
            elif pad > VAST:
                depths = vast_depths(a, b, vec(arm.x, y + 0.5 - start.y))
            else:
                along, aside = past_start + rows * way.y, beside - rows * way.x
                past = lesser(along, 0.0) + greater(past_end + rows * way.y, 0.0)
                radii = lesser(greater(along, 0.0), length) * taper + radius
                depths = depths_of(radii, past * past + aside * aside)
            if job == MEASURE:
                deepest = greater(depths + edge_width, load_reals(c.cells, y * pitch + x))
                store_reals(c.cells, y * pitch + x, deepest)
                prefetch(c.pixels, y * c.pitch + x)
            elif job == BOTH or positive(depths + edge_width):
                prefetch_below(c, x, y)
                shade_by_depth(c, x, y, depths, edge_width)
            y, rows = y + 1, rows + 1.0
        x += WIDTH


@kernel
def paint_segment(c: Canvas, a: Vertex, b: Vertex) -> None:
    visit_segment(c, a, b, BOTH)


@kernel
def paint_line(c: Canvas, v: Rows[Vertex], first: int, end: int) -> None:
    for i in range(first, end - 1):
        visit_segment(c, v[i], v[i + 1], MEASURE)
    for i in range(first, end - 1):
        visit_segment(c, v[i], v[i + 1], PAINT)


@inline
def paint_stroke(c: Canvas, v: Rows[Vertex], first: int, end: int) -> None:
    if end - first > 2:
        paint_line(c, v, first, end)
    elif end - first == 2 or v[first].radius + c.brush.edge_width > VAST:
        paint_segment(c, v[first], v[end - 1])
    else:
        paint_disc(c, v[first].position, v[first].radius)
