"""The pins by which a motion moves or turns a thing."""

from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._base.geometry import best_turn, rotated
from pliant._errors import BadValueError
from pliant._world.objects.body import Body
from pliant._world.objects.closed import ClosedBody
from pliant._world.objects.particles import Particle, Particles
from pliant._world.stepping.timeline import particles_of


def pin_notes(thing: Any, name: str) -> dict[str, Any]:
    """A motion's notes, and the property's `present` value. None if pins do not carry it."""
    turns = name == "angle" and isinstance(thing, ClosedBody) and not _is_rigid(thing)
    if not (turns or (name == "position" and isinstance(thing, Particle | Particles | Body))):
        return {}
    particles, rows = thing._scope.store["particles"], _pin_rows(thing)
    if turns and len(rows) < 2:
        return {}
    if not len(rows) and getattr(thing, "bones", None):
        raise BadValueError(f"thing is {thing!r}, which is held; move its bone 'root'")
    if not len(rows):
        raise BadValueError(f"thing must be pinned to be moved, and {thing!r} has no pin")
    present = (places := particles["position"][rows]).mean(axis=0)
    offsets = places - present
    if turns:
        present = best_turn(particles["rest_position"][rows], places, np.ones(len(rows)))
        offsets = rotated(offsets, -present)
    return {"pins": particles["id"][rows].tolist(), "offsets": offsets.tolist(), "present": present}


def _is_rigid(body: Body) -> bool:
    return bool(np.isinf(body._scope.store["shapes"]["frequency"][body._part_rows("shapes")]).any())


def _pin_rows(thing: Particle | Particles | Body) -> Ints:
    """A body with no pins of its own may be nailed up by its points."""
    store, rows = thing._scope.store, particles_of(thing)._rows
    pinned, members = store["particles"]["pinned"], store["bone_members"]
    if np.isin(members["particle"][members["stiff"]], rows[pinned[rows]]).any():
        raise BadValueError(f"thing is {thing!r}, which bones carry; move one of those")
    if isinstance(thing, Body) and not pinned[rows].any():
        points = store["anchor_members"]["owner"][
            np.isin(store["anchor_members"]["particle"], rows)
        ]
        rows = np.setdiff1d(points, [store["joints"]["a"], store["joints"]["b"]])
    return rows[pinned[rows]]
