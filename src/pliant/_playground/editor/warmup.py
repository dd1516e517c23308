"""Has the kernels that a world needs compiled in a thread, so that the window stays responsive."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from time import perf_counter

from pliant import Jelly, PliantError, World

GRACE = 0.04
"""Seconds for which it is waited for. That is enough if all is ready, so that nothing flickers."""
TURN = 0.008
"""Seconds of each frame that are left to it. A busy window would keep it from the GIL."""


def _needs(world: World) -> Hashable:
    """Worlds that agree in this run on the same kernels."""
    meets = bool(world.obstacles) or bool(world.particles.radii.any())
    kinds = frozenset(map(type, (*world.bodies, *world.creatures, *world.liquids)))
    return meets, bool(world.creatures), bool(len(world.particles)), kinds


class Warmup:
    """It takes one step of a copy of each new sort of world, and then calls `also`."""

    def __init__(self, also: Callable[[], object]) -> None:
        self._also, self._worker = also, ThreadPoolExecutor(1)
        self._trials: dict[Hashable, Future[None]] = {}
        self._since = 0.0

    @property
    def waited(self) -> float:
        return perf_counter() - self._since

    def trial(self, world: World) -> Future[None]:
        """When it is done, the world can step without a wait."""
        if (needs := _needs(world)) not in self._trials:
            if all(trial.done() for trial in self._trials.values()):
                self._since = perf_counter()
            self._trials[needs] = self._worker.submit(self._try, world.copy())
            wait([self._trials[needs]], GRACE)
        return self._trials[needs]

    def yield_gil(self) -> None:
        wait(self._trials.values(), TURN)

    def _try(self, world: World) -> None:
        with suppress(PliantError):  # the session will meet it again, and show it
            world.step()
        world.query_point((0, 0))
        world.grab((0, 0))
        if any(isinstance(body, Jelly) for body in world.bodies):
            Jelly(World(), [(0, 0), (2, 0), (0, 2)], spacing=1).world.cut((1, -1), (1, 2))
        self._also()

    def close(self) -> None:
        """The compiler cannot be stopped, and what it has made is worth keeping."""
        self._worker.shutdown(cancel_futures=True)
