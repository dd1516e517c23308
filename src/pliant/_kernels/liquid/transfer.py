"""Between the tables and the solver's arrays."""

from math import inf

from pliant._compiler.lang import inline, kernel, resize, vec
from pliant._compiler.lang.tables import copy_row
from pliant._kernels.dynamics.force_fields import field_acceleration
from pliant._kernels.liquid.grid import FAR, most_cells
from pliant._kernels.liquid.units import (
    REST_DENSITY,
    USUAL_GRAVITY,
    back,
    batches,
    front,
    set_quad,
)
from pliant._kernels.maths import clamp, dot, norm, vmax, vmin
from pliant._layout.liquids import AT_SURFACE, CONTACT_DISTANCE, LiquidParticle
from pliant._layout.rows import ALL_LANES, WIDTH, Vec
from pliant._layout.state import State

THINNEST, THICKEST = 4.0, 480.0
"""How fast a particle takes up its neighbours' velocity, per second, at viscosities of 0 and 1."""
STRONGEST_COHESION = 8.0
"""As the height of the column that it could hold up under the usual gravity."""
CALMING = 100.0
"""The least such rate at full cohesion. With less, the energy of drops that join scatters them."""
LARGEST = 1e9
GRAB_RATE = 9.0
"""The angular frequency with which a grab draws liquid in."""


@kernel
def measure_liquid(s: State) -> None:
    """Its box, and an origin among its slower particles, where precision matters most."""
    solver, low, high, moment = s.liquid, vec(inf, inf), vec(-inf, -inf), vec(0.0, 0.0)
    solver.spacing, solver.count, total = s.liquids[0].spacing, len(s.liquid_particles), 0.0
    scale = 1.0 / (USUAL_GRAVITY * solver.spacing * solver.spacing)
    for i in range(solver.count):
        particle = s.liquid_particles[i]
        end = particle.position + particle.velocity * s.settings.dt
        low = vmin(low, vmin(particle.position, end))
        high = vmax(high, vmax(particle.position, end))
        square = dot(particle.velocity, particle.velocity)
        weight = 1.0 / (1.0 + square * square * scale * scale)
        moment, total = moment + particle.position * weight, total + weight
    solver.low, solver.high, solver.origin = low, high, moment / (total + 1e-300)


@kernel
def make_room(s: State) -> bool:
    """After the last batch comes the particle that pads the lists."""
    size = WIDTH * (batches(s) + 1)
    fits = resize(s.liquid_rows, size) & resize(s.liquid_near, size) & resize(s.liquid_order, size)
    fits &= resize(s.liquid_motion, size) & resize(s.liquid_matter, size)
    fits &= resize(s.liquid_outside, size) & resize(s.liquid_walls, size)
    fits &= resize(s.liquid_pressures, size) & resize(s.liquid_changes, size)
    fits &= resize(s.liquid_spare, size) & resize(s.liquid_cells, size)
    fits &= resize(s.liquid_xs, size) & resize(s.liquid_ys, size)
    fits &= resize(s.neighbour_counts, batches(s)) & resize(s.lane_lists, WIDTH * (ALL_LANES + 1))
    return fits & resize(s.cell_starts, most_cells(s.liquid.count) + 2)


@inline
def _outside_acceleration(s: State, particle: LiquidParticle) -> Vec:
    """Wind reaches only its surface."""
    total = vec(0.0, 0.0)
    if len(s.fields) > 0:
        layer, blown = s.liquids[particle.liquid].layer, min(particle.exposure / AT_SURFACE, 1.0)
        total = field_acceleration(s, particle.position, particle.velocity, layer, blown)
    for k in range(len(s.grabs)):
        grab = s.grabs[k]
        toward, reach = grab.start - particle.position, grab.liquid_reach
        if dot(toward, toward) < reach * reach:
            rate = GRAB_RATE / (1.0 + GRAB_RATE * s.settings.dt)
            slip = (grab.target - grab.start) / s.settings.dt - particle.velocity
            pull = (toward * rate + slip * 2.0) * rate - s.settings.gravity
            total += pull * min(3.0 - 3.0 * norm(toward) / reach, 1.0)
    return total


