"""Moves overlapping things apart, and leaves them no faster than they were.

Each overlap is a constraint on the mean moves u of its two groups since the start of the step,

    n . (u_first - u_second) >= pace t

It is solved in every substep, so it holds against gravity and loads. The speed that it gives is
taken away at the end of the step.
"""

from math import sqrt

from pliant._compiler.lang import inline, kernel, stage, vec
from pliant._kernels.collision.boundaries import boundary_of_body, contains
from pliant._kernels.collision.penetration import find_way_out, meets_body
from pliant._kernels.contact.friction_drift import is_first_substep
from pliant._kernels.contact.setup import decayed_allowance
from pliant._kernels.dynamics.energy_limit import slow_to
from pliant._kernels.dynamics.order import report_impact
from pliant._kernels.dynamics.sleep import find_islands
from pliant._kernels.maths import TINY, clamp, cross, dot, norm, normalize, perp
from pliant._kernels.topology.groups import find_root
from pliant._layout.contact_scratch import OverlapGroup, OverlappingPair
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

PACE = 2.0
"""Per second, as a multiple of the depth plus the size of the smaller group."""
TETHERED_PACE = 0.4
"""In sizes a second, for a body that its ties may keep from leaving. More would tear a jelly."""
MOST_SLOWING = 4.0
"""The most that an island is slowed in a step, in paces. Those of a row of overlaps add up."""
SWEEPS = 4


@inline
def _inv_mass(group: OverlapGroup) -> float:
    return 1.0 / group.mass if group.mass > 0.0 else 0.0


@kernel
def _is_pinned_in(s: State, g: int, k: int) -> bool:
    """Whether one outline has a pin inside another, so that no push could free it."""
    if max(g, k) >= len(s.boundaries):
        return False
    for e in range(s.boundaries[g].edges.first, s.boundaries[g].edges.end):
        p = s.colliders[e].a
        if s.w[p] == 0.0 and contains(s, s.boundaries[k], s.x[p]):
            return True
    return False


@inline
def _how_held(s: State, g: int, way: Vec, distance: float, fixed: bool) -> int:
    """2 by a wall or a pin, 1 by another body, or 0."""
    return 2 if fixed else int(meets_body(s, g, way, distance))


@kernel
def plan_separation(s: State, overlap: OverlappingPair) -> None:
    """Choose its direction and pace, and which of the two moves."""
    first, second = s.overlap_groups[overlap.first], s.overlap_groups[overlap.second]
    if overlap.first == overlap.second or first.mass + second.mass == 0.0:
        return
    first_w = 0.0 if _is_pinned_in(s, overlap.first, overlap.second) else _inv_mass(first)
    second_w = 0.0 if _is_pinned_in(s, overlap.second, overlap.first) else _inv_mass(second)
    if first_w + second_w == 0.0:
        return
    way, depth, first_room, second_room = find_way_out(s, overlap.first, overlap.second)
    size = first.size if overlap.second < len(s.obstacles) else min(first.size, second.size)
    overlap.way, overlap.pace = way, PACE * (depth + size)
    free = (first_w > 0.0 and not first.tethered) or (second_w > 0.0 and not second.tethered)
    if not free and overlap.first < len(s.boundaries):
        overlap.pace = TETHERED_PACE * size
    if first.tethered or second.tethered:  # its one push must outlast a step's fall
        overlap.pace += norm(s.settings.gravity) * s.settings.dt
    least = min(overlap.pace * s.settings.dt, depth)
    first_held = _how_held(s, overlap.first, way, least, first_room < least or first_w == 0.0)
    second_held = _how_held(s, overlap.second, -way, least, second_room < least or second_w == 0.0)
    # The one that is held harder stays. Held alike, both push, and soft ones squash.
    overlap.first_w = 0.0 if first_held > second_held else first_w
    overlap.second_w = 0.0 if second_held > first_held else second_w
    if overlap.first_w + overlap.second_w > 0.0:
        closing = max(dot(second.free_velocity - first.free_velocity, way), 0.0)
        impulse = way * (closing / (overlap.first_w + overlap.second_w))
        first.free_velocity += impulse * overlap.first_w
        second.free_velocity -= impulse * overlap.second_w
    first.pace, second.pace = max(first.pace, overlap.pace), max(second.pace, overlap.pace)


