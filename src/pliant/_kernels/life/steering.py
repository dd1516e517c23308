"""Steering: the head is a vehicle with a top speed, a turn rate and a turning circle."""

from math import ceil, floor, pi, sqrt

from pliant._kernels.lang import inline, kernel, vec
from pliant._kernels.layout.life import PATROL, ROAM, SEEK, Animal, Creature
from pliant._kernels.layout.rows import NONE, Vec
from pliant._kernels.layout.state import State
from pliant._kernels.life.spine import guide_facing, lead_spine, shift_spine
from pliant._kernels.life.walls import FORESIGHT, keep_clear, shy_of_walls, way_out
from pliant._kernels.maths import clamp, cross, direction, dot, norm, perp, split, turn

TICK = 1.0 / 240.0
"""The head moves in ticks of about this long whatever `dt` is, so that its track is the same."""
MOST_TICKS = 256
CRUISE = 0.55
"""The share of its top speed at which it wanders."""
NECK = 0.6
"""A target within this many turning radii is reached by leaning, not by going round."""
SKID = 5.0
"""How fast a throw dies away, per second."""


@inline
def _random(seed: int, n: int) -> float:
    """From -1 to 1, by multiplying and folding."""
    bits = (seed * 0x3C6EF35F + n * 0x2545F491 + 0x1B873593) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 16) * 0x45D9F3B) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 16) * 0x45D9F3B) & 0xFFFFFFFF
    return (bits ^ bits >> 16) / 0x7FFFFFFF - 1.0


@kernel
def _noise(seed: int, time: float) -> float:
    """Value noise: a smooth curve through a random number at each whole time."""
    time += 0.5 * _random(seed, -1)
    n = floor(time)
    t = time - n
    return _random(seed, n) + (_random(seed, n + 1) - _random(seed, n)) * t * t * (3.0 - 2.0 * t)


@inline
def _roam(c: Creature, head: Vec, time: float) -> tuple[Vec, float]:
    """A turn from its heading, and a speed."""
    want = c.heading + perp(c.heading) * (0.3 * _noise(c.seed, 0.25 * c.turn_rate * time))
    if c.leash > 0.0:
        homeward, distance = split(c.home - head)
        want += homeward * (1.5 * clamp(distance / c.leash * 2.5 - 1.5, 0.0, 1.0))
    mood = _noise(c.seed + 7919, 0.7 * time)
    going = clamp((mood + 0.75 - 1.5 * c.pauses) * 8.0, 0.0, 1.0) if c.pauses > 0.0 else 1.0
    return want, c.speed * going * CRUISE * (1.0 + 0.35 * mood)


@kernel
def _goal(s: State, c: Creature, a: Animal) -> Vec:
    """As near the target or the next waypoint as the head can get."""
    if c.mode == PATROL and c.lure <= 0.0:
        c.target = s.route_points[a.route.first + c.waypoint].position
        if not c.loops and a.route.first + c.waypoint + 1 == a.route.end:
            c.mode = SEEK
    return way_out(s, c.target, s.vertebrae[a.spine.first].radius) if a.hemmed else c.target


@inline
def _along_wall(c: Creature, want: Vec, shy: Vec) -> Vec:
    """Turn what goes into a wall into going along it, the way that the creature already leans."""
    normal, closeness = split(shy)
    into = -dot(want, normal) * closeness
    if into <= 0.0:
        return want
    tangent = perp(normal) if cross(normal, c.heading + want * 0.3) >= 0.0 else -perp(normal)
    kept = want - tangent * min(dot(want, tangent), 0.0)
    return kept + (normal * 0.9 + tangent) * into


@inline
def _turn_toward(c: Creature, want: Vec, most: float, h: float) -> None:
    """At a rate in proportion to the error, up to `most`."""
    side = cross(c.heading, want)
    error = side if dot(c.heading, want) > 0.0 else 1.0 if side >= 0.0 else -1.0
    half = vec(1.0, 0.5 * h * clamp(min(2.0 * c.turn_rate, 1.0 / h) * error, -most, most))
    c.heading = split(turn(c.heading, turn(half, half)))[0]


