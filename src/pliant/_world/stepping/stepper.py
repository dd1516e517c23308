"""Takes steps, and turns what the kernels report into events and errors."""

from math import floor
from typing import Any

import numpy as np

from pliant._errors import PliantError
from pliant._layout.broad_phase import MOST_NEIGHBOURS
from pliant._layout.driver import BROKE, CONTACT_EVENTS, CREATURE_EVENTS, LIQUID_EVENTS, STATUS
from pliant._layout.state import CROWDED, DONE, FULL, NEEDS_CODE, PAUSED, SNAPPED, TORN
from pliant._store.contact_impulses import Pushes, forget_pushes, last_pushes
from pliant._store.solver import Solver
from pliant._store.table import Array
from pliant._world.handles.scope import Scope
from pliant._world.objects.forces import user_forces
from pliant._world.objects.links import note_breaks
from pliant._world.objects.moves import glides
from pliant._world.queries.events import Event, break_events, joint_events, touch_events
from pliant._world.stepping.interrupts import DeferredInterrupt
from pliant._world.stepping.timeline import begin_timeline
from pliant._world.stepping.tracks import Tracks
from pliant._world.stepping.undo import Undo

LONGEST_FRAME = 0.25
"""Seconds. Time beyond this is dropped, or one slow frame would make the next slower still."""
ROUNDING = 1e-9
"""Of a count of steps."""
_NOTICES = (
    (CREATURE_EVENTS, "creature_events", "creature_steps"),
    (CONTACT_EVENTS, "contact_events", "steps"),
    (LIQUID_EVENTS, "liquid_events", "steps"),
)