@inline
def _relax(s: State, overlap: OverlappingPair) -> None:
    first, second = s.overlap_groups[overlap.first], s.overlap_groups[overlap.second]
    # What is tied to a pin may be unable to leave, so it gets only one push in a step.
    later = not is_first_substep(s)
    first_w = 0.0 if later and first.tethered else overlap.first_w
    second_w = 0.0 if later and second.tethered else overlap.second_w
    if first_w + second_w > 0.0:
        goal = overlap.pace * s.progress * s.settings.dt
        shortfall = goal - dot(first.move - second.move, overlap.way)
        push = max(shortfall / (first_w + second_w), -overlap.push)
        overlap.push += push
        for group, w in ((first, first_w), (second, -second_w)):
            group.move += overlap.way * (push * w)
            group.shift += overlap.way * (push * w)


@stage("contacts")
def separate_overlaps(s: State) -> None:
    if len(s.overlapping_pairs) == 0:
        return
    for g in range(len(s.overlap_groups)):
        group = s.overlap_groups[g]
        group.move = group.shift = vec(0.0, 0.0)
        if group.mass == 0.0:
            group.move = group.free_velocity * (s.progress * s.settings.dt)
        p = group.first_mover
        while p != NONE:
            group.move += (s.x[p] - s.origins[p]) * (s.motion[p].mass / group.mass)
            p = s.points[p].next_mover
    for _ in range(SWEEPS):
        for k in range(len(s.overlapping_pairs)):
            _relax(s, s.overlapping_pairs[k])
    for g in range(len(s.overlap_groups)):
        group = s.overlap_groups[g]
        group.pushed += group.shift
        p = group.first_mover if dot(group.shift, group.shift) > 0.0 else NONE
        while p != NONE:
            s.x[p] += group.shift
            report_impact(s, p)
            p = s.points[p].next_mover


@inline
def _speed_up(s: State, p: int, change: Vec) -> None:
    s.motion[p].velocity += change
    s.motion[p].mean_velocity += change


@kernel
def _undo_push(s: State, group: OverlapGroup) -> None:
    """Back to the velocity of free flight; but a fall that the push has stopped stays stopped."""
    way, mean, p = normalize(group.pushed)[0], vec(0.0, 0.0), group.first_mover
    while p != NONE:
        mean += s.motion[p].velocity * (s.motion[p].mass / group.mass)
        p = s.points[p].next_mover
    gained = clamp(dot(mean - group.free_velocity, way), 0.0, max(dot(mean, way), group.pace))
    p = group.first_mover
    while p != NONE:
        _speed_up(s, p, way * -gained)
        p = s.points[p].next_mover


@inline
def _pace_of(s: State, p: int) -> float:
    """Of its overlaps, even of radii, or its growth. A tethered one's may last: they count as 0."""
    point, dt = s.points[p], s.settings.dt
    allowed = max(point.allowed_overlap.x, point.allowed_overlap.y)
    pace = (allowed - decayed_allowance(s, allowed, s.radius[p], dt)) / dt
    if point.overlap_group != NONE:
        pace = max(pace, s.overlap_groups[point.overlap_group].pace)
    if s.any_growth and point.body != NONE:
        pace = max(pace, s.growth_states[point.body].pace)
    return 0.0 if s.groups[s.group_of[p]].tethered else pace


