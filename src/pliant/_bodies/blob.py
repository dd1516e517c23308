"""Blobs."""

from functools import lru_cache
from math import pi, sin, sqrt
from typing import Any, Self

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._base.geometry import rolled, rotated, signed_area
from pliant._bodies.common import add_at_rest, frame_round, weight_scale
from pliant._bodies.cutting import merging
from pliant._bodies.cutting.halving import halve_ring, overlap, resample
from pliant._bodies.cutting.pieces import refill, surface_of
from pliant._bodies.materials import Material, MaterialBody, given, material_named
from pliant._errors import BadValueError
from pliant._world.handles.handle import row_in
from pliant._world.objects.body import Body
from pliant._world.objects.closed import ClosedBody
from pliant._world.objects.particles import AT_REST
from pliant._world.style import StyleLike
from pliant._world.world import World

MOST_POINTS = 10_000
SKIN = 0.02
"""The rim's half thickness, as a share of the radius."""
SMALLEST_PIECE = 0.02
"""A knife that would take off less than this share of a blob slides past."""
RIM_TENSION = 0.3
"""At rest, as a share of the blob's weight. Tension keeps the rim smooth, as in a balloon."""

# From firmness 0 to 1, in units of gravity over radius; between, they rise geometrically.
RIM_STIFFNESS = (1.2, 16.0)
SHAPE_STIFFNESS = (0.8, 120.0)
DAMPING_RATIO = 0.2
ROUNDING_TIME = 2.0
"""For which two that have merged round off, in units of sqrt(radius / gravity)."""


def _between(ends: tuple[float, float], share: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** share)


def _parse_firmness(firmness: float) -> float:
    return check.number("firmness", firmness, 0, 1)


def _parse_inflation(inflation: float) -> float:
    return check.number("inflation", inflation, 0.01, 100)


def _radius_of(area: float, points: int) -> float:
    """Of a regular polygon."""
    return sqrt(2 * area / (points * sin(2 * pi / points)))


@lru_cache(64)
def _unit_ring(points: int) -> Floats:
    return check.frozen(rotated(np.array([1.0, 0]), 2 * pi * np.arange(points) / points))


