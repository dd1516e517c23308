"""The density constraint: one Jacobi pass in each substep, on `WIDTH` particles at once.

With the density rho = sum(W) and the inverse masses w, a particle's pressure is

    p = STIFFNESS (rho - rest) / (sum(w_j |grad W|^2) + w |sum(grad W)|^2)

and it moves by -w sum((p + p_j) grad W). Densities are taken a little ahead, which damps sound.
The pressure has a cap, so that a pool too deep for the step is squeezed but gains no energy, and
a floor, which is the cohesion. Viscosity is XSPH: a particle takes up its neighbours' velocities.

A lone particle is caged by its neighbours, so buoyancy alone would leave unlike liquids mixed. They
also push each other apart and into order, and a wall pushes the lighter one off.
"""

from pliant._compiler.lang import inline, kernel, parallel_for
from pliant._compiler.lang.pixel_vectors import abs_reals, greater, lesser, reals, sqrt_reals
from pliant._compiler.lang.quads import (
    FourReals,
    gather_quads,
    load_quads,
    load_run,
    store_quads,
    store_run,
)
from pliant._kernels.liquid.grid import list_start
from pliant._kernels.liquid.units import RADIUS, REST_DENSITY, USUAL_GRAVITY, batches
from pliant._layout.rows import WIDTH, Reals
from pliant._layout.scheduler import FEW_BATCHES
from pliant._layout.state import State

STIFFNESS, LOOK_AHEAD, MOST_PRESSURE = 0.9, 0.25, 0.1
SORTING, TENSION, SHARPNESS = 3.0, 4.0, 40.0
"""Between unlike neighbours: the lift on the lighter, in gravities; the pressure that parts them,
as a depth; and one over the difference of density, against their sum, at which both are full."""
SLOPE = 3.0 / RADIUS
REST_GRADIENTS, REST_WEIGHTS = 0.733, 3.2
"""At rest: sum(|grad W|^2), and the sum of (1 - r / RADIUS), by which viscosity is weighed."""


@inline
def weigh(dx: Reals, dy: Reals) -> tuple[Reals, Reals]:
    """1 - r / RADIUS, or 0; and r."""
    distance = sqrt_reals(dx * dx + (dy * dy + 1e-12))
    return greater(1.0 - distance * (1.0 / RADIUS), 0.0), distance


@inline
def _weight(q: Reals) -> Reals:
    """W is 0.4 of the spiky kernel, which keeps particles apart, and 0.6 of Wendland's, which lets
    them slide past one another."""
    return q * q * q * (q * (2.064 - q * 1.6512) + 0.4)


@inline
def _slope(q: Reals) -> Reals:
    """|grad W| / SLOPE."""
    return q * q * (q * (2.752 - q * 2.752) + 0.4)


@inline
def _contrast(w: Reals, other: Reals) -> Reals:
    """From -1 to 1: whether a particle is lighter than another."""
    return greater(lesser((w - other) * SHARPNESS / (w + other), 1.0), -1.0)


@inline
def _offsets(s: State, k: int, room: int, own: FourReals, ahead: float) -> FourReals:
    """Of position and velocity. They are fetched a turn early, which hides the loads' latency."""
    x, y, u, v = gather_quads(s.liquid_motion, s.neighbours_of, k, room)
    u, v = u - own[2], v - own[3]
    return x - own[0] + u * ahead, y - own[1] + v * ahead, u, v


