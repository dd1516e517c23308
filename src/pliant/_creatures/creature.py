"""Animals that are animated wholly by code."""

import cmath
from collections.abc import Mapping
from math import hypot, sqrt
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point, Points
from pliant._base.geometry import as_plane, as_points, signed_area
from pliant._creatures import anatomy, skeleton
from pliant._creatures.body_plan import DUTIES, body_plan_of
from pliant._creatures.geometry import silhouettes
from pliant._creatures.leg import Leg
from pliant._creatures.outlines import creature_outlines
from pliant._creatures.resizing import resize
from pliant._creatures.steering import Steering
from pliant._creatures.streamer import Streamer
from pliant._errors import BadValueError
from pliant._layout.creatures import GIRTHS
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import scope_of
from pliant._world.queries.outlines import READERS
from pliant._world.style import StyleLike
from pliant._world.world import World

_AS_GIVEN = ("turn_rate", "agility", "grip", "beat", "pulse", "poise", "pauses")
_LENGTHS = ("speed", "turn_radius", "stride", "spacing")


def pixel_of(world: World) -> float:
    """A preset's size is in pixels. This is the length of one, in a world of smaller units."""
    if world.bounds is not None:
        diagonal = hypot(world.bounds[2] - world.bounds[0], world.bounds[3] - world.bounds[1])
        return diagonal / 1000 if diagonal < 300 else 1.0
    gravity = hypot(*world.gravity)
    return gravity / 980 if 0 < gravity < 50 else 1.0


def _parse_segments(segments: int) -> int:
    return check.whole("segments", segments, 1, anatomy.MOST_SEGMENTS)


class Creature(Steering):
    """An animal seen from above, which steers itself. With no goal or direction, it wanders.

    `preset` is the name of one of `Creature.presets()`, or a table of keys like theirs. `size` is
    the length of the preset's spine, to which `segments` and `girth` add as if it had grown.
    `speed` is its top speed, and `turn_rate` is in radians a second. Those with the same `flock`
    keep together. `seed` chooses its wandering.

    >>> world = World()
    >>> lizard = Creature(world, (0, 0), size=100, target=(300, 200))
    >>> world.step(600)
    >>> lizard.spine[0].round().tolist(), [leg.planted for leg in lizard.legs]
    ([300.0, 200.0], [True, True, True, True])
    """

    def __init__(
        self,
        world: World,
        position: Point,
        *,
        preset: str | Mapping[str, Any] = "lizard",
        size: float | None = None,
        segments: int | None = None,
        girth: float = 1,
        heading: float | None = None,
        speed: float | None = None,
        turn_rate: float | None = None,
        target: Point | Handle | None = None,
        path: Points | None = None,
        direction: Point | None = None,
        flee: Point | Handle | None = None,
        flock: str | None = None,
        seed: int | None = None,
        mass: float = 1,
        friction: float | None = None,
        restitution: float = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        preset, images = anatomy.take_images(preset)
        scope, text = scope_of(world), anatomy.text_of("creature", preset)
        kind, head = anatomy.anatomy_of(text), complex(*check.point("position", position))
        size = check.number(
            "size", kind.size * pixel_of(world) if size is None else size, positive=True
        )
        mass = check.number("mass", mass, positive=True)
        if target is not None and path is not None:
            raise BadValueError("give a target or a path, not both")
        if direction is not None and (target is not None or path is not None):
            raise BadValueError("direction must not be given with a target or a path")
        girth = check.number("girth", girth, *GIRTHS)
        segments = kind.segments if segments is None else _parse_segments(segments)
        guide, shown = skeleton.first_pose(text, segments, size)
        if heading is None:
            heading = skeleton.initial_heading(world, head, guide)
        way = cmath.rect(1, check.number("heading", heading))
        columns = {key: getattr(kind, key) for key in _AS_GIVEN}
        columns |= {key: getattr(kind, key) * size for key in _LENGTHS}
        columns |= {"girth": girth, "full_girth": girth}
        columns["turn_radius"] *= sqrt(max(girth, 1))
        number = len(scope.store["creatures"])
        columns["seed"] = number if seed is None else check.whole("seed", seed, 0, 2**31)
        columns |= {"duty": kind.duty or DUTIES[kind.gait], "heading": as_points(way)}
        with scope.making(self, "bodies", name, style, meets_itself=False, steered=True):
            self._notes["preset"] = text
            scope.store.add("creatures", 1, body=self._row, scale=size, **columns)
            with self._adding():
                for image in images.values():
                    scope.add("sprites", 1, {"image": image})
                pins = skeleton.add_joints(
                    self, head + shown * way, mass=mass / len(shown),
                    friction=friction, restitution=restitution, layer=layer, mask=mask,
                )  # fmt: skip
            skeleton.add_rows(self, pins, head + guide * way, head + shown * way)
            self._roam(as_points(head), None)
            self.flock = flock
            if speed is not None:
                self.speed = speed
            if turn_rate is not None:
                self.turn_rate = turn_rate
            if target is not None:
                self.target = target
            if path is not None:
                self.follow_path(path)
            self.direction = direction
            if flee is not None:
                self._flee("flee", flee, None)
            plan = body_plan_of(text, segments)[0]
            skeleton.add_ropes(self, plan, pins, mass, images, layer=layer, mask=mask)

    @staticmethod
    def presets() -> dict[str, dict[str, Any]]:
        """A copy of each built-in preset, to read, or to change and pass as `preset`."""
        return anatomy.presets("creature")

    def _add_velocity(self, change: Floats) -> None:
        self._creature_record["drift"] += np.reshape(change, (-1, 2)).mean(axis=0)

    def apply_impulse(self, impulse: Point, *, at: Point | None = None) -> None:
        """Knock it aside. It skids to a stop, and goes on its way."""
        self._add_velocity(check.point("impulse", impulse) / self.mass)

    @property
    def spine(self) -> Floats:
        """`(n, 2)`: its joints, from the head to the tail."""
        return self.positions

    @property
    def outline(self) -> Floats:
        """`(k, 2)`: a smooth ring round its body, without legs or fins. It never crosses itself."""
        return silhouettes(as_plane(self.spine)[None], self._members["radius"][None])[0]

    @property
    def area(self) -> float:
        """The area inside its outline."""
        return signed_area(self.outline)

    @property
    def legs(self) -> list[Leg]:
        """In pairs, in the preset's order."""
        return [Leg(self, number) for number in range(len(self._rows_in("legs")))]

    @property
    def ropes(self) -> list[Streamer]:
        """The tails, tentacles and antennae that it carries. They go when it is removed."""
        mounts = self._scope.store["mounts"]
        rows = mounts["rope"][mounts["creature"] == self._index]
        return [self._scope.handle("bodies", row) for row in rows]

    @property
    def size(self) -> float:
        """The length of its spine."""
        return float(self._scope.store["vertebrae"]["bone"][self._rows_in("vertebrae")[1:]].sum())

    @property
    def girth(self) -> float:
        """Its width, as a multiple of its preset's, from 0.1 to 10. It eases to a new one."""
        return float(self._creature_record["full_girth"])

    @girth.setter
    def girth(self, girth: float) -> None:
        self._creature_record["full_girth"] = check.number("girth", girth, *GIRTHS)

    @property
    def segments(self) -> int:
        """The number of bones in its spine. Set it to grow or shrink, even on the move."""
        return len(self._rows_in("vertebrae")) - 1

    @segments.setter
    def segments(self, segments: int) -> None:
        segments = _parse_segments(segments)
        if segments != self.segments:
            resize(self, segments)


READERS[Creature.outline] = creature_outlines
