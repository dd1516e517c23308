"""Polygons, by the exact area of each pixel that they cover.

Each side adds to the cells that it crosses the change in coverage there, and a running sum along
a row then gives the coverage itself. The fill's is kept in x, and that of fill and edge in y.
"""

from pliant._kernels.lang import inline, kernel, vec
from pliant._kernels.layout.canvas import Canvas, Ink
from pliant._kernels.layout.rows import Vec
from pliant._kernels.maths import cross, dot, perp, split
from pliant._kernels.paint.pixels import FULL, fill_run, shade, within

MITRE = 2.0
"""The furthest that a corner of the edge sticks out, in widths of the edge."""


@inline
def ramp(t: float) -> float:
    """The integral of `clamp(t, 0, 1)`."""
    return 0.0 if t < 0.0 else 0.5 * t * t if t < 1.0 else t - 0.5


@kernel
def add_side(c: Canvas, a: Vec, b: Vec, layer: Vec, width: int, height: int) -> None:
    if a.y > b.y:
        a, b, layer = b, a, -layer
    if not a.y < b.y:
        return
    slope = (b.x - a.x) / (b.y - a.y)
    for y in range(within(a.y, height), within(b.y + 1.0, height)):
        top, bottom = max(a.y, float(y)), min(b.y, y + 1.0)
        enters, leaves = a.x + (top - a.y) * slope, a.x + (bottom - a.y) * slope
        left, right = min(enters, leaves), max(enters, leaves) + 1e-6
        so_far = 0.0
        for x in range(within(left, width), within(right + 1.0, width) + 1):
            covered = 1.0
            if x < right:
                covered = (ramp(x + 1.0 - left) - ramp(x + 1.0 - right)) / (right - left)
            c.areas[y * (width + 1) + x] += layer * ((covered - so_far) * (bottom - top))
            so_far = covered


@kernel
def add_ring(c: Canvas, first: int, end: int, grow: float, corner: Vec, w: int, h: int) -> None:
    """Add a ring's sides, and those of the ring `grow` to its right."""
    point = c.points[end - 1]
    behind = split(point - c.points[max(end - 2, first)])[0]
    inner = outer = point
    for i in range(first, end + 1):
        following = c.points[i if i < end else first]
        ahead = split(following - point)[0]
        mitre = perp(behind + ahead) / max(1.0 + dot(behind, ahead), 2.0 / MITRE**2)
        here = point - corner
        beside = here - mitre * grow
        if i > first:
            add_side(c, inner, here, vec(1.0, 0.0), w, h)
            add_side(c, outer, beside, vec(0.0, 1.0), w, h)
        inner, outer, behind, point = here, beside, ahead, following


@kernel
def paint_row(c: Canvas, ink: Ink, row: int, left: int, right: int, y: int) -> None:
    """Sum the cells from `row + left` on, clearing them. Coverage holds from one to the next."""
    covered = nothing = vec(0.0, 0.0)
    x = left
    while x < right:
        covered += c.areas[row + x]
        c.areas[row + x] = nothing
        end = x + 1
        while end < right and c.areas[row + end].x == 0.0 and c.areas[row + end].y == 0.0:
            end += 1
        inner = within(abs(covered.x) * FULL + 0.5, FULL)
        outer = max(within(abs(covered.y) * FULL + 0.5, FULL), inner)
        if inner == FULL:
            fill_run(c, ink, x, end, y)
        elif outer > 0:
            for column in range(x, end):
                shade(c, ink, column, y, inner, outer)
        x = end
    c.areas[row + right] = nothing


@kernel
def paint_polygon(c: Canvas, ink: Ink, ring: int, first: int) -> None:
    """The first ring is the outer one, and says which way is out."""
    low = high = last = c.points[c.indices[ring] - 1]
    origin, area = last, 0.0
    for i in range(first, c.indices[ink.end - 1]):
        p = c.points[i]
        low, high = vec(min(low.x, p.x), min(low.y, p.y)), vec(max(high.x, p.x), max(high.y, p.y))
        if i < c.indices[ring]:
            area += cross(last - origin, p - origin)
        last = p
    pad = MITRE * ink.edge_width
    left, top = within(low.x - pad, c.width), within(low.y - pad, c.height)
    width = within(high.x + pad + 1.0, c.width) - left
    height = within(high.y + pad + 1.0, c.height) - top
    if width <= 0 or height <= 0:
        return
    grow = ink.edge_width if area > 0.0 else -ink.edge_width
    for k in range(ring, ink.end):
        add_ring(c, first, c.indices[k], grow, vec(left, top), width, height)
        first = c.indices[k]
    for y in range(height):
        paint_row(c, ink, y * (width + 1) - left, left, left + width, top + y)


@kernel
def paint_polygons(c: Canvas) -> None:
    ring = 0
    for n in range(len(c.inks)):
        paint_polygon(c, c.inks[n], ring, c.indices[ring - 1] if ring else 0)
        ring = c.inks[n].end
