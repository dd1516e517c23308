"""Motions as the tables that the kernels play. What needs a setter in Python is left to it."""

from collections.abc import Callable
from math import ceil, inf
from typing import Any

import numpy as np

from pliant._compiler.loader import entry
from pliant._layout import driver
from pliant._layout.driver import Keyframe, Track, TrackParticle
from pliant._layout.rows import NONE, dtype_of
from pliant._store.table import Array
from pliant._world.actions.grab import Grab
from pliant._world.handles.addresses import find
from pliant._world.handles.columns import Column, LiveColumn
from pliant._world.handles.scope import Scope
from pliant._world.objects.body import Body
from pliant._world.objects.links import Link
from pliant._world.objects.obstacles import Obstacle
from pliant._world.objects.particles import Particles
from pliant._world.stepping.keyframes import keyframe_rows, turning_values
from pliant._world.stepping.undo import Undo

_ANIMALS = (
    (driver.CREATURE_TARGET, "creatures", "creature"),
    (driver.WALKER_TARGET, "walkers", "walker"),
)
_LENGTH_COLUMNS = ("length", "next_length", "reel_speed", "reel_force", "driven")


def steps_until(scope: Scope, time: float) -> int:
    return ceil(time / float(scope.store.settings["dt"]) - 1e-6)


