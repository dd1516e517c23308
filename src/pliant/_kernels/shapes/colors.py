"""The default colours, and the ways in which they are varied."""

from pliant._compiler.lang import inline, kernel
from pliant._layout.drawing import Drawing
from pliant._layout.shapes import COLOR_UNIT

RGB = 0xFFFF_FFFF_FFFF
ALPHA = 0x7FFF << 48
_PAIR = 0x0000_FFFF_0000_FFFF
_HALVES = 0x0000_8000_0000_8000


def _opaque(red: int, green: int, blue: int) -> int:
    return (red | green << 16 | blue << 32 | 255 << 48) * COLOR_UNIT


WHITE, SUNLIGHT = _opaque(255, 255, 255), _opaque(255, 252, 240)
SHADOW = _opaque(28, 16, 58)  # a little blue, which keeps dark colours from going muddy
AMBER, HEMP = _opaque(255, 190, 72), _opaque(214, 170, 112)
MUSCLE, SENSOR = _opaque(238, 92, 112), _opaque(96, 200, 255)
PUPIL, BLUSH = _opaque(44, 26, 56), _opaque(255, 118, 140)
TENSION, COMPRESSION = _opaque(255, 72, 64), _opaque(64, 156, 255)


@inline
def blend(first: int, second: int, share: float) -> int:
    """Two channels at a time. A share of NaN counts as 0."""
    weight = int((min(share, 1.0) if share > 0.0 else 0.0) * 65536.0)
    even = (first & _PAIR) * (65536 - weight) + (second & _PAIR) * weight + _HALVES
    odd = (first >> 16 & _PAIR) * (65536 - weight) + (second >> 16 & _PAIR) * weight + _HALVES
    return (even >> 16 & _PAIR) | (odd >> 16 & _PAIR) << 16


@kernel
def shaded(color: int, shade: float) -> int:
    """Lighter, or darker if `shade` is negative."""
    goal = SUNLIGHT if shade > 0.0 else SHADOW
    return blend(color, goal & RGB | color & ALPHA, abs(shade))


@inline
def bolder(d: Drawing, color: int, share: float) -> int:
    """Further from the background, if that is known."""
    return shaded(color, share * d.viewport.contrast)


@inline
def faded(color: int, share: float) -> int:
    """With that share of its alpha."""
    return color & RGB | int((color >> 48) * share + 0.5) << 48


@inline
def speckled(color: int, share: float) -> int:
    """Darker by a little, and warmer."""
    red = int((color & 0xFFFF) * (1.0 - 0.16 * share))
    return blend(color, color & ALPHA, 0.22 * share) & ~0xFFFF | red


@inline
def either(color: int, default: int) -> int:
    return color if color >= 0 else default


@inline
def own_color(column: int, default: int) -> int:
    """From the `color` of a particle or a link."""
    if column < 0:
        return default
    red, green, blue = column >> 24, column >> 16 & 255, column >> 8 & 255
    return (red | green << 16 | blue << 32 | (column & 255) << 48) * COLOR_UNIT
