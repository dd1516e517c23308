"""Sleep. An island is all that links and touches join; it sleeps and wakes as one.

The plan treats a sleeper as a pin, so it costs next to nothing.
"""

from pliant._compiler.lang import inline, kernel, parallel_for, stage, vec
from pliant._kernels.collision.obstacles import disturbs, is_moving
from pliant._kernels.dynamics.force_fields import acts_on
from pliant._kernels.maths import dot, norm
from pliant._kernels.topology.groups import find_root, join_soft, join_stiff, unite
from pliant._kernels.topology.parts import replan_from
from pliant._layout.pairs import Pair
from pliant._layout.rows import NONE
from pliant._layout.scheduler import FEW_ROWS
from pliant._layout.state import State
from pliant._layout.tables import ALL_LAYERS, WIND, ForceField

SLEEP_WINDOW = 0.5
"""Seconds over which wandering is measured. An island must keep still for half as long again."""
LEAST_STEPS = 15
"""And steps, for a world that counts its time in frames."""
STILL = 0.25
"""How far a particle may wander meanwhile, in radii."""
STILL_POINT = 1e-4
"""The same for one of no radius, as a multiple of gravity times a second squared."""
CHECK_EVERY = 6


@inline
def wake(s: State, p: int) -> None:
    if p != NONE and p < len(s.particles):
        s.particles[p].sleep_time = 0.0
        s.woke |= s.particles[p].asleep


@inline
def wake_pair(s: State, pair: Pair) -> None:
    if pair.fixed and (
        s.points[pair.p].asleep or s.points[pair.a].asleep or s.points[pair.b].asleep
    ):
        for p in (pair.p, pair.a, pair.b):
            wake(s, p)


@inline
def _is_disturbed(s: State, p: int) -> bool:
    particle = s.particles[p]
    glide = particle.target - particle.position
    return particle.teleported or (
        particle.pinned and (dot(glide, glide) > 0.0 or s.points[p].carried)
    )


@stage("events")
def wake_disturbed(s: State) -> bool:
    """Wake whatever is being acted on. True if anything is awake."""
    if not (s.settings.sleep or s.contact_totals.any_sleeper):
        return True
    awake = pins_move = False
    for p in range(len(s.particles)):
        particle = s.particles[p]
        push, velocity = particle.force + particle.banked_force, particle.velocity
        if particle.sleep_time == 0.0 or dot(push, push) > 0.0 or _is_disturbed(s, p):
            wake(s, p)
            pins_move |= particle.pinned and _is_disturbed(s, p)
        # A pin that has just stopped needs one more step, to be drawn and read as still.
        awake |= not (particle.asleep or particle.pinned) or dot(velocity, velocity) > 0.0
    for i in range(len(s.links) if pins_move else 0):
        if _is_disturbed(s, s.links[i].a) or _is_disturbed(s, s.links[i].b):
            wake(s, s.links[i].a)
            wake(s, s.links[i].b)
    for i in range(len(s.anchor_members) if pins_move else 0):
        if _is_disturbed(s, s.anchor_members[i].owner):
            wake(s, s.anchor_members[i].particle)
    for i in range(len(s.shape_members) if pins_move else 0):
        member = s.shape_members[i]
        if s.particles[member.particle].pinned and _is_disturbed(s, member.particle):
            members = s.shape_states[member.owner].members
            for other in range(members.first, members.end):
                wake(s, s.shape_members[other].particle)
    for k in range(len(s.driven_links)):
        link = s.links[s.driven_links[k]]
        if link.amplitude > 0.0 or link.length != link.next_length:
            wake(s, link.a)
            wake(s, link.b)
    for i in range(len(s.grab_members)):
        wake(s, s.grab_members[i].particle)
    for k in range(len(s.areas)):
        if s.areas[k].rest != s.areas[k].goal:
            wake(s, s.area_members[s.area_states[k].members.first].particle)
    for k in range(len(s.joints)):
        joint = s.joints[k]
        driven = joint.strength > 0.0 and joint.speed != 0.0
        if joint.obstacle != NONE:
            driven |= (
                is_moving(s.obstacles[joint.obstacle]) or s.obstacles[joint.obstacle].teleported
            )
        if driven and not joint.broken and s.joint_states[k].a.shape != NONE:
            wake(s, s.shape_members[s.shape_states[joint.shape_a].members.first].particle)
    moving = any_disturbs = False
    for k in range(len(s.obstacles)):
        obstacle = s.obstacles[k]
        moving |= is_moving(obstacle) or obstacle.teleported
        any_disturbs |= disturbs(obstacle)
        awake |= norm(obstacle.position - obstacle.previous) > 0.0
        awake |= obstacle.angle != obstacle.previous_angle
    for k in range(len(s.touches) if any_disturbs or pins_move else 0):
        touch = s.touches[k]
        if touch.obstacle != NONE:
            if disturbs(s.obstacles[touch.obstacle]):
                wake(s, touch.p)
        elif touch.q != NONE and (_is_disturbed(s, touch.p) or _is_disturbed(s, touch.q)):
            wake(s, touch.p)
            wake(s, touch.q)
    return awake or moving or pins_move


