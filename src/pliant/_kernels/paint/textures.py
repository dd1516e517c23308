"""Reading a colour from a picture, by its nearest texel or by bilinear filtering."""

from pliant._kernels.lang import inline, kernel
from pliant._kernels.layout.canvas import Canvas
from pliant._kernels.layout.rows import Vec
from pliant._kernels.paint.pixels import FULL, averaged, widened, within

FURTHEST = 1 << 30


@inline
def between(first: int, second: int, share: int) -> int:
    return averaged(first * (FULL - share) + second * share)


@inline
def texel_at(c: Canvas, place: Vec) -> int:
    """Beyond the picture its edge goes on, unless it repeats along x."""
    width, last_row = c.texture_width, c.texture_height - 1
    x = place.x - width * within(place.x / width, FURTHEST) if c.repeats else place.x
    if not c.smooth:
        return widened(c.texels[within(place.y, last_row) * width + within(x, width - 1)])
    across = within((x + 0.5) * FULL + 0.5, width * FULL + FULL - 1)
    down = within((place.y - 0.5) * FULL + 0.5, last_row * FULL)
    left, right, top = (across >> 7) - 1, across >> 7, down >> 7
    if left < 0:
        left = width - 1 if c.repeats else 0
    if right == width:
        right = 0 if c.repeats else width - 1
    upper, lower, share = top * width, min(top + 1, last_row) * width, across & (FULL - 1)
    above = between(widened(c.texels[upper + left]), widened(c.texels[upper + right]), share)
    below = between(widened(c.texels[lower + left]), widened(c.texels[lower + right]), share)
    return between(above, below, down & (FULL - 1))


@kernel
def tinted(color: int, tint: int) -> int:
    product = 0
    for shift in range(0, 64, 16):
        product |= ((((color >> shift) & 255) * (((tint >> shift) & 255) + 1)) >> 8) << shift
    return product
