"""Run one simulation, timing its frames and judging its positions."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from benchmarks.model import FRAME, Check, Scene, Simulation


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


def measure(scene: Scene, simulation: Simulation, *, peer: bool) -> Result:
    """The median frame, which leaves out compiling and other first-frame work, and the quality."""
    whole = round(scene.seconds / FRAME)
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
