"""Splats the liquid that is in sight on a grid, which is fixed in the world so as not to shimmer.

A particle adds (1 - r^2 / REACH^2)^2 to the nodes round it, scaled so that the sum is 1 in the
bulk. Here r is the distance from its streak.
"""

from math import floor, inf, pi, sqrt

from pliant._compiler.lang import inline, kernel, resize, vec
from pliant._kernels.maths import TINY, clamp, dot, vmax, vmin
from pliant._kernels.shapes.liquid_splats import choose_layers, list_splats
from pliant._kernels.shapes.view import project
from pliant._layout.drawing import Drawing, FieldNode, Splat
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

CELL = 0.8
"""In spacings. It is doubled while it is under `FINEST` pixels, or there are too many nodes."""
FINEST, MOST_NODES = 2.5, 500_000
REACH = 2.0
"""In cells: of a particle."""
SURFACE = 0.48
"""The fullness at which a liquid ends."""


@inline
def to_grid(d: Drawing, point: Vec) -> Vec:
    return point / d.field.cell - d.field.origin


@inline
def from_grid(d: Drawing, point: Vec) -> Vec:
    """To pixels."""
    return project(d, (point + d.field.origin) * d.field.cell)


@inline
def place_of_node(d: Drawing, n: int) -> Vec:
    row = n // d.field.width
    return vec(float(n - row * d.field.width), float(row))


@inline
def inner_range(low: float, high: float, count: int) -> tuple[int, int]:
    """The nodes between two places along an axis. Those on the grid's border stay in the air."""
    return int(clamp(low + 1.0, 1.0, count - 1.0)), int(clamp(high + 1.0, 1.0, count - 1.0))


@kernel
def fullness_at(d: Drawing, point: Vec) -> float:
    """Bilinear."""
    width = d.field.width
    if not (0.0 <= point.x < width - 1 and 0.0 <= point.y < d.field.height - 1):
        return 0.0
    n, u, v = int(point.y) * width + int(point.x), point.x - int(point.x), point.y - int(point.y)
    upper = d.nodes[n].fullness * (1.0 - u) + d.nodes[n + 1].fullness * u
    lower = d.nodes[n + width].fullness * (1.0 - u) + d.nodes[n + width + 1].fullness * u
    return upper * (1.0 - v) + lower * v


@inline
def packed(red: float, green: float, blue: float, alpha: float, weight: float) -> int:
    """The mean of colours, from the sums of their channels."""
    share = 1.0 / weight
    color = int(red * share + 0.5) | int(green * share + 0.5) << 16
    return color | int(blue * share + 0.5) << 32 | int(alpha * share + 0.5) << 48


@kernel
def _measure_layer(d: Drawing, s: State, k: int) -> None:
    """Its colour; and its light, which falls from above on the bulk of it."""
    layer, mean, squares = d.liquids[k], vec(0.0, 0.0), vec(0.0, 0.0)
    red = green = blue = alpha = count = differences = first = 0
    for i in range(len(d.splats)):
        if d.splats[i].layer == k and d.splats[i].weight > 0.0:
            color, arm = d.splats[i].color, d.splats[i].position - d.viewport.center
            first = first if count else color
            red, green = red + (color & 0xFFFF), green + (color >> 16 & 0xFFFF)
            blue, alpha = blue + (color >> 32 & 0xFFFF), alpha + (color >> 48)
            mean, squares = mean + arm, squares + arm * arm
            count, differences = count + 1, differences | color ^ first
    layer.count, layer.is_dyed = count, differences != 0
    if count:
        layer.color = packed(float(red), float(green), float(blue), float(alpha), float(count))
        mean = mean / float(count)
        variance = vmax(squares / float(count) - mean * mean, vec(0.0, 0.0))
        size = sqrt(variance.x + variance.y) + 2.0 * s.liquids[k].spacing
        spot = project(d, mean + d.viewport.center)
        layer.spot = spot - vec(0.2 * size, 1.7 * sqrt(variance.y) + 0.6 * size) * d.viewport.scale
        layer.reach = (2.0 * size + 2.0 * sqrt(variance.y)) * d.viewport.scale


