"""The design, which is the world at its start, and how an edit to a run is made to it too.

Both are moments of one `World`, so what was there at the start has the same handle in each. What is
made during a run is made twice, and `twins` pairs the two.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, TypeVar

import numpy as np

from pliant import Body, Obstacle, Particle, PliantError, Snapshot, World
from pliant._playground.editor import things
from pliant._playground.editor.viewport import Floats

T = TypeVar("T")


@dataclass(frozen=True)
class Design:
    snapshot: Snapshot
    has_run: bool = False  # whether the world has left it
    twins: Mapping[Any, Any] = field(default_factory=dict)
    loose: frozenset[Any] = frozenset()  # made in this run, and not yet joined to anything

    def at_start(self) -> "Design":
        return Design(self.snapshot)


def _pose(thing: Any) -> tuple[complex, complex]:
    """Its place, and its turn as a unit number."""
    if thing is None:
        return 0, 1
    angle = getattr(thing, "angle", 0) if isinstance(thing, Body | Obstacle) else 0
    return complex(*things.place_of(thing)), complex(np.exp(1j * angle))


class Site:
    """Where an edit is being made: first in the run, and then in the design.

    An edit names things as the run has them, and must ask the same questions both times.
    """

    def __init__(self, design: Design) -> None:
        self.is_design, self.loose = False, set(design.loose)
        self._twins, self._bodies = design.twins, dict[Any, Any]()
        self._seen: dict[Any, tuple[Any, Any]] = {}  # each thing's name and pose in the run

    def __call__(self, thing: T) -> T:
        if thing is None:
            return thing
        own: Any = thing
        if not self.is_design:
            self._seen.setdefault(own, (own.name, None))
            return thing
        twin, name = self._twins.get(own, own), self._seen.get(own, (None,))[0]
        return own.world[name] if twin.removed and name and name in own.world else twin  # type: ignore[no-any-return]

    def all(self, some: Sequence[Any]) -> list[Any]:
        """Those that are there. What a cut has made, the design lacks."""
        found = [twin for twin in map(self, some) if not twin.removed]
        if some and not found:
            raise PliantError("it is not there")
        return found

    def _carrier(self, thing: Any) -> tuple[complex, complex, complex]:
        """Its place in the run, its place here, and the turn from there to here."""
        if not self.is_design and thing is not None:
            self._seen[thing] = thing.name, _pose(thing)
        (then, before), (now, after) = self._seen.get(thing, (0, (0, 1)))[1], _pose(self(thing))
        return then, now, after / before

    def place(self, thing: Any, point: Floats) -> Floats:
        """Where a point that is fixed to a thing in the run is here."""
        then, now, turn = self._carrier(thing)
        found = now + (complex(*point) - then) * turn
        return np.array([found.real, found.imag]) if self.is_design else point

    def way(self, thing: Any, vector: Floats) -> Floats:
        return self.place(thing, vector) - self.place(thing, np.zeros(2))

    def bring_together(self, a: Any, b: Any) -> None:
        """Before they are joined. A new one moves, so that they lie as they do in the run."""
        if not self.is_design:
            self._bodies |= {each: each.body for each in (a, b) if isinstance(each, Particle)}
        a, b = (self._bodies.get(each) or each for each in (a, b))
        carriers = {each: self._carrier(each) for each in (a, b)}
        mover, other = (a, b) if a in self.loose else (b, a)
        if self.is_design and mover in self.loose and isinstance(mover, Body | Particle):
            then, now, turn = carriers[mover]
            goal, angle = (
                self.place(other, np.array([then.real, then.imag])),
                carriers[other][2] / turn,
            )
            here = np.array([now.real, now.imag])
            twin = self(mover)
            twin.world.transform(
                [twin], about=here, offset=goal - here, angle=float(np.angle(angle))
            )
        if self.is_design:
            self.loose -= {a, b}


Edit = Callable[[Site], T]


def _lists(world: World) -> list[Sequence[Any]]:
    bones = [bone for body in world.bodies for bone in getattr(body, "bones", {}).values()]
    fixed = world.obstacles, world.fields, world.liquids, world.creatures
    return [
        world.bodies,
        world.particles,
        world.links,
        world.joints,
        *fixed,
        things.fittings(world),
        bones,
    ]


def _added(before: Sequence[Any], after: Sequence[Any]) -> list[Any]:
    if isinstance(after, list):
        old = set(before)
        return [each for each in after if each not in old]
    last = next((each for each in reversed(before) if not each.removed), None)
    return list(takewhile(lambda each: each is not last, reversed(after)))[::-1]


def _made_by(edit: Edit[T], site: Site, world: World) -> tuple[T, list[list[Any]]]:
    before, result = _lists(world), edit(site)
    return result, list(map(_added, before, _lists(world)))


def apply(edit: Edit[T], world: World, design: Design) -> tuple[T, Design | None]:
    """Returns its result in the run, and the new design; None if it could not be made there."""
    site = Site(design)
    if not design.has_run:
        return edit(site), Design(world.snapshot())
    result, made = _made_by(edit, site, world)
    bodies, particles, links, joints, *_ = made
    is_joined = joints or any(link.body is None for link in links)
    run, site.is_design = world.snapshot(), True
    try:
        world.restore(design.snapshot)
        pairs = zip(made, _made_by(edit, site, world)[1], strict=True)
        twins = {a: b for ours, theirs in pairs for a, b in zip(ours, theirs, strict=False)}
        loose = frozenset([*site.loose, *(() if is_joined else bodies or particles)])
        changes: dict[str, Any] = {"twins": {**design.twins, **twins}, "loose": loose}
        return result, replace(design, snapshot=world.snapshot(), **changes)
    except PliantError:
        return result, None
    finally:
        world.restore(run)
