"""The liquid's part in each stage of a step."""

from pliant._compiler.lang import inline, kernel, overflowed, resize
from pliant._compiler.lang.tables import reserve
from pliant._kernels.liquid import sleep
from pliant._kernels.liquid.colliders import follow_colliders, list_colliders
from pliant._kernels.liquid.confine import confine
from pliant._kernels.liquid.coupling import push_things, warm_start
from pliant._kernels.liquid.density import LOOK_AHEAD, solve_density
from pliant._kernels.liquid.grid import list_neighbours, sort_particles
from pliant._kernels.liquid.mixing import mix_colors
from pliant._kernels.liquid.near import find_touches, list_near
from pliant._kernels.liquid.seepage import find_seals, seep
from pliant._kernels.liquid.sensors import most_touches, update_sensors
from pliant._kernels.liquid.sources import count_particles, drain, drain_at, most_poured, pour
from pliant._kernels.liquid.transfer import commit_liquid, load_liquid, make_room, measure_liquid
from pliant._layout.driver import RESIZED
from pliant._layout.liquid_scratch import COMMIT, CONFINE, LOAD, PREPARE, SOLVE, WAKE
from pliant._layout.rows import NONE
from pliant._layout.state import State

LIST_LIFE = 1.0 / 120.0
"""Seconds for which the lists of neighbours and of colliders serve."""


@inline
def _wake(s: State) -> None:
    solver = s.liquid
    measure_liquid(s)
    if not resize(s.wet, len(s.particles)) & resize(s.liquid_counts, len(s.liquids)):
        solver.is_full = True
        return
    list_colliders(s)
    if len(s.emitters) > 0:
        count_particles(s)
    poured = most_poured(s)
    solver.is_full = overflowed(s.liquid_colliders) | (not make_room(s))
    solver.is_full |= not reserve(s.liquid_particles, solver.count + poured)
    touches = most_touches(s)
    solver.is_full |= not reserve(s.liquid_touches, touches) & reserve(s.liquid_events, touches)
    solver.any_sensor = touches > 0
    is_asleep = poured == 0 and not (solver.is_full or sleep.is_disturbed(s))
    for k in range(len(s.liquids)):
        is_asleep &= s.liquids[k].asleep
    for i in range(solver.count if is_asleep and len(s.drains) > 0 else 0):
        is_asleep &= drain_at(s, i) == NONE
    is_asleep = is_asleep and s.liquids[0].surroundings == sleep.surroundings(s)
    solver.is_awake = not is_asleep and solver.count + poured + len(s.liquid_touches) > 0
    solver.is_still = False


@inline
def _load(s: State) -> None:
    solver = s.liquid
    solver.substep, solver.room, solver.any_mover = 0, solver.wanted_room, False
    for k in range(len(s.liquid_colliders)):
        solver.any_mover |= s.liquid_colliders[k].can_move
    load_liquid(s)
    solver.damping = s.settings.drag_factor / (1.0 + sleep.rest_damping(s) * s.h)


@inline
def _prepare(s: State) -> None:
    solver, served = s.liquid, max(int(LIST_LIFE / s.h + 0.5), 1)
    follow_colliders(s)
    if solver.substep % served == 0:
        served = min(served, s.settings.substeps - solver.substep)
        solver.ahead = s.h * (LOOK_AHEAD + 0.5 * (served - 1))
        sort_particles(s)
        solver.is_full = not (list_neighbours(s) and list_near(s, served * s.h))
    if not solver.is_full:
        find_touches(s)
        if solver.any_mover:
            warm_start(s)
            solver.is_full = solver.substep == 0 and not find_seals(s)
            if len(s.seals) > 0 and not solver.is_full:
                seep(s)
    solver.substep += 1


@inline
def _commit(s: State) -> None:
    commit_liquid(s)
    mix_colors(s)
    pour(s)
    if len(s.drains) > 0:
        drain(s)
    s.driver.news |= RESIZED * (len(s.liquid_particles) != s.liquid.count)
    if s.liquid.any_sensor:
        update_sensors(s)
    sleep.time_calm(s)


@inline
def _sleep(s: State) -> None:
    """The things in it have just fallen asleep, if they could."""
    if not s.liquid.is_still:
        return
    list_colliders(s)
    if not (overflowed(s.liquid_colliders) or sleep.is_disturbed(s)):
        sleep.stop(s)
        measure_liquid(s)
        list_colliders(s)
        for k in range(len(s.liquids)):
            s.liquids[k].asleep, s.liquids[k].surroundings = True, sleep.surroundings(s)


@kernel
def run_stage(s: State) -> None:
    which = s.liquid.stage
    if which == WAKE:
        _wake(s)
    elif which == LOAD:
        _load(s)
    elif which == PREPARE:
        _prepare(s)
    elif which == SOLVE:
        solve_density(s)
        follow_colliders(s)
        push_things(s)
    elif which == CONFINE:
        follow_colliders(s)
        confine(s)
    elif which == COMMIT:
        _commit(s)
    else:
        _sleep(s)
