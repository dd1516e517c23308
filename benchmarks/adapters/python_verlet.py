"""The cloth as people write it by hand in plain Python: Verlet, with one pass over the links."""

import math
from dataclasses import dataclass

import numpy as np

from benchmarks.adapters.substeps import Substeps
from benchmarks.model import FRAME, GRAVITY, Network, Scene, Simulation
from benchmarks.scenes import LINK

SETTINGS = {"cloth": Substeps(17)}

FRAME_LIMIT = 10  # every frame does the same work, and all of them would take half a minute


@dataclass(slots=True)
class Point:
    x: float
    y: float
    last_x: float
    last_y: float
    free: bool


def _substep(points: list[Point], links: list[tuple[Point, Point]], fall: float) -> None:
    for p in points:
        p.x, p.last_x = 2 * p.x - p.last_x, p.x
        p.y, p.last_y = 2 * p.y - p.last_y + fall, p.y
    for a, b in links:
        dx, dy = b.x - a.x, b.y - a.y
        share = 0.5 - 0.5 * LINK / math.hypot(dx, dy)
        dx *= share
        dy *= share
        if a.free:
            a.x += dx
            a.y += dy
        if b.free:
            b.x -= dx
            b.y -= dy


def build(scene: Scene, setting: Substeps) -> Simulation:
    cloth = scene.setup
    assert isinstance(cloth, Network)
    h = FRAME / setting.count
    states = np.hstack([cloth.positions, cloth.positions - h * cloth.velocities]).tolist()
    points = [
        Point(x, y, last_x, last_y, free=not pinned)
        for (x, y, last_x, last_y), pinned in zip(states, cloth.pinned, strict=True)
    ]
    free = [point for point in points if point.free]
    links = [(points[a], points[b]) for a, b in cloth.movable_links]

    def frame() -> None:
        for _ in range(setting.count):
            _substep(free, links, GRAVITY * h * h)

    return Simulation(frame, lambda: np.array([(p.x, p.y) for p in points]), FRAME_LIMIT)