@kernel
def _fit_soft_bodies(s: State) -> None:
    """The rigid motion that has each one's momentum and angular momentum."""
    for k in range(len(s.bulk_motions)):
        bulk = s.bulk_motions[k]
        bulk.mass = bulk.inertia = bulk.spin = bulk.old_spin = 0.0
        bulk.center = bulk.velocity = bulk.old_velocity = vec(0.0, 0.0)
    for about_center in (False, True):
        for p in range(len(s.particles)):
            k, m, old = boundary_of_body(s, p), s.motion[p], s.particles[p].velocity
            if k == NONE or s.w[p] == 0.0 or s.rigid_of[p] != NONE or s.particles[p].anchor:
                continue
            bulk = s.bulk_motions[k]
            arm = s.x[p] - bulk.center
            if about_center:
                bulk.inertia += m.mass * dot(arm, arm)
                bulk.spin += m.mass * cross(arm, m.velocity)
                bulk.old_spin += m.mass * cross(arm, old)
            else:
                bulk.mass += m.mass
                bulk.center += arm * (m.mass / bulk.mass)
                bulk.velocity += (m.velocity - bulk.velocity) * (m.mass / bulk.mass)
                bulk.old_velocity += (old - bulk.old_velocity) * (m.mass / bulk.mass)


@inline
def _bulk_velocities(s: State, p: int) -> tuple[Vec, Vec]:
    """Now and at the start of the step. A soft body's wobble is left out, so that it can relax."""
    k = boundary_of_body(s, p)
    if k == NONE or s.bulk_motions[k].mass == 0.0:
        return s.motion[p].velocity, s.particles[p].velocity
    bulk = s.bulk_motions[k]
    turn = perp(s.x[p] - bulk.center) / (bulk.inertia + TINY)
    return bulk.velocity + turn * bulk.spin, bulk.old_velocity + turn * bulk.old_spin


@kernel
def _sum_islands(s: State) -> None:
    _fit_soft_bodies(s)
    find_islands(s)
    for p in range(len(s.particles)):
        own = s.island_energies[p]
        own.pace = own.mass = own.energy = own.before = own.work = 0.0
        own.momentum = vec(0.0, 0.0)
        if s.w[p] > 0.0 and not s.particles[p].anchor:
            # The root is the first of its island, so it has been cleared.
            island, m = s.island_energies[find_root(s, p)], s.motion[p]
            island.pace, island.mass = max(island.pace, _pace_of(s, p)), island.mass + m.mass
            velocity, old_velocity = _bulk_velocities(s, p)
            island.momentum += velocity * m.mass
            island.energy += m.mass * dot(velocity, velocity)
            island.before += m.mass * dot(old_velocity, old_velocity)
            island.work += 2.0 * m.mass * dot(m.acceleration, s.x[p] - s.origins[p])


@kernel
def _limit_energy(s: State) -> None:
    """A push also reaches what the two touch, so their island may gain only the outside work.

    Motion about its centre is slowed first, which keeps its momentum. Its root-mean-square speed
    falls by only a few paces, since a motor or a hand may be at work too.
    """
    _sum_islands(s)
    for p in range(len(s.particles)):
        island = s.island_energies[find_root(s, p)]
        if island.pace == 0.0:
            continue
        least = (
            island.mass
            * max(sqrt(island.energy / island.mass) - MOST_SLOWING * island.pace, 0.0) ** 2
        )
        allowed = max(island.before + max(island.work, 0.0), least)
        if island.energy > allowed:
            mean = island.momentum / island.mass
            slowed, relative = slow_to(allowed, island.energy, island.mass, mean)
            velocity = _bulk_velocities(s, p)[0]
            _speed_up(s, p, slowed + (velocity - mean) * relative - velocity)


@stage("contacts")
def remove_separation_speed(s: State) -> None:
    for g in range(len(s.overlap_groups) if len(s.overlapping_pairs) > 0 else 0):
        if dot(s.overlap_groups[g].pushed, s.overlap_groups[g].pushed) > 0.0:
            _undo_push(s, s.overlap_groups[g])
    if s.any_allowance:
        _limit_energy(s)
