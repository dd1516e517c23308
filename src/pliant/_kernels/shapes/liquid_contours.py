"""Traces each layer of the field by marching squares, smooths the rings, and fits them to solids.

Holes are given to their outer rings in the order of the scan, as by Suzuki and Abe.
"""

from pliant._compiler.lang import append, inline, kernel, resize, vec
from pliant._kernels.maths import TINY, closest_t, cross, dot, norm, normalize, perp, vmax, vmin
from pliant._kernels.shapes.liquid_field import SURFACE, place_of_node, to_grid
from pliant._layout.drawing import ContourPoint, Drawing
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

RIGHT, DOWN, LEFT, UP = range(4)
SMOOTHING_PASSES = 10
SLACK = 0.45
"""Cells by which smoothing may move a point. On a small ring it is less, or that would vanish."""
SNAP, FACING_SNAP = 0.7, 1.1
"""Cells from a solid within which a point is moved on to it; and if the liquid faces the solid."""
FACING = -0.6
"""It does if the cosine between their normals is less than this."""


@inline
def step_of(d: Drawing, way: int) -> int:
    return (d.field.width if way & 1 else 1) * (1 - (way & 2))


@inline
def joins_diagonally(layer: int, one: int, other: int) -> bool:
    """In a cell whose other two corners are of these layers. Any liquid prevails over air."""
    return layer > min(one, other)


@inline
def outward(d: Drawing, point: ContourPoint) -> Vec:
    along = d.contour_points[point.after].position - d.contour_points[point.before].position
    return -perp(normalize(along)[0])


@inline
def is_fixed(point: ContourPoint) -> bool:
    return dot(point.normal, point.normal) > 0.0


@inline
def _add_crossing(d: Drawing, n: int, way: int, ring: int) -> None:
    i, m = append(d.contour_points), n + step_of(d, way)
    point, node, other = d.contour_points[i], d.nodes[n], d.nodes[m]
    point.is_inner = other.layer != NONE
    here, there = node.fullness - SURFACE, SURFACE - other.fullness
    if point.is_inner:
        here, there = node.most - node.second, other.most - other.second
    start = place_of_node(d, n)
    point.position = start + (place_of_node(d, m) - start) * (
        (here + TINY) / (here + there + 2 * TINY)
    )
    point.before, point.after, point.ring = i - 1, i + 1, ring
    point.node, point.beyond, point.way = n, m, way
    node.traced |= 1 << way
    d.crossings[4 * n + way] = i


@kernel
def _trace(d: Drawing, n: int, way: int, outer: int) -> None:
    """A hole in `outer`, or an outer ring if that is `NONE`."""
    k, layer, first = append(d.contours), d.nodes[n].layer, len(d.contour_points)
    while d.nodes[n].traced >> way & 1 == 0:
        _add_crossing(d, n, way, k)
        ahead, aside = n + step_of(d, (way + 1) & 3), step_of(d, way)
        is_joined = joins_diagonally(layer, d.nodes[ahead].layer, d.nodes[n + aside].layer)
        if d.nodes[ahead + aside].layer == layer and (d.nodes[ahead].layer == layer or is_joined):
            n, way = ahead + aside, (way + 3) & 3
        elif d.nodes[ahead].layer == layer:
            n = ahead
        else:
            way = (way + 1) & 3
    ring, end = d.contours[k], len(d.contour_points)
    ring.points.first, ring.points.end, ring.layer = first, end, layer
    ring.outer, ring.next = k, NONE
    if outer != NONE:
        ring.outer, ring.next = outer, d.contours[outer].next
        d.contours[outer].next = k
    d.contour_points[first].before, d.contour_points[end - 1].after = end - 1, first
    for i in range(first, end):
        point = d.contour_points[i]
        point.slack = SLACK * (1.0 if point.is_inner else min((end - first) / 30.0, 1.0))


@kernel
def nearest_on(d: Drawing, solid: int, point: Vec) -> tuple[Vec, float]:
    """The normal of a solid's surface, and the distance from that."""
    capsule = d.solids[solid]
    arm, run = point - capsule.a, capsule.b - capsule.a
    normal, distance = normalize(arm - run * closest_t(arm, run))
    return normal, distance - capsule.radius


