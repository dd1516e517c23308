"""Followers: each part eases toward a point behind its leader, by exponential smoothing.

    x += share (x_leader - offset facing_leader - x)

That is done `ticks` times a step, so that the motion does not depend on the length of a step.
"""

from math import floor

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import TINY, norm
from pliant._layout.rows import NONE, Vec
from pliant._layout.span import Span
from pliant._layout.state import State
from pliant._layout.tables import Follower, FollowerPart


@kernel
def point_on_path(s: State, path: Span, laps: float) -> Vec:
    """A closed Catmull-Rom spline through the waypoints."""
    count = path.end - path.first
    place = (laps - floor(laps)) * count
    i = int(place)
    t = place - i
    a = s.waypoints[path.first + (i + count - 1) % count].position
    b = s.waypoints[path.first + i % count].position
    c = s.waypoints[path.first + (i + 1) % count].position
    d = s.waypoints[path.first + (i + 2) % count].position
    bow = a * 2.0 - b * 5.0 + c * 4.0 - d + ((b - c) * 3.0 + d - a) * t
    return b + (c - a + bow * t) * (0.5 * t)


@inline
def _follow(s: State, follower: Follower, part: FollowerPart) -> None:
    gap, dead_zone = follower.target - part.position, 0.0
    if part.leader != NONE:
        leader = s.follower_parts[part.leader]
        gap = leader.position - leader.facing * follower.offset - part.position
        dead_zone = follower.dead_zone
    distance = norm(gap)
    if distance > 0.0:
        part.facing = gap / distance
    gap = vec(0.0 if abs(gap.x) < dead_zone else gap.x, 0.0 if abs(gap.y) < dead_zone else gap.y)
    part.position += gap * follower.share


@kernel
def _lead_heads(s: State) -> None:
    """Put each steered target as far ahead of the first head as gives that its speed."""
    for i in range(len(s.follower_parts) - 1, -1, -1):
        part, follower = s.follower_parts[i], s.followers[s.follower_parts[i].owner]
        if follower.directed and part.leader == NONE:
            closed = 0.0  # the share of a gap, in a step
            for _ in range(follower.ticks):
                closed += (1.0 - closed) * follower.share
            move = follower.speed * s.settings.dt / max(norm(follower.direction), 1.0)
            follower.target = part.position + follower.direction * (move / max(closed, TINY))


@inline
def move_followers(s: State) -> None:
    """Unless they have already moved in this step, with the creatures."""
    if s.settings.creature_steps <= s.settings.steps:
        ease_followers(s)


@kernel
def ease_followers(s: State) -> None:
    ticks, any_directed = 0, False
    for k in range(len(s.followers)):
        follower = s.followers[k]
        ticks, any_directed = max(ticks, follower.ticks), any_directed | follower.directed
        if follower.period > 0.0:
            time = (s.settings.steps + 1) * s.settings.dt
            follower.target = point_on_path(s, s.paths[k], time / follower.period)
    if any_directed:
        _lead_heads(s)
    for tick in range(ticks):
        for i in range(len(s.follower_parts)):
            part = s.follower_parts[i]
            if tick == 0:
                part.previous = part.position
            _follow(s, s.followers[part.owner], part)