@kernel
def _lay_grid(d: Drawing) -> None:
    field, low, high = d.field, vec(inf, inf), vec(-inf, -inf)
    for i in range(len(d.splats)):
        if d.splats[i].weight > 0.0:
            head, tail = d.splats[i].position, d.splats[i].position + d.splats[i].trail
            low, high = vmin(low, vmin(head, tail)), vmax(high, vmax(head, tail))
    field.width = field.height = 0
    if low.x <= high.x:
        pad = REACH + 2.0
        size = (high - low) / field.cell
        while (size.x + 2.0 * pad) * (size.y + 2.0 * pad) > MOST_NODES:
            field.cell, size = field.cell * 2.0, size * 0.5
        corner = low / field.cell
        field.origin = vec(floor(corner.x) - pad, floor(corner.y) - pad)
        field.width, field.height = int(size.x + 2.0 * pad) + 2, int(size.y + 2.0 * pad) + 2


@inline
def _add_splat(d: Drawing, splat: Splat, scale: float, is_dyed: bool) -> None:
    head, trail, color = to_grid(d, splat.position), splat.trail / d.field.cell, splat.color
    low, high = vmin(head, head + trail), vmax(head, head + trail)
    left, right = inner_range(low.x - REACH, high.x + REACH, d.field.width)
    top, bottom = inner_range(low.y - REACH, high.y + REACH, d.field.height)
    along, scale = trail / (dot(trail, trail) + TINY), scale * splat.weight
    is_drawn_out, width = dot(trail, trail) > 0.0, d.field.width
    for y in range(top, bottom):
        for x in range(left, right):
            arm = vec(float(x), float(y)) - head
            if is_drawn_out:
                arm -= trail * clamp(dot(arm, along), 0.0, 1.0)
            near = max(1.0 - dot(arm, arm) * (1.0 / REACH**2), 0.0)
            weight = near * near * scale
            d.nodes[y * width + x].own += weight
            if is_dyed:
                dye = d.dyes[y * width + x]
                dye.red += weight * (color & 0xFFFF)
                dye.green += weight * (color >> 16 & 0xFFFF)
                dye.blue += weight * (color >> 32 & 0xFFFF)
                dye.alpha += weight * (color >> 48)


@inline
def _clear(node: FieldNode) -> None:
    node.fullness = node.own = node.most = node.second = 0.0
    node.wall = node.body = node.layer = NONE
    node.winding = node.traced = 0
    node.wall_gap = node.body_gap = inf


@kernel
def _splat_layer(d: Drawing, k: int, spacing: float) -> None:
    """Each node goes to the layer that has the most there."""
    is_dyed, scale = d.liquids[k].is_dyed, 3.0 / pi * (spacing / (REACH * d.field.cell)) ** 2
    for n in range(len(d.nodes) if is_dyed else 0):
        d.dyes[n].red = d.dyes[n].green = d.dyes[n].blue = d.dyes[n].alpha = 0.0
    for i in range(len(d.splats)):
        if d.splats[i].layer == k and d.splats[i].weight > 0.0:
            _add_splat(d, d.splats[i], scale, is_dyed)
    for n in range(len(d.nodes)):
        node = d.nodes[n]
        if node.own > 0.0:
            node.fullness += node.own
            node.second = max(node.second, min(node.own, node.most))
            if node.own > node.most:
                node.most, node.layer, node.color = node.own, k, d.liquids[k].color
                if is_dyed:
                    dye = d.dyes[n]
                    node.color = packed(dye.red, dye.green, dye.blue, dye.alpha, node.own)
            node.own = 0.0


@kernel
def splat_liquids(d: Drawing, s: State) -> bool:
    """False if some array needs more room first."""
    if not resize(d.liquids, len(s.liquids)) & resize(d.splats, len(s.liquid_particles)):
        return False
    d.field.cell, any_dyed = CELL * s.liquids[0].spacing, False
    while 0.0 < d.field.cell * d.viewport.scale < FINEST:
        d.field.cell *= 2.0
    choose_layers(d, s)
    list_splats(d, s)
    for k in range(len(d.liquids)):
        if d.liquids[k].layer == k:
            _measure_layer(d, s, k)
            any_dyed |= d.liquids[k].is_dyed
    _lay_grid(d)
    count = d.field.width * d.field.height
    if (
        not resize(d.nodes, count)
        & resize(d.crossings, 4 * count)
        & resize(d.dyes, count * any_dyed)
    ):
        return False
    for n in range(count):
        _clear(d.nodes[n])
    for k in range(len(d.liquids)):
        if d.liquids[k].count:
            _splat_layer(d, k, s.liquids[k].spacing)
    return True
