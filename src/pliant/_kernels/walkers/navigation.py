"""Which way a walker goes, how fast, and when it jumps of its own accord."""

from math import inf, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import clamp, dot, norm, normalize, perp
from pliant._kernels.walkers.jumping import begin_jump
from pliant._kernels.walkers.prepare import place_of_joint
from pliant._kernels.walkers.terrain import STEEPEST, cast, gather_grounds, nearest, new_hit
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.walkers import IDLE, NO_JUMP, STEERED, GroundHit, Walker, WalkerScratch

ARRIVED, SETS_OFF = 0.03, 0.2
"""Distances from its target at which it stops, and at which it starts again."""
PROBE, PROBES = 0.1, 12
"""The spacing and the number of the points at which it feels the ground ahead."""
SAFE_DROP = 2.0
NEAR = 1.5
"""A climber goes round walls and ceilings to a target that is this near to one."""
CLEAR, WALL, GAP = range(3)


@inline
def _braking_speed(w: Walker, a: WalkerScratch, distance: float) -> float:
    """From which half its agility stops it in that distance."""
    return min(w.speed, sqrt(w.agility * a.unit_speed / a.unit_time * max(distance, 0.0)) * 0.8)


@inline
def _leap_speed(w: Walker, a: WalkerScratch) -> float:
    """The most, along the ground, in a jump over a gap."""
    return max(1.7 * w.speed, 0.9 * a.unit_speed)


@inline
def _speed_toward(w: Walker, a: WalkerScratch, distance: float) -> float:
    """Signed, as the distance is."""
    going = w.pace * distance > 0.0
    if not going and abs(distance) < SETS_OFF * a.size:
        return 0.0
    speed = _braking_speed(w, a, abs(distance) - ARRIVED * a.size)
    return speed if distance > 0.0 else -speed


@kernel
def _survey(s: State, w: Walker, a: WalkerScratch, hip: int, way: Vec, last: GroundHit) -> int:
    """Follows the ground ahead of a hip. `last` is the last of it that can be walked on."""
    hit, step, spacing = new_hit(), w.step * a.size, PROBE * a.size
    if not cast(s, place_of_joint(s, hip), -w.up, 1.6 * s.walker_joints[hip].pose.y * a.size, last):
        return CLEAR
    probe, missed = last.point, 0
    for _ in range(PROBES):
        if cast(s, probe + w.up * step, way, spacing, hit):
            last.ground = hit.ground
            return WALL
        found = cast(s, hit.point, -w.up, 2.5 * step, hit)
        probe += way * spacing
        if found and dot(hit.normal, w.up) > STEEPEST:
            probe, last.point, missed = hit.point, hit.point, 0
        else:
            missed += 1
            if missed > 2:  # it strides over what is narrower
                last.ground = hit.ground
                return WALL if found and hit.distance < step else GAP
    return CLEAR


@kernel
def _find_landing(
    s: State, w: Walker, a: WalkerScratch, edge: Vec, way: Vec, lowest: float, hit: GroundHit
) -> bool:
    """The first ground past the edge that a jump can reach, and that is higher than `lowest`."""
    top, spacing, beyond = w.jump_height, 2.0 * PROBE * a.size, new_hit()
    flight = 2.0 * sqrt(2.0 * top / a.gravity)
    cast(s, edge + w.up * top, way, _leap_speed(w, a) * flight, hit)
    for k in range(1, int(min(hit.distance / spacing, 30.0)) + 1):
        above = edge + w.up * top + way * (k * spacing)
        if cast(s, above, -w.up, top - lowest, hit) and dot(hit.normal, w.up) > STEEPEST:
            is_wide = cast(s, above + way * (0.5 * spacing), -w.up, top - lowest, beyond)
            if is_wide and hit.distance > 0.1 * top:
                return True
    return False


@inline
def _leap_to(w: Walker, a: WalkerScratch, run: float, rise: float) -> bool:
    """Jump, unless it is too far."""
    height = clamp(max(rise + 0.3 * a.size, 0.3 * run), 0.0, w.jump_height)
    flight = sqrt(2.0 * height / a.gravity) + sqrt(2.0 * max(height - rise, 0.0) / a.gravity)
    if run > 1.25 * _leap_speed(w, a) * flight:
        return False
    begin_jump(w, height, w.heading * min(run / flight, _leap_speed(w, a)))
    return True


