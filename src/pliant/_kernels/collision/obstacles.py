"""Obstacles move as they are told. Their points follow the particles in `x`."""

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import direction, dot, rotate
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.tables import Obstacle


@inline
def is_moving(obstacle: Obstacle) -> bool:
    travel = dot(obstacle.velocity, obstacle.velocity) + dot(
        obstacle.pending_move, obstacle.pending_move
    )
    return travel > 0.0 or obstacle.spin != 0.0 or obstacle.pending_turn != 0.0


@inline
def disturbs(obstacle: Obstacle) -> bool:
    """Whether what touches it must be awake."""
    active = is_moving(obstacle) or obstacle.teleported or obstacle.surface_speed != 0.0
    return active and not obstacle.sensor


@inline
def is_one_way(obstacle: Obstacle) -> bool:
    return dot(obstacle.one_way, obstacle.one_way) > 0.0 and not obstacle.sensor


@inline
def step_moves(s: State, obstacle: Obstacle) -> tuple[Vec, float]:
    """Its travel and turn over the whole step."""
    dt = s.settings.dt
    return (
        obstacle.pending_move + obstacle.velocity * dt,
        obstacle.pending_turn + obstacle.spin * dt,
    )


@kernel
def pose_at(s: State, k: int, progress: float) -> tuple[Vec, Vec]:
    """Its position and facing this far through the step."""
    obstacle = s.obstacles[k]
    travel, turn = step_moves(s, obstacle)
    return obstacle.position + travel * progress, direction(obstacle.angle + turn * progress)


@kernel
def _pose(s: State, k: int, progress: float) -> None:
    points, (position, facing) = s.obstacle_spans[k], pose_at(s, k, progress)
    for p in range(points.first, points.end):
        s.start[p] = s.x[p]
        s.x[p] = position + rotate(s.obstacle_points[p - len(s.particles)].offset, facing)


@kernel
def load_obstacles(s: State) -> None:
    for k in range(len(s.obstacles)):
        travel, turn = step_moves(s, s.obstacles[k])
        s.travels[len(s.rigids) + k] = travel / s.settings.substeps
        s.turns[len(s.rigids) + k] = vec(turn / s.settings.substeps, 0.0)
        _pose(s, k, 1.0)
        _pose(s, k, 0.0)
        for p in range(s.obstacle_spans[k].first, s.obstacle_spans[k].end):
            s.motion[p].velocity, s.start[p] = (s.start[p] - s.x[p]) / s.settings.dt, s.x[p]


@kernel
def move_obstacles(s: State) -> None:
    for k in range(len(s.obstacles)):
        if is_moving(s.obstacles[k]):
            _pose(s, k, s.progress)


@kernel
def commit_obstacles(s: State) -> None:
    for k in range(len(s.obstacles)):
        obstacle, dt = s.obstacles[k], s.settings.dt
        obstacle.previous, obstacle.previous_angle = obstacle.position, obstacle.angle
        obstacle.position += obstacle.pending_move + obstacle.velocity * dt
        obstacle.angle += obstacle.pending_turn + obstacle.spin * dt
        obstacle.surface_travel += obstacle.surface_speed * dt
        obstacle.pending_move, obstacle.pending_turn, obstacle.teleported = (
            vec(0.0, 0.0),
            0.0,
            False,
        )