@kernel
def steer(s: State, c: Creature, a: Animal) -> None:
    dt, first = s.settings.dt, a.spine.first
    radius, bone = s.vertebrae[first].radius, s.vertebrae[first + 1].full
    head = s.vertebrae[first].guide
    if a.hemmed:
        head = way_out(s, head, radius)
        if norm(head - s.vertebrae[first].guide) > bone:  # it was put down inside something
            shift_spine(s, a, head - s.vertebrae[first].guide)
    c.lure = max(c.lure - dt, 0.0)
    roams = c.mode == ROAM and c.lure == 0.0
    away, fear = split(a.fear)
    fear = min(fear, 1.0) if fear > 1e-100 else 0.0
    goal, whim, wish = head, c.heading, 0.0
    if roams:
        whim, wish = _roam(c, head, s.settings.steps * dt)
    else:
        goal = _goal(s, c, a)
    free = roams or c.flock != NONE or fear > 0.0  # with no one point to stop at
    sight = c.turn_radius * (FORESIGHT if free else 1.0)
    shy = shy_of_walls(s, head, radius, sight, free) if a.hemmed else vec(0.0, 0.0)
    reach = (c.speed + norm(c.drift)) * dt
    ticks = int(min(ceil(max(dt / TICK, 2.0 * reach / bone) - 1e-9), MOST_TICKS))
    h = dt / max(ticks, 1)
    for tick in range(ticks):
        want, most, lean, speed = whim, c.turn_rate, False, wish
        distance, brake = sight, c.speed
        if not roams:
            want, distance = split(goal - head)
            speed = c.speed
            if c.mode == PATROL and c.lure == 0.0:
                if distance < 1.5 * c.turn_radius + (c.spacing if c.flock != NONE else 0.0):
                    c.waypoint = (c.waypoint + 1) % (a.route.end - a.route.first)
                    goal = _goal(s, c, a)
            elif not free:
                brake = min(sqrt(0.5 * c.agility * c.speed * distance), 1.5 * c.agility * distance)
                lean = distance < NECK * c.turn_radius
            # Turning for a point inside its turning circle would only orbit it.
            inward = perp(c.heading) * (1.0 if cross(c.heading, want) >= 0.0 else -1.0)
            outside = norm(goal - head - inward * c.turn_radius) / c.turn_radius
            c.swings_wide = not free and outside < (1.0 if c.swings_wide else 1.0 - 0.8 * NECK)
            most = 0.0 if c.swings_wide else most
        if free:
            want = (want + c.crowd) * (1.0 - fear) + away * fear
            speed += (c.speed - speed) * fear
        if a.hemmed and distance > (1.0 - norm(shy)) * sight + 0.1 * radius and not lean:
            want = _along_wall(c, want, shy) + shy * (norm(shy) if free else 0.0)
        want = split(want)[0]
        ahead = max(dot(want, c.heading), 0.0)
        cornering = min(speed, c.turn_rate * c.turn_radius)
        speed = cornering + (speed - cornering) * ahead * ahead
        if c.pulse > 0.0:
            covered = a.travel + norm(head - s.vertebrae[first].guide)
            cycle = c.cycle + c.beat * h * tick + covered / c.stride
            speed *= 1.0 - c.pulse * 0.5 * (1.0 - direction(2.0 * pi * cycle).x)
        c.pace = min(c.pace + (speed - c.pace) * (c.agility * h / (1.0 + c.agility * h)), brake)
        move = c.heading * (c.pace * h)
        if lean:
            move = want * min(c.pace * h, distance) if distance > 1e-4 * c.scale else move * 0.0
            # It backs up whole, since a spine that is pushed would buckle.
            backward = min(dot(move, c.heading), 0.0)
            if backward < 0.0:
                shift_spine(s, a, c.heading * backward)
        else:
            _turn_toward(c, want, min(most, most / c.turn_rate * c.pace / c.turn_radius), h)
        if c.drift.x != 0.0 or c.drift.y != 0.0:
            skid = keep_clear(s, head, head + c.drift * h, radius) - head
            shift_spine(s, a, skid)
            head, c.drift = head + skid, c.drift / (1.0 + SKID * h)
        head = keep_clear(s, head, head + move, radius) if a.hemmed else head + move
        moved = norm(head - s.vertebrae[first].guide)
        if moved > 0.4 * bone or tick + 1 == ticks:
            a.travel += moved
            lead_spine(s, c, a, first, head)
            head = s.vertebrae[first].guide
    if norm(c.drift) < 1e-3 * c.scale:
        c.drift = vec(0.0, 0.0)
    if roams:
        c.target = head


@kernel
def be_carried(s: State, c: Creature, a: Animal) -> None:
    """The joint in a hand goes with it as far as the walls allow, and keeps its speed if let go."""
    joint = s.vertebrae[a.held]
    start, bone = joint.guide, s.vertebrae[a.spine.first + 1].full
    gap = a.hand - start
    ticks = int(clamp(ceil(2.0 * norm(gap) / bone), 1.0, MOST_TICKS))
    for _ in range(ticks):
        place = keep_clear(s, joint.guide, joint.guide + gap / ticks, joint.radius)
        lead_spine(s, c, a, a.held, place)
    dt = s.settings.dt
    c.drift += ((joint.guide - start) / dt - c.drift) * (dt / (dt + 0.03))
    c.heading, c.pace = guide_facing(s, a, a.spine.first), 0.0