class Blob(MaterialBody, ClosedBody):
    """A ring of particles with an elastic rim, which keeps its area and remembers being round.

    `firmness` runs from 0, a water balloon, to 1, a rubber ball. It is measured against the
    blob's own weight, so that any size looks alike. `inflation` multiplies its area.

    >>> blob = Blob(World(), (100, 100), 40, points=4)
    >>> blob.outline.round().tolist()
    [[140.0, 100.0], [100.0, 140.0], [60.0, 100.0], [100.0, 60.0]]
    """

    def __init__(
        self,
        world: World,
        center: Point,
        radius: float,
        *,
        points: int = 24,
        mass: float = 1,
        material: str | None = None,
        firmness: float | None = None,
        inflation: float = 1,
        velocity: Point = AT_REST,
        spin: float = 0,
        gravity_scale: float = 1,
        drag: float = 0,
        friction: float | None = None,
        restitution: float | None = None,
        stickiness: float = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        stuff = material_named(material)
        middle = check.point("center", center)
        radius = check.number("radius", radius, positive=True)
        points = check.whole("points", points, 3, MOST_POINTS)
        mass = check.number("mass", mass, positive=True)
        surface = stuff.surface(friction, restitution, layer, mask)
        with self.build(world, name=name, style=style):
            self._notes.update(
                weight=weight_scale(world, radius),
                inflation=_parse_inflation(inflation),
                firmness=_parse_firmness(given(firmness, stuff.firmness)),
                frame=frame_round(world, [complex(*middle.tolist())], (1 + SKIN) * radius),
            )
            self._fill(middle, radius, points, mass, surface)
            self._set_options(gravity_scale, drag, stickiness)
            self._launch(velocity, spin)

    def _fill(
        self, center: Floats, radius: float, points: int, mass: float, surface: dict[str, Any]
    ) -> None:
        scope = self._scope
        places, side = center + radius * _unit_ring(points), 2 * radius * sin(pi / points)
        area = radius * radius * points * sin(2 * pi / points) / 2
        growth = self.growth
        self._notes.update(radius=radius / growth, side=side / growth, area=area / growth**2)
        ring = add_at_rest(scope, places, mass / points, SKIN * radius, surface)
        tuned = self._tuned(mass)
        scope.add("links", points, a=ring, b=rolled(ring, -1), solid=True, **tuned["links"])
        scope.add_with_members("areas", ring, {}, rest=area, **tuned["areas"])
        rest = {"rest": places - places[0]}
        scope.add_with_members("shapes", ring, rest, scales=True, **tuned["shapes"])
        scope.add_with_members("outlines", ring, {})

    def _tuned(self, mass: float) -> dict[str, dict[str, Any]]:
        """By table, the columns that follow from its firmness and its inflation."""
        notes = self._notes
        firmness, inflation, growth = notes["firmness"], notes["inflation"], self.growth
        radius = notes["radius"] * growth
        rim, pull = _between(RIM_STIFFNESS, firmness), _between(SHAPE_STIFFNESS, firmness)
        side = notes["side"] * growth * sqrt(min(inflation, 1))  # or a deflated rim would crumple
        length = side * (1 - RIM_TENSION / rim)
        rim, pull = rim * notes["weight"] / radius, pull * notes["weight"] / radius
        stiffness = rim * mass * notes["radius"] / notes["side"]
        damping = 2 * DAMPING_RATIO * sqrt(pull + 2 * rim)
        return {
            "links": {"length": length, "next_length": length, "stiffness": stiffness},
            "areas": {"goal": check.number("area", notes["area"] * growth**2 * inflation)},
            "shapes": {"frequency": sqrt(pull) / (2 * pi), "damping": damping},
        }

    def _retune(self, **values: float) -> None:
        store, mass = self._scope.store, self.mass
        self._notes.update(values)
        for table, columns in self._tuned(mass).items():
            if table != "areas" or "inflation" in values:
                for column, value in columns.items():
                    store[table][column][self._part_rows(table)] = value
        store.replan("bodies", self._row)
        self._wake()

    def _surface(self) -> dict[str, Any]:
        surface = surface_of(self)
        return surface | {"friction": None} if surface["friction"] < 0 else surface

    def merge(self, other: "Blob") -> Self:
        """Take in another blob, which is removed. Returns this one, now as large as both.

        It has their area, mass and momentum, and whatever was tied to either. It starts in their
        two shapes, joined by a neck, and rounds itself off. The gap between them may be as wide as
        their two radii.

        >>> world = World()
        >>> drop = Blob(world, (0, 0), 30).merge(Blob(world, (75, 0), 40, mass=2))
        >>> round(drop.radius), round(drop.mass), len(world.bodies)
        (50, 3, 1)
        """
        if row_in(self._scope, "other", other, Blob) == self._row:
            raise BadValueError(f"other must be another blob, and not {self!r} itself")
        ring, store = merging.joined_ring(self, other, SKIN), self._scope.store
        velocity, angular_momentum = merging.joint_motion(self, other)
        areas = np.concatenate([blob._part_rows("areas") for blob in (self, other)])
        rest, goal = (float(store["areas"][column][areas].sum()) for column in ("rest", "goal"))
        radius, center = _radius_of(goal / self.inflation, len(ring)), ring[:, :2].mean(axis=0)
        mass, angle, surface = self.mass + other.mass, self.angle, self._surface()

        def fill(_: object) -> None:
            with self._adding():
                self._fill(center, radius, len(ring), mass, surface)
            store["areas"]["rest"][self._part_rows("areas")] = rest
            frame = frame_round(self.world, [complex(*center.tolist())], (1 + SKIN) * radius)
            self._notes["frame"] = (np.array(frame) / self.growth).tolist()
            seconds = ROUNDING_TIME * sqrt(radius / self._notes["weight"])
            merging.begin_morph(self, ring[:, :2], angle, seconds)
            self.particles.velocities = ring[:, 2:]
            self.velocity, self.spin = velocity, angular_momentum / self._arms()[1]

        merging.untie(self, other)
        refill(self, 1, fill, other)
        return self

    def _slice(self, start: Floats, end: Floats) -> list[Body] | None:
        """Cut right through, it becomes two blobs. A nick only bursts it."""
        old, surface, area, mass = self._members.copy(), self._surface(), self.area, self.mass
        states = np.hstack([old["position"], old["velocity"], old["rest_position"]])
        halves = halve_ring(states, start, end)
        if halves is None or min(area, self._notes["area"]) <= 0:
            return None
        shares = np.array([signed_area(half[:, :2]) for half in halves])
        shares /= shares.sum()
        if shares.min() < SMALLEST_PIECE:
            return []
        overlap(halves)
        rest_area, momentum = self._notes["area"] * self.growth**2, old["mass"] @ old["velocity"]

        def fill_half(half: Floats, share: float, blob: Blob) -> None:
            points = max(round(len(old) * sqrt(share)), 8)
            ring = resample(half, points)
            radius = _radius_of(share * rest_area, points)
            blob._fill(ring[:, :2].mean(axis=0), radius, points, mass * share, surface)
            blob.particles.positions, blob.particles.velocities = ring[:, :2], ring[:, 2:4]
            blob._scope.store["particles"]["rest_position"][blob.particles.indices] = ring[:, 4:]
            blob._scope.store["areas"]["rest"][blob._part_rows("areas")] = blob.area

        def fill(blobs: list[Blob]) -> None:
            for blob, k in zip(blobs, np.argsort(-shares), strict=True):
                with blob._adding():
                    fill_half(halves[k], shares[k], blob)
            drift = (momentum - sum(blob.velocity * blob.mass for blob in blobs)) / mass
            for blob in blobs:
                blob._add_velocity(drift)

        return refill(self, 2, fill)

    def _adopt_material(self, stuff: Material) -> None:
        self.firmness = stuff.firmness

    @property
    def radius(self) -> float:
        """That of its ring at rest, which follows its `inflation` and its `growth`."""
        return float(self._notes["radius"] * self.growth * sqrt(self.inflation))

    @property
    def firmness(self) -> float:
        """From 0, a water balloon, to 1, a rubber ball."""
        return float(self._notes["firmness"])

    @firmness.setter
    def firmness(self, firmness: float) -> None:
        self._retune(firmness=_parse_firmness(firmness))

    @property
    def inflation(self) -> float:
        """Its area over the area that it would otherwise have. It swells or shrinks to that."""
        return float(self._notes["inflation"])

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        self._retune(inflation=_parse_inflation(inflation))
