"""Emitters and drains, which change the table of particles at the end of a step."""

from math import floor, sqrt

from pliant._compiler.lang import append, inline, kernel, resize
from pliant._compiler.lang.tables import clear_row, copy_row
from pliant._kernels.maths import clamp, dot, norm, normalize, perp, vmax
from pliant._layout.liquids import WIDEST_EMITTER, Emitter
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

MOST_ROWS = 16
"""That an emitter pours in one step."""


@inline
def _lanes_of(s: State, emitter: Emitter) -> int:
    return int(clamp(floor(emitter.width / s.liquids[0].spacing + 0.5), 1.0, WIDEST_EMITTER))


@kernel
def count_particles(s: State) -> None:
    for k in range(len(s.liquids)):
        s.liquid_counts[k] = 0
    for i in range(len(s.liquid_particles)):
        s.liquid_counts[s.liquid_particles[i].liquid] += 1


@inline
def _is_pouring(s: State, emitter: Emitter) -> bool:
    return emitter.open and s.liquid_counts[emitter.owner] < s.liquids[emitter.owner].limit


@kernel
def most_poured(s: State) -> int:
    """In this step. What is drained in it makes room only for the next."""
    total = 0
    for k in range(len(s.emitters)):
        total += MOST_ROWS * _lanes_of(s, s.emitters[k]) * _is_pouring(s, s.emitters[k])
    return total


@inline
def _stagger(number: int) -> float:
    """From -0.5 to 0.5, evenly spread."""
    return (0.5 + number * 0.618034) % 1.0 - 0.5


@inline
def _pour_row(s: State, emitter: Emitter, way: Vec, velocity: Vec) -> None:
    """Where there is no liquid already. Lanes are staggered, or the jet would break into rows."""
    liquid, lanes, taken = s.liquids[emitter.owner], _lanes_of(s, emitter), 0
    across = perp(way) * liquid.spacing
    first = (
        emitter.position + way * (emitter.travel * liquid.spacing) - across * (0.5 * (lanes - 1))
    )
    for i in range(len(s.liquid_particles)):
        offset = (s.liquid_particles[i].position - first) / liquid.spacing
        lane = floor(dot(offset, perp(way)) + 0.5)
        if 0 <= lane < lanes and abs(dot(offset, way) - _stagger(lane)) < 0.7:
            taken |= 1 << lane
    for lane in range(lanes):
        if taken >> lane & 1 == 0 and _is_pouring(s, emitter):
            particle = s.liquid_particles[append(s.liquid_particles)]
            clear_row(particle)
            particle.position = first + across * (lane + 0.1 * _stagger(emitter.poured))
            particle.position += way * (liquid.spacing * _stagger(lane))
            particle.previous = particle.position - way * (emitter.travel * liquid.spacing)
            particle.liquid, particle.velocity = emitter.owner, velocity
            particle.color = liquid.color if emitter.color == NONE else emitter.color
            emitter.poured += 1
            s.liquid_counts[emitter.owner] += 1


@kernel
def pour(s: State) -> None:
    """A row for each spacing that the jet advances, which is at least as if it fell from rest."""
    for k in range(len(s.emitters)):
        emitter, spacing = s.emitters[k], s.liquids[0].spacing
        way, speed = normalize(emitter.velocity + s.settings.gravity * 1e-9)
        speed = max(speed, sqrt(0.5 * norm(s.settings.gravity) * spacing))
        if _is_pouring(s, emitter):
            emitter.travel = min(emitter.travel + speed * s.settings.dt / spacing, MOST_ROWS)
            while emitter.travel >= 1.0:
                emitter.travel -= 1.0
                _pour_row(s, emitter, way, way * speed)


@inline
def drain_at(s: State, i: int) -> int:
    """The drain that a particle is in, or has just passed through; or `NONE`."""
    particle = s.liquid_particles[i]
    for k in range(len(s.drains)):
        drain = s.drains[k]
        if drain.open and drain.owner == particle.liquid:
            one, other = particle.position - drain.position, particle.previous - drain.position
            beyond = vmax(-vmax(one, other), -vmax(-one, -other)) - drain.size * 0.5
            if max(beyond.x, beyond.y) <= 0.0:
                return k
    return NONE


@kernel
def drain(s: State) -> None:
    kept = 0
    for i in range(len(s.liquid_particles)):
        k = drain_at(s, i)
        if k != NONE:
            s.drains[k].drained += 1
            continue
        if kept != i:
            copy_row(s.liquid_particles[i], s.liquid_particles[kept])
        kept += 1
    resize(s.liquid_particles, kept)
