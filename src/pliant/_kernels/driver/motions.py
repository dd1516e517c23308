"""Plays motions: straight or cubic Hermite pieces between keyframes, and a sine on top."""

from math import floor, inf, pi

from pliant._compiler.lang import inline, vec
from pliant._compiler.lang.memory import address_of, row_at
from pliant._kernels.maths import clamp, cross, direction, dot, normalize, rotate
from pliant._kernels.topology.parts import replan_from
from pliant._layout import driver as d
from pliant._layout.creatures import SEEK
from pliant._layout.driver import Track
from pliant._layout.rows import NONE, Header, Row, Vec
from pliant._layout.state import State
from pliant._layout.walkers import SEEKING


class _Value(Row):
    x: float
    y: float


_header_at, _value_at = row_at(Header), row_at(_Value)


@inline
def _value(s: State, track: Track, time: float) -> Vec:
    k, last = track.keyframes.first, track.keyframes.end - 1
    start, period = s.keyframes[k].time, s.keyframes[last].time - s.keyframes[k].time
    if track.loops and time > s.keyframes[last].time:
        time -= period * floor((time - start) / period)
    end = last + 1
    while end - k > 1:
        middle = (k + end) >> 1
        k, end = (middle, end) if s.keyframes[middle].time <= time * (1.0 + 1e-12) else (k, middle)
    before = s.keyframes[k]
    if k == last or before.ease == d.JUMP:
        return before.value
    after = s.keyframes[k + 1]
    span, rise = after.time - before.time, after.value - before.value
    u = max(time - before.time, 0.0) / span
    if before.ease == d.LINEAR:
        return before.value + rise * u
    bulge = before.slope * (1.0 - u) - before.arrival * u
    return before.value + rise * (u * u * (3.0 - 2.0 * u)) + bulge * (span * u * (1.0 - u))


@inline
def _set_plain(s: State, track: Track) -> None:
    state = address_of(s)
    start = state if track.header == NONE else _header_at(state + track.header).address
    place, value = _value_at(start + track.offset), track.value
    if place.x == value.x and (track.kind == d.NUMBER or place.y == value.y):
        return
    place.x = value.x
    if track.kind == d.POINT:
        place.y = value.y
    if track.replans:
        replan_from(s, NONE)
    for i in range(track.particles.first, track.particles.end):
        s.particles[s.track_particles[i].particle].sleep_time = 0.0
    for p in range(len(s.particles) if track.wakes_all else 0):
        s.particles[p].sleep_time = 0.0


@inline
def _set_length(s: State, track: Track) -> None:
    link = s.links[track.row]
    if link.reel_force < inf or not link.driven:
        replan_from(s, link.a)
    link.next_length, link.reel_speed, link.reel_force, link.driven = track.value.x, inf, inf, True
    if s.settings.steps == 0:  # at once, adding no speed
        link.length = track.value.x
        s.particles[link.a].teleported = s.particles[link.b].teleported = True


@inline
def _pose_pins(s: State, track: Track) -> None:
    """Sets their centre or their angle, and keeps the other, which another track may be setting."""
    count, center, middle, fit = 0, vec(0.0, 0.0), vec(0.0, 0.0), vec(0.0, 0.0)
    for i in range(track.particles.first, track.particles.end):
        pin, arm = s.particles[s.track_particles[i].particle], s.track_particles[i].offset
        if pin.pinned:
            count, center, middle = count + 1, center + pin.target, middle + arm
            fit += vec(dot(arm, pin.target), cross(arm, pin.target))
    center, middle = center / max(count, 1), middle / max(count, 1)
    turn = normalize(fit - vec(dot(middle, center), cross(middle, center)) * count)[0]
    turn, place = turn if count > 1 else vec(1.0, 0.0), track.value
    if track.kind == d.PINS:
        turn = vec(1.0, 0.0)
    elif track.kind == d.TURN_PINS:
        place, turn = center - rotate(middle, turn), direction(track.value.x)
    for i in range(track.particles.first, track.particles.end):
        pin = s.particles[s.track_particles[i].particle]
        if pin.pinned:
            pin.target = place + rotate(s.track_particles[i].offset, turn)


@inline
def _apply(s: State, track: Track) -> None:
    value, dt = track.value, s.settings.dt
    if track.kind in (d.PINS, d.SHIFT_PINS, d.TURN_PINS):
        _pose_pins(s, track)
    elif track.kind == d.GLIDE:
        obstacle = s.obstacles[track.row]
        obstacle.pending_move = value - obstacle.position - obstacle.velocity * dt
    elif track.kind == d.TURN:
        obstacle = s.obstacles[track.row]
        obstacle.pending_turn = value.x - obstacle.angle - obstacle.spin * dt
    elif track.kind == d.LENGTH:
        _set_length(s, track)
    elif track.kind == d.WALKER_TARGET:
        s.walkers[track.row].target, s.walkers[track.row].mode = value, SEEKING
    elif track.kind == d.CREATURE_TARGET:
        s.creatures[track.row].target, s.creatures[track.row].mode = value, SEEK
    elif track.kind == d.FOLLOWER_TARGET:
        s.followers[track.row].target, s.followers[track.row].period = value, 0.0
        s.followers[track.row].directed = False
    elif track.kind == d.GROWTH:
        s.growths[track.row].goal, s.growths[track.row].rate = value.x, inf
    elif track.kind == d.BY_HOST:
        s.driver.any_by_host = True
    else:
        _set_plain(s, track)


@inline
def play_tracks(s: State) -> None:
    """A step heads for the value at its end."""
    for k in range(len(s.tracks)):
        track = s.tracks[k]
        track.playing = track.first_step <= s.settings.steps < track.end_step
        track.playing &= s.driver.first_id <= track.id < s.driver.end_id
        if track.playing:
            time = (s.settings.steps + 1) * s.settings.dt
            value = _value(s, track, time)
            track.value = vec(clamp(value.x, track.low, track.high), value.y)
            if track.frequency > 0.0:
                cycles = track.frequency * (time - s.keyframes[track.keyframes.first].time)
                track.value += track.amplitude * direction(2.0 * pi * cycles + track.phase).y
            _apply(s, track)