class Tracks:
    """Made again whenever the topology changes, since it holds rows and addresses."""

    def __init__(self, scope: Scope) -> None:
        self._scope, store = scope, scope.store
        scripts = {identity: store.notes[identity] for identity in store["scripts"]["id"].tolist()}
        motions = {
            identity: notes
            for identity, notes in scripts.items()
            if "times" in notes and (notes["pins"] or self._owner(notes) is not None)
        }
        self._turned = [
            each["thing"]
            for each in motions.values()
            if each["pins"] and each["property"] == "angle"
        ]
        self._keyframes, self._particles = [_zeros(Keyframe)], [_zeros(TrackParticle)]
        self._setters: list[tuple[int, Callable[[Any], object]]] = []
        self._written: list[tuple[range, list[tuple[Array, Any]]]] = []
        tracks = _zeros(Track, len(motions))
        tracks["id"] = list(motions)
        for number, notes in enumerate(motions.values()):
            self._add(number, tracks[number], notes)
        store.work["tracks"].fill(tracks)
        store.work["keyframes"].fill(np.concatenate(self._keyframes))
        store.work["track_particles"].fill(np.concatenate(self._particles))

    def save(self, step: int, undo: Undo) -> None:
        """What the kernels are about to change."""
        for steps, places in self._written:
            if step in steps:
                undo.save_values(places)

    def play_before(self, identity: int, undo: Undo) -> None:
        """Those that were made before a cue. The driver then plays only the rest."""
        if not (self._written or self._setters):
            return
        state = self._scope.store.state
        state["driver"]["end_id"] = identity
        entry("play_motions")(state.ctypes.data)
        state["driver"]["first_id"] = identity
        self.run_setters(undo)

    def run_setters(self, undo: Undo) -> None:
        """With the values that the kernels have found. A setter might change anything."""
        tracks = self._scope.store.work["tracks"].contents.copy()
        for number, setter in self._setters:
            if tracks["playing"][number]:
                undo.save_all()
                setter(tracks["value"][number])

    def _owner(self, notes: dict[str, Any]) -> Any:
        return self._scope.world if notes["thing"] is None else find(self._scope, notes["thing"])

    def _add(self, number: int, track: Any, notes: dict[str, Any]) -> None:
        times, values = notes["times"], turning_values(notes)
        is_number, endless = values.ndim == 1, notes["loop"] or "amplitude" in notes
        track["keyframes"] = _extend(self._keyframes, keyframe_rows(notes))
        track["loops"] = notes["loop"]
        track["low"], track["high"] = (values.min(), values.max()) if is_number else (-inf, inf)
        for key in ("amplitude", "frequency", "phase"):
            track[key] = notes.get(key, 0)
        # The very first keyframe may have no step that leads to it.
        first, last = (min(steps_until(self._scope, times[end]), 2**62) for end in (0, -1))
        steps = range(first - 1, 2**62 if endless else max(last, notes["since"] + 1))
        track["first_step"], track["end_step"] = steps.start, steps.stop
        owner, name = self._owner(notes), notes["property"]
        if places := self._pins(track, notes) if notes["pins"] else self._aim(track, owner, name):
            self._written.append((steps, places))
        elif isinstance(owner, Grab):
            self._setters.append((number, owner.move_to))
        else:
            convert = (lambda value: float(value[0])) if is_number else np.array
            self._setters.append((number, lambda value: setattr(owner, name, convert(value))))

    def _list(self, track: Any, rows: Any, offsets: Any = 0) -> None:
        listed = _zeros(TrackParticle, len(rows))
        listed["particle"], listed["offset"] = rows, offsets
        track["particles"] = _extend(self._particles, listed)

    def _pins(self, track: Any, notes: dict[str, Any]) -> list[tuple[Array, Any]]:
        rows = Particles(self._scope, notes["pins"])._find()
        moves = driver.SHIFT_PINS if notes["thing"] in self._turned else driver.PINS
        track["kind"] = driver.TURN_PINS if notes["property"] == "angle" else moves
        left = rows != NONE
        self._list(track, rows[left], np.array(notes["offsets"])[left])
        return [(self._scope.store["particles"]["target"], rows[left])]

    def _aim(self, track: Any, owner: Any, name: str) -> list[tuple[Array, Any]]:
        """Returns the columns and rows that the track will write; none if it needs Python."""
        store, member = self._scope.store, getattr(type(owner), name, None)
        if isinstance(owner, Obstacle) and name in ("position", "angle"):
            kind = driver.GLIDE if name == "position" else driver.TURN
            return self._at_row(
                track, kind, "obstacles", owner._row, "pending_move", "pending_turn"
            )
        if isinstance(member, Column) and member.settable:
            track["replans"] = not isinstance(member, LiveColumn)
            return self._at_value(track, owner._table, member.column, owner._row, owner._woken)
        if not getattr(getattr(member, "fset", None), "__module__", "").startswith("pliant."):
            return []  # a subclass's own
        if owner is self._scope.world and name in ("gravity", "friction"):
            return self._at_value(track, "settings", name, 0, slice(None))
        if isinstance(owner, Link) and name == "length":
            ends = store["particles"]["teleported"], owner._woken
            return [
                ends,
                *self._at_row(track, driver.LENGTH, "links", owner._row, *_LENGTH_COLUMNS),
            ]
        if (
            isinstance(owner, Body)
            and name == "growth"
            and len(rows := owner._part_rows("growths"))
        ):
            return self._at_row(track, driver.GROWTH, "growths", rows[0], "goal", "rate")
        return self._at_target(track, owner) if name == "target" else []

    def _at_target(self, track: Any, owner: Any) -> list[tuple[Array, Any]]:
        """A new target ends a chase, whose row only Python can remove."""
        store = self._scope.store
        chases = store["pursuits"].rows[store["pursuits"]["fear"] == 0]
        if owner._table == "followers" and owner._row not in chases["follower"]:
            kind = driver.FOLLOWER_TARGET
            return self._at_row(
                track, kind, "followers", owner._row, "target", "period", "directed"
            )
        for kind, table, chaser in _ANIMALS if owner._table == "bodies" else ():
            for row in np.flatnonzero(store[table]["body"] == owner._row).tolist():
                if row not in chases[chaser]:
                    return self._at_row(track, kind, table, row, "target", "mode")
        return []

    def _at_row(
        self, track: Any, kind: int, table: str, row: int, *columns: str
    ) -> list[tuple[Array, Any]]:
        track["kind"], track["row"] = kind, row
        return [(self._scope.store[table][column], [row]) for column in columns]

    def _at_value(
        self, track: Any, table: str, column: str, row: int, woken: Any
    ) -> list[tuple[Array, Any]]:
        store = self._scope.store
        if table == "settings":
            values, track["header"] = store.state["settings"][column], NONE
            start = store.state.ctypes.data
        else:
            values, start = store[table][column], int(store.header(table)[0])
            track["header"] = store.header(table).ctypes.data - store.state.ctypes.data
        if values.dtype.kind != "f":
            return []
        track["offset"] = values[row:].ctypes.data - start
        track["kind"] = driver.NUMBER if values.ndim == 1 else driver.POINT
        track["wakes_all"] = isinstance(woken, slice)
        self._list(track, [] if isinstance(woken, slice) else woken)
        return [(values, [row]), (store["particles"]["sleep_time"], woken)]


def _zeros(row: type, count: int = 0) -> Array:
    return np.zeros(count, dtype_of(row))


def _extend(parts: list[Array], rows: Array) -> tuple[int, int]:
    """Returns their span in the whole."""
    first = sum(map(len, parts))
    parts.append(rows)
    return first, first + len(rows)
