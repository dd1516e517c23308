"""Plane geometry for kernels.

A name that ends in `_wide` is the same function on `WIDTH` lanes at once.
Angles use series, not the system's library, whose last bits differ from one machine to the next.
"""

from math import floor, pi, sqrt

from pliant._compiler.lang import inline, kernel, maximum, minimum, sqrt_wide, vec, wide_vec
from pliant._layout.rows import Vec, Wide, WideVec

TINY = 1e-150
"""Keeps a divisor off zero. Its square is still a normal number."""


@inline
def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y


@inline
def cross(a: Vec, b: Vec) -> float:
    return a.x * b.y - a.y * b.x


@inline
def perp(a: Vec) -> Vec:
    """A quarter turn, from +x toward +y."""
    return vec(-a.y, a.x)


@inline
def norm(a: Vec) -> float:
    return sqrt(a.x * a.x + a.y * a.y)


@inline
def normalize(a: Vec) -> tuple[Vec, float]:
    """Direction and length. A zero vector points along +x, so coincident points can part."""
    nudged = vec(a.x + TINY, a.y)
    length = norm(nudged)
    return nudged / length, length


@inline
def rotate(a: Vec, by: Vec) -> Vec:
    """The complex product: `a` turned by the angle of `by`, and scaled by its length."""
    return a * by.x + perp(a) * by.y


@inline
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@inline
def vmin(a: Vec, b: Vec) -> Vec:
    return minimum(b, a)


@inline
def vmax(a: Vec, b: Vec) -> Vec:
    return maximum(b, a)


@inline
def closest_t(point: Vec, edge: Vec) -> float:
    """The share of the way along an edge from the origin that is nearest the point."""
    return clamp(dot(point, edge) / (dot(edge, edge) + TINY), 0.0, 1.0)


@inline
def winding(a: Vec, b: Vec) -> int:
    """A directed edge's share of the winding number about the origin."""
    side, below, ends_below = cross(a, b), a.y <= 0.0, b.y <= 0.0
    return (below != ends_below) * ((below & (side > 0.0)) - (ends_below & (side < 0.0)))


@inline
def dot_wide(a: WideVec, b: WideVec) -> Wide:
    return a.x * b.x + a.y * b.y


@inline
def cross_wide(a: WideVec, b: WideVec) -> Wide:
    return a.x * b.y - a.y * b.x


@inline
def perp_wide(a: WideVec) -> WideVec:
    return wide_vec(-a.y, a.x)


@inline
def normalize_wide(a: WideVec) -> tuple[WideVec, Wide]:
    nudged = wide_vec(a.x + TINY, a.y)
    length = sqrt_wide(dot_wide(nudged, nudged))
    return nudged * (1.0 / length), length


@inline
def closest_t_wide(points: WideVec, edges: WideVec) -> Wide:
    return minimum(maximum(dot_wide(points, edges) / (dot_wide(edges, edges) + TINY), 0.0), 1.0)


@kernel
def angle_between(a: Vec, b: Vec) -> float:
    """The signed turn from `a` to `b`, in (-pi, pi]: halve it thrice, then Gregory's series."""
    sine, cosine = cross(a, b), dot(a, b)
    t = sine / (abs(cosine) + sqrt(sine * sine + cosine * cosine) + TINY)
    t /= 1.0 + sqrt(1.0 + t * t)
    t /= 1.0 + sqrt(1.0 + t * t)
    series = 0.0
    for k in range(10, -1, -1):
        series = 1.0 / (2 * k + 1) - t * t * series
    acute = 8.0 * t * series
    return acute if cosine >= 0.0 else (pi if sine >= 0.0 else -pi) - acute


@inline
def wrap(angle: float) -> float:
    """The same direction, as an angle within half a turn of 0."""
    return angle - 2.0 * pi * floor(angle / (2.0 * pi) + 0.5)


@kernel
def direction(angle: float) -> Vec:
    """(cos, sin), by Taylor's series for a quarter of the angle."""
    t = 0.25 * wrap(angle)
    sine = cosine = 1.0
    for k in range(16, 0, -2):
        sine = 1.0 - sine * t * t * (1.0 / (k * (k + 1)))
        cosine = 1.0 - cosine * t * t * (1.0 / (k * (k - 1)))
    quarter = vec(cosine, sine * t)
    half = rotate(quarter, quarter)
    return rotate(half, half)
