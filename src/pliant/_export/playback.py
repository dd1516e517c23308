"""Runs a copy of a world to chosen moments."""

from collections.abc import Callable, Iterable, Iterator
from math import ceil
from typing import Any, TypeAlias, TypeVar

from pliant._base import check
from pliant._errors import BadTypeError, BadValueError
from pliant._world.handles.scope import scope_of
from pliant._world.world import World

T = TypeVar("T")
Progress: TypeAlias = Callable[[int, int], object]
MOST_STEPS = 10**8


def parse_progress(progress: Any) -> Progress:
    if progress is not None and not callable(progress):
        raise BadTypeError(
            f"progress must be a function of (done, total), not {check.show(progress)}"
        )
    return (lambda done, total: None) if progress is None else progress


def counted(items: Iterable[T], total: int, report: Progress) -> Iterator[T]:
    report(0, total)
    for done, item in enumerate(items, 1):
        report(done, total)
        yield item


def parse_seconds(world: World, seconds: Any, name: str = "seconds") -> float:
    scope_of(world)
    length = check.number(name, seconds, 0)
    if length / world.dt > MOST_STEPS:
        raise BadValueError(f"{name} is too long: {length:g} would take over {MOST_STEPS:,} steps")
    return length


def steps_in(world: World, seconds: float) -> int:
    """The fewest steps that cover the time."""
    return ceil(seconds / world.dt - 1e-6)


class Playback:
    def __init__(self, world: World) -> None:
        self.world, self._steps = world.copy(), 0

    def seek(self, seconds: float) -> World:
        """The copy, posed between two steps for a moment no earlier than the last one."""
        world, steps = self.world, steps_in(self.world, seconds)
        world.step(steps - self._steps)
        self._steps = steps
        scope_of(world).store.settings["interpolation_alpha"] = min(
            1 - (steps - seconds / world.dt), 1
        )
        return world
