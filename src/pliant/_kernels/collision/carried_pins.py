"""Pins that obstacles carry. They follow its very path, arcs and all, in every substep."""

from pliant._compiler.lang import inline, kernel
from pliant._kernels.collision.obstacles import is_moving, step_moves
from pliant._kernels.maths import direction, rotate
from pliant._layout.contact_scratch import MOVES
from pliant._layout.rows import Vec
from pliant._layout.state import State


@inline
def _carried(s: State, k: int, place: Vec, progress: float) -> Vec:
    """Where an obstacle takes a place, this far through the step."""
    obstacle = s.obstacles[k]
    travel, turn = step_moves(s, obstacle)
    arm = rotate(place - obstacle.position, direction(turn * progress))
    return obstacle.position + travel * progress + arm


@kernel
def mark_carried_pins(s: State) -> None:
    for i in range(len(s.carried_pins)):
        p, k = s.carried_pins[i].owner, s.carried_pins[i].obstacle
        s.points[p].carried = s.particles[p].pinned and is_moving(s.obstacles[k])


@kernel
def load_carried_pins(s: State) -> None:
    for i in range(len(s.carried_pins)):
        p, k = s.carried_pins[i].owner, s.carried_pins[i].obstacle
        if s.points[p].carried:
            end = _carried(s, k, s.particles[p].target, 1.0)
            s.motion[p].velocity = (end - s.particles[p].position) / s.settings.dt
            s.traits[p] |= MOVES


@kernel
def carry_pins(s: State) -> None:
    """After `predict`, so that a pin's own glide is a move along the obstacle."""
    for i in range(len(s.carried_pins)):
        p, k = s.carried_pins[i].owner, s.carried_pins[i].obstacle
        if s.points[p].carried:
            s.x[p] = _carried(s, k, s.x[p], s.progress)
