"""Fills polygons from the coverage that `sides.py` sums up."""

from pliant._compiler.lang import inline, kernel, lowest_bit, vec
from pliant._compiler.lang.pixel_vectors import (
    abs_reals,
    greater,
    lesser,
    load_reals,
    reals,
    store_reals,
    whole_reals,
)
from pliant._kernels.maths import cross, vmax, vmin
from pliant._kernels.raster.pixels import (
    ROWS_AHEAD,
    clamp_index,
    fill_at,
    lay,
    prefetch_below,
    prefetch_rows,
    shade,
    shade_edged,
)
from pliant._kernels.raster.sides import FAR, INNER, MITRE_LIMIT, OUTER, WHOLE, add_border, add_ring
from pliant._layout.canvas import Canvas
from pliant._layout.rows import WIDTH, Reals
from pliant._layout.shapes import ShapeList


@inline
def take(c: Canvas, at: int, carried: int) -> tuple[Reals, int]:
    """The coverage in a block of cells, which it clears, and what is carried past them."""
    total, carry = load_reals(c.cells, WIDTH * at) + whole_reals(carried), c.carries[at]
    store_reals(c.cells, WIDTH * at, reals(0.0))
    c.carries[at] = 0
    return lesser(abs_reals(total) * (1.0 / WHOLE), 1.0), carried + carry


@inline
def paint_run(c: Canvas, x: int, end: int, y: int, filled: int, edged: int) -> None:
    """Blocks that no side crosses, which are covered alike."""
    inner, outer = min(abs(filled), WHOLE), min(max(abs(filled), abs(edged)), WHOLE)
    while x < end:
        prefetch_below(c, x, y)
        if inner == WHOLE:
            lay(c, x, y, fill_at(c.brush, x, y))
        else:
            shade_edged(c, x, y, reals(inner / WHOLE), reals(outer / WHOLE))
        x += WIDTH


@kernel
def paint_cells(c: Canvas, left: int, y: int) -> None:
    """Visit the crossed blocks in order. The carries are back at zero at the end of each row."""
    row = filled = edged = x = 0
    has_edge, blocks, height = c.brush.edge_width > 0.0, c.tile.blocks, c.tile.height
    for word in range((blocks * height + 63) >> 6):
        remaining, c.crossed[word] = c.crossed[word], 0
        while remaining:
            at = 64 * word + lowest_bit(remaining)
            remaining &= remaining - 1
            while at >= row + blocks:
                row, y = row + blocks, y + 1
            painted, x = x + WIDTH, left + (at - row) * WIDTH
            if painted < x and filled | edged:
                paint_run(c, painted, x, y, filled, edged)
            prefetch_below(c, x, y)
            inner, filled = take(c, 2 * at + INNER, filled)
            if has_edge:
                outer, edged = take(c, 2 * at + OUTER, edged)
                shade_edged(c, x, y, inner, greater(outer, inner))
            else:
                shade(c, x, y, inner)


@kernel
def paint_polygon(c: Canvas, listed: ShapeList, first: int, ring: int, rings_end: int) -> None:
    """The first ring is the outer one, and says which way is out."""
    v, outer_end, edge_width = listed.vertices, listed.indices[ring], c.brush.edge_width
    low = high = origin = v[first].position
    for i in range(first + 1, listed.indices[rings_end - 1]):
        low, high = vmin(low, v[i].position), vmax(high, v[i].position)
    pad = MITRE_LIMIT * edge_width
    left, top = clamp_index(low.x - pad, c.width), clamp_index(low.y - pad, c.height)
    width = clamp_index(high.x + pad + 1.0, c.width) - left
    height = clamp_index(high.y + pad + 1.0, c.height) - top
    if width <= 0 or height <= 0:
        return
    tile, area = c.tile, 0.0
    tile.corner, tile.blocks, tile.height = (
        vec(float(left), float(top)),
        (width + WIDTH - 1) // WIDTH,
        height,
    )
    tile.is_far = not (top - FAR < low.y - pad and high.y + pad < top + FAR)
    for x in range(left, left + min(width, 4 * WIDTH) + WIDTH, 2 * WIDTH):
        prefetch_rows(c, x, top, top + min(height, ROWS_AHEAD))
    if edge_width > 0.0:
        for i in range(first + 2, outer_end):
            area += cross(v[i - 1].position - origin, v[i].position - origin)
    for k in range(ring, rings_end):
        end = listed.indices[k]
        if end > first:
            add_ring(c, v, first, end)
            if edge_width > 0.0:
                grow = edge_width if area > 0.0 else -edge_width
                add_border(c, v, first, end, grow)
        first = end
    paint_cells(c, left, top)
