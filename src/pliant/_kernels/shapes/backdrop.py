"""The background or a gradient, which is a shade darker beyond the bounds."""

from math import floor

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import clamp, vmax, vmin
from pliant._kernels.shapes.colors import SHADOW, blend, faded
from pliant._kernels.shapes.output import add_point, add_polygon, add_shape
from pliant._kernels.shapes.scenery import last_of_kind, scenery_look
from pliant._kernels.shapes.view import project
from pliant._layout.drawing import Drawing
from pliant._layout.rows import NONE, Vec
from pliant._layout.scenery import GRADIENT
from pliant._layout.shapes import BOX
from pliant._layout.span import Span
from pliant._layout.state import State

MOST_BANDS = 256


@inline
def nearest_corner(d: Drawing, point: Vec) -> Vec:
    """Of a pixel of the picture."""
    point = vmin(vmax(point, d.viewport.low), d.viewport.high)
    return vec(float(floor(point.x + 0.5)), float(floor(point.y + 0.5)))


@kernel
def add_box(d: Drawing, low: Vec, high: Vec, color: int) -> None:
    add_point(d, low, 0.0)
    add_point(d, high, 0.0)
    add_shape(d, BOX, color)


@inline
def add_gradient(d: Drawing, stops: Span) -> None:
    """As bands, which are painted as quickly as a plain background."""
    size, last = d.viewport.high, stops.end - stops.first - 1
    band = int(size.y) // MOST_BANDS + 1
    for top in range(0, int(size.y), band):
        place = min((top + 0.5 * band) / size.y, 1.0) * last
        above = d.scenery_pieces[stops.first + int(place)].color
        below = d.scenery_pieces[stops.first + min(int(place) + 1, last)].color
        corner = vec(size.x, min(float(top + band), size.y))
        add_box(d, vec(0.0, float(top)), corner, blend(above, below, place - int(place)))


@kernel
def shade_beyond_walls(d: Drawing, s: State) -> None:
    """Over a gradient, only the side walls are shown. What is below the floor is the ground."""
    size = d.viewport.high
    if not s.settings.bounded or last_of_kind(d, s, GRADIENT) == NONE:
        return
    for wall, side in ((s.settings.low, 0.0), (s.settings.high, size.x)):
        x = clamp(project(d, wall).x, 0.0, size.x)
        if abs(x - side) > 1.0:
            for corner in (vec(x, 0.0), vec(side, 0.0), vec(side, size.y), vec(x, size.y)):
                add_point(d, corner, 0.0)
            add_polygon(d, faded(SHADOW, 0.3))


@kernel
def add_backdrop(d: Drawing, s: State) -> None:
    low, high, gradient = d.viewport.low, d.viewport.high, last_of_kind(d, s, GRADIENT)
    if gradient != NONE:
        add_gradient(d, scenery_look(d, s, gradient).pieces)
        return
    if s.settings.bounded:
        a, b = project(d, s.settings.low), project(d, s.settings.high)
        low, high = nearest_corner(d, vmin(a, b)), nearest_corner(d, vmax(a, b))
        if low.x > 0.0 or low.y > 0.0 or high.x < d.viewport.high.x or high.y < d.viewport.high.y:
            add_box(d, d.viewport.low, d.viewport.high, d.viewport.beyond)
    add_box(d, low, high, d.viewport.background)
