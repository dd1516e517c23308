"""Mixing colours, and laying them over pixels (Porter and Duff's "over")."""

from pliant._kernels.lang import inline, kernel
from pliant._kernels.layout.canvas import Canvas, Ink

FULL = 128
"""A whole share. Seven bits keep the product with a channel clear of the sign bit."""
CHANNELS = 0x00FF_00FF_00FF_00FF
HALVES = 0x0040_0040_0040_0040
ALPHA = 0xFF << 48


@inline
def within(value: float, high: int) -> int:
    """Round down to a whole number from 0 to `high`. NaN gives 0."""
    return (int(value) if value < high else high) if value > 0.0 else 0


@inline
def averaged(weighted: int) -> int:
    """The colour in a sum of colours whose weights add up to at most `FULL`."""
    return ((weighted + HALVES) >> 7) & CHANNELS


@inline
def widened(pixel: int) -> int:
    return (pixel & 0x00FF00FF) | ((pixel & 0xFF00FF00) << 24)


@inline
def narrowed(color: int) -> int:
    return (color | (color >> 24)) & 0xFFFFFFFF


@kernel
def over_translucent(color: int, under: int) -> int:
    """The picture is not premultiplied, so what shows through is weighed by its own alpha."""
    alpha = color >> 48
    through = (under >> 48) * (255 - alpha) / 255.0
    mixed = within(alpha + through + 0.5, 255) << 48
    for shift in range(0, 48, 16):
        total = ((color >> shift) & 255) * 255.0 + ((under >> shift) & 255) * through
        mixed |= within(total / (alpha + through) + 0.5, 255) << shift
    return mixed


@inline
def lay(c: Canvas, at: int, color: int) -> None:
    alpha = color >> 48
    if alpha == 255:
        c.pixels[at] = narrowed(color)
    elif alpha > 0:
        under = widened(c.pixels[at])
        if c.opaque or under >= ALPHA:
            total = color + averaged(under * ((255 - alpha) >> 1))
            c.pixels[at] = narrowed(total | ALPHA)
        else:
            c.pixels[at] = narrowed(over_translucent(color, under))


@kernel
def shade(c: Canvas, ink: Ink, x: int, y: int, inner: int, outer: int) -> None:
    """Paint a pixel of which the fill covers the share `inner`, and fill and edge `outer`."""
    fill = ink.fill
    if ink.reach > 0.0:
        dx, dy = x + 0.5 - ink.spot.x, y + 0.5 - ink.spot.y
        near = 1.0 - (dx * dx + dy * dy) / (ink.reach * ink.reach)
        if near > 0.0:
            lit = int(near * near * FULL + 0.5)
            fill = averaged(fill * (FULL - lit) + ink.light * lit)
    if inner < FULL:
        fill = averaged(fill * inner + ink.edge * (outer - inner))
    lay(c, y * c.pitch + x, fill)
