"""Closes a loop: over its first moments, what follows its end gives way to its start.

Poses are mixed, not pictures, so nothing is seen twice. Motion that repeats is left as it is.
"""

from typing import Any

import numpy as np

from pliant._store.store import Store
from pliant._world.body import rows_of, scope_of
from pliant._world.scope import Scope
from pliant._world.world import World
from pliant.draw._canvas import Pixels
from pliant.draw._pixels import channels

LONGEST_JOIN = 1.0
"""Seconds, and at most a quarter of the loop."""
PLACES = (
    ("particles", "position"),
    ("follower_parts", "position"),
    ("obstacles", "position"),
    ("legs", "foot"),
)
DIRECTIONS = (("follower_parts", "facing"), ("creatures", "heading"))


def share_of_end(moment: float, period: float) -> float:
    """From 1 down to 0, level at both ends so that speeds join up too."""
    u = min(moment / min(LONGEST_JOIN, period / 4), 1)
    return 1 - u * u * (3 - 2 * u)


class Join:
    """Mixes the poses of successive frames."""

    def __init__(self) -> None:
        self._turns: dict[Any, Any] = {}

    def mixed(self, start: World, end: World, share: float) -> World | None:
        """A world that is only fit to draw. None if the two do not hold the same things."""
        ours, theirs = scope_of(start).store, scope_of(end).store
        if not _alike(ours, theirs):
            return None
        world = start.copy()
        scope, both = scope_of(world), (ours, theirs)
        for table, column in PLACES:
            a, b = (_drawn(store, table, column, "previous") for store in both)
            place = a + (b - a) * share
            if table == "particles":
                self._keep_shapes(scope, place.view(complex)[:, 0], a @ (1, 1j), b @ (1, 1j), share)
            scope.store[table][column][:] = place
        for table, column in DIRECTIONS:
            a, b = (store[table][column] @ (1, 1j) for store in both)
            facing = a * np.exp(1j * share * self._turn(table, b * a.conj()))
            scope.store[table][column][:] = np.column_stack([facing.real, facing.imag])
        a, b = (_drawn(store, "obstacles", "angle", "previous_angle") for store in both)
        turn = self._turn("obstacles", np.exp(1j * (b - a)))
        scope.store["obstacles"]["angle"][:] = a + share * turn
        scope.store.settings["blend"] = 1
        return world

    def _turn(self, key: Any, rotation: Any) -> Any:
        """Its angle, the same way round as in the last frame, even if that passes half a turn."""
        last = self._turns.get(key := (key, np.shape(rotation)), 0.0)
        self._turns[key] = last + np.angle(rotation * np.exp(-1j * last))
        return self._turns[key]

    def _keep_shapes(self, scope: Scope, places: Any, a: Any, b: Any, share: float) -> None:
        """Turn each free closed body from one pose to the other; straight lines would shrink it."""
        for body in np.unique(scope.store["outlines"]["body"]).tolist():
            rows = rows_of(scope, "particles", body)
            if len(rows) and not scope.store["particles"]["pinned"][rows].any():
                one, other = a[rows] - a[rows].mean(), b[rows] - b[rows].mean()
                turn = self._turn(scope.store["bodies"]["id"][body], np.vdot(one, other))
                shape = one + (other * np.exp(-1j * turn) - one) * share
                places[rows] = places[rows].mean() + shape * np.exp(1j * turn * share)


def _alike(a: Store, b: Store) -> bool:
    tables = ("particles", "links", "bodies", "obstacles", "follower_parts")
    columns = [*((table, "id") for table in tables), ("links", "broken"), ("faces", "a")]
    return all(np.array_equal(a[table][column], b[table][column]) for table, column in columns)


def _drawn(store: Store, table: str, now: str, before: str) -> Any:
    rows = store[table]
    return rows[now] + (rows[before] - rows[now]) * (1 - store.settings["blend"])


def dissolved(start: Pixels, end: Pixels, share: float) -> Pixels:
    """For when something was cut or removed on the way, so that no pose lies between."""
    a, b = channels(start).astype(np.float32), channels(end).astype(np.float32)
    first, second = a[..., 3:] * (1 - share), b[..., 3:] * share
    mix = (a * first + b * second) / np.maximum(first + second, 1e-6)
    mix[..., 3:] = first + second
    return np.asarray(mix + 0.5, np.uint8).view(np.uint32)[..., 0]