class Stepper:
    def __init__(self, scope: Scope, threads: int) -> None:
        self._scope, self._solver = scope, Solver(scope.store, threads)
        self._undo = Undo(scope)
        # A memoryview is used in a fraction of a record's time.
        settings: Any = scope.store.state["settings"]
        self._dt, self._accumulator = settings["dt"].data, settings["accumulator"].data
        self.interpolation_alpha = settings["interpolation_alpha"].data
        # Looked up once, and read by their rows, since a small world's step is mostly Python.
        self._scripts, self._forces = scope.store["scripts"], scope.store["forces"]
        self._creatures, self._pursuits, self._mounts, self._walkers = (
            scope.store[table] for table in ("creatures", "pursuits", "mounts", "walkers")
        )
        self._moves = scope.store["pending_moves"]
        # Touches stay as arrays until they are asked for, since a pile has thousands a second.
        self._events: list[Event | tuple[float, Array]] = []

    @property
    def events(self) -> list[Event]:
        events: list[Event] = []
        for item in self._events:
            events += [item] if isinstance(item, Event) else touch_events(self._scope, *item)
        self._events = list(events)
        return events

    @property
    def timings(self) -> dict[str, float]:
        return self._solver.stopwatch.read()

    @property
    def pushes(self) -> Pushes:
        return last_pushes(self._scope.store, self._solver.buffers)

    def add_events(self, events: list[Event]) -> None:
        self._events += events

    def forget_events(self) -> None:
        self._events = []

    def run(self, steps: int, owed: float = 1.0) -> None:
        """The moves that are pending take `owed` steps."""
        self._events = []
        self._solver.stopwatch.reset()
        if owed > 1 + ROUNDING and len(self._moves.rows):
            self._take_gliding(steps, owed)
        else:
            self._take(steps)
        if len(self._moves.rows) and (steps or owed < 1):
            self._moves.resize(0)

    def _take_gliding(self, steps: int, owed: float) -> None:
        moves, unfinished = glides(self._scope, owed), True

        def aim(left: float) -> None:
            for thing, glide in moves:
                if not thing.removed:
                    glide(left)

        try:
            for left in (owed - taken for taken in range(steps)):
                aim(left if left > 1 + ROUNDING else 1.0)
                self._take(1)
                unfinished = left > 1 + ROUNDING
        finally:
            if unfinished:  # the next step finishes it, unless `move_to` is called again
                aim(1.0)

    def _take(self, steps: int) -> None:
        """Ctrl-C is deferred, at two system calls, only once a step needs something of Python."""
        solver = self._solver
        try:
            if not (len(self._scripts.rows) or self._has_creatures()):
                steps = solver.coast(steps)
            if steps:
                self._play_steps(steps)
        except BaseException:
            if solver.unread:  # it came before it could be deferred, so finish that step
                self._play_steps(1)
            raise

    def _play_steps(self, steps: int) -> None:
        with DeferredInterrupt() as interrupt:
            for _ in range(steps):
                self._play_step()
                if interrupt.pressed:
                    break

    def _play_step(self) -> None:
        events = len(self._events)
        try:
            tracks = begin_timeline(self._scope, self._undo) if len(self._scripts.rows) else None
            self._save_creatures()
            while (answer := self._solver.drive()) and self._attend(answer, tracks):
                pass
        except BaseException:
            self._solver.abandon()
            self._undo.rewind()
            self._scope.store.changed()  # it may have been cut short anywhere
            del self._events[events:]
            forget_pushes(self._scope.store)
            raise
        self._undo.forget()

    def advance(self, seconds: float) -> int:
        dt: float = self._dt[0]
        seconds = min(seconds, max(LONGEST_FRAME, dt))
        if self._scope.forced:
            # A force given in every frame must add up to the same at any frame rate.
            table = self._scope.store["particles"]
            table["banked_force"][:] += table["force"] * (seconds / dt)
            table["force"][:] = 0
            self._scope.forced = False
        owed = (self._accumulator[0] + seconds) / dt
        steps = min(floor(owed + ROUNDING), max(floor(LONGEST_FRAME / dt + ROUNDING), 1))
        self.run(steps, owed)
        self.interpolation_alpha[0] = left = min(max(owed - steps, 0.0), 1.0)
        self._accumulator[0] = left * dt
        return steps

    def _has_creatures(self) -> int:
        animals = len(self._creatures.rows) or len(self._walkers.rows)
        return animals or len(self._pursuits.rows) or len(self._mounts.rows)

    def _save_creatures(self) -> None:
        if self._has_creatures():
            self._undo.save_creatures()

    def _attend(self, answer: int, tracks: Tracks | None) -> bool:
        """Take the driver's news, and do what it asks. False if the step is over."""
        status, settings = answer & STATUS, self._scope.store.settings
        for news, buffer, clock in _NOTICES:
            if answer & news:
                notices = self._solver.buffers[buffer].contents.copy()
                self._events.append((float(settings[clock] * settings["dt"]), notices))
        if answer & BROKE:
            note_breaks(self._scope)
        if status in (FULL, NEEDS_CODE):
            self._solver.provide(answer)
        elif status == PAUSED:
            self._run_python(tracks)
        elif status in (SNAPPED, TORN):
            if status == SNAPPED:  # the step that follows may fail
                self._undo.save_all()
            self._add_break_events()
        elif status != DONE:
            raise self._failure(status)
        return status not in (DONE, TORN)

    def _run_python(self, tracks: Tracks | None) -> None:
        if tracks is not None:
            tracks.run_setters(self._undo)
        if len(self._forces.rows):
            forces = user_forces(self._scope)
            banked = self._scope.store["particles"]["banked_force"]
            self._undo.save_values([(banked, slice(None))])
            banked += forces
        self._save_creatures()  # afresh, since those may have changed what there is

    def _add_break_events(self) -> None:
        links, joints = (
            self._solver.buffers[name].contents.astype(np.intp)
            for name in ("snapped", "snapped_joints")
        )
        self._events += [*break_events(self._scope, links), *joint_events(self._scope, joints)]

    def _thing_at(self, point: int) -> Any:
        """The points of obstacles follow the particles."""
        store = self._scope.store
        if (own := point - len(store["particles"])) >= 0:
            return self._scope.handle("obstacles", store["obstacle_points"]["owner"][own])
        particle = self._scope.handle("particles", point)
        return particle if particle.body is None else particle.body

    def _failure(self, status: int) -> PliantError:
        culprit = self._thing_at(int(self._scope.store.state["culprit"][0]))
        if status == CROWDED:
            return PliantError(
                f"over {MOST_NEIGHBOURS:,} pairs of points and edges were placed near enough to "
                f"collide, so the step was not taken; the worst is {culprit!r}: give it fewer "
                "points or a smaller radius, or spread it out"
            )
        return PliantError(
            f"the motion of {culprit!r} is no longer finite, so the step was not taken; "
            "look for an enormous force, speed or stiffness"
        )
