"""A step, as a list of stages."""

from pliant._kernels.lang import inline
from pliant._kernels.layout.state import DIVERGED, DONE, SNAPPED, TORN, State
from pliant._kernels.solve.areas import sweep_areas
from pliant._kernels.solve.bends import aim_bends, sweep_bends
from pliant._kernels.solve.bounds import keep_in_bounds, pay_bounces, prop_on_bounds
from pliant._kernels.solve.followers import move_followers
from pliant._kernels.solve.grabs import aim_hands, pull_hands
from pliant._kernels.solve.integrate import choose_orders, predict, update_velocities
from pliant._kernels.solve.links import aim_links, sweep_back, sweep_forward, weigh_batches
from pliant._kernels.solve.settle import (
    adopt_positions,
    mark_fresh,
    seed_history,
    shift_into_bounds,
)
from pliant._kernels.solve.shapes import damp_shapes, match_shapes
from pliant._kernels.solve.strands import solve_strands
from pliant._kernels.solve.transfer import (
    commit_links,
    commit_particles,
    find_culprit,
    load_links,
    load_particles,
    snap_strands,
)


@inline
def substep(s: State) -> None:
    predict(s)
    aim_links(s)
    aim_bends(s)
    aim_hands(s)
    if s.stale_weights:
        weigh_batches(s)

    # The same order there and back: a solve that is not symmetric feeds a stiff mesh energy.
    pull_hands(s)
    sweep_forward(s)
    sweep_bends(s, False)
    sweep_areas(s, False)
    match_shapes(s)
    sweep_areas(s, True)
    sweep_bends(s, True)
    sweep_back(s)

    if s.settings.bounded:
        prop_on_bounds(s)
    solve_strands(s)
    if s.settings.bounded:
        keep_in_bounds(s)

    update_velocities(s)
    pay_bounces(s)
    choose_orders(s)


@inline
def begin_step(s: State) -> None:
    load_particles(s)
    load_links(s)
    if s.unsettled:
        s.settling, s.progress = True, 0.0
        mark_fresh(s)
        aim_links(s)
        solve_strands(s)
        if s.settings.bounded:
            shift_into_bounds(s)
        adopt_positions(s)
        seed_history(s)
        s.settling = False
    damp_shapes(s)


@inline
def end_step(s: State) -> int:
    if find_culprit(s):
        return DIVERGED
    if snap_strands(s) and s.may_retry:
        return SNAPPED
    commit_links(s)
    move_followers(s)
    commit_particles(s)
    return TORN if len(s.snapped) > 0 else DONE
