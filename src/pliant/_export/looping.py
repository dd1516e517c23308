"""Makes a seamless loop, by blending from the motion after its end into that at its start.

Poses are blended, not pictures, so there is no ghosting. Motion that repeats is left as it is.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pliant._store.store import Store
from pliant._world.handles.scope import Scope, rows_of, scope_of
from pliant._world.world import World
from pliant.draw._painters.canvas import Pixels
from pliant.draw._pixels import channels

LONGEST_JOIN = 1.0
"""Seconds, and at most a quarter of the loop."""
PLACES = (
    ("particles", "position"),
    ("legs", "foot"),
    ("follower_parts", "position"),
    ("obstacles", "position"),
)
DIRECTIONS = (("follower_parts", "facing"), ("creatures", "heading"))
PHASES = (
    ("obstacles", "angle", "previous_angle", 1),
    ("creatures", "cycle", "last_cycle", 2 * np.pi),
    ("walkers", "cycle", "last_cycle", 2 * np.pi),
)


def end_weight(moment: float, period: float) -> float:
    """From 1 down to 0, level at both ends so that speeds join up too."""
    u = min(moment / min(LONGEST_JOIN, period / 4), 1)
    return 1 - u * u * (3 - 2 * u)


class LoopBlender:
    """Mixes the poses of successive frames."""

    def __init__(self) -> None:
        self._turns: dict[Any, Any] = {}

    def mixed(self, start: World, end: World, share: float) -> World | None:
        """A world that is only fit to draw. None if the two do not hold the same things."""
        both = ours, theirs = scope_of(start), scope_of(end)
        if not _alike(ours.store, theirs.store):
            return None
        world = start.copy()
        scope = scope_of(world)
        a, b = (np.vstack([each.drawn(*place) for place in PLACES]) @ (1, 1j) for each in both)
        places = a + (b - a) * share
        for key, rows in _solids(scope):
            one, other = a[rows] - a[rows].mean(), b[rows] - b[rows].mean()
            turn = self._turn(key, np.vdot(one, other))
            shape = one + (other * np.exp(-1j * turn) - one) * share
            places[rows] = places[rows].mean() + shape * np.exp(1j * turn * share)
        for table, column in PLACES:
            own, places = np.split(places, [len(ours.store[table])])
            scope.store[table][column][:] = np.column_stack([own.real, own.imag])
        for table, column in DIRECTIONS:
            a, b = (each.store[table][column] @ (1, 1j) for each in both)
            facing = a * np.exp(1j * share * self._turn(table, b * a.conj()))
            scope.store[table][column][:] = np.column_stack([facing.real, facing.imag])
        for table, column, before, radians in PHASES:
            first, last = (each.drawn(table, column, before) * radians for each in both)
            turn = self._turn(column, np.exp(1j * (last - first)))
            scope.store[table][column][:] = (first + share * turn) / radians
        first, last = (each.drawn("limbs", "offset", "last_offset") for each in both)
        scope.store["limbs"]["offset"][:] = first + (last - first) * share
        tensions = scope.store["links"]["tension"]
        tensions += (theirs.store["links"]["tension"] - tensions) * share
        scope.store.settings["interpolation_alpha"] = 1
        return world

    def _turn(self, key: Any, rotation: Any) -> Any:
        """Its angle, the same way round as in the last frame, even if that passes half a turn."""
        last = self._turns.get(key := (key, np.shape(rotation)), 0.0)
        self._turns[key] = last + np.angle(rotation * np.exp(-1j * last))
        return self._turns[key]


def _solids(scope: Scope) -> Iterator[tuple[int, Any]]:
    """The places of each free closed body and each creature, by its id.

    These turn as a whole from one pose to the other, since straight lines would shrink them.
    """
    store = scope.store
    creatures = {body: k for k, body in enumerate(store["creatures"]["body"].tolist())}
    for body in sorted({*store["outlines"]["body"].tolist(), *creatures}):
        rows, identity = rows_of(scope, "particles", body), int(store["bodies"]["id"][body])
        if body in creatures:
            feet = np.flatnonzero(store["legs"]["owner"] == creatures[body])
            yield identity, np.append(rows, len(store["particles"]) + feet)
        elif len(rows) and not store["particles"]["pinned"][rows].any():
            yield identity, rows


def _alike(a: Store, b: Store) -> bool:
    """A liquid that has moved is not: its particles change places, so a blend would shrink it."""
    tables = ("particles", "links", "bodies", "obstacles", "follower_parts")
    columns = [*((table, "id") for table in tables), ("links", "broken"), ("faces", "a")]
    columns += [("liquid_particles", "position"), ("liquid_particles", "color")]
    return all(np.array_equal(a[table][column], b[table][column]) for table, column in columns)


def dissolved(start: Pixels, end: Pixels, share: float) -> Pixels:
    """For when something was cut, removed or poured on the way, so that no pose lies between."""
    a, b = channels(start).astype(np.float32), channels(end).astype(np.float32)
    first, second = a[..., 3:] * (1 - share), b[..., 3:] * share
    mix = (a * first + b * second) / np.maximum(first + second, 1e-6)
    mix[..., 3:] = first + second
    return np.asarray(mix + 0.5, np.uint8).view(np.uint32)[..., 0]
