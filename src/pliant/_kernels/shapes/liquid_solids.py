"""Carries the field of liquid up to the solids that it meets, and across the bodies in it."""

from pliant._compiler.lang import append, indices, inline, kernel, overflowed, resize, vec
from pliant._kernels.maths import TINY, clamp, closest_t, direction, norm, rotate, vmax, vmin
from pliant._kernels.shapes.liquid_field import SURFACE, from_grid, inner_range, to_grid
from pliant._kernels.shapes.liquid_splats import ramp
from pliant._kernels.shapes.view import between
from pliant._layout.drawing import Drawing, FieldNode
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

NEAR = 1.5
"""Cells from a solid, within which it takes the place of some of a node's particles."""
TOUCHING = 1.1
"""Cells."""


@kernel
def _is_met(s: State, layer: int, mask: int) -> bool:
    met = False
    for k in range(len(s.liquids)):
        met |= s.liquids[k].mask & layer != 0 and s.liquids[k].layer & mask != 0
    return met


@inline
def _stops_liquid(s: State, k: int) -> bool:
    return not s.obstacles[k].sensor and _is_met(s, s.obstacles[k].layer, s.obstacles[k].mask)


@kernel
def first_obstacle_met(s: State) -> int:
    """Those before it are scenery, which lies behind the liquids."""
    for k in range(len(s.obstacles) if len(s.liquids) else 0):
        if _stops_liquid(s, k):
            return k
    return len(s.obstacles)


@kernel
def _add_solid(d: Drawing, start: Vec, end: Vec, thickness: float, is_body: bool) -> None:
    """Note it at the nodes that it is the nearest to."""
    a, b, radius, row = to_grid(d, start), to_grid(d, end), thickness / d.field.cell, NONE
    reach, run, width = radius + NEAR, b - a, d.field.width
    low, high = vmin(a, b), vmax(a, b)
    top, bottom = inner_range(low.y - reach, high.y + reach, d.field.height)
    if high.x + reach < 0.0 or low.x - reach > width:
        return
    per_rise = 1.0 / (run.y if run.y != 0.0 else TINY)
    for y in range(top, bottom):
        one = a.x + run.x * clamp((y - reach - a.y) * per_rise, 0.0, 1.0)
        other = a.x + run.x * clamp((y + reach - a.y) * per_rise, 0.0, 1.0)
        left, right = inner_range(min(one, other) - reach, max(one, other) + reach, width)
        for x in range(left, right):
            node, arm = d.nodes[y * width + x], vec(float(x), float(y)) - a
            gap = norm(arm - run * closest_t(arm, run)) - radius
            if gap < min(node.body_gap if is_body else node.wall_gap, NEAR):
                row = append(d.solids) if row == NONE else row
                if is_body:
                    node.body_gap, node.body = gap, row
                else:
                    node.wall_gap, node.wall = gap, row
    if row != NONE:
        solid = d.solids[row]
        solid.a, solid.b, solid.radius = a, b, radius


@inline
def _place(d: Drawing, s: State, p: int) -> Vec:
    return between(d, s.particles[p].previous, s.particles[p].position)


@kernel
def _add_edge(d: Drawing, s: State, p: int, q: int, is_body: bool) -> bool:
    """Returns whether liquids meet it."""
    met = _is_met(s, s.particles[p].layer, s.particles[p].mask)
    if met:
        radius = min(s.particles[p].radius, s.particles[q].radius)
        _add_solid(d, _place(d, s, p), _place(d, s, q), radius, is_body)
    return met


@kernel
def _add_winding(d: Drawing, a: Vec, b: Vec) -> None:
    """At the first node past where a side of an outline crosses each row."""
    top, bottom = inner_range(min(a.y, b.y), max(a.y, b.y), d.field.height)
    for y in range(top, bottom):
        x = a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y))
        n = y * d.field.width + inner_range(x, x, d.field.width)[0]
        d.nodes[n].winding += 1 if b.y > a.y else -1


