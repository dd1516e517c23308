"""Emitters as spouts, and drains as grates."""

from pliant._compiler.lang import kernel, vec
from pliant._kernels.maths import clamp, normalize, perp, vmax, vmin
from pliant._kernels.shapes.colors import bolder, either, faded, shaded
from pliant._kernels.shapes.output import add_point, add_polygon, add_segment, style_edge
from pliant._kernels.shapes.view import in_sight, project, turned
from pliant._layout.drawing import Drawing
from pliant._layout.rows import Vec
from pliant._layout.shapes import PlainShape
from pliant._layout.state import State

BAR_PITCH, MOST_BARS = 9.0, 200.0
"""The first is in dots."""


@kernel
def _add_block(d: Drawing, start: Vec, run: Vec, half: Vec, color: int) -> PlainShape:
    """A rectangle from the middle of one side."""
    add_point(d, start - half, 0.0)
    add_point(d, start + half, 0.0)
    add_point(d, start + run + half, 0.0)
    add_point(d, start + run - half, 0.0)
    return add_polygon(d, color)


@kernel
def add_emitters(d: Drawing, s: State) -> None:
    """A pipe behind the mouth, with a band in the colour that it pours, and a lip."""
    for k in range(len(s.emitters)):
        emitter = s.emitters[k]
        look, liquid, mouth = (
            d.looks[emitter.style],
            s.liquids[emitter.owner],
            project(d, emitter.position),
        )
        half = (0.5 * emitter.width + 0.4 * liquid.spacing) * d.viewport.scale
        unit = 0.25 * half + 0.6 * liquid.spacing * d.viewport.scale
        if look.visible and in_sight(d, mouth, mouth, half + 6.0 * unit):
            back = -turned(d, normalize(emitter.velocity + s.settings.gravity * 1e-9)[0])
            side, metal = perp(back), either(look.color, bolder(d, d.viewport.stone, 0.25))
            style_edge(
                d,
                _add_block(d, mouth, back * (4.5 * unit), side * half, metal),
                look,
                d.viewport.dot,
            )
            _add_block(
                d,
                mouth - side * (0.5 * half),
                back * (4.5 * unit),
                side * (0.14 * half),
                shaded(metal, 0.3),
            )
            band = faded(either(emitter.color, liquid.color), 1.0 if emitter.open else 0.3)
            _add_block(d, mouth + back * (2.2 * unit), back * (0.9 * unit), side * half, band)
            lip = _add_block(
                d,
                mouth - back * (0.3 * unit),
                back * (1.3 * unit),
                side * (half + 0.4 * unit),
                shaded(metal, 0.2),
            )
            style_edge(d, lip, look, d.viewport.dot)


@kernel
def add_drains(d: Drawing, s: State) -> None:
    """A faint box, with bars the short way across."""
    for k in range(len(s.drains)):
        drain, dot = s.drains[k], d.viewport.dot
        a, b = (
            project(d, drain.position - drain.size * 0.5),
            project(d, drain.position + drain.size * 0.5),
        )
        look, low, size = d.looks[drain.style], vmin(a, b), vmax(a - b, b - a)
        if look.visible and in_sight(d, low, low + size, dot):
            color = faded(either(look.color, d.viewport.ink), 0.4 if drain.open else 0.15)
            along = vec(size.x, 0.0) if size.x > size.y else vec(0.0, size.y)
            box = _add_block(
                d, low + (size - along) * 0.5, along, (size - along) * 0.5, faded(color, 0.2)
            )
            style_edge(d, box, look, dot)
            box.edge = either(look.edge, color)
            gaps = int(clamp(max(size.x, size.y) / (BAR_PITCH * dot), 2.0, MOST_BARS))
            for bar in range(1, gaps):
                start = low + along * (bar / gaps)
                add_segment(d, start, start + size - along, 0.7 * dot, color)
