"""Turns colours into pixels, and lays blocks of them on the picture."""

from pliant._compiler.lang import inline, kernel, prefetch
from pliant._compiler.lang.pixel_colors import (
    Colors,
    all_opaque,
    mix,
    mix_three,
    over_opaque,
    over_translucent,
    put,
    solid,
)
from pliant._compiler.lang.pixel_vectors import (
    greater,
    lane_numbers,
    lesser,
    load_reals,
    reals,
    store_reals,
    whole_reals,
)
from pliant._layout.canvas import Brush, Canvas
from pliant._layout.rows import WIDTH, Reals, Vec
from pliant._layout.shapes import COLOR_UNIT, PlainShape

ROWS_AHEAD = 6
FULL = 255 * COLOR_UNIT
PER_FULL = round(2**40 / (FULL * COLOR_UNIT))
"""A channel times an alpha, times this, is the premultiplied byte with 40 bits below it."""


@inline
def clamp_index(value: float, high: int) -> int:
    """Round down to a whole number from 0 to `high`. NaN gives 0."""
    value, most = value if value > 0.0 else 0.0, float(high)
    return int(value if value < most else most)


@inline
def saturate(values: Reals) -> Reals:
    """From 0 to 1. NaN gives 0."""
    return lesser(greater(values, 0.0), 1.0)


@inline
def pixel_of(c: Canvas, color: int, alpha: int) -> int:
    """In the picture's order, with red, green and blue multiplied by `alpha`."""
    factor, half = alpha * PER_FULL, 1 << 39
    return (
        (((color & 0xFFFF) * factor + half) >> 40) << c.red_shift
        | (((color >> 16 & 0xFFFF) * factor + half) >> 40) << c.green_shift
        | (((color >> 32 & 0xFFFF) * factor + half) >> 40) << c.blue_shift
        | (((color >> 48) * (FULL * PER_FULL) + half) >> 40) << 24
    )


@inline
def premultiplied(c: Canvas, color: int) -> int:
    return pixel_of(c, color, color >> 48)


@inline
def load_brush(c: Canvas, shape: PlainShape) -> None:
    brush = c.brush
    brush.fill, brush.edge_width = premultiplied(c, shape.fill), shape.edge_width
    brush.is_lit = shape.reach > 0.0
    brush.edge = premultiplied(c, shape.edge) if shape.edge_width > 0.0 else 0
    if brush.is_lit:
        brush.light = premultiplied(c, shape.light)
        store_reals(brush.spot_x, 0, lane_numbers() + (0.5 - shape.spot.x))
        store_reals(brush.spot_y, 0, reals(0.5 - shape.spot.y))
        store_reals(brush.per_reach, 0, reals(1.0 / max(shape.reach, 0.1)))


@kernel
def lay_with_care(c: Canvas, x: int, y: int, colors: Colors) -> None:
    """Where the picture is translucent, or ends within the block."""
    at, count = y * c.pitch + x, c.width - x
    if count >= WIDTH:
        over_translucent(c.pixels, at, colors)
        return
    for k in range(count):
        c.spare[k] = c.pixels[at + k] | (0xFF << 24 if c.opaque else 0)
    over_translucent(c.spare, 0, colors)
    for k in range(count):
        c.pixels[at + k] = c.spare[k]


@inline
def lay(c: Canvas, x: int, y: int, colors: Colors) -> None:
    """Composite the block that starts at a pixel of the picture."""
    at = y * c.pitch + x
    if x + WIDTH <= c.width and (c.opaque or all_opaque(c.pixels, at)):
        over_opaque(c.pixels, at, colors)
    else:
        lay_with_care(c, x, y, colors)


@kernel
def prefetch_rows(c: Canvas, x: int, top: int, bottom: int) -> None:
    """Rows lie too far apart for the processor to foresee, so it would wait for each in turn."""
    for y in range(top, bottom):
        prefetch(c.pixels, y * c.pitch + x)


@inline
def prefetch_below(c: Canvas, x: int, y: int) -> None:
    prefetch(c.pixels, (y + ROWS_AHEAD) * c.pitch + x + WIDTH // 2)


@inline
def fill_at(brush: Brush, x: int, y: int) -> Colors:
    """The light's share is (1 - (distance from the spot / reach)^2)^2."""
    if not brush.is_lit:
        return solid(brush.fill)
    dx = (whole_reals(x) + load_reals(brush.spot_x, 0)) * load_reals(brush.per_reach, 0)
    dy = (whole_reals(y) + load_reals(brush.spot_y, 0)) * load_reals(brush.per_reach, 0)
    near = greater(1.0 - dy * dy - dx * dx, 0.0)
    return mix(solid(brush.fill), solid(brush.light), near * near)


@inline
def shade(c: Canvas, x: int, y: int, inner: Reals) -> None:
    """Paint a block of which the fill covers the shares `inner`."""
    lay(c, x, y, mix(solid(0), fill_at(c.brush, x, y), inner))


@inline
def shade_edged(c: Canvas, x: int, y: int, inner: Reals, outer: Reals) -> None:
    """Fill and edge together cover `outer`."""
    lay(c, x, y, mix_three(fill_at(c.brush, x, y), inner, solid(c.brush.edge), outer, solid(0)))


@kernel
def fill_box(c: Canvas, low: Vec, high: Vec, color: int) -> None:
    left, right = clamp_index(low.x, c.width), clamp_index(high.x, c.width)
    pixel = pixel_of(c, color, FULL)
    for y in range(clamp_index(low.y, c.height), clamp_index(high.y, c.height)):
        at, end = y * c.pitch + left, y * c.pitch + right
        while at + WIDTH <= end:
            put(c.pixels, at, solid(pixel))
            at += WIDTH
        for rest in range(at, end):
            c.pixels[rest] = pixel
