"""Moves a creature's head, by Reynolds's steering behaviours: seek, arrive, wander, flee, avoid.

The head is a vehicle with a least turning radius. Each tick of length h turns its heading toward
the wanted direction at up to min(turn_rate, pace / turn_radius), and then

    pace += (wanted speed - pace) agility h / (1 + agility h)
    head += heading pace h
"""

from math import ceil, floor, inf, pi, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.creatures.obstacles import (
    LOOK_AHEAD,
    nearest_free_point,
    slide_off_edges,
    wall_avoidance,
)
from pliant._kernels.creatures.spine import guide_facing, move_guide, shift_spine
from pliant._kernels.maths import clamp, cross, direction, dot, norm, normalize, perp, rotate
from pliant._layout.creatures import PATROL, ROAM, SEEK, Creature, CreatureScratch
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

TICK = 1.0 / 240.0
"""The head moves in ticks of about this long whatever `dt` is, so that its track is the same."""
MOST_TICKS = 256
CRUISE = 0.55
"""The share of its top speed at which it wanders."""
LEAN_RADIUS = 0.6
"""The head moves straight at a target within this many turning radii, without turning."""
ARRIVED = 1e-4
"""As a share of its size."""
DRIFT_DECAY = 5.0
"""How fast the velocity from a throw or an impulse decays, per second."""


@inline
def _random(seed: int, n: int) -> float:
    """An integer hash, mapped to the range from -1 to 1."""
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
def _wander(c: Creature, head: Vec, time: float) -> tuple[Vec, float]:
    """The direction and the speed that it wants, both from smooth noise."""
    want = c.heading + perp(c.heading) * (0.3 * _noise(c.seed, 0.25 * c.turn_rate * time))
    if c.leash > 0.0:
        homeward, distance = normalize(c.home - head)
        want += homeward * (1.5 * clamp(distance / c.leash * 2.5 - 1.5, 0.0, 1.0))
    speed_noise = _noise(c.seed + 7919, 0.7 * time)
    going = clamp((speed_noise + 0.75 - 1.5 * c.pauses) * 8.0, 0.0, 1.0) if c.pauses > 0.0 else 1.0
    return want, c.speed * going * CRUISE * (1.0 + 0.35 * speed_noise)


@inline
def _obey(c: Creature, head: Vec) -> tuple[Vec, float]:
    """The same from its `direction`. No call lures it, and it will wander from where it is left."""
    want, share = normalize(c.direction)
    c.home, c.lure = head, 0.0
    if share > ARRIVED:
        return want, c.speed * min(share, 1.0)
    c.pace = c.pace if c.pace > ARRIVED * c.scale else 0.0
    return c.heading, 0.0


@kernel
def _goal(s: State, c: Creature, a: CreatureScratch) -> Vec:
    """As near the target or the next waypoint as the head can get."""
    if c.mode == PATROL and c.lure <= 0.0:
        c.target = s.route_points[a.route.first + c.waypoint].position
        if not c.loops and a.route.first + c.waypoint + 1 == a.route.end:
            c.mode = SEEK
    return (
        nearest_free_point(s, c.target, s.vertebrae[a.spine.first].radius)
        if a.near_walls
        else c.target
    )


@inline
def _along_wall(c: Creature, want: Vec, avoidance: Vec) -> Vec:
    """Redirect the part of `want` that points into a wall along it, to the side it faces."""
    normal, closeness = normalize(avoidance)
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
    c.heading = normalize(rotate(c.heading, rotate(half, half)))[0]


@inline
def _seek(s: State, c: Creature, a: CreatureScratch, head: Vec, goal: Vec, free: bool) -> Vec:
    """Advance past a reached waypoint, and go straight while the goal is inside its turn."""
    near = 1.5 * c.turn_radius + (c.spacing if c.flock != NONE else 0.0)
    if c.mode == PATROL and c.lure == 0.0 and norm(goal - head) < near:
        c.waypoint = (c.waypoint + 1) % (a.route.end - a.route.first)
        goal = _goal(s, c, a)
    inward = perp(c.heading) * (1.0 if cross(c.heading, goal - head) >= 0.0 else -1.0)
    outside = norm(goal - head - inward * c.turn_radius) / c.turn_radius
    c.swings_wide = not free and outside < (1.0 if c.swings_wide else 1.0 - 0.8 * LEAN_RADIUS)
    return goal


@inline
def _pace_for(c: Creature, want: Vec, speed: float, cycle: float, h: float) -> float:
    """It slows for a sharp turn, and between the strokes of a pulse."""
    ahead = max(dot(want, c.heading), 0.0)
    cornering = min(speed, c.turn_rate * c.turn_radius)
    speed = cornering + (speed - cornering) * ahead * ahead
    if c.pulse > 0.0:
        speed *= 1.0 - c.pulse * 0.5 * (1.0 - direction(2.0 * pi * cycle).x)
    return c.pace + (speed - c.pace) * (c.agility * h / (1.0 + c.agility * h))


@inline
def _lean(s: State, c: Creature, a: CreatureScratch, want: Vec, distance: float, h: float) -> Vec:
    """A move straight at a near goal. It backs up whole, since a pushed spine would buckle."""
    move = want * (min(c.pace * h, distance) if distance > ARRIVED * c.scale else 0.0)
    if dot(move, c.heading) < 0.0:
        shift_spine(s, a, c.heading * dot(move, c.heading))
    return move


