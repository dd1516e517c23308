"""A step with contacts, as a list of stages."""

from pliant._compiler.lang import inline, kernel, overflowed, resize, start_clock
from pliant._kernels.collision.aabb import predict_aabbs
from pliant._kernels.collision.broad_phase import find_crowding, find_neighbours
from pliant._kernels.collision.bvh import update_tree
from pliant._kernels.collision.carried_pins import load_carried_pins, mark_carried_pins
from pliant._kernels.collision.impact_zones import prevent_crossings
from pliant._kernels.collision.narrow_phase_wide import measure_edges
from pliant._kernels.collision.obstacles import commit_obstacles, load_obstacles, move_obstacles
from pliant._kernels.collision.one_way import (
    MOST_RETAKES,
    begin_passages,
    commit_passages,
    list_passages,
    load_passages,
)
from pliant._kernels.collision.pairs import list_pairs
from pliant._kernels.collision.refit import enlarge_aabbs
from pliant._kernels.constraints.anchors import (
    apply_anchor_moves,
    place_anchors,
)
from pliant._kernels.constraints.holds import find_knots, load_holds, pull_holds
from pliant._kernels.constraints.plasticity import flow_triangles
from pliant._kernels.constraints.servos import solve_servos
from pliant._kernels.constraints.shape_matching import damp_shapes, match_shapes
from pliant._kernels.constraints.triangles import (
    load_triangles,
    sweep_triangles,
    update_triangle_masses,
)
from pliant._kernels.contact.adhesion import bonds_overflowed, find_bonds
from pliant._kernels.contact.bounds import keep_in_bounds
from pliant._kernels.contact.coloring import pack_pairs
from pliant._kernels.contact.depenetration import allow_overlaps, find_overlapping_pairs
from pliant._kernels.contact.depenetration_speed import remove_depenetration_speed
from pliant._kernels.contact.events import update_touches
from pliant._kernels.contact.friction_drift import measure_drift, recall_drift
from pliant._kernels.contact.grain_coloring import pack_grains
from pliant._kernels.contact.grains_wide import solve_grains
from pliant._kernels.contact.pair_impacts import bounce
from pliant._kernels.contact.prepare import commit_points, load_points
from pliant._kernels.contact.separation import remove_separation_speed, separate_overlaps
from pliant._kernels.contact.solver import find_contacts, solve_contacts
from pliant._kernels.creatures.followers import move_followers
from pliant._kernels.direct.contact_cache import index_cache
from pliant._kernels.direct.contacts import close_direct_contacts
from pliant._kernels.direct.gather import begin_gathering, gather_pairs, gather_walls, wake_touched
from pliant._kernels.direct.systems import ask_for_room, direct_overflowed
from pliant._kernels.dynamics.drag import apply_drag
from pliant._kernels.dynamics.energy_limit import join_inexact
from pliant._kernels.dynamics.order import choose_orders
from pliant._kernels.dynamics.sleep import update_sleep, wake_disturbed, wake_islands
from pliant._kernels.growth.contacts import grow_radii, load_growing_points
from pliant._kernels.growth.jamming import stall_jammed
from pliant._kernels.growth.substeps import grow_rigid_bodies, hide_growth, undo_growth
from pliant._kernels.joints.progress import (
    close_joints,
    commit_joints,
    load_joints,
    pose_joints,
    prepare_joints,
)
from pliant._kernels.liquid.calls import step_liquids, wake_liquids
from pliant._kernels.rigid.contacts import (
    begin_manifolds,
    check_manifolds,
    end_manifolds,
    manifolds_overflowed,
    prepare_manifolds,
)
from pliant._kernels.rigid.islands import choose_direct_bodies, find_rigid_islands
from pliant._kernels.rigid.motion import load_bodies, predict_bodies, update_bodies, update_points
from pliant._kernels.rigid.pose import collect_pushes, place_bodies
from pliant._kernels.rigid.solver import sweep_manifolds
from pliant._kernels.step import (
    begin_step,
    begin_substep,
    end_step,
    end_substep,
    mend_teleports,
    solve_direct,
    sweep_in,
    sweep_out,
)
from pliant._layout.liquid_scratch import COMMIT, CONFINE, LOAD, PREPARE, SLEEP, SOLVE
from pliant._layout.state import CROWDED, DONE, FULL, REPLAN, TORN, State


@inline
def substep(s: State) -> None:
    move_obstacles(s)
    begin_substep(s)
    pull_holds(s)
    prepare_joints(s)
    predict_bodies(s)
    if s.any_growth:
        grow_rigid_bodies(s)
        grow_radii(s)
        load_triangles(s)
    place_bodies(s)
    if len(s.walkers) > 0:
        solve_servos(s)
    step_liquids(s, PREPARE)
    separate_overlaps(s)
    collect_pushes(s, len(s.overlapping_pairs) > 0)
    bounce(s)
    if not prepare_manifolds(s):
        return
    place_bodies(s)
    place_anchors(s)
    if not find_bonds(s):
        return

    update_triangle_masses(s)
    sweep_in(s)
    sweep_triangles(s, False)
    collect_pushes(s, s.any_swept)
    find_knots(s)
    match_shapes(s)
    sweep_triangles(s, True)
    sweep_out(s)
    collect_pushes(s, s.any_swept)
    apply_anchor_moves(s)

    if len(s.systems) > 0:
        enlarge_aabbs(s, False)
        if not _solve_direct(s, False):
            return

    step_liquids(s, SOLVE)
    solve_grains(s)
    enlarge_aabbs(s, False)
    measure_edges(s)
    find_contacts(s)
    recall_drift(s)
    if solve_contacts(s) and not _solve_direct(s, True):
        return
    keep_in_bounds(s)
    prevent_crossings(s)
    step_liquids(s, CONFINE)
    measure_drift(s)
    join_inexact(s)

    place_anchors(s)
    close_joints(s)
    close_direct_contacts(s)
    if s.any_growth:
        hide_growth(s)
    remove_depenetration_speed(s)
    end_substep(s)
    update_points(s)
    check_manifolds(s)
    damp_shapes(s, True)