@inline
def _mind_the_ground(s: State, w: Walker, a: WalkerScratch, distance: float) -> float:
    """Jumps walls and gaps that are on its way, or else returns how far it may go."""
    way, edge, landing = perp(w.up) * w.heading, new_hit(), new_hit()
    hip = a.first_hip if w.heading * w.facing > 0.0 else a.last_hip
    place, ahead = place_of_joint(s, hip), _survey(s, w, a, hip, way, edge)
    if ahead == CLEAR or dot(edge.point - a.center, way) > distance:
        return distance
    room, nose = dot(edge.point - place, way), 0.0
    for p in range(a.particles.first, a.particles.end if ahead == WALL else 0):
        nose = max(nose, dot(s.particles[p].position - place, way) + s.particles[p].radius)
    lowest = 0.5 * w.step * a.size if ahead == WALL else -0.7 * a.size
    if _find_landing(s, w, a, edge.point, way, lowest, landing):
        hips = abs(dot(place_of_joint(s, a.first_hip) - place_of_joint(s, a.last_hip), way))
        run = dot(landing.point - place, way) + 0.75 * hips + 0.1 * a.size
        run_up = 0.3 * a.unit_time * abs(w.pace) + (nose + 0.3 * a.size if ahead == WALL else 0.0)
        if room > run_up + PROBE * a.size:
            return distance
        if _leap_to(w, a, run, dot(landing.point - edge.point, w.up)):
            return distance
    if ahead == WALL:
        is_fixed = edge.ground == NONE or s.grounds[edge.ground].p == NONE
        return room - nose if is_fixed else distance
    over = edge.point + way * (0.5 * a.size)
    is_safe = cast(s, over, -w.up, SAFE_DROP * a.size, landing)
    return distance if is_safe or dot(w.target - over, w.up) < -a.size else room - 0.15 * a.size


@inline
def _seek(s: State, w: Walker, a: WalkerScratch) -> float:
    distance = dot(w.target - a.center, perp(w.up))
    speed = _speed_toward(w, a, distance)
    if speed * w.heading > 0.0 and w.jump == NO_JUMP and w.airtime < 0.3 * a.unit_time:
        speed = _speed_toward(w, a, w.heading * max(_mind_the_ground(s, w, a, abs(distance)), 0.0))
    return speed


@kernel
def is_target_on_ground(s: State, w: Walker, a: WalkerScratch) -> bool:
    """It gathers grounds, so it comes before the walker's own are."""
    gather_grounds(s, a, w.target, NEAR * a.size)
    return nearest(s, w.target, vec(0.0, 0.0), NEAR * a.size, new_hit())


@inline
def _seek_climbing(s: State, w: Walker, a: WalkerScratch, reachable: bool) -> float:
    """Straight for the target along the ground, and round whatever is in the way (Bug2)."""
    up = s.walker_joints[(a.first_hip + a.last_hip) >> 1].up
    toward = w.target - place_of_joint(s, (a.first_hip + a.last_hip) >> 1)
    along, distance = dot(toward, perp(up)), norm(toward)
    if distance < w.detour - 0.5 * a.size or norm(w.target - w.detour_target) > 2.0 * a.size:
        w.detour = inf
    is_stuck = along * w.heading < SETS_OFF * a.size and distance > (NEAR + 0.8) * a.size
    is_far = abs(dot(toward, perp(w.up))) > NEAR * a.size
    was_going = w.pace * w.heading > 0.0 and norm(w.target - w.detour_target) < a.size
    is_stuck &= was_going or abs(along) <= SETS_OFF * a.size
    if w.detour == inf and is_stuck and (reachable or is_far):
        w.detour = distance
    if w.detour == inf:
        w.detour_target = w.target
        return _speed_toward(w, a, along)
    return w.speed * w.heading


@inline
def _steer_climbing(s: State, w: Walker, a: WalkerScratch) -> float:
    """It keeps going round a corner, until the ground leads against its direction."""
    way, share = normalize(w.direction)[0], min(norm(w.direction), 1.0)
    along = dot(way, perp(s.walker_joints[(a.first_hip + a.last_hip) >> 1].up))
    if w.pace != 0.0 and along * w.heading > -0.4:
        return w.speed * share * w.heading if share > 1e-9 else 0.0
    return 0.0 if abs(along) < 0.3 or share < 1e-9 else w.speed * share * along / abs(along)


@kernel
def choose_pace(s: State, w: Walker, a: WalkerScratch, reachable: bool) -> None:
    if w.mode == IDLE or w.tone < 1.0:
        speed = 0.0
    elif w.mode == STEERED:
        share = clamp(dot(w.direction, perp(w.up)), -1.0, 1.0)
        speed = _steer_climbing(s, w, a) if w.climbs else w.speed * share
    else:
        speed = _seek_climbing(s, w, a, reachable) if w.climbs else _seek(s, w, a)
    if speed != 0.0 and w.leap == 0.0:
        w.heading = 1.0 if speed > 0.0 else -1.0
    if w.turn > 0.0:
        speed *= max(w.facing * w.heading, 0.2)
    most = 0.8 * w.agility * a.unit_speed / a.unit_time * s.settings.dt
    w.pace = clamp(speed, w.pace - most, w.pace + most)