@inline
def _tamed(value: Vec) -> Vec:
    """Well within the range of single precision."""
    return vmin(vmax(value, vec(-LARGEST, -LARGEST)), vec(LARGEST, LARGEST))


@inline
def _set_matter(s: State, i: int, k: int) -> None:
    liquid, matter = s.liquids[k], s.liquid_matter[i]
    rate = THINNEST + (THICKEST - THINNEST) * liquid.viscosity * liquid.viscosity
    rate = max(rate, CALMING * liquid.cohesion)
    matter.x, matter.y = s.liquids[0].density / liquid.density, min(rate * s.h, 1.0)
    matter.z = liquid.cohesion * STRONGEST_COHESION * USUAL_GRAVITY * s.h * s.h


@kernel
def load_liquid(s: State) -> None:
    solver, first, zero = s.liquid, s.liquids[0], vec(0.0, 0.0)
    solver.gravity, solver.is_mixed = _tamed(s.settings.gravity / solver.spacing), False
    for k in range(len(s.liquids)):
        other = s.liquids[k]
        solver.is_mixed |= other.density != first.density or other.viscosity != first.viscosity
        solver.is_mixed |= other.cohesion != first.cohesion
    solver.any_outside = len(s.fields) + len(s.grabs) > 0
    inset = vec(solver.spacing, solver.spacing) * (0.1 * CONTACT_DISTANCE)
    inverse, colors = 1.0 / solver.spacing, 0
    for i in range(solver.count):
        particle, s.liquid_rows[i] = s.liquid_particles[i], i
        place = particle.position
        if s.settings.bounded:
            place = vmin(vmax(place, s.settings.low + inset), s.settings.high - inset)
        place = (place - solver.origin) * inverse
        set_quad(s.liquid_motion[i], _tamed(place), _tamed(particle.velocity * inverse))
        if solver.any_outside or solver.any_mover:
            outside = _outside_acceleration(s, particle) if solver.any_outside else zero
            set_quad(
                s.liquid_outside[i], _tamed(outside * inverse), _tamed(particle.push * inverse)
            )
        if solver.is_mixed or i == 0:
            _set_matter(s, i, particle.liquid)
        else:
            copy_row(s.liquid_matter[0], s.liquid_matter[i])
        colors |= particle.color ^ s.liquid_particles[0].color
    solver.is_dyed = colors != 0
    for i in range(solver.count, len(s.liquid_motion)):
        for quads in (s.liquid_motion, s.liquid_pressures):
            set_quad(quads[i], vec(FAR, FAR * (i < WIDTH * batches(s))), vec(0.0, 1.0))
        set_quad(s.liquid_matter[i], vec(1.0, 0.0), zero)
        set_quad(s.liquid_outside[i], zero, zero)
        set_quad(s.liquid_walls[i], zero, zero)
        s.liquid_xs[i] = s.liquid_ys[i] = FAR


@inline
def _exposure(gradient_squared: float, density: float) -> float:
    """A still surface is as dense as the bulk, and is known by its gradient."""
    surface = AT_SURFACE * min((gradient_squared - 0.05) * 5.0, 1.0)
    return clamp(max(1.0 - density * (1.0 / REST_DENSITY), surface), 0.0, 1.0)


@kernel
def commit_liquid(s: State) -> None:
    spacing = s.liquid.spacing
    for i in range(s.liquid.count):
        particle, motion = s.liquid_particles[s.liquid_rows[i]], s.liquid_motion[i]
        particle.previous = particle.position
        particle.position = s.liquid.origin + front(motion) * spacing
        particle.velocity = back(motion) * spacing
        is_near = s.liquid.any_mover and s.liquid_near[i] >= 0
        particle.push = back(s.liquid_outside[i]) * spacing if is_near else vec(0.0, 0.0)
        particle.exposure = _exposure(s.liquid_changes[i].z, s.liquid_changes[i].w)
