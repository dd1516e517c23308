"""What the overlays show that must be gathered over time: energy, and where a frame's time goes."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter

from pliant import World

ENERGY_SPAN, ENERGY_INTERVAL = 10.0, 0.05
"""Seconds of the world's time."""
SMOOTHING = 0.08
"""The weight of the latest frame in a running mean."""


class EnergyLog:
    """Rows of time, and kinetic, potential and elastic energy."""

    def __init__(self) -> None:
        self.rows: deque[tuple[float, float, float, float]] = deque()

    def sample(self, world: World) -> None:
        rows, time = self.rows, world.time
        while rows and rows[-1][0] > time:  # it has been wound back
            rows.pop()
        while rows and rows[0][0] < time - ENERGY_SPAN:
            rows.popleft()
        if not rows or time - rows[-1][0] >= ENERGY_INTERVAL - 1e-9:
            rows.append((time, world.kinetic_energy, world.potential_energy, world.elastic_energy))


class FrameTimes:
    """Seconds a frame, by stage."""

    def __init__(self) -> None:
        self.last: dict[str, float] = {}
        self.means: dict[str, float] = {}
        self._now: dict[str, float] = {}

    def add(self, stages: Mapping[str, float]) -> None:
        for stage, seconds in stages.items():
            self._now[stage] = self._now.get(stage, 0.0) + seconds

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        """What is added to other stages within the block is not counted twice."""
        start, before = perf_counter(), sum(self._now.values())
        try:
            yield
        finally:
            inner = sum(self._now.values()) - before
            self.add({stage: max(perf_counter() - start - inner, 0.0)})

    def end_frame(self) -> None:
        self.last, self._now = self._now, {}
        for stage in {**self.means, **self.last}:
            mean = self.means.get(stage, 0.0)
            self.means[stage] = mean + SMOOTHING * (self.last.get(stage, 0.0) - mean)
