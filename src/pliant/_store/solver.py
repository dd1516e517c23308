"""Runs the kernels on a store, and gives them the working memory that they ask for."""

from typing import get_args

from pliant._kernels.layout.rows import Rows, fields_of
from pliant._kernels.layout.state import FULL
from pliant._kernels.layout.work import Work
from pliant._kernels.loader import entry
from pliant._store.store import Store
from pliant._store.table import Buffer

WORK_ROWS = {
    name: get_args(hint)[0]
    for name, hint in fields_of(Work).items()
    if getattr(hint, "__origin__", None) is Rows
}


class Solver:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._address = store.state.ctypes.data
        self._may_retry = store.state["may_retry"]
        self.buffers = {name: Buffer(row, store.header(name)) for name, row in WORK_ROWS.items()}

    def step(self, may_retry: bool) -> int:
        """Take one step, and return its status (see `layout.state`)."""
        if not self._store.planned:
            self._run("plan")
            self._store.planned = True
        self._may_retry[0] = may_retry
        return self._run("step")

    def _run(self, name: str) -> int:
        while (status := entry(name)(self._address)) == FULL:
            for buffer in self.buffers.values():
                buffer.grow_if_asked()
        return status
