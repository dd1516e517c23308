"""The threads that help a world with its steps."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

from pliant._compiler.loader import Entry, entry
from pliant._store.table import Array, Buffer

LEAST_WORK = 16_000
"""Particles times substeps. In a smaller step, waking a thread takes longer than it saves."""


def usable_cores() -> int:
    """Helpers wait by spinning, so more of them than cores would only get in the way."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(usable_cores() - 1, 1), thread_name_prefix="pliant")


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


class ThreadPool:
    """Holds the memory that a helper reads, since one may start after its world is gone."""

    def __init__(self, state: Array, workers: Buffer, threads: int) -> None:
        self._state, self._workers = state, workers
        self._size = state["scheduler"]["size"]
        self._counts, self._substeps = state["particles"]["count"], state["settings"]["substeps"]
        self._drops = state["liquid_particles"]["count"]
        self._threads = 1 if threads == 1 else min(threads, usable_cores())
        self._waiting: list[None] = []  # an item for each helper that has yet to start
        workers.resize(self._threads)

    def run(self, step: Entry, address: int) -> int:
        """Call an entry point, with help if that pays."""
        if self._threads == 1 or self._work() < LEAST_WORK:
            return step(address)
        assist = entry("assist")
        try:
            self._size[0] = self._threads
            with suppress(RuntimeError):  # no thread can be started, as when Python is exiting
                for _ in range(self._threads - 1 - len(self._waiting)):
                    self._waiting.append(None)
                    _pool().submit(self._help, assist, address)
            return step(address)
        finally:
            self._size[0] = 1

    def _work(self) -> int:
        return int((self._counts[0] + self._drops[0]) * self._substeps[0])

    def _help(self, assist: Entry, address: int) -> None:
        self._waiting.pop()
        assist(address)
