"""The costs other than the frame that a user feels, each against the most that it may be."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import median

from rich.console import Console
from rich.table import Table

import pliant
from benchmarks.adapters.pliant import SETTINGS, world_of
from benchmarks.measure import timed
from benchmarks.model import Network
from benchmarks.report import figure, verdict
from benchmarks.scenes import cloth_network

ROPE_PROGRAM = """
import pliant
world = pliant.World(bounds=(0, 0, 800, 600))
pliant.Rope(world, (400, 40), (650, 40), pin="start", radius=0)
world.step()
"""
FIRST_FRAME = "pliant.render(world, {path!r}, size=(200, 150))"
FULLEST_PROGRAM = """
import pliant
world = pliant.load("terrarium")
world.step()
"""
NUMBA_PROGRAM = "import numba; numba.njit(lambda x: x + 1)(1)"


def _run(program: str, **environment: str) -> float:
    """The seconds that a fresh interpreter takes over a program, start-up and exit included."""
    command = [sys.executable, "-c", program]
    return timed(partial(subprocess.run, command, env=os.environ | environment, check=True))


def _running_cloth(cloth: Network) -> tuple[pliant.World, pliant.Particles]:
    world, _ = world_of(cloth, SETTINGS["cloth"])
    world.step()
    return world, world.particles


def _extra_frame_time(world: pliant.World, change: Callable[[], object]) -> float:
    """What a change adds to its frame in ms, with any work that it leaves for the step."""
    extras = []
    for _ in range(21):
        plain = timed(world.step)
        extras.append(timed(change) + timed(world.step) - plain)
    return 1e3 * median(extras)


def first_run(program: str) -> float:
    with tempfile.TemporaryDirectory() as empty:
        frame = FIRST_FRAME.format(path=os.path.join(empty, "frame.png"))
        return _run(program + frame, PLIANT_CACHE_DIR=empty)


def later_runs() -> float:
    _run(ROPE_PROGRAM)  # fills the cache
    # In turns, so that a busy spell of the machine slows both.
    ours, bare = zip(*((_run(ROPE_PROGRAM), _run(NUMBA_PROGRAM)) for _ in range(5)), strict=True)
    return float(median(ours) / median(bare))


def tiny_step() -> float:
    world = pliant.World()
    world.add_link(world.add_particle((0, 0), pinned=True), world.add_particle((50, 0)))
    return 1e6 * median(timed(world.step) for _ in range(5000))


def build_cloth() -> float:
    cloth = cloth_network()
    return 1e3 * median(timed(lambda: _running_cloth(cloth)) for _ in range(11))


def spawn() -> float:
    world, _ = _running_cloth(cloth_network())
    return _extra_frame_time(world, lambda: world.add_particle((-50, 0)))


def removal() -> float:
    world, particles = _running_cloth(cloth_network())
    # Scattered through the sheet, so that each takes four links with it.
    victims = iter([particles[index] for index in range(150, len(particles), 401)])
    return _extra_frame_time(world, lambda: next(victims).remove())


def restore() -> float:
    """Loose particles that meet nothing, since theirs is the cheapest step."""
    world = pliant.World()
    world.add_particles([(x, 0) for x in range(1000)])
    world.step()
    back = partial(world.restore, world.snapshot())
    restores, steps = zip(*((timed(back), timed(world.step)) for _ in range(1000)), strict=True)
    return float(median(restores) / median(steps))


@dataclass(frozen=True)
class Budget:
    what: str
    measure: Callable[[], float]  # in `unit`
    limit: float
    unit: str


BUDGETS = (
    Budget("First frame ever, with no contacts", partial(first_run, ROPE_PROGRAM), 15, "s"),
    Budget(
        "First frame ever, with contacts and creatures",
        partial(first_run, FULLEST_PROGRAM),
        45,
        "s",
    ),
    Budget("Later runs, against a one-line Numba program", later_runs, 1.5, "x"),
    Budget("step() of a two-particle world", tiny_step, 25, "µs"),
    Budget("Building the cloth, first step included", build_cloth, 20, "ms"),
    Budget("One spawn in the running cloth, extra", spawn, 2, "ms"),
    Budget("One removal from the running cloth, extra", removal, 2, "ms"),
    Budget("Restoring a snapshot of 1,000 particles, against a step", restore, 1, "x"),
)


def budgets(console: Console) -> Table:
    """Measure every budget."""
    table = Table("What", title="Budgets")
    for heading in "Measured", "Budget", "Result":
        table.add_column(heading, justify="right")
    for budget in BUDGETS:
        console.print(f"{budget.what}...", style="dim")
        value = budget.measure()
        table.add_row(
            budget.what,
            f"{figure(value)} {budget.unit}",
            f"{figure(budget.limit)} {budget.unit}",
            verdict(value <= budget.limit),
        )
    return table
