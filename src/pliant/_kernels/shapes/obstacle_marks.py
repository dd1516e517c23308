"""Marks on an obstacle's surface: the studs that run round a conveyor, and a one-way's solid side.

Both go once round it as a positive spin does: round a polygon, or along a line and back.
"""

from math import floor, pi

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import (
    angle_between,
    clamp,
    cross,
    direction,
    dot,
    norm,
    normalize,
    perp,
    rotate,
    vmax,
    vmin,
)
from pliant._kernels.shapes.output import add_disc, add_segment
from pliant._kernels.shapes.view import FARTHEST, in_sight, turned
from pliant._layout.drawing import Drawing
from pliant._layout.rows import Vec
from pliant._layout.span import Span
from pliant._layout.state import State
from pliant._layout.tables import SOLID_SIDE, Obstacle

FEWEST_STUDS, MOST_STUDS = 4, 4096
STUD_SPACING, LEAST_SPACING = 1.2, 14.0
"""At the least: as a multiple of half the obstacle's thickness, and in dots."""
CHORD = 0.2
"""Of an arc, in radians."""
BAR = 2.0
"""In dots: half the width of the line along a solid side."""


@inline
def _count_sides(obstacle: Obstacle, points: Span) -> int:
    count = points.end - points.first
    return count if obstacle.closed else max(2 * count - 2, 1)


@inline
def _corner(s: State, obstacle: Obstacle, points: Span, k: int) -> Vec:
    sides = _count_sides(obstacle, points)
    k = k % sides
    return s.obstacle_points[points.first + (k if obstacle.closed else min(k, sides - k))].offset


@kernel
def _side(s: State, obstacle: Obstacle, points: Span, k: int) -> tuple[Vec, Vec, float]:
    """Its two ends, and the angle by which the surface then turns outward round the second."""
    a, b = _corner(s, obstacle, points, k), _corner(s, obstacle, points, k + 1)
    count = points.end - points.first
    if not obstacle.closed and (k + 2 == count or k + 1 == _count_sides(obstacle, points)):
        return a, b, pi if count > 1 else 2.0 * pi
    return a, b, max(angle_between(b - a, _corner(s, obstacle, points, k + 2) - b), 0.0)


@kernel
def _pixel(d: Drawing, center: Vec, turn: Vec, offset: Vec, shift: Vec) -> Vec:
    """Of a point of the obstacle, shifted by some pixels. Both are as at angle 0."""
    pixel = center + turned(d, rotate(offset * d.viewport.scale + shift, turn))
    return vmax(vmin(pixel, vec(FARTHEST, FARTHEST)), vec(-FARTHEST, -FARTHEST))


@inline
def _stud_spacing(d: Drawing, perimeter: float, half: float) -> float:
    """Their number is a power of two, so that a zoom leaves those that remain in their places."""
    least = max(STUD_SPACING * half, LEAST_SPACING * d.viewport.dot / d.viewport.scale)
    count = FEWEST_STUDS
    while count < MOST_STUDS and perimeter >= 2 * count * least:
        count *= 2
    return perimeter / count


@kernel
def add_conveyor_studs(
    d: Drawing, s: State, i: int, center: Vec, turn: Vec, surface: float, color: int
) -> None:
    """The `center` and the distance from its points to its `surface` are in pixels."""
    obstacle, points, perimeter, area = s.obstacles[i], d.obstacles[i].points, 0.0, 0.0
    for k in range(_count_sides(obstacle, points)):
        a, b, bend = _side(s, obstacle, points, k)
        perimeter, area = perimeter + norm(b - a) + bend * obstacle.radius, area + 0.5 * cross(a, b)
    scale, dot_size = d.viewport.scale, d.viewport.dot
    if not perimeter * scale > LEAST_SPACING * dot_size:
        return
    half = obstacle.radius + abs(area) / perimeter
    spacing = _stud_spacing(d, perimeter, half)
    size = clamp(0.14 * half * scale, 1.6 * dot_size, 3.0 * dot_size)
    # On a thin line they stand out, or those that go and those that return would meet.
    out = surface - 2.2 * size if half * scale > 4.0 * size else surface
    travel = obstacle.surface_travel - obstacle.surface_speed * s.settings.dt * d.lag
    along = clamp(travel - spacing * floor(travel / spacing), 0.0, spacing)
    for k in range(_count_sides(obstacle, points)):
        a, b, bend = _side(s, obstacle, points, k)
        way, length = normalize(b - a)
        margin = clamp(-out / scale, 0.0, 0.5 * length)  # keeps them within a sharp corner
        while along < length + bend * obstacle.radius:
            beyond = direction((along - length) / obstacle.radius if along > length else 0.0)
            offset = a + way * clamp(along, margin, length - margin)
            place = _pixel(d, center, turn, offset, rotate(perp(way), beyond) * -out)
            if in_sight(d, place, place, size):
                add_disc(d, place, size, color)
            along += spacing
        along -= length + bend * obstacle.radius


@kernel
def add_solid_side(
    d: Drawing, s: State, i: int, center: Vec, turn: Vec, surface: float, color: int
) -> None:
    obstacle, points, half = s.obstacles[i], d.obstacles[i].points, BAR * d.viewport.dot
    out = surface - half
    for k in range(_count_sides(obstacle, points)):
        a, b, bend = _side(s, obstacle, points, k)
        outward, chords = -perp(normalize(b - a)[0]), int(bend / CHORD) + 1 if out > half else 0
        last = _pixel(d, center, turn, a, outward * out)
        for chord in range(chords + 1):  # the side, and then the arc round its end
            normal = rotate(outward, direction(bend * chord / max(chords, 1)))
            end = _pixel(d, center, turn, b, normal * out)
            if dot(normal, obstacle.one_way) > SOLID_SIDE:
                add_segment(d, last, end, half, color)
            last = end
