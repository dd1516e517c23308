"""A step without contacts, as a list of stages. `step_with_contacts` adds to it."""

from pliant._compiler.lang import inline, overflowed, resize, start_clock
from pliant._kernels.collision.carried_pins import carry_pins
from pliant._kernels.constraints.areas import commit_areas, sweep_areas
from pliant._kernels.constraints.bends import prepare_bends, sweep_bends
from pliant._kernels.constraints.grabs import prepare_grabs, solve_grabs
from pliant._kernels.constraints.links import prepare_links, sweep_links, update_link_masses
from pliant._kernels.constraints.shape_matching import damp_shapes, match_shapes
from pliant._kernels.contact.bounds import keep_in_bounds
from pliant._kernels.contact.restitution import (
    begin_impacts,
    list_wall_impacts,
    load_impacts,
    solve_impacts,
)
from pliant._kernels.creatures.followers import move_followers
from pliant._kernels.direct.contact_cache import index_cache, list_cache
from pliant._kernels.direct.contacts import close_direct_contacts
from pliant._kernels.direct.gather import begin_gathering, gather_walls, start_contacts
from pliant._kernels.direct.newton import solve_systems
from pliant._kernels.direct.systems import (
    analyse_stale,
    ask_for_room,
    direct_overflowed,
    reset_systems,
)
from pliant._kernels.dynamics.drag import apply_drag
from pliant._kernels.dynamics.energy_limit import limit_energy
from pliant._kernels.dynamics.finalize import (
    break_direct_links,
    commit_links,
    commit_particles,
    find_nonfinite,
)
from pliant._kernels.dynamics.integrate import predict, update_velocities
from pliant._kernels.dynamics.order import choose_orders
from pliant._kernels.dynamics.overload import find_overloads, report_overloads
from pliant._kernels.dynamics.prepare import load_links, load_particles
from pliant._kernels.dynamics.prestabilize import (
    adopt_positions,
    mark_teleported,
    seed_history,
    shift_into_bounds,
)
from pliant._kernels.dynamics.rest_damping import damp_near_rest
from pliant._kernels.growth.substeps import grow_particles, hide_growth, load_growth
from pliant._kernels.joints.progress import break_joints
from pliant._kernels.rigid.motion import update_bodies
from pliant._layout.state import DIVERGED, DONE, FULL, REPLAN, SNAPPED, TORN, State


@inline
def substep(s: State) -> None:
    begin_substep(s)
    more = begin_impacts(s)
    while more:
        list_wall_impacts(s)
        more = solve_impacts(s)

    # The same order there and back: a solve that is not symmetric feeds a stiff mesh energy.
    sweep_in(s)
    match_shapes(s)
    sweep_out(s)

    if s.settings.bounded:
        begin_gathering(s)
        gather_walls(s)
    solve_direct(s)
    keep_in_bounds(s)

    close_direct_contacts(s)
    if s.any_growth:
        hide_growth(s)
    end_substep(s)


@inline
def begin_substep(s: State) -> None:
    predict(s)
    carry_pins(s)
    if s.any_growth:
        grow_particles(s)
    prepare_links(s)
    prepare_bends(s)
    prepare_grabs(s)
    report_overloads(s)


@inline
def sweep_in(s: State) -> None:
    if s.stale_masses:
        update_link_masses(s)
    solve_grabs(s)
    sweep_links(s, False)
    sweep_bends(s, False)
    sweep_areas(s, False)


@inline
def sweep_out(s: State) -> None:
    sweep_areas(s, True)
    sweep_bends(s, True)
    sweep_links(s, True)


@inline
def solve_direct(s: State) -> None:
    if not s.any_direct_contact or analyse_stale(s):
        start_contacts(s)
        solve_systems(s)


@inline
def end_substep(s: State) -> None:
    limit_energy(s)
    update_velocities(s)
    update_bodies(s)
    apply_drag(s)
    choose_orders(s)


@inline
def begin_step(s: State) -> None:
    reset_systems(s)
    load_particles(s)
    load_links(s)
    load_impacts(s)
    resize(s.pair_adhesions, 0)
    resize(s.wall_adhesions, 0)
    if s.any_growth:
        load_growth(s)


@inline
def mend_teleports(s: State) -> None:
    if s.any_teleported:
        s.prestabilizing, s.progress = True, 0.0
        mark_teleported(s)
        prepare_links(s)
        solve_systems(s)
        if s.settings.bounded:
            shift_into_bounds(s)
        adopt_positions(s)
        seed_history(s)
        s.prestabilizing = False


@inline
def end_step(s: State) -> int:
    if find_nonfinite(s):
        return DIVERGED
    if not list_cache(s):
        return FULL
    if find_overloads(s):
        return REPLAN
    if break_direct_links(s) | break_joints(s) and s.may_retry:
        return SNAPPED
    damp_near_rest(s)
    commit_links(s)
    commit_areas(s)
    move_followers(s)
    commit_particles(s)
    return TORN if len(s.snapped) + len(s.snapped_joints) > 0 else DONE


@inline
def take_step(s: State) -> int:
    start_clock(s)
    resize(s.next_touches, 0)
    if not index_cache(s):
        return FULL
    begin_step(s)
    mend_teleports(s)
    damp_shapes(s, False)
    for i in range(s.settings.substeps):
        s.progress = (i + 1) / s.settings.substeps
        substep(s)
        if s.any_direct_contact and direct_overflowed(s):
            ask_for_room(s)
            return FULL
        if overflowed(s.impacts):
            return FULL
    return end_step(s)
