"""Elastic triangles, by XPBD.

As a complex map, a triangle's deformation is z -> a z + b conj(z). `a` turns and scales it and `b`
shears it. `b` is linear in the corners and grows when the triangle is turned over, so one term
gives both shear stiffness and recovery from inversion. A second term keeps the area. Both are
energies per area, which makes softness the material's and not the mesh's.
"""

from math import sqrt

from pliant._kernels.lang import inline, kernel, stage, vec
from pliant._kernels.layout.rows import NONE, Vec
from pliant._kernels.layout.state import State
from pliant._kernels.maths import TINY, clamp, cross, dot, norm, perp, turn
from pliant._kernels.solve.integrate import mobility

FLATTEST = 0.2
"""The share of its area below which a triangle is rigid."""
INVERTED = 0.02
LARGEST_FIX = 0.25
"""The share of its area that one sweep may restore. The gradient holds only for small moves."""
WORST_SHAPE = 0.04
"""Flow stops when a rest area falls to this share of its squared sides (0.144 at best)."""


@inline
def _conjugate(z: Vec) -> Vec:
    return vec(z.x, -z.y)


@stage("shapes")
def sweep_triangles(s: State, backward: bool) -> None:
    x, carried = s.x, 1.0 if backward else 0.0
    for n in range(len(s.triangles)):
        i = len(s.triangles) - 1 - n if backward else n
        triangle, element = s.triangles[i], s.elements[i]
        a, b, c = triangle.a, triangle.b, triangle.c
        wa, wb, wc = mobility(s, a), mobility(s, b), mobility(s, c)
        if wa + wb + wc == 0.0:
            continue
        rest = 0.5 * cross(triangle.ab, triangle.ac)
        for term in (1, 0) if backward else (0, 1):
            ab, ac = x[b] - x[a], x[c] - x[a]
            if term == 0:  # 4 * rest * b, up to a phase, is a sum over the corners
                at_a, at_b, at_c = triangle.ac - triangle.ab, -triangle.ac, triangle.ab
                give = wa * dot(at_a, at_a) + wb * dot(at_b, at_b) + wc * dot(at_c, at_c)
                before, compliance = element.shear * carried, 4.0 * rest / triangle.shear
                force = (turn(ab, at_b) + turn(ac, at_c) - before * compliance) / (
                    give + compliance
                )
                element.shear = before + force
                x[a] -= turn(force, _conjugate(at_a)) * wa
                x[b] -= turn(force, _conjugate(at_b)) * wb
                x[c] -= turn(force, _conjugate(at_c)) * wc
            else:
                at_a, at_b, at_c = perp(ac - ab) * 0.5, perp(ac) * -0.5, perp(ab) * 0.5
                give = wa * dot(at_a, at_a) + wb * dot(at_b, at_b) + wc * dot(at_c, at_c) + TINY
                area, compliance = 0.5 * cross(ab, ac), rest / triangle.bulk
                # Well inside out, forcing the area may only tie a knot. The body's shape undoes it.
                lost = area < -INVERTED * rest
                if area < FLATTEST * rest and not backward and s.shape_of[a] != NONE:
                    s.clusters[s.shape_of[a]].flattened += 1
                    s.clusters[s.shape_of[a]].crushed += lost
                held = element.pressure * carried
                growth = give * (rest - area - compliance * held) / (give + compliance)
                growth = clamp(
                    growth if lost else max(growth, FLATTEST * rest - area),
                    -LARGEST_FIX * rest,
                    LARGEST_FIX * rest,
                )
                pressure = growth / max(give, 0.02 * rest * (wa + wb + wc))
                element.pressure = held + pressure
                x[a] += at_a * (wa * pressure)
                x[b] += at_b * (wb * pressure)
                x[c] += at_c * (wc * pressure)


@kernel
def flow_triangles(s: State) -> None:
    """Once a step, shear past the yield point becomes part of the rest shape, whose area stays."""
    for i in range(len(s.triangles)):
        triangle = s.triangles[i]
        if triangle.flow == 0.0 or s.particles[triangle.a].asleep:
            continue
        q1, q2 = triangle.ab, triangle.ac
        z1, z2 = s.x[triangle.b] - s.x[triangle.a], s.x[triangle.c] - s.x[triangle.a]
        a = turn(z1, _conjugate(q2)) - turn(z2, _conjugate(q1))
        ratio = turn(turn(z2, q1) - turn(z1, q2), _conjugate(a)) / (dot(a, a) + TINY)
        strain = 2.0 * norm(ratio)
        if triangle.yields < strain < 2.0:
            rate = triangle.flow * s.settings.dt
            ratio *= (1.0 - triangle.yields / strain) * rate / (1.0 + rate)
            scale = 1.0 / sqrt(1.0 - dot(ratio, ratio))
            ab, ac = (
                (q1 + turn(_conjugate(q1), ratio)) * scale,
                (q2 + turn(_conjugate(q2), ratio)) * scale,
            )
            sides = dot(ab, ab) + dot(ac, ac) + dot(ac - ab, ac - ab)
            if 0.5 * cross(ab, ac) > WORST_SHAPE * sides:
                triangle.ab, triangle.ac = ab, ac