@inline
def _find_pressures(s: State, batch: int, mixed: bool) -> None:
    at, first, room = WIDTH * batch, list_start(s, batch), s.liquid.room
    x, y, u, v = load_quads(s.liquid_motion, at)
    w, viscosity, cohesion, _ = load_quads(s.liquid_matter, at)
    density = gx = gy = gradients = du = dv = lift = reals(0.0)
    ahead = LOOK_AHEAD * s.h
    end = first + s.neighbour_counts[batch]
    coming = _offsets(s, first, room, (x, y, u, v), ahead)
    for k in range(first, end):
        dx, dy, ru, rv = coming
        coming = _offsets(s, min(k + 1, end - 1), room, (x, y, u, v), ahead)
        q, distance = weigh(dx, dy)
        slope = _slope(q)
        pull, density, own = slope / distance, density + _weight(q), slope * slope
        store_run(s.neighbour_pulls, first + WIDTH * (k - first), pull)
        gx, gy = gx + pull * dx, gy + pull * dy
        if mixed:
            other, thickness, _, _ = gather_quads(s.liquid_matter, s.neighbours_of, k, room)
            share = w / greater(w, other)
            own, lift = own * other, lift + q * share * _contrast(w, other)
            q = q * share * lesser(viscosity, thickness)
        gradients, du, dv = gradients + own, du + q * ru, dv + q * rv
    share = (reals(1.0) if mixed else viscosity) / greater(
        density * (0.9 * REST_WEIGHTS / REST_DENSITY), REST_WEIGHTS
    )
    du, dv = du * share, dv * share
    wall_x, wall_y, wall, _ = load_quads(s.liquid_walls, at)
    if mixed:
        rise, shunned = s.liquid.gravity * (SORTING * s.h), greater(lift, 0.0) + 1.0
        du, dv, wall_x, wall_y = (
            du - lift * rise.x,
            dv - lift * rise.y,
            wall_x * shunned,
            wall_y * shunned,
        )
    else:
        gradients = gradients * w
    gx, gy, density = gx * SLOPE + wall_x, gy * SLOPE + wall_y, density + wall
    lopsided = gx * gx + gy * gy
    scale = greater(gradients * (SLOPE * SLOPE) + lopsided * w, w * REST_GRADIENTS)
    pressure = (density - REST_DENSITY) * STIFFNESS / scale
    pressure = greater(lesser(pressure, reals(MOST_PRESSURE) / w), reals(0.0) - cohesion / w)
    push = pressure * w * (1.0 / s.h)
    store_quads(s.liquid_pressures, at, x + u * ahead, y + v * ahead, pressure, w)
    store_quads(s.liquid_changes, at, du - wall_x * push, dv - wall_y * push, lopsided, density)


@kernel
def _find_alike(s: State, first: int, end: int) -> None:
    for batch in range(first, end):
        _find_pressures(s, batch, False)


@kernel
def _find_mixed(s: State, first: int, end: int) -> None:
    for batch in range(first, end):
        _find_pressures(s, batch, True)


@inline
def _move(s: State, batch: int, mixed: bool) -> None:
    at, first, room, h = WIDTH * batch, list_start(s, batch), s.liquid.room, s.h
    x, y, pressure, w = load_quads(s.liquid_pressures, at)
    fx = fy = reals(0.0)
    tension = TENSION * USUAL_GRAVITY * h * h
    for k in range(first, first + s.neighbour_counts[batch]):
        dx, dy, other, other_w = gather_quads(s.liquid_pressures, s.neighbours_of, k, room)
        dx, dy, both = dx - x, dy - y, pressure + other
        if mixed:
            both = both + abs_reals(_contrast(w, other_w)) * tension / greater(w, other_w)
        push = both * load_run(s.neighbour_pulls, first + WIDTH * (k - first))
        fx, fy = fx + push * dx, fy + push * dy
    x, y, u, v = load_quads(s.liquid_motion, at)
    du, dv, _, _ = load_quads(s.liquid_changes, at)
    if s.liquid.any_outside:
        ax, ay, _, _ = load_quads(s.liquid_outside, at)
        du, dv = du + ax * h, dv + ay * h
    u = (u + du - fx * w * (SLOPE / h) + s.liquid.gravity.x * h) * s.liquid.damping
    v = (v + dv - fy * w * (SLOPE / h) + s.liquid.gravity.y * h) * s.liquid.damping
    kept = lesser(load_quads(s.liquid_matter, at)[3] / sqrt_reals(u * u + v * v + 1e-12), 1.0)
    store_quads(s.liquid_motion, at, x + u * kept * h, y + v * kept * h, u * kept, v * kept)


@kernel
def _move_alike(s: State, first: int, end: int) -> None:
    for batch in range(first, end):
        _move(s, batch, False)


@kernel
def _move_mixed(s: State, first: int, end: int) -> None:
    for batch in range(first, end):
        _move(s, batch, True)


@inline
def solve_density(s: State) -> None:
    if s.liquid.is_mixed:
        parallel_for(s, _find_mixed, batches(s), FEW_BATCHES)
        parallel_for(s, _move_mixed, batches(s), FEW_BATCHES)
    else:
        parallel_for(s, _find_alike, batches(s), FEW_BATCHES)
        parallel_for(s, _move_alike, batches(s), FEW_BATCHES)
