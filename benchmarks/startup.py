"""What only a new process can show: the start, the compile, and the peak of memory."""

import os
import subprocess
import sys
import tempfile
from dataclasses import asdict
from functools import partial
from statistics import median
from typing import Any

from benchmarks.measure import timed
from benchmarks.model import Cost, Options

ROPE = """
import pliant
world = pliant.World(bounds=(0, 0, 800, 600))
pliant.Rope(world, (400, 40), (650, 40), pin="start")
world.step()
"""
FULLEST = """
import pliant
world = pliant.load("terrarium")
world.step()
"""
DRAW = "pliant.render(world, {path!r}, size=(200, 150))"
SHEET = """
import numpy as np, pliant, resource, sys
grid = np.arange({side} ** 2).reshape({side}, {side})
world = pliant.World()
world.add_particles(np.indices(grid.shape).T.reshape(-1, 2), pinned=grid.ravel() < {side})
for lines in grid, grid.T:
    world.add_links(np.column_stack([lines[:, :-1].ravel(), lines[:, 1:].ravel()]))
world.step(3)
unit = 1 if sys.platform == "darwin" else 1024
print(unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def _python(*arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{arguments} ended with status {done.returncode}: {done.stderr}")
    return done


def _seconds(program: str, **environment: str) -> float:
    """Start-up and exit included."""
    return timed(partial(_python, "-c", program, **environment))


def _compile(options: Options) -> float:
    with tempfile.TemporaryDirectory() as empty:
        cache = {} if options.quick else {"PLIANT_CACHE_DIR": empty}
        command = ["-m", "pliant._compiler.aot", "-o", empty, "native"]
        return timed(partial(_python, *command, **cache))


def _starts(runs: int) -> list[float]:
    """The seconds of `import numpy`, of a first step, and of a first frame."""
    with tempfile.TemporaryDirectory() as folder:
        programs = ["import numpy", ROPE, FULLEST + DRAW.format(path=f"{folder}/frame.png")]
        # All get their bytecode cached, as any installed package has.
        seconds = partial(_seconds, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=folder)
        # In turns, so that a busy spell of the machine slows all alike.
        rounds = [[*map(seconds, programs)] for _ in range(1 + runs)]
    return [*map(median, zip(*rounds[1:], strict=True))]


def run(options: Options) -> list[dict[str, Any]]:
    numpy, step, frame = _starts(runs=1 if options.quick else 7)
    side = round(1000 * options.scale)
    peak = int(_python("-c", SHEET.format(side=side)).stdout) / 1e6
    bare = int(_python("-c", SHEET.format(side=2)).stdout) / 1e6
    costs = [
        Cost("`import pliant` and the first step ever", step, "s"),
        Cost("The same, against `import numpy`", step / numpy, "x"),
        Cost("The first frame of a scene with contacts and creatures", frame, "s"),
        Cost("In a checkout: `make kernels`, with an empty cache", _compile(options), "s"),
        Cost(f"A sheet of {side**2:,} linked particles: the whole process's peak", peak, "MB"),
        Cost("... of which Python, NumPy and an empty world take", bare, "MB"),
    ]
    return [asdict(cost) for cost in costs]