@kernel
def wake_islands(s: State) -> None:
    for p in range(len(s.particles)):
        particle = s.particles[p]
        if particle.asleep and particle.sleep_time == 0.0 and particle.island != NONE:
            s.particles[particle.island].sleep_time = 0.0
    for p in range(len(s.particles)):
        particle = s.particles[p]
        if particle.asleep and (
            particle.island == NONE or s.particles[particle.island].sleep_time == 0.0
        ):
            particle.asleep, particle.sleep_time, particle.island = False, 0.0, NONE
            particle.first_order_substeps = 1  # it has no history
            replan_from(s, p)


@inline
def _sleep_window(s: State) -> float:
    return max(SLEEP_WINDOW, LEAST_STEPS * s.settings.dt)


@kernel
def _update_sleep_times(s: State, first: int, end: int) -> None:
    new_round = s.settings.steps % int(_sleep_window(s) / s.settings.dt) == 0
    point_tolerance = STILL_POINT * norm(s.settings.gravity)
    for p in range(first, end):
        particle = s.particles[p]
        tolerance = STILL * particle.radius if particle.radius > 0.0 else point_tolerance
        wandered = particle.position - particle.sleep_position
        if dot(wandered, wandered) > tolerance * tolerance and not particle.anchor:
            particle.sleep_position, particle.sleep_time = particle.position, 0.0
        elif new_round:  # so that the slowest of creeps does not add up
            particle.sleep_position = particle.position
        particle.sleep_time += s.settings.dt


@kernel
def find_islands(s: State) -> None:
    """For `find_root`, from the touches at the end of this step."""
    for k in range(len(s.parts)):
        join_stiff(s, s.parts[k])
        join_soft(s, s.parts[k])
    for k in range(len(s.next_touches)):
        if s.next_touches[k].q != NONE:
            unite(s, s.next_touches[k].p, s.next_touches[k].q)


@inline
def _is_gusty(field: ForceField) -> bool:
    return field.kind == WIND and field.gust > 0.0


@stage("events")
def update_sleep(s: State) -> None:
    """Put to sleep each island that has kept still on something, or in a still liquid."""
    if not s.settings.sleep:
        return
    parallel_for(s, _update_sleep_times, len(s.particles), FEW_ROWS)
    if s.settings.steps % CHECK_EVERY != 0:
        return
    for k in range(len(s.fields)):
        if _is_gusty(s.fields[k]) and s.fields[k].mask == ALL_LAYERS:
            return
    find_islands(s)
    for p in range(len(s.particles)):
        s.can_sleep[p] = False
    for k in range(len(s.next_touches)):
        touch = s.next_touches[k]
        if touch.obstacle == NONE or not s.obstacles[touch.obstacle].sensor:
            s.can_sleep[
                find_root(s, touch.p if s.w[touch.p] > 0.0 or touch.q == NONE else touch.q)
            ] = True
    for p in range(len(s.particles) if s.liquid.is_awake else 0):
        s.can_sleep[find_root(s, p)] |= s.wet[p]
    flowing = s.liquid.is_awake and not s.liquid.is_still
    for p in range(len(s.particles)):
        if s.particles[p].sleep_time < 1.5 * _sleep_window(s) or (flowing and s.wet[p]):
            s.can_sleep[find_root(s, p)] = False
    for k in range(len(s.fields)):
        for p in range(len(s.particles) if _is_gusty(s.fields[k]) else 0):
            if acts_on(s.fields[k], s.particles[p].layer):
                s.can_sleep[find_root(s, p)] = False
    for p in range(len(s.particles)):
        if s.w[p] > 0.0 and s.can_sleep[find_root(s, p)]:
            particle = s.particles[p]
            particle.asleep, particle.island = True, find_root(s, p)
            replan_from(s, p)
            particle.velocity = particle.bdf_velocity_offset = particle.bdf_delta_v = vec(0.0, 0.0)
            particle.previous = particle.position
