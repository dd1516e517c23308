"""Obstacles, in a muted colour, and sensors and one-way obstacles, which are translucent."""

from math import pi

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import cross, direction, norm, rotate
from pliant._kernels.shapes.colors import SENSOR, bolder, either, faded, shaded
from pliant._kernels.shapes.curves import mitre, neighbours
from pliant._kernels.shapes.obstacle_marks import add_conveyor_studs, add_solid_side
from pliant._kernels.shapes.output import add_disc, add_point, add_polygon, add_shape, set_edge
from pliant._kernels.shapes.skins import add_obstacle_skin
from pliant._kernels.shapes.view import (
    between,
    has_own_edge,
    in_pixels,
    in_sight,
    project,
    turned,
)
from pliant._layout.drawing import Drawing, DrawnObstacle
from pliant._layout.looks import Look
from pliant._layout.rows import NONE, Vec
from pliant._layout.shapes import STROKE
from pliant._layout.state import State
from pliant._layout.tables import Obstacle

THINNEST = 1.6
"""In dots: half the width of a line of no radius."""
RIM = 1.6
"""In dots."""
STUDS = 5
"""The marks that show a disc turning."""


@inline
def may_show(d: Drawing, drawn: DrawnObstacle, position: Vec, turn: Vec, reach: float) -> bool:
    middle = project(d, position + rotate((drawn.low + drawn.high) * 0.5, turn))
    half = (drawn.high - drawn.low) * (0.55 * d.viewport.scale)
    half = half * abs(turn.x) + vec(half.y, half.x) * (abs(turn.y) + 1e-3)
    return in_sight(d, middle - half, middle + half, reach)


@inline
def colors_of(d: Drawing, obstacle: Obstacle, look: Look) -> tuple[int, int]:
    """Its fill and edge. One that is given a colour is drawn solid."""
    if obstacle.sensor and look.color == NONE:
        return faded(SENSOR, 0.12), either(look.edge, faded(SENSOR, 0.45))
    one_way = norm(obstacle.one_way) > 0.0
    color = either(look.color, faded(d.viewport.stone, 0.45) if one_way else d.viewport.stone)
    return color, either(look.edge, bolder(d, color, 0.2))


@kernel
def add_inset_ring(d: Drawing, count: int, inset: float) -> None:
    """`path`, drawn in by so much, or by as much as it has room for."""
    path, area, perimeter = d.path, 0.0, 1e-100
    for i in range(count):
        here, after = path[i].position, path[neighbours(i, count, True)[1]].position
        area += cross(here - path[0].position, after - path[0].position) / 2.0
        perimeter += norm(after - here)
    inset = min(inset, abs(area) / perimeter) * (1.0 if area > 0.0 else -1.0)
    for i in range(count):
        before, following = neighbours(i, count, True)
        outward = mitre(path[before].position, path[i].position, path[following].position)
        add_point(d, path[i].position - outward * inset, 0.0)


@kernel
def add_studs(d: Drawing, center: Vec, turn: Vec, radius: float, fill: int) -> None:
    step = direction(2 * pi / STUDS)
    for _ in range(STUDS):
        add_disc(d, center + turned(d, turn) * (0.62 * radius), 0.13 * radius, shaded(fill, -0.4))
        turn = rotate(turn, step)


@kernel
def add_obstacle(d: Drawing, s: State, i: int) -> None:
    obstacle, points, prepared = s.obstacles[i], d.obstacles[i].points, d.obstacle_looks[i]
    look, radius, count = (
        d.looks[obstacle.style],
        obstacle.radius * d.viewport.scale,
        points.end - points.first,
    )
    position = between(d, obstacle.previous, obstacle.position)
    turn = direction(obstacle.angle + (obstacle.previous_angle - obstacle.angle) * d.lag)
    width, thinnest = in_pixels(d, look.edge_width, RIM * d.viewport.dot), THINNEST * d.viewport.dot
    half = in_pixels(d, look.width, 2.0 * max(radius, thinnest * (1 + (count == 1)))) / 2.0
    if not may_show(d, d.obstacles[i], position, turn, 1.1 * radius + half + 4.0 * width):
        return
    if prepared.skin != NONE:
        add_obstacle_skin(d, d.skins[prepared.skin], project(d, position), turn, look)
        return
    # The default edge lies within the obstacle, so that what rests on it is seen to touch.
    inset, rounded = 0.0 if has_own_edge(look) else width, prepared.rounded
    fill, edge = colors_of(d, obstacle, look)
    count = rounded.end - rounded.first if rounded.end else count
    for k in range(count):
        offset = (
            d.forms[rounded.first + k]
            if rounded.end
            else s.obstacle_points[points.first + k].offset
        )
        d.path[k].position = project(d, position + rotate(offset, turn))
    if obstacle.closed:
        add_inset_ring(d, count, inset)
        set_edge(add_polygon(d, fill), edge, width)
    else:
        for k in range(count):
            add_point(d, d.path[k].position, max(half - inset, 0.0))
        set_edge(add_shape(d, STROKE, fill), edge, width)
    surface = radius if obstacle.closed else half
    mark = shaded(
        either(look.color, d.viewport.stone), 0.45 if d.viewport.contrast > 0.0 else -0.45
    )
    if norm(obstacle.one_way) > 0.0:
        add_solid_side(d, s, i, project(d, position), turn, surface, mark)
    if obstacle.surface_speed != 0.0 or obstacle.surface_travel != 0.0:
        add_conveyor_studs(d, s, i, project(d, position), turn, surface, mark)
    turns = obstacle.spin != 0.0 or obstacle.angle != 0.0 or obstacle.previous_angle != 0.0
    if count == 1 and turns:
        add_studs(d, d.path[0].position, turn, radius, fill)


@kernel
def add_obstacles(d: Drawing, s: State, first: int, end: int) -> None:
    """In the order made, as a drawing has them."""
    for i in range(first, end):
        if d.looks[s.obstacles[i].style].visible:
            add_obstacle(d, s, i)
