"""Plays a world's motions and cues.

Each is a row of `scripts` and plain data in its notes. What they do depends only on the step's
number, so they have no state of their own to copy or restore.
"""

from math import inf
from typing import Any

import numpy as np

from pliant._base import check
from pliant._errors import BadTypeError
from pliant._world.actions.grab import Grab
from pliant._world.handles.addresses import find
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope
from pliant._world.objects.links import Link, Links, break_links
from pliant._world.objects.particles import Particle, Particles, set_pinned
from pliant._world.stepping.tracks import Tracks, steps_until
from pliant._world.stepping.undo import Undo


class Script(Handle, table="scripts"):
    """Something on the timeline. It does nothing once the thing that it acts on is gone."""

    @property
    def _notes(self) -> dict[str, Any]:
        return self._scope.store.notes[self._id]


class Motion(Script):
    """Keyframes that a pin, an obstacle, a target or another property follows."""


class Cue(Script):
    """A cut, a release, a rope's reeling or a removal that happens at a set time."""

    def _fire(self) -> None:
        scope, notes = self._scope, self._notes
        if notes["cut"]:
            scope.world.cut(*notes["cut"])
        if (held := find(scope, notes["release"])) is not None:
            _release(scope, held)
        if (rope := find(scope, notes.get("reel"))) is not None:
            rope.reel(**{"speed": inf, **notes["winch"]})
        if (doomed := find(scope, notes["remove"])) is not None:
            doomed.remove()


def parse_winch(rope: Any, length: Any, speed: Any = inf, force: Any = inf) -> dict[str, float]:
    """A cue's arguments for `Rope.reel`, less the infinite ones, which notes cannot hold."""
    if rope is not None and not hasattr(rope, "reel"):
        raise BadTypeError(f"reel must be a Rope, not {rope!r}")
    winch = {
        "length": check.number("length", length, positive=True),
        "speed": check.number("speed", speed, 0, infinite=True),
        "force": check.number("force", force, positive=True, infinite=True),
    }
    return {key: value for key, value in winch.items() if value < inf}


def begin_timeline(scope: Scope, undo: Undo) -> Tracks:
    """Fire the cues that are due, and have the motions ready for the kernels."""
    step = int(scope.store.settings["steps"])
    for cue in scope.derived(cues_by_step).get(step, ()):
        if not cue.removed:  # by an earlier one
            undo.save_all()
            scope.derived(Tracks).play_before(cue._id, undo)
            cue._fire()
    tracks = scope.derived(Tracks)
    tracks.save(step, undo)
    return tracks


def cues_by_step(scope: Scope) -> dict[int, list[Cue]]:
    """By the step that they come before."""
    cues: dict[int, list[Cue]] = {}
    for identity in scope.store["scripts"]["id"].tolist():
        if isinstance(cue := scope.owned_handles[identity], Cue):
            cues.setdefault(steps_until(scope, cue._notes["time"]), []).append(cue)
    return cues


def particles_of(thing: Any) -> Particles:
    if isinstance(thing, Particle):
        return Particles(thing._scope, np.array([thing._id]))
    return thing if isinstance(thing, Particles) else thing.particles


def _release(scope: Scope, thing: Any) -> None:
    if isinstance(thing, Grab):
        thing.release()
    elif isinstance(thing, Link | Links):
        rows = np.array([thing._row]) if isinstance(thing, Link) else thing._rows
        if len(rows := rows[~scope.store["links"]["broken"][rows]]):
            break_links(scope, rows)
    else:
        set_pinned(scope, particles_of(thing)._rows, False)
