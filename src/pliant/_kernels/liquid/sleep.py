"""All of a world's liquid sleeps as one, together with the things that lie in it.

It keeps a checksum of all that bears on it, and wakes when that changes.
"""

from math import inf, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.collision.obstacles import is_moving
from pliant._kernels.liquid.near import is_moved
from pliant._kernels.liquid.units import USUAL_GRAVITY, back
from pliant._kernels.maths import clamp, dot, norm, normalize
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import WIND

CALM, STILL = 0.026, 0.025
"""Rms speeds: in sqrt(gravity depth), below which it is damped, and in sqrt(gravity spacing), below
which it is still."""
CALM_TIME, REST_DAMPING = 1.0, 2.0
"""The seconds after which damping sets in, and by how much its rate then rises in a second."""


@inline
def _mixed_in(total: float, value: Vec) -> float:
    return total * 0.9990234375 + value.x + value.y * 0.7548776662


@kernel
def surroundings(s: State) -> float:
    total = _mixed_in(len(s.liquid_particles) + 0.1 * len(s.obstacles), s.settings.gravity)
    for k in range(len(s.liquids)):
        liquid = s.liquids[k]
        total = _mixed_in(total, vec(liquid.density / s.liquids[0].density, liquid.cohesion))
        total = _mixed_in(total, vec(1.0 * liquid.layer, 1.0 * liquid.mask) * 1e-3)
    for k in range(len(s.fields)):
        field = s.fields[k]
        total = _mixed_in(_mixed_in(total, field.vector), vec(field.strength, field.size))
        total = _mixed_in(total, vec(1e-3 * field.mask, 0.0))
    for k in range(len(s.liquid_colliders)):
        collider = s.liquid_colliders[k]
        total = _mixed_in(_mixed_in(total, collider.a + collider.solid_side), collider.b)
        total = _mixed_in(total, vec(collider.radius, 1e-3 * (collider.layer ^ collider.mask)))
    return total


@kernel
def is_disturbed(s: State) -> bool:
    """By something near it that is awake or on the move."""
    found = not s.settings.sleep
    for k in range(len(s.liquid_colliders)):
        p, count = s.liquid_colliders[k].p, len(s.particles)
        if p >= count:
            obstacle = s.obstacles[s.obstacle_points[p - count].owner]
            found |= is_moving(obstacle) or obstacle.surface_speed != 0.0
        elif p != NONE and s.particles[p].pinned:
            found |= norm(s.particles[p].target - s.particles[p].position) > 0.0
        elif p != NONE:
            found |= not s.particles[p].asleep or s.particles[p].sleep_time == 0.0
    for k in range(len(s.grabs)):
        found |= s.grabs[k].liquid_reach > 0.0
    for k in range(len(s.fields)):
        found |= s.fields[k].kind == WIND and s.fields[k].gust > 0.0
    return found


@inline
def _gravity(s: State) -> float:
    gravity = norm(s.liquid.gravity)
    return gravity if gravity > 0.0 else 1e-2 * USUAL_GRAVITY


@inline
def _is_by_thing(s: State, i: int) -> bool:
    if s.liquid_near[i] == NONE:
        return False
    near = s.near_particles[s.liquid_near[i]]
    return is_moved(s, near.nearest) or is_moved(s, near.second)


@inline
def _stirring(s: State) -> tuple[float, float]:
    """Its rms speed and its top speed, in sqrt(gravity spacing).

    A particle that is caught under a sunken thing trembles, so the top leaves out those by things.
    """
    total = top = 0.0
    for i in range(s.liquid.count):
        square = dot(back(s.liquid_motion[i]), back(s.liquid_motion[i]))
        total += square
        if square > top and not _is_by_thing(s, i):
            top = square
    return sqrt(total / (max(s.liquid.count, 1) * _gravity(s))), sqrt(top / _gravity(s))


@kernel
def time_calm(s: State) -> None:
    solver, seconds, dt = s.liquid, s.liquids[0].still_time, s.settings.dt
    speed, fastest = _stirring(s) if s.settings.sleep else (inf, inf)
    depth = abs(dot(solver.high - solver.low, normalize(solver.gravity)[0])) / solver.spacing
    is_calm = speed < CALM * sqrt(clamp(depth, 10.0, 200.0))
    seconds = seconds + dt if is_calm else max(seconds - 4.0 * dt, 0.0)
    for k in range(len(s.liquids)):
        s.liquids[k].still_time, s.liquids[k].asleep = min(seconds, 4.0), False
    solver.is_still = seconds > CALM_TIME and speed < STILL and fastest < 10.0 * STILL
    solver.is_still &= len(s.liquid_particles) == solver.count


@inline
def rest_damping(s: State) -> float:
    """Per second. It sets in gradually, so as not to stop what is slowly sinking."""
    return REST_DAMPING * min(max(s.liquids[0].still_time - CALM_TIME, 0.0), 2.0) * s.settings.sleep


@kernel
def stop(s: State) -> None:
    for i in range(len(s.liquid_particles)):
        particle = s.liquid_particles[i]
        particle.previous, particle.velocity = particle.position, vec(0.0, 0.0)