@kernel
def _add_things(d: Drawing, s: State) -> None:
    for k in range(len(s.outlines)):
        members = d.outlines[k].members
        for i in indices(members):
            p = s.outline_members[i].particle
            q = s.outline_members[i + 1 if i + 1 < members.end else members.first].particle
            if _add_edge(d, s, p, q, True):
                _add_winding(d, to_grid(d, _place(d, s, p)), to_grid(d, _place(d, s, q)))
    for i in range(len(s.links)):
        if s.links[i].solid and not s.links[i].broken:
            _add_edge(d, s, s.links[i].a, s.links[i].b, False)
    for p in range(len(s.particles)):
        if d.particles[p].is_bead and s.particles[p].radius > 0.0 and not s.particles[p].anchor:
            _add_edge(d, s, p, p, True)


@kernel
def _add_walls(d: Drawing, s: State) -> None:
    for k in range(len(s.obstacles)):
        obstacle, points = s.obstacles[k], d.obstacles[k].points
        if _stops_liquid(s, k):
            place = between(d, obstacle.previous, obstacle.position)
            turn = direction(obstacle.angle + (obstacle.previous_angle - obstacle.angle) * d.lag)
            last = points.end - 1 if obstacle.closed else points.first
            a = place + rotate(s.obstacle_points[last].offset, turn)
            for i in indices(points):
                b = place + rotate(s.obstacle_points[i].offset, turn)
                _add_solid(d, a, b, obstacle.radius, False)
                a = b
    if s.settings.bounded:
        low, high = s.settings.low, s.settings.high
        corners = (low, vec(low.x, high.y), high, vec(high.x, low.y))
        for side in range(4):
            _add_solid(d, corners[side], corners[(side + 1) & 3], 0.0, False)


@inline
def _is_in_body(node: FieldNode) -> bool:
    """Or beside one, but not in a wall. `winding` must have been summed along the row."""
    return node.winding != 0 or node.body_gap < min(TOUCHING, node.wall_gap - 0.4)


@inline
def _says_nothing(d: Drawing, y: int, x: int) -> bool:
    """Of the level beside a body: it is dry only for being at a wall, or out of sight."""
    node, across = d.nodes[y * d.field.width + x], from_grid(d, vec(float(x), float(y))).x
    is_seen = d.viewport.low.x < across < d.viewport.high.x
    return node.fullness < SURFACE and (node.wall_gap < NEAR or not is_seen)


@kernel
def _fill_across(d: Drawing, y: int, left: int, right: int) -> None:
    """The nodes between two are as full as the emptier of those, so a body has a waterline."""
    row = y * d.field.width
    source, other = d.nodes[row + left], d.nodes[row + right]
    if _says_nothing(d, y, left) or (
        other.fullness < source.fullness and not _says_nothing(d, y, right)
    ):
        source = other
    for n in range(row + left + 1, row + right):
        node = d.nodes[n]
        if node.fullness < source.fullness:
            node.fullness, node.layer, node.color = source.fullness, source.layer, source.color
            node.most, node.second = source.most, source.second


@kernel
def meet_solids(d: Drawing, s: State) -> bool:
    """False if some array needs more room first. Afterward, nodes in the air have no layer."""
    resize(d.solids, 0)
    _add_things(d, s)
    _add_walls(d, s)
    if overflowed(d.solids):
        return False
    width = d.field.width
    for y in range(1, d.field.height - 1):
        winding = left = 0
        for x in range(1, width):
            node = d.nodes[y * width + x]
            winding += node.winding
            node.winding = winding
            gap = min(node.wall_gap, node.body_gap)
            if gap < NEAR:
                # At a surface, half of what lies within a node's reach is solid.
                node.fullness *= 1.0 + ramp(gap, NEAR, 0.0) ** 2
            if x == width - 1 or not _is_in_body(node):
                if x > left + 1:
                    _fill_across(d, y, left, x)
                left = x
    for n in range(len(d.nodes)):
        if d.nodes[n].fullness < SURFACE:
            d.nodes[n].layer = NONE
    return True
