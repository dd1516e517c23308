"""States that say only how a body lies and moves, which a batch of bodies can take as one."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from pliant._scene.kinds.selection import Values, one_or_each
from pliant._scene.overrides import AddedRows, column_values
from pliant._store.table import Array

MOTION = ("position", "velocity")


def is_only_pose(state: Any) -> bool:
    """Whether it says no more than how bodies lie and move, and where their pictures lie."""
    if not _has_only(state, "bodies", "particles"):
        return False
    bodies, particles = state.get("bodies", {}), state.get("particles", {})
    if not (_has_only(bodies, "notes") and _has_only(particles, *MOTION)):
        return False
    notes = bodies.get("notes", [])
    return all(_has_only(each, "frame") for each in (notes if isinstance(notes, list) else [notes]))


def _has_only(table: Any, *keys: str) -> bool:
    return isinstance(table, dict) and all(key in keys for key in table)


def _spans(added: AddedRows) -> Iterator[slice]:
    """Each added body's particles, among those added."""
    bodies = added.firsts["bodies"] + np.arange(len(added.rows("bodies")) + 1)
    starts = added.rows("particles")["body"].searchsorted(bodies).tolist()
    return (slice(*ends) for ends in pairwise(starts))


def joined(states: list[Values], added: AddedRows) -> Values:
    """The one state that does what these do, each to one of the added bodies."""
    columns = {key: added.rows("particles")[key].copy() for key in MOTION}
    for state, span in zip(states, _spans(added), strict=True):
        for key, value in state.get("particles", {}).items():
            columns[key][span] = column_values(f"particles.{key}", value, columns[key][span])
    notes = [state.get("bodies", {}).get("notes", {}) for state in states]
    return {"particles": columns} | ({"bodies": {"notes": notes}} if any(notes) else {})


def separated(state: Values, wanted: Array, added: AddedRows) -> Iterator[Values]:
    """Each added body's share of a state, not yet applied, that gives the particles `wanted`."""
    made, notes = added.rows("particles"), state.get("bodies", {}).get("notes", {})
    columns = [(key, wanted[key], made[key]) for key in state.get("particles", ())]
    for body, span in enumerate(_spans(added)):
        own = notes[body] if isinstance(notes, list) else notes
        motion = {
            key: one_or_each(ours[span])
            for key, ours, theirs in columns
            if np.count_nonzero(ours[span] != theirs[span])
        }
        share = {"particles": motion, "bodies": own and {"notes": own}}
        yield {table: share[table] for table in state if share[table]}
