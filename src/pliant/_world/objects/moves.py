"""Calls of `move_to`, which `advance` spreads over its time, so that any frame rate is smooth.

Each heads for its goal in the next step, and is noted. `advance` takes the notes, and gives each
step its part of a path that gets there just as the frame's time runs out.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pliant._layout.rows import NONE, refs_of
from pliant._layout.tables import PendingMove
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope

Glide = Callable[[float], None]
"""Sets up the next step, given how many are left: one or more, and perhaps not a whole number."""

_COLUMNS = {ref.table: column for column, ref in refs_of(PendingMove).items()}


def next_move(scope: Scope, rest: Any, last: Any, steps: float, reach: float = 1) -> Any:
    """The next step's part of the `rest` of the way, given the `last` step's. `reach` is for turns.

    An even share would gather a long frame's acceleration into one jerk, and a load would slip. So
    it follows the parabola through the last step and the goal, unless it starts from rest or
    changes speed faster than a fall does, when a parabola would overshoot.
    """
    settings, even = scope.store.settings, rest / steps
    change = 2 * (even - last) / (steps + 1)
    fall = np.hypot(*settings["gravity"]) * settings["dt"] ** 2
    gentle = steps > 1 and np.any(last) and np.linalg.norm(change) * reach <= fall
    return last + change if gentle else even


def note_move(thing: Handle) -> None:
    """It must have a method `_glide(steps)`, which returns a `Glide` or None."""
    table, column, row = thing._scope.store["pending_moves"], _COLUMNS[thing._table], thing._row
    if not len(table) or table[column][-1] != row:
        table.append(1, {column: row})


def glides(scope: Scope, steps: float) -> list[tuple[Handle, Glide]]:
    """For the moves that have been noted, which are to take so many steps."""
    things = [
        scope.handle(table, row)
        for table, column in _COLUMNS.items()
        for row in np.unique(scope.store["pending_moves"][column]).tolist()
        if row != NONE
    ]
    # A damaged file may name a body that has no `move_to`.
    found = [(thing, thing._glide(steps)) for thing in things if hasattr(thing, "_glide")]
    return [(thing, glide) for thing, glide in found if glide]