@inline
def _skid(s: State, c: Creature, a: CreatureScratch, head: Vec, h: float) -> Vec:
    if norm(c.drift) < 1e-3 * c.scale:
        c.drift = vec(0.0, 0.0)
        return head
    place = slide_off_edges(s, head, head + c.drift * h, s.vertebrae[a.spine.first].radius)
    shift_spine(s, a, place - head)
    c.drift = c.drift / (1.0 + DRIFT_DECAY * h)
    return place


@inline
def _depenetrate_head(s: State, a: CreatureScratch) -> Vec:
    """The head's position, moved out of any obstacle that it starts inside."""
    joint = s.vertebrae[a.spine.first]
    head = nearest_free_point(s, joint.guide, joint.radius) if a.near_walls else joint.guide
    if norm(head - joint.guide) > s.vertebrae[a.spine.first + 1].full:
        shift_spine(s, a, head - joint.guide)
    return head


@kernel
def steer(s: State, c: Creature, a: CreatureScratch) -> None:
    dt, first = s.settings.dt, s.vertebrae[a.spine.first]
    head, bone = _depenetrate_head(s, a), s.vertebrae[a.spine.first + 1].full
    c.lure = max(c.lure - dt, 0.0)
    directed = c.mode == ROAM and c.directed
    roams = directed or (c.mode == ROAM and c.lure == 0.0)
    away, fear = normalize(a.fear)
    fear = min(fear, 1.0) if fear > 1e-100 else 0.0
    free = roams or c.flock != NONE or fear > 0.0  # with no one point to stop at
    goal, course, wanted_speed = head, c.heading, c.speed
    if roams:
        course, wanted_speed = (
            _obey(c, head) if directed else _wander(c, head, s.settings.steps * dt)
        )
        c.swings_wide = False
    else:
        goal = _goal(s, c, a)
    obeys = directed and fear == 0.0  # so it heeds no neighbour, and steers round no wall
    wanted_speed *= 1.0 + c.haste * (free and not obeys)
    wanted_speed += (c.speed - wanted_speed) * fear
    sight = c.turn_radius * (LOOK_AHEAD if free else 1.0)
    clearance = s.vertebrae[(a.spine.first + a.spine.end) // 2].sway  # for its body to swing in
    avoidance = (
        wall_avoidance(s, head, first.radius + clearance, sight, free)
        if a.near_walls
        else vec(0.0, 0.0)
    )
    to_wall = (1.0 - norm(avoidance)) * sight + clearance + 0.1 * first.radius
    reach = (c.speed + norm(c.drift)) * dt
    ticks = int(clamp(ceil(max(dt / TICK, 2.0 * reach / bone) - 1e-9), 1.0, MOST_TICKS))
    h = dt / ticks
    for tick in range(ticks):
        want, distance = course, inf
        if not roams:
            goal = _seek(s, c, a, head, goal, free)
            want, distance = normalize(goal - head)
        stops = not free and (c.mode != PATROL or c.lure > 0.0)
        leans = stops and distance < LEAN_RADIUS * c.turn_radius
        if free and not obeys:
            want = (want + c.crowd) * (1.0 - fear) + away * fear
        if a.near_walls and distance > to_wall and not (leans or obeys):
            want = _along_wall(c, want, avoidance) + avoidance * (norm(avoidance) if free else 0.0)
        want = normalize(want)[0]
        cycle = c.cycle + c.beat * h * tick + (a.travel + norm(head - first.guide)) / c.stride
        c.pace = min(_pace_for(c, want, wanted_speed, cycle, h), c.speed)
        if stops:
            braked = min(sqrt(0.5 * c.agility * c.speed * distance), 1.5 * c.agility * distance)
            c.pace = min(c.pace, braked)
        move = _lean(s, c, a, want, distance, h) if leans else c.heading * (c.pace * h)
        if not leans and not c.swings_wide:
            _turn_toward(c, want, min(c.turn_rate, c.pace / c.turn_radius), h)
        head = _skid(s, c, a, head, h)
        head = slide_off_edges(s, head, head + move, first.radius) if a.near_walls else head + move
        moved = norm(head - first.guide)
        if moved > 0.4 * bone or tick + 1 == ticks:
            a.travel += moved
            move_guide(s, c, a, a.spine.first, head)
            head = first.guide
    if roams:
        c.target = head


@kernel
def follow_grab(s: State, c: Creature, a: CreatureScratch) -> None:
    """The grabbed joint follows the grab as far as walls allow, and keeps its speed if let go."""
    joint = s.vertebrae[a.held]
    start, bone = joint.guide, s.vertebrae[a.spine.first + 1].full
    gap = a.grab_target - start
    ticks = int(clamp(ceil(2.0 * norm(gap) / bone), 1.0, MOST_TICKS))
    for _ in range(ticks):
        place = slide_off_edges(s, joint.guide, joint.guide + gap / ticks, joint.radius)
        move_guide(s, c, a, a.held, place)
    dt = s.settings.dt
    c.drift += ((joint.guide - start) / dt - c.drift) * (dt / (dt + 0.03))
    c.heading, c.pace = guide_facing(s, a, a.spine.first), 0.0
