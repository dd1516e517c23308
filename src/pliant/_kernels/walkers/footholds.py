"""Finds where a foot can go, and keeps a planted one on its point of the ground.

A foothold is found again from the foot's place in every step, so nothing refers to the ground
between steps, and it may be cut, moved or removed.
"""

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.collision.obstacles import step_moves
from pliant._kernels.maths import closest_t, direction, dot, normalize, perp, rotate
from pliant._kernels.walkers.prepare import leg_up, place_of_joint, reach_of, rest_ahead
from pliant._kernels.walkers.terrain import STEEPEST, cast, nearest
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.walkers import PLANTED, Foothold, GroundHit, Limb, Walker, WalkerScratch

TRIES = 7
"""Places at which a foot feels for the ground, to either side of the best by turns."""


@inline
def _find_below(
    s: State, w: Walker, a: WalkerScratch, limb: Limb, ahead: float, depth: float, hit: GroundHit
) -> bool:
    """Under the level of the hip, and on this side of any wall."""
    hip, reach = place_of_joint(s, a.joints.first + limb.joint), reach_of(a, limb)
    way, room = perp(w.up) * (1.0 if ahead > 0.0 else -1.0), abs(ahead) + 0.5 * reach
    highest = (-limb.rest.y - w.step) * a.size  # below the hip
    if cast(s, hip, way, room, hit):
        if hit.distance < abs(ahead) and dot(hit.normal, w.up) > STEEPEST:
            return True
        room = hit.distance - 0.2 * reach
    for k in range(TRIES):
        along = min(abs(ahead), room) + 0.2 * reach * ((k + 1) >> 1) * (-1.0 if k & 1 else 1.0)
        if along <= room and cast(s, hip + way * along, -w.up, depth, hit):
            is_low = hit.distance > highest - 0.5 * along or w.tone < 1.0 or along < 0.25 * reach
            if is_low and dot(hit.normal, w.up) > STEEPEST:
                return True
    return False


@kernel
def find_foothold(
    s: State, w: Walker, a: WalkerScratch, limb: Limb, lead: float, depth: float, hit: GroundHit
) -> bool:
    """Near its place at rest, moved along the ground by `lead`, and within `depth` of its hip."""
    j = a.joints.first + limb.joint
    ahead, up = rest_ahead(s, a, limb) + lead, leg_up(s, w, j)
    if not w.climbs:
        return _find_below(s, w, a, limb, ahead, depth, hit)
    hip, best = place_of_joint(s, j), perp(up) * ahead + up * (limb.rest.y * a.size)
    way, length = normalize(best)
    return cast(s, hip, way, 1.15 * length, hit) or nearest(s, hip + best, up, 0.8 * depth, hit)


@inline
def _frame_of(s: State, hold: Foothold) -> tuple[Vec, Vec]:
    start = s.particles[hold.p].position
    edge = s.particles[hold.q].position - start
    return start + edge * hold.t, normalize(edge)[0]


@kernel
def take_hold(s: State, hit: GroundHit, hold: Foothold) -> None:
    ground, dt = s.grounds[hit.ground], s.settings.dt
    hold.p, hold.q, hold.t = (
        ground.p,
        ground.q,
        closest_t(hit.point - ground.a, ground.b - ground.a),
    )
    if ground.p != NONE:
        origin, way = _frame_of(s, hold)
        hold.arm = rotate(hit.point - origin, vec(way.x, -way.y))
        first, second = s.particles[hold.p], s.particles[hold.q]
        hold.velocity = first.velocity + (second.velocity - first.velocity) * hold.t
        first.sleep_time = second.sleep_time = 0.0
        return
    hold.arm = hit.point
    if ground.obstacle != NONE:
        obstacle = s.obstacles[ground.obstacle]
        travel, turn = step_moves(s, obstacle)
        arm = hit.point - obstacle.position
        hold.arm += travel + rotate(arm, direction(turn)) - arm
        hold.arm += perp(hit.normal) * (obstacle.surface_speed * dt)
    hold.velocity = (hold.arm - hit.point) / dt


@inline
def _place_of_hold(s: State, hold: Foothold) -> Vec:
    """After the step."""
    if hold.p == NONE:
        return hold.arm
    origin, way = _frame_of(s, hold)
    return origin + rotate(hold.arm, way)


@kernel
def keep_feet_planted(s: State) -> None:
    """After the step, in which both the hips and the ground have moved."""
    for i in range(len(s.limbs)):
        limb = s.limbs[i]
        if limb.state == PLANTED:
            hip = place_of_joint(s, s.walker_scratch[limb.owner].joints.first + limb.joint)
            limb.offset = _place_of_hold(s, s.footholds[i]) - hip
