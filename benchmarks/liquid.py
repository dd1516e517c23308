"""A dam that breaks, beside Box2D on the grains; and a whole frame with a liquid in it."""

from dataclasses import asdict
from statistics import median
from typing import Any

import numpy as np

import pliant
from benchmarks import adapters
from benchmarks.drawing import FRAMES, SIZE, Game
from benchmarks.measure import frame_time
from benchmarks.model import Cost, Options
from benchmarks.scenes import SCENES

SIDE, GRAVITY = 100, 250
"""In spacings."""
TURNS = 3


def _block(width: float, top: float, bottom: float) -> list[tuple[float, float]]:
    return [(0, top), (width, top), (width, bottom), (0, bottom)]


def dam(side: int, threads: int = 1) -> pliant.World:
    world = pliant.World(
        gravity=(0, GRAVITY), bounds=(0, -2 * side, 2 * side, side), sleep=False, threads=threads
    )
    pliant.Liquid(world, _block(side, 0, side), spacing=1)
    return world


def _flood(world: pliant.World) -> None:
    """5,000 particles, which fill a third of the picture."""
    pliant.Liquid(world, _block(80 * 8, SIZE[1] - 63 * 8, SIZE[1]), spacing=8)


def run(options: Options) -> list[dict[str, Any]]:
    side, grains = round(SIDE * options.scale**0.5), SCENES["grains"](options.scale)
    box2d = adapters.load("box2d") if "box2d" in options.engines else None
    alone, shared, peer, hashes = [], [], [], set()
    # In turns, so that a busy spell of the machine slows them alike.
    for _ in range(1 if options.quick else TURNS):
        for threads, times in ((1, alone), (2, shared)):
            world = dam(side, threads)
            times.append(frame_time(world.step, grains.frames))
            hashes.add(world.state_hash())
        if box2d:
            pile = box2d.build(grains, box2d.SETTINGS["grains"])
            peer.append(frame_time(pile.step, grains.frames))
    if len(hashes) > 1:
        raise RuntimeError("the liquid's state depends on the number of threads")
    step = median(alone)
    costs = [Cost(f"A step of {side * side:,} particles", 1e3 * step, "ms")]
    if peer:
        costs.append(Cost("Box2D's step of the grains, against that", median(peer) / step, "x"))
    costs.append(
        Cost("The speed-up with two threads, to the same bits", step / median(shared), "x")
    )
    frames = 1e3 * np.array(Game(_flood).play(round(FRAMES * options.scale)))
    costs += [
        Cost("A step of 5,040 particles", float(np.median(frames[:, 0])), "ms"),
        Cost("Drawing them", float(np.median(frames[:, 1])), "ms"),
        Cost("The whole frame", float(np.median(frames.sum(1))), "ms"),
        Cost("99 frames in 100 are within", float(np.quantile(frames[1:].sum(1), 0.99)), "ms"),
    ]
    return [asdict(cost) for cost in costs]
