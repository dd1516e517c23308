"""Keeps each particle off the colliders, and on the side of each that it began the substep on."""

from pliant._compiler.lang import inline, kernel
from pliant._kernels.liquid.density import LOOK_AHEAD
from pliant._kernels.liquid.near import faces, is_moved
from pliant._kernels.liquid.units import back, front, set_quad
from pliant._kernels.maths import closest_t, cross, dot, normalize, perp
from pliant._layout.liquid_scratch import LiquidCollider, NearParticle, WallTouch
from pliant._layout.liquids import CONTACT_DISTANCE
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

DEEPEST_PASSES, CROSSING_PASSES = 4, 3
PARTING_SPEED = 6.0
"""Spacings a second at which a particle that starts too near is moved off."""
LEAST_DISTANCE = 0.02


@inline
def _has_crossed(collider: LiquidCollider, start: Vec, end: Vec) -> bool:
    """Its line, between its ends, as both move."""
    before, edge = collider.b - collider.a, collider.next_b - collider.next_a
    first, last = cross(before, start - collider.a), cross(edge, end - collider.next_a)
    if first * last > 0.0 or first == last:
        return False
    time = first / (first - last)
    edge = before + (edge - before) * time
    place = (start - collider.a) * (1.0 - time) + (end - collider.next_a) * time
    return -1e-3 <= dot(place, edge) / dot(edge, edge) <= 1.001


@kernel
def _kept_off(collider: LiquidCollider, start: Vec, end: Vec, parting: float, fully: bool) -> Vec:
    """Where the particle must be instead. Unless `fully`, it is only kept from crossing."""
    edge, reach = collider.next_b - collider.next_a, collider.radius + CONTACT_DISTANCE
    foot = collider.next_a + edge * closest_t(end - collider.next_a, edge)
    crossed = _has_crossed(collider, start, end)
    if not crossed and not (fully and dot(end - foot, end - foot) < reach * reach):
        return end
    before = collider.b - collider.a
    normal, distance = normalize(
        start - collider.a - before * closest_t(start - collider.a, before)
    )
    if not faces(collider, start, normal):
        return end
    reach = max(min(reach, distance + parting), LEAST_DISTANCE)
    if crossed:
        side = normalize(perp(edge))[0] * (1.0 if cross(before, start - collider.a) > 0.0 else -1.0)
        return foot + side * (reach if fully else LEAST_DISTANCE)
    way, distance = normalize(end - foot)
    if distance >= reach:
        return end
    if dot(way, normal) < 0.9:
        return foot + (way if dot(way, normal) > -0.5 else normal) * reach
    # As it faces where pressure was taken, or particles would speed round a curve.
    normal += (way - normal) * LOOK_AHEAD
    return end + normal * ((reach - distance) / dot(way, normal))


@inline
def _confined(s: State, near: NearParticle, end: Vec) -> Vec:
    """The deepest contact first, since a fixed order would drive it along a curved surface.

    If it is squeezed, it is then only kept from crossing, by the colliders that cannot move last.
    """
    parting, is_alone = PARTING_SPEED * s.h, s.near_colliders[near.first].next == NONE
    for attempt in range(DEEPEST_PASSES + CROSSING_PASSES):
        row, before, most, fully = near.first, end, 1e-8, attempt < DEEPEST_PASSES
        while row != NONE:
            pair = s.near_colliders[row]
            collider, row = s.liquid_colliders[pair.collider], pair.next
            kept = _kept_off(collider, near.start, before if fully else end, parting, fully)
            if dot(kept - before, kept - before) > most or not fully:
                end, most = kept, dot(kept - before, kept - before)
        if most <= 1e-8 or is_alone:
            break
    return end


@inline
def _unearned(s: State, touch: WallTouch, velocity: Vec, change: Vec) -> float:
    """A light thing can stop a particle, but speeds it up only by the push that it took itself."""
    earned = max(touch.push / s.h, -dot(velocity, touch.normal))
    return max(dot(change, touch.normal) - max(earned, 0.0), 0.0)


@kernel
def confine(s: State) -> None:
    for row in range(len(s.near_particles)):
        near = s.near_particles[row]
        motion = s.liquid_motion[near.particle]
        end = _confined(s, near, front(motion))
        change = (end - front(motion)) / s.h
        for touch in (near.nearest, near.second):
            if s.liquid.any_mover and is_moved(s, touch):
                change -= touch.normal * _unearned(s, touch, back(motion), change)
        set_quad(motion, end, back(motion) + change)
