"""The costs other than the frame that a running program feels."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from statistics import median
from typing import Any

import pliant
from benchmarks.adapters.pliant import DEFAULT, SETTINGS, world_of
from benchmarks.measure import frame_time, timed
from benchmarks.model import Cost, Options
from benchmarks.scenes import SCENES, cloth_network

CHANGES = 31
BLOBS_OF_10_000 = 4.2
"""The scale at which the blob pile has 10,000 particles."""


def _running(name: str, scale: float, steps: int) -> pliant.World:
    world, _ = world_of(SCENES[name](scale).setup, SETTINGS[name])
    world.step(steps)
    return world


def _extra(world: pliant.World, change: Callable[[int], object]) -> float:
    """What a change adds to its frame in ms, with any work that it leaves for the step."""
    extras = []
    for turn in range(CHANGES):
        plain = timed(world.step)
        extras.append(timed(partial(change, turn)) + timed(world.step) - plain)
    return max(1e3 * median(extras), 0)


def _scattered(things: Any) -> list[Any]:
    return [things[(2 * turn + 1) * len(things) // (2 * CHANGES)] for turn in range(CHANGES)]


def _changes_to_cloth(scale: float) -> Iterator[Cost]:
    world = _running("cloth", scale, 1)
    links, victims = _scattered(world.links), _scattered(world.particles[155:])

    def cut(turn: int) -> None:
        a, b = links[turn].a.position, links[turn].b.position
        across = (b - a)[::-1] * (-2, 2)
        world.cut((a + b) / 2 - across, (a + b) / 2 + across)

    spawn = _extra(world, lambda turn: world.add_particle((-50, 0)))
    yield Cost("In the running cloth, the extra time of one new particle", spawn, "ms")
    yield Cost("... of a cut across a few links", _extra(world, cut), "ms")
    yield Cost("... of one removal", _extra(world, lambda turn: victims[turn].remove()), "ms")


def _changes_to_blobs(scale: float) -> Iterator[Cost]:
    world = _running("blob-pile", BLOBS_OF_10_000 * scale, 120)
    victims, what = _scattered(world.bodies), f"In a pile of blobs of {len(world.particles):,}"
    spawn = _extra(world, lambda turn: pliant.Blob(world, (40 + turn % 4 * 70, 40), 30, mass=24))
    yield Cost(f"{what} particles, the extra time of one new blob", spawn, "ms")
    yield Cost("... of one removal", _extra(world, lambda turn: victims[turn].remove()), "ms")


def _spawn_and_removal(scale: float) -> float:
    """At the default substeps. Each blob appears in the clear, so a quiet frame parts none."""
    world, _ = world_of(SCENES["blob-pile"](4 * scale).setup, DEFAULT)
    world.step(120)
    victims, ratios = _scattered(world.bodies), []
    for turn, victim in enumerate(victims):

        def busy_frame(
            x: float = 40 + turn % round(10 * 4 * scale) * 70, victim: Any = victim
        ) -> None:
            pliant.Blob(world, (x, 40), 30, mass=24)
            victim.remove()
            world.step()

        world.step(3)
        quiet = timed(world.step)
        ratios.append(timed(busy_frame) / quiet)
    return median(ratios)


def _tiny_step() -> float:
    world = pliant.World()
    world.add_link(world.add_particle((0, 0), pinned=True), world.add_particle((50, 0)))
    return 1e6 * frame_time(world.step, 5000)


def _build_cloth() -> float:
    cloth = cloth_network()
    return 1e3 * frame_time(lambda: world_of(cloth, SETTINGS["cloth"])[0].step(), 11)


def _outlines(count: int) -> float:
    world = pliant.World()
    for i in range(count // 2):
        pliant.Blob(world, (100 * i, 0), 30)
        pliant.Rigid.box(world, (100 * i, 100), (40, 30))
    assert len(world.outlines) == count
    # A step comes between, as in a game, so the particles are not all in the nearest cache.
    return 1e3 * median((world.step(), timed(lambda: world.outlines))[1] for _ in range(51))


def _restore() -> float:
    """Loose particles that meet nothing, since theirs is the cheapest step."""
    world = pliant.World()
    world.add_particles([(x, 0) for x in range(1000)])
    world.step()
    back = partial(world.restore, world.snapshot())
    restores, steps = zip(*((timed(back), timed(world.step)) for _ in range(1000)), strict=True)
    return float(median(restores) / median(steps))


def _asleep(scale: float) -> float:
    """The blob pile at the default substeps, once it sleeps or a minute has passed."""
    world, _ = world_of(SCENES["blob-pile"](scale).setup, DEFAULT)
    world.sleep = True
    while world.time < 60 and not all(blob.asleep for blob in world.bodies):
        world.step(60)
    asleep = frame_time(world.step, 100)
    world.sleep = False
    return 100 * asleep / frame_time(world.step, 100)


def run(options: Options) -> list[dict[str, Any]]:
    bodies = round(1000 * options.scale)
    costs = [
        Cost("`step()` of two particles", _tiny_step(), "µs"),
        Cost("Building the cloth, with its first step", _build_cloth(), "ms"),
        *_changes_to_cloth(options.scale),
        *_changes_to_blobs(options.scale),
        Cost(
            f"A frame with a spawn and a removal among {400 * options.scale:.0f} blobs, "
            "against a quiet one",
            _spawn_and_removal(options.scale),
            "x",
        ),
        Cost(f"`world.outlines` of {bodies:,} blobs and boxes", _outlines(bodies), "ms"),
        Cost("Restoring a snapshot of 1,000 particles, against a step", _restore(), "x"),
        Cost(
            "The blob pile settled at 8 substeps, asleep, against awake",
            _asleep(options.scale),
            "%",
        ),
    ]
    return [asdict(cost) for cost in costs]
