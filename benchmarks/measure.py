"""Run one simulation, timing its frames and judging its positions."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from benchmarks.model import Check, Scene, Simulation

T = TypeVar("T")

MOST_RUNS = 15


@dataclass(frozen=True)
class Result:
    """`checks` is empty for a run cut short, which may have missed the worst frame."""

    frame_seconds: float
    frames: int
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return bool(self.checks) and all(check.passed for check in self.checks)


def timed(action: Callable[[], object]) -> float:
    """The seconds that one call takes."""
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def frame_time(step: Callable[[], object], frames: int) -> float:
    """The median, which leaves out compiling and other first-frame work."""
    return statistics.median(timed(step) for _ in range(frames))


def repeated(run: Callable[[], T], seconds: float) -> Iterator[T]:
    """Once, and again while time is left, since a busy moment can spoil all of a short run."""
    end = time.perf_counter() + seconds
    for _ in range(MOST_RUNS):
        yield run()
        if time.perf_counter() > end:
            return


def measure(scene: Scene, simulation: Simulation, *, peer: bool) -> Result:
    """The median frame, and the quality."""
    whole = scene.frames
    count = min(whole, simulation.frame_limit or whole)
    frames = np.empty((count, *simulation.positions().shape))
    times = []
    for frame in frames:
        times.append(timed(simulation.step))
        frame[:] = simulation.positions()
    # Judging waits for the end, so that it does not evict the engine's data between frames.
    with np.errstate(all="ignore"):
        checks = scene.judge(frames, peer) if count == whole else []
    return Result(statistics.median(times), count, checks)
