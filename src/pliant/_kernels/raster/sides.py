"""Sums a polygon's coverage by signed-area accumulation, which is exact for each pixel.

    coverage = |sum over sides of (signed height in the row) (share of the pixel right of the side)|

Sides are cut into a piece for each row, `WIDTH` sides at a time. A piece adds its term to the
blocks of pixels that it crosses, and marks them in `crossed`. Blocks further right get its whole
height, so that is noted once in `carries`, and summed along the row.
"""

from pliant._compiler.lang import inline, kernel, lowest_bit, vec
from pliant._compiler.lang.pixel_vectors import (
    abs_reals,
    floor_reals,
    greater,
    lane_numbers,
    lesser,
    load_reals,
    positive,
    spread_real,
    store_real,
    store_reals,
    store_whole,
)
from pliant._kernels.maths import TINY, clamp, dot, norm, perp
from pliant._layout.canvas import BATCH, PIECE_COLUMNS, Canvas
from pliant._layout.rows import WIDTH, Reals, Rows, Vec
from pliant._layout.shapes import Vertex

MITRE_LIMIT = 2.0
"""The furthest that a corner of the edge sticks out, in widths of the edge."""
INNER, OUTER = range(2)
"""What the fill covers, and what fill and edge do. Each block has cells for each."""
WHOLE = 1024
"""The height of a row. Heights are whole numbers, so what a ring adds it takes away exactly."""
LEAST_SPAN = 1 / 512
"""An upright side is taken to lean by this much of a pixel, to keep a divisor off zero."""
FAR = 16_000.0
"""Pixels above or below its tile, within which single precision holds a corner's height."""
MOST_CORNERS = BATCH * WIDTH
FIRST, LAST, RISE, PAST, SPAN, WEIGHT = range(0, PIECE_COLUMNS * BATCH, BATCH)
"""The columns of `pieces`."""


@inline
def share_right_of(past: Reals, span: Reals) -> Reals:
    """`span` times the mean of clamp(t, 0, 1), for t from `past - span` to `past`."""
    past = lesser(greater(past, 0.0), span + 1.0)
    near, far = lesser(past, 1.0), greater(past - span, 0.0)
    return (near * near - far * far) * 0.5 + (past - near)


@kernel
def add_pieces(c: Canvas, remaining: int, layer: int) -> None:
    """Those that have a bit."""
    pieces = c.pieces
    while remaining:
        k, remaining = lowest_bit(remaining), remaining & remaining - 1
        block, last = pieces[FIRST + k], pieces[LAST + k]
        c.carries[2 * last + layer] += pieces[RISE + k]
        past = lane_numbers() + spread_real(pieces, PAST + k)
        span, weight = spread_real(pieces, SPAN + k), spread_real(pieces, WEIGHT + k)
        while True:
            at = WIDTH * (2 * block + layer)
            store_reals(c.cells, at, load_reals(c.cells, at) + share_right_of(past, span) * weight)
            c.crossed[block >> 6] |= 1 << (block & 63)
            if block >= last:
                break
            block, past = block + 1, past + float(WIDTH)


@inline
def within(values: Reals, low: float, high: float) -> Reals:
    return lesser(greater(values, low), high)


@inline
def snapped(ys: Reals) -> Reals:
    return floor_reals(within(ys, -1e9, 1e9) * float(WHOLE) + 0.5) * (1.0 / WHOLE)


@inline
def note_pieces(c: Canvas, k: int, row: Reals, enters: Reals, leaves: Reals, rise: Reals) -> None:
    most, start = c.tile.blocks - 1.0, row * float(c.tile.blocks)
    left, span = (
        within(lesser(enters, leaves), -1e15, 1e15),
        lesser(abs_reals(leaves - enters), 1e15) + LEAST_SPAN,
    )
    first = floor_reals(within(left * (1.0 / WIDTH), 0.0, most))
    store_whole(c.pieces, FIRST + k, start + first)
    store_whole(
        c.pieces, LAST + k, start + floor_reals(within((left + span) * (1.0 / WIDTH), 0.0, most))
    )
    store_whole(c.pieces, RISE + k, rise)
    store_reals(c.pieces, PAST + k, first * float(WIDTH) + 1.0 - left)
    store_reals(c.pieces, SPAN + k, span)
    store_reals(c.pieces, WEIGHT + k, rise / span)


