"""Wind and attractors, as accelerations that hold for one step."""

from math import floor, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import dot, normalize, perp
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.tables import ALL_LAYERS, WIND, ForceField


@inline
def _wave(phase: float) -> float:
    """Like a sine of period 1, from a cubic."""
    t = 2.0 * (phase - floor(phase)) - 1.0
    return 2.6 * t * (t * t - 1.0)


@inline
def _air_velocity(wind: ForceField, at: Vec, time: float) -> Vec:
    """Gusts are waves of unrelated lengths that travel with the wind."""
    along, speed = normalize(wind.vector)
    u = (dot(at, along) - 0.5 * speed * time) / wind.size
    v = dot(at, perp(along)) / wind.size
    sway = 0.7 * _wave(u + 0.23 * v) + 0.3 * _wave(0.43 * u - 0.31 * v + 0.3)
    surge = 0.3 * _wave(0.71 * u - 0.53 * v + 0.6) + 0.4 * _wave(0.13 * u + 0.1)
    return wind.vector + (perp(wind.vector) * sway + wind.vector * surge) * wind.gust


@inline
def acts_on(field: ForceField, layer: int) -> bool:
    """With every bit in its mask, it reaches even what is on no layer."""
    return field.mask == ALL_LAYERS or field.mask & layer != 0


@kernel
def field_acceleration(s: State, position: Vec, velocity: Vec, layer: int, exposure: float) -> Vec:
    """Taken where the particle will be half way through the step, so that orbits keep energy."""
    dt = s.settings.dt
    at = position + velocity * (0.5 * dt)
    total, drag, blown = vec(0.0, 0.0), 0.0, vec(0.0, 0.0)
    for k in range(len(s.fields)):
        field = s.fields[k]
        if not acts_on(field, layer):
            continue
        if field.kind == WIND:
            air = _air_velocity(field, at, (s.settings.steps + 0.5) * dt)
            blown += (air - velocity) * (field.strength * exposure)
            drag += field.strength * exposure
        else:
            # As for a planet: inverse square outside the radius, and linear inside.
            toward = (field.vector - at) / field.size
            far = max(dot(toward, toward), 1.0)
            total += toward * (field.strength / (far * sqrt(far)))
    return total + blown / (1.0 + drag * dt)  # implicit, so no drag overshoots the air