@inline
def substep_of_solids(s: State) -> None:
    """With no pairs, the bodies' points are placed only when the manifolds are made."""
    move_obstacles(s)
    predict_bodies(s)
    if prepare_manifolds(s):
        sweep_manifolds(s)
        update_bodies(s)
        apply_drag(s)
        choose_orders(s)
        check_manifolds(s)


@kernel
def _solve_direct(s: State, resolving: bool) -> bool:
    """False if some array needs more room."""
    s.resolving = resolving
    place_anchors(s)
    begin_gathering(s)
    gather_pairs(s)
    gather_walls(s)
    solve_direct(s)
    s.resolving = False
    if direct_overflowed(s):
        return False
    apply_anchor_moves(s)
    wake_touched(s)
    return True


@inline
def _load(s: State) -> None:
    begin_step(s)
    load_holds(s)
    load_bodies(s)
    load_obstacles(s)
    pose_joints(s)
    mend_teleports(s)
    load_joints(s)
    damp_shapes(s, False)
    load_triangles(s)
    load_points(s)
    load_carried_pins(s)
    if s.any_growth:
        load_growing_points(s)
    begin_manifolds(s)


@inline
def _broad_phase(s: State) -> None:
    predict_aabbs(s)
    update_tree(s)
    if s.any_may_overlap:
        s.crowded = find_crowding(s)
        if s.crowded:
            return
        find_overlapping_pairs(s)
    find_neighbours(s)
    list_pairs(s)
    pack_grains(s)
    if s.any_may_overlap and not overflowed(s.pairs):
        allow_overlaps(s)


@kernel
def _any_overflowed(s: State) -> bool:
    full = overflowed(s.pairs) | overflowed(s.scalar_pairs) | overflowed(s.pair_order)
    full |= (
        overflowed(s.edge_batches) | overflowed(s.grain_batches) | overflowed(s.overlapping_pairs)
    )
    full |= overflowed(s.grain_pairs) | overflowed(s.grain_stages) | overflowed(s.grain_flags)
    full |= (
        overflowed(s.ccd_candidates) | overflowed(s.contacts) | overflowed(s.extra_sweep_contacts)
    )
    full |= overflowed(s.impacts) | overflowed(s.depenetrations) | overflowed(s.intrusions)
    full |= s.liquid.is_full | overflowed(s.encounters) | bonds_overflowed(s)
    return full | direct_overflowed(s) | manifolds_overflowed(s)


@inline
def _take_substeps(s: State, without_pairs: bool, first: bool) -> None:
    if s.any_growth and not first:
        undo_growth(s)
    _load(s)
    step_liquids(s, LOAD)
    without_pairs &= not s.liquid.is_awake
    if first:
        load_passages(s)
    without_pairs &= not (find_rigid_islands(s) or s.any_allowance or s.contact_totals.any_sticky)
    s.manifolds_only = without_pairs
    s.has_tree = not without_pairs and (s.any_collide or s.any_allowance)
    if s.has_tree:
        _broad_phase(s)
        if s.crowded:
            return
    else:
        resize(s.pairs, 0)
        resize(s.grain_pairs, 0)
    if not _any_overflowed(s):
        if s.any_growth:
            stall_jammed(s)
        choose_direct_bodies(s)
        pack_pairs(s)
    for i in range(s.settings.substeps):
        if s.woke or _any_overflowed(s) or (without_pairs and s.needs_pairs):
            return
        s.progress = (i + 1) / s.settings.substeps
        if without_pairs:
            substep_of_solids(s)
        else:
            substep(s)
    if without_pairs:
        update_points(s)


@inline
def take_step(s: State) -> int:
    start_clock(s)
    s.woke = s.crowded = s.cache_changed = s.manifolds_changed = False
    if not index_cache(s):
        return FULL
    resize(s.contact_events, 0)
    resize(s.accumulators, 0)
    resize(s.grain_batches, 0)
    mark_carried_pins(s)
    flowing = wake_liquids(s)
    if s.liquid.is_full:
        return FULL
    if not (wake_disturbed(s) or s.woke or flowing):
        commit_obstacles(s)
        move_followers(s)
        s.settings.steps += 1
        return DONE
    without_pairs, again = s.only_solids and not s.any_growth, not s.woke
    takes = 0
    while again:
        _take_substeps(s, without_pairs, takes == 0)
        again, takes = not (s.woke or s.crowded or _any_overflowed(s)), takes + 1
        if s.manifolds_only and s.needs_pairs:
            without_pairs = False
        elif again:
            end_manifolds(s)
            again = takes <= MOST_RETAKES and not _any_overflowed(s) and begin_passages(s)
    if s.crowded:
        return CROWDED
    if s.woke:
        wake_islands(s)
        return REPLAN
    if direct_overflowed(s):
        ask_for_room(s)
    if _any_overflowed(s) or not (update_touches(s) and list_passages(s)):
        return FULL
    remove_separation_speed(s)
    status = end_step(s)
    if status in (DONE, TORN):
        commit_points(s)
        commit_joints(s)
        commit_obstacles(s)
        commit_passages(s)
        flow_triangles(s)
        step_liquids(s, COMMIT)
        update_sleep(s)
        step_liquids(s, SLEEP)
    return status