@kernel
def add_sides(c: Canvas, corners: int, layer: int) -> None:
    """Those between the first corners in `xs` and `ys`."""
    noted = bits = 0
    for i in range(0, corners - 1, WIDTH):
        x, run = load_reals(c.xs, i), load_reals(c.xs, i + 1) - load_reals(c.xs, i)
        y, next_y = snapped(load_reals(c.ys, i)), snapped(load_reals(c.ys, i + 1))
        low, high = (
            greater(lesser(y, next_y), 0.0),
            lesser(greater(y, next_y), float(c.tile.height)),
        )
        slope, sign = run / (next_y - y), within((next_y - y) * 1e9, -float(WHOLE), float(WHOLE))
        row, enters = floor_reals(low), x + (low - y) * slope
        active = positive(high - low) & (1 << min(corners - 1 - i, WIDTH)) - 1
        while active:
            reached = lesser(row + 1.0, high)
            leaves = x + (reached - y) * slope
            note_pieces(c, noted, row, enters, leaves, (reached - low) * sign)
            bits, noted = bits | active << noted, noted + WIDTH
            if noted == BATCH:
                add_pieces(c, bits, layer)
                noted = bits = 0
            row, low, enters = row + 1.0, reached, leaves
            active &= positive(high - row)
    add_pieces(c, bits, layer)


@inline
def note_corner(c: Canvas, k: int, point: Vec) -> None:
    store_real(c.xs, k, point.x)
    store_real(c.ys, k, point.y)


@inline
def level_with_tile(c: Canvas, point: Vec, other: Vec) -> Vec:
    """The nearest point toward `other` that is neither above the tile nor below it."""
    y = clamp(point.y, 0.0, float(c.tile.height))
    share = clamp((y - point.y) / (other.y - point.y + TINY), 0.0, 1.0)
    return vec(point.x + (other.x - point.x) * share, y)


@inline
def note_side(c: Canvas, corners: int, a: Vec, b: Vec, layer: int) -> int:
    """Go on from `a`, the last corner, to `b`. Returns the new number of corners."""
    if c.tile.is_far:
        note_corner(c, corners, level_with_tile(c, a, b))
        corners, b = corners + 1, level_with_tile(c, b, a)
    note_corner(c, corners, b)
    if corners < MOST_CORNERS:
        return corners + 1
    add_sides(c, corners + 1, layer)
    note_corner(c, 0, b)
    return 1


@kernel
def add_ring(c: Canvas, v: Rows[Vertex], first: int, end: int) -> None:
    point, corners = v[end - 1].position - c.tile.corner, 1
    note_corner(c, 0, point)
    for i in range(first, end):
        following = v[i].position - c.tile.corner
        corners, point = note_side(c, corners, point, following, INNER), following
    add_sides(c, corners, INNER)


@inline
def way_between(a: Vec, b: Vec) -> Vec:
    nudged = b - a + vec(TINY, 0.0)
    return nudged * (1.0 / norm(nudged))


@kernel
def add_border(c: Canvas, v: Rows[Vertex], first: int, end: int, grow: float) -> None:
    """Add the ring that lies `grow` to the right of this one."""
    point, corners = v[end - 1].position, 1
    behind, outer = way_between(v[max(end - 2, first)].position, point), point
    for i in range(first, end + 1):
        following = v[i if i < end else first].position
        ahead = way_between(point, following)
        reach = grow / max(1.0 + dot(behind, ahead), 2.0 / MITRE_LIMIT**2)
        beside = point - c.tile.corner - perp(behind + ahead) * reach
        if i > first:
            corners = note_side(c, corners, outer, beside, OUTER)
        else:
            note_corner(c, 0, beside)
        outer, behind, point = beside, ahead, following
    add_sides(c, corners, OUTER)
