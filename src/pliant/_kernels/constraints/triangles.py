"""Elastic triangles: finite elements, solved by XPBD a vector of them at a time.

As a complex map, a triangle's deformation is z -> a z + b conj(z), with the energy per area

    2 shear |b|^2 + bulk / 2 (|a|^2 - |b|^2 - 1)^2

`a` turns and scales it and `b` shears it. `b` is linear in the corners and grows when the triangle
is turned over, so the first term gives both shear stiffness and recovery from inversion. The
second keeps the area. Being per area, they make softness the material's and not the mesh's.
"""

from pliant._compiler.lang import (
    below,
    gather,
    inline,
    kernel,
    load,
    maximum,
    minimum,
    parallel_for,
    scatter,
    stage,
    where,
    wide,
    wide_vec,
)
from pliant._kernels.dynamics.integrate import mobility
from pliant._kernels.growth.factors import substep_factor
from pliant._kernels.maths import TINY, cross, cross_wide, dot_wide, perp_wide
from pliant._layout.rows import NONE, WIDTH, WideVec
from pliant._layout.scheduler import FEW_BATCHES
from pliant._layout.solver_scratch import TriangleBatch
from pliant._layout.state import State

FLATTEST = 0.2
"""The share of its area below which a triangle is rigid."""
INVERTED = 0.02
LARGEST_FIX = 0.25
"""The share of its area that one sweep may restore. The gradient holds only for small moves."""


@kernel
def _load(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch = s.triangle_batches[k]
        for lane in range(WIDTH):
            triangle = s.triangles[batch.triangles[lane]]
            factor = substep_factor(s, triangle.body)
            ab, ac = triangle.ab * factor, triangle.ac * factor
            batch.ab_x[lane], batch.ab_y[lane] = ab.x, ab.y
            batch.ac_x[lane], batch.ac_y[lane] = ac.x, ac.y
            rest = 0.5 * cross(ab, ac)
            batch.shear_compliance[lane] = 4.0 * rest / triangle.shear
            batch.bulk_compliance[lane] = rest / triangle.bulk


@stage("transfer")
def load_triangles(s: State) -> None:
    parallel_for(s, _load, len(s.triangle_batches), FEW_BATCHES)


@kernel
def _update_masses(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch = s.triangle_batches[k]
        for lane in range(WIDTH):
            batch.mobility_a[lane] = mobility(s, batch.a[lane])
            batch.mobility_b[lane] = mobility(s, batch.b[lane])
            batch.mobility_c[lane] = mobility(s, batch.c[lane])


@stage("shapes")
def update_triangle_masses(s: State) -> None:
    parallel_for(s, _update_masses, len(s.triangle_batches) if s.stale_masses else 0, FEW_BATCHES)


@inline
def _rest_sides(batch: TriangleBatch) -> tuple[WideVec, WideVec]:
    return wide_vec(load(batch.ab_x), load(batch.ab_y)), wide_vec(
        load(batch.ac_x), load(batch.ac_y)
    )


@inline
def _rotate_wide(a: WideVec, by: WideVec) -> WideVec:
    return a * by.x + perp_wide(a) * by.y


@inline
def _rotate_back_wide(a: WideVec, by: WideVec) -> WideVec:
    return a * by.x - perp_wide(a) * by.y


@inline
def _solve_shear(
    batch: TriangleBatch, a: WideVec, b: WideVec, c: WideVec
) -> tuple[WideVec, WideVec, WideVec]:
    """4 times the rest area times `b` is, up to a phase, a sum over the corners."""
    wa, wb, wc = load(batch.mobility_a), load(batch.mobility_b), load(batch.mobility_c)
    (ab, ac), compliance = _rest_sides(batch), load(batch.shear_compliance)
    at_a, at_b, at_c = ac - ab, -ac, ab
    inv_mass = wa * dot_wide(at_a, at_a) + wb * dot_wide(at_b, at_b) + wc * dot_wide(at_c, at_c)
    excess = _rotate_wide(b - a, at_b) + _rotate_wide(c - a, at_c) - batch.shear * compliance
    force = excess * (1.0 / (inv_mass + compliance))
    batch.shear += force
    return (
        a - _rotate_back_wide(force, at_a) * wa,
        b - _rotate_back_wide(force, at_b) * wb,
        c - _rotate_back_wide(force, at_c) * wc,
    )


@kernel
def _count_inverted(s: State, batch: TriangleBatch, flat: int, lost: int) -> None:
    for lane in range(batch.count):
        shape = s.shape_of[batch.a[lane]]
        if flat >> lane & 1 and shape != NONE:
            s.shape_states[shape].flattened += 1
            s.shape_states[shape].inverted += lost >> lane & 1


@inline
def _solve_area(
    s: State, batch: TriangleBatch, a: WideVec, b: WideVec, c: WideVec
) -> tuple[WideVec, WideVec, WideVec]:
    wa, wb, wc = load(batch.mobility_a), load(batch.mobility_b), load(batch.mobility_c)
    (ab, ac), compliance = _rest_sides(batch), load(batch.bulk_compliance)
    rest, area = cross_wide(ab, ac) * 0.5, cross_wide(b - a, c - a) * 0.5
    at_a, at_b, at_c = perp_wide(c - b) * 0.5, perp_wide(a - c) * 0.5, perp_wide(b - a) * 0.5
    inv_mass = (
        wa * dot_wide(at_a, at_a) + wb * dot_wide(at_b, at_b) + wc * dot_wide(at_c, at_c) + TINY
    )
    # Well inside out, forcing the area may only tie a knot. The body's shape undoes it.
    flat, lost = below(area, rest * FLATTEST), below(area, rest * -INVERTED)
    if flat != 0 and not s.backward:
        _count_inverted(s, batch, flat, lost)
    growth = inv_mass * (rest - area - compliance * batch.pressure) / (inv_mass + compliance)
    growth = where(lost, growth, maximum(growth, rest * FLATTEST - area))
    growth = minimum(maximum(growth, rest * -LARGEST_FIX), rest * LARGEST_FIX)
    pressure = growth * (1.0 / maximum(inv_mass, rest * (wa + wb + wc) * 0.02))
    batch.pressure += pressure
    return a + at_a * (wa * pressure), b + at_b * (wb * pressure), c + at_c * (wc * pressure)


@kernel
def _sweep(s: State, first_mesh: int, end_mesh: int) -> None:
    first, end, backward = s.meshes[first_mesh].first, s.meshes[end_mesh - 1].end, s.backward
    for n in range(first, end):
        batch = s.triangle_batches[first + end - 1 - n if backward else n]
        a, b, c = gather(s.x, batch.a), gather(s.x, batch.b), gather(s.x, batch.c)
        if not backward:
            batch.shear, batch.pressure = wide_vec(0.0, 0.0), wide(0.0)
            a, b, c = _solve_shear(batch, a, b, c)
        a, b, c = _solve_area(s, batch, a, b, c)
        if backward:
            a, b, c = _solve_shear(batch, a, b, c)
        scatter(s.x, batch.a, a)
        scatter(s.x, batch.b, b)
        scatter(s.x, batch.c, c)


@stage("shapes")
def sweep_triangles(s: State, backward: bool) -> None:
    s.backward = backward
    parallel_for(s, _sweep, len(s.meshes), 2)
