"""Hosts the step's driver: gives it the memory and the code that it asks for."""

from time import perf_counter

from pliant._compiler.loader import code_address, entry
from pliant._layout import driver
from pliant._layout.contact_scratch import ContactScratch
from pliant._layout.creatures import CreatureBuffers
from pliant._layout.direct_scratch import DirectScratch
from pliant._layout.driver import CALLED, MOTIONS, NEW_PLAN, RESIZED, STATUS
from pliant._layout.liquid_scratch import LiquidScratch
from pliant._layout.rigid_scratch import RigidScratch
from pliant._layout.solver_scratch import SolverScratch
from pliant._layout.state import NEEDS_CODE
from pliant._layout.walkers import WalkerBuffers
from pliant._store.stopwatch import Stopwatch
from pliant._store.store import Store
from pliant._store.table import buffers_of
from pliant._store.thread_pool import ThreadPool

_SCRATCH = (
    SolverScratch,
    DirectScratch,
    ContactScratch,
    RigidScratch,
    CreatureBuffers,
    WalkerBuffers,
    LiquidScratch,
)
_KEPT = (
    "touches",
    "manifolds",
    "contact_cache",
    "passages",
    "creature_touches",
    "liquid_particles",
    "liquid_touches",
)
"""The tables whose lengths any step may change."""
_DRAWING = ("build_shapes", "paint")
_MEANWHILE = {
    driver.STEP: ("plan", "break_parts", *_DRAWING),
    driver.STEP_WITH_CONTACTS: ("plan", "plan_contacts", "break_parts", *_DRAWING, "cut_mesh"),
}
"""What a second process compiles while the step does."""


class Solver:
    def __init__(self, store: Store, threads: int) -> None:
        self._store, self._address = store, store.state.ctypes.data
        self._driver = store.state["driver"][0]
        # A memoryview is read in half of an array's time.
        self._planned = store.state["driver"]["planned"].data
        self._kept = [store[table] for table in _KEPT]
        self.stopwatch = Stopwatch(store.state)
        self.buffers = dict(store.work)
        for scratch in _SCRATCH:
            self.buffers |= buffers_of(scratch, store.state)
        self._threads = ThreadPool(store.state, self.buffers["workers"], threads)
        self._alone, self._once = threads == 1, (self._address,)
        self.unread: list[int] = []  # the answer that `coast` stopped at, for `drive` to return

    def coast(self, steps: int) -> int:
        """Take steps for as long as the driver has nothing to say. Returns how many are left."""
        if self._store.plan is not None and self._alone:
            drive, unread, start = entry("drive"), self.unread, perf_counter()
            while steps:
                # No bytecode runs between the call and the append, so Ctrl-C cannot lose an answer.
                unread.extend(map(drive, self._once))
                if unread[0]:
                    break
                unread.clear()
                steps -= 1
            self.stopwatch.seconds += perf_counter() - start
        return steps

    def drive(self) -> int:
        """Go on with a step, and return the driver's answer (see `_layout.driver`)."""
        store, drive = self._store, entry("drive")
        if store.plan is None:
            self._planned[0] = False
        start = perf_counter()
        answer = self.unread.pop() if self.unread else self._threads.run(drive, self._address)
        self.stopwatch.seconds += perf_counter() - start
        if answer & RESIZED:
            for table in self._kept:
                table.refresh()
        if answer & NEW_PLAN:
            store.plan = object() if self._planned[0] else None
        return answer

    def provide(self, answer: int) -> None:
        """What an answer of `NEEDS_CODE` or `FULL` asks for."""
        if answer & STATUS == NEEDS_CODE:
            wanted = int(self._driver["wanted"])
            self._driver["code"][wanted] = code_address(CALLED[wanted], _MEANWHILE.get(wanted, ()))
        else:
            for buffer in (*self.buffers.values(), *self._kept):
                buffer.grow_if_asked()

    def abandon(self) -> None:
        """Give up a step."""
        self._driver["phase"], self._driver["first_id"] = MOTIONS, 0
        self._store.refresh()
