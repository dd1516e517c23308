"""All that loading and saving need to know about one kind of scene table."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import groupby
from typing import Any, TypeVar

from pliant._scene.kinds.selection import Selection, Values

T = TypeVar("T")

BATCH = 128
"""The most tables that are made at once. If any of them fails, all are made again one by one."""


@dataclass(frozen=True)
class Kind:
    call: Callable[..., Any]
    """Takes the world first. Its other arguments are the table's keys."""
    table: str = ""
    """The store's table of what the call returns. Without it, nothing is saved as this kind."""
    read: Callable[[Selection], Values] | None = None
    """The arguments that would make something much like the selection now. A `state` says the rest.

    Without it, they are those that its constructor was given.
    """
    _: KW_ONLY
    many: bool = False
    """Whether the call returns a sequence."""
    fits: Callable[[Selection], bool] = lambda selection: True
    """Whether it suits these rows. They are saved as the first kind of their table that does."""
    expired: Callable[[Selection], bool] = lambda selection: False
    """Whether it can be left out of a scene if the call refuses it."""
    dispensable: tuple[str, ...] = ()
    """Keys that are not saved if the call now refuses them, since a `state` can do without."""
    particles: Callable[[Mapping[str, Any]], int] = lambda values: 0
    """How many particles the keys ask for, for a kind where they can ask for very many."""
    mesh_size: Callable[[Mapping[str, Any]], float] | None = None
    """A slower estimate of that, for a kind that is meshed at a `spacing`."""
    pursuit_keys: tuple[str, ...] = ()
    """Keys that may name a later table, so they are applied once everything has been made."""
    call_many: Callable[[Any, Sequence[Values]], Sequence[Any]] | None = None
    """Makes a batch of bodies as `call` would, given the world and the arguments of each."""

    @property
    def is_recorded(self) -> bool:
        return bool(self.table) and self.read is None


def batches(items: Iterable[T], key: Callable[[T], object]) -> Iterator[list[T]]:
    """In order: runs of items that have the same key. One whose key is false comes alone."""
    for shared, items_alike in groupby(items, key):
        run, size = list(items_alike), BATCH if shared else 1
        yield from (run[first : first + size] for first in range(0, len(run), size))
