"""Elastic triangles in a system's matrix, with the energy of `constraints.triangles`.

With q the sides at rest, as complex numbers, the area is rest (|a|^2 - |b|^2). So under a pressure
P = bulk (area / rest - 1), the Hessian's block for two corners is the complex product

    ((2 shear - P) conj(q_i) q_j + P q_i conj(q_j)) / (8 rest)

plus bulk / rest g_i g_j^T, with g the gradient of the area. A convex matrix leaves out whichever
of the two coefficients is negative. A row keeps the area above a floor.
"""

from math import inf

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.constraints.triangles import FLATTEST, INVERTED
from pliant._kernels.direct.jacobian import add_gradient, begin_row
from pliant._kernels.direct.ldl import add_outer
from pliant._kernels.growth.factors import substep_factor
from pliant._kernels.maths import cross, dot, perp, rotate
from pliant._layout.direct_scratch import AT_LOW, Component, System
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import Triangle

NEARLY_FLAT = 0.5
"""The share of its area below which a triangle has a row."""
FLOOR_STIFFNESS = 1e-6
"""Against a rigid link's. A crushed mesh has more floors than unknowns, which must share a load."""
RECOVERY = 0.1
"""The share of the way back to its floor that a triangle is pushed in a substep (Baumgarte)."""


@inline
def _add_corner(s: State, node: int, force: Vec, isotropic: float, g: Vec, bulk: float) -> None:
    if node != NONE:
        block = s.nodes[node].block
        block.force += force
        block.xx += isotropic
        block.yy += isotropic
        add_outer(block, g * bulk, g)


@inline
def _add_side(s: State, entry: int, product: Vec, g_i: Vec, g_j: Vec, bulk: float) -> None:
    real, imaginary = product.x, product.y
    if entry < 0:
        entry, imaginary, g_i, g_j = ~entry, -imaginary, g_j, g_i
    block = s.entries[entry]
    block.x += vec(real, -imaginary) + g_j * (bulk * g_i.x)
    block.y += vec(imaginary, real) + g_j * (bulk * g_i.y)


@kernel
def _add_floor(s: State, system: System, r: int, triangle: Triangle, area: float) -> None:
    a, b, c, rest = triangle.a, triangle.b, triangle.c, 0.5 * cross(triangle.ab, triangle.ac)
    before = 0.5 * cross(s.start[b] - s.start[a], s.start[c] - s.start[a])
    if before < -INVERTED * rest:  # forcing the area might only tie a knot
        s.jacobian_rows[r].force = 0.0
        return
    floor = FLATTEST * rest - (1.0 - RECOVERY) * max(FLATTEST * rest - before, 0.0)
    row = begin_row(s, system, r, floor - area, FLOOR_STIFFNESS * system.stiffness / rest, 0.0, inf)
    for p, q, t in ((a, b, c), (b, c, a), (c, a, b)):
        add_gradient(s, system, row, p, perp(s.x[q] - s.x[t]) * 0.5)


@kernel
def assemble_triangles(s: State, system: System, component: Component) -> None:
    for t in range(component.triangles.first, component.triangles.end):
        own = s.direct_triangles[t]
        triangle, floor = s.triangles[own.triangle], s.jacobian_rows[own.row]
        ab, ac = s.x[triangle.b] - s.x[triangle.a], s.x[triangle.c] - s.x[triangle.a]
        grown = substep_factor(s, triangle.body)
        q_b, q_c = triangle.ac * -grown, triangle.ab * grown
        q_a, rest, area = -(q_b + q_c), 0.5 * cross(q_b, q_c), 0.5 * cross(ab, ac)
        if area < NEARLY_FLAT * rest:
            _add_floor(s, system, own.row, triangle, area)
        else:
            floor.force, floor.state = 0.0, AT_LOW
        per_rest = 1.0 / rest
        bulk, g_b, g_c = triangle.bulk * per_rest, perp(ac) * -0.5, perp(ab) * 0.5
        g_a, pressure = -(g_b + g_c), bulk * (area - rest)
        conformal = pressure - floor.force
        shearing = 2.0 * triangle.shear - conformal
        if system.convex:
            conformal, shearing = max(conformal, 0.0), max(shearing, 0.0)
        real, imaginary = (shearing + conformal) * 0.125 * per_rest, 0.25 * (shearing - conformal)
        stress = (rotate(ab, q_b) + rotate(ac, q_c)) * (0.25 * triangle.shear * per_rest)
        force_b = perp(stress) * q_b.y - stress * q_b.x - g_b * pressure
        force_c = perp(stress) * q_c.y - stress * q_c.x - g_c * pressure
        a, b, c = s.node_of[triangle.a], s.node_of[triangle.b], s.node_of[triangle.c]
        _add_corner(s, a, -(force_b + force_c), real * dot(q_a, q_a), g_a, bulk)
        _add_corner(s, b, force_b, real * dot(q_b, q_b), g_b, bulk)
        _add_corner(s, c, force_c, real * dot(q_c, q_c), g_c, bulk)
        if min(a, b) != NONE:
            _add_side(s, own.ab, vec(real * dot(q_a, q_b), imaginary), g_a, g_b, bulk)
        if min(b, c) != NONE:
            _add_side(s, own.bc, vec(real * dot(q_b, q_c), imaginary), g_b, g_c, bulk)
        if min(c, a) != NONE:
            _add_side(s, own.ca, vec(real * dot(q_c, q_a), imaginary), g_c, g_a, bulk)


@inline
def _move_of(s: State, p: int) -> Vec:
    return vec(0.0, 0.0) if s.node_of[p] == NONE else s.nodes[s.node_of[p]].move


@kernel
def triangle_error(s: State, component: Component) -> float:
    """The worst strain that the solve missed: half the square of the change in deformation."""
    worst = 0.0
    for t in range(component.triangles.first, component.triangles.end):
        triangle = s.triangles[s.direct_triangles[t].triangle]
        origin, q, r = _move_of(s, triangle.a), triangle.ab, triangle.ac
        ab, ac = _move_of(s, triangle.b) - origin, _move_of(s, triangle.c) - origin
        by_x, by_y = ab * r.y - ac * q.y, ac * q.x - ab * r.x
        worst = max(worst, (dot(by_x, by_x) + dot(by_y, by_y)) / cross(q, r) ** 2)
    return 0.25 * worst


@kernel
def count_inverted(s: State, component: Component) -> None:
    """For `shape_matching`, which pulls a knotted mesh back."""
    for t in range(component.triangles.first, component.triangles.end):
        triangle = s.triangles[s.direct_triangles[t].triangle]
        ab, ac = s.x[triangle.b] - s.x[triangle.a], s.x[triangle.c] - s.x[triangle.a]
        shape = s.shape_of[triangle.a]
        if cross(ab, ac) < -INVERTED * cross(triangle.ab, triangle.ac) and shape != NONE:
            s.shape_states[shape].inverted += 1.0