@kernel
def _snap(d: Drawing, point: ContourPoint) -> None:
    """Its new place goes in `crossing`. A body hides the liquid's end, which so need not move."""
    node, other = d.nodes[point.node], d.nodes[point.beyond]
    wall = node.wall if node.wall_gap < other.wall_gap else other.wall
    body = node.body if node.body_gap < other.body_gap else other.body
    point.crossing, point.normal = point.position, vec(0.0, 0.0)
    point.is_bare = not point.is_inner and other.winding == 0
    if body != NONE and not point.is_inner:
        normal, gap = nearest_on(d, body, point.position)
        point.is_bare &= gap > (SNAP if dot(normal, outward(d, point)) < FACING else 0.0)
        point.slack *= point.is_bare or node.winding != 0
    if wall != NONE and not point.is_inner:
        normal, gap = nearest_on(d, wall, point.position)
        if gap < (FACING_SNAP if dot(normal, outward(d, point)) < FACING else SNAP):
            point.crossing, point.normal = point.position - normal * gap, normal
            point.is_bare = False


@inline
def _smoothed(d: Drawing, point: ContourPoint) -> Vec:
    """Where a surface ends on a solid, it slides until the two meet squarely."""
    before, after = d.contour_points[point.before], d.contour_points[point.after]
    pull = (before.position + after.position) * 0.5 - point.position
    if is_fixed(point):
        if is_fixed(before) == is_fixed(after) or before.is_inner or after.is_inner:
            return point.position
        pull = (after.position if is_fixed(before) else before.position) - point.position
        pull -= point.normal * dot(pull, point.normal)
    elif point.is_inner and not (before.is_inner and after.is_inner):
        return point.position
    move = point.position + pull * 0.65 - point.crossing
    return point.crossing + move * min(point.slack / (norm(move) + TINY), 1.0)


@kernel
def _close_junctions(d: Drawing) -> None:
    """Where two layers and the air share a cell, the line between the layers goes on to the air."""
    points = d.contour_points
    for i in range(len(points)):
        point = points[i]
        if point.is_inner and not points[point.after].is_inner:
            twin = points[d.crossings[4 * point.beyond + (point.way ^ 2)]]
            one, other = points[point.after], points[twin.before]
            point.position = twin.position = (one.position + other.position) * 0.5
            point.normal = twin.normal = one.normal


@inline
def within_bounds(d: Drawing, s: State, point: Vec) -> Vec:
    if not s.settings.bounded:
        return point
    return vmin(vmax(point, to_grid(d, s.settings.low)), to_grid(d, s.settings.high))


@kernel
def corner_between(a: ContourPoint, b: ContourPoint) -> tuple[bool, Vec]:
    """Whether two points lie on surfaces that meet at a corner nearby, and where."""
    sine = cross(a.normal, b.normal)
    if abs(sine) < 0.3:
        return False, a.position
    along = dot(b.position - a.position, b.normal) / sine
    return abs(along) < 2.0, a.position + perp(a.normal) * along


@kernel
def trace_contours(d: Drawing, s: State) -> bool:
    """False if some array needs more room first."""
    nodes, points, width, sides = d.nodes, d.contour_points, d.field.width, 0
    for n in range(len(nodes) - width):
        sides += (nodes[n].layer != nodes[n + 1].layer) + (nodes[n].layer != nodes[n + width].layer)
    if not resize(points, 2 * sides) & resize(d.contours, sides // 2):
        return False
    resize(points, 0)
    resize(d.contours, 0)
    outer = NONE
    for n in range(width, len(nodes) - width):
        node = nodes[n]
        if node.layer != NONE and nodes[n - 1].layer != node.layer:
            if node.traced >> LEFT & 1 == 0:
                _trace(d, n, LEFT, NONE)
            outer = d.contours[points[d.crossings[4 * n + LEFT]].ring].outer
        if (
            node.layer != NONE
            and nodes[n + 1].layer != node.layer
            and node.traced >> RIGHT & 1 == 0
        ):
            _trace(d, n, RIGHT, outer)
    for i in range(len(points)):
        _snap(d, points[i])
    for i in range(len(points)):
        points[i].position = points[i].crossing
    for _ in range(SMOOTHING_PASSES):
        for i in range(len(points)):
            points[i].smoothed = _smoothed(d, points[i])
        for i in range(len(points)):
            points[i].position = points[i].smoothed
    for i in range(len(points)):
        points[i].position = within_bounds(d, s, points[i].position)
    _close_junctions(d)
    return True
