"""Blobs."""

from math import pi, sqrt

import numpy as np

from pliant._bodies.common import consecutive, weight_scale
from pliant._world import check
from pliant._world.body import ClosedBody
from pliant._world.check import Point
from pliant._world.style import StyleLike
from pliant._world.world import World

MOST_POINTS = 10_000
SKIN = 0.03
"""The rim's half thickness, as a share of the radius."""
RIM_TENSION = 0.3
"""At rest, as a share of the blob's weight. Tension keeps the rim smooth, as in a balloon."""

# From firmness 0 to 1, in units of gravity over radius; between, they rise geometrically.
RIM_STIFFNESS = (1.2, 16.0)
SHAPE_STIFFNESS = (0.8, 120.0)
DAMPING_RATIO = 0.2


def _between(ends: tuple[float, float], share: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** share)


class Blob(ClosedBody):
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
        firmness: float = 0.5,
        inflation: float = 1,
        velocity: Point = (0, 0),
        spin: float = 0,
        friction: float | None = None,
        restitution: float = 0,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        middle, radius = (
            check.point("center", center),
            check.number("radius", radius, positive=True),
        )
        points = check.whole("points", points, 3, MOST_POINTS)
        angles = 2 * pi * np.arange(points) / points
        with self.build(world, name=name, style=style):
            particles = world.add_particles(
                middle + radius * np.column_stack([np.cos(angles), np.sin(angles)]),
                mass=check.number("mass", mass, positive=True) / points,
                radius=SKIN * radius,
                friction=friction,
                restitution=restitution,
            )
            ring = particles.indices
            side = 2 * radius * np.sin(pi / points)
            world.add_links(consecutive(np.append(ring, ring[0]), 2), stiffness=1)
            area = world.add_area(particles)
            world.add_shape(particles, scales=True)
            self.add_outline(particles)
            rate = weight_scale(world, radius) / radius
            self._notes.update(
                radius=radius, side=float(side), area=area.area, rate=rate, inflation=1.0
            )
            self.firmness, self.velocity, self.spin = firmness, velocity, spin
            self.inflation = inflation

    @property
    def firmness(self) -> float:
        """From 0, a water balloon, to 1, a rubber ball."""
        return float(self._notes["firmness"])

    @firmness.setter
    def firmness(self, firmness: float) -> None:
        notes = self._notes
        notes["firmness"] = firmness = check.number("firmness", firmness, 0, 1)
        rim, pull = _between(RIM_STIFFNESS, firmness), _between(SHAPE_STIFFNESS, firmness)
        links, rows = self._scope.store["links"], self._part_rows("links")
        links["length"][rows] = links["next_length"][rows] = notes["side"] * (1 - RIM_TENSION / rim)
        rim, pull = rim * notes["rate"], pull * notes["rate"]
        links["stiffness"][rows] = rim * self.mass * notes["radius"] / notes["side"]
        for shape in self._parts("shapes"):
            shape.frequency = sqrt(pull) / (2 * pi)
            shape.damping = 2 * DAMPING_RATIO * sqrt(pull + 2 * rim)
        self._scope.store.planned = False

    @property
    def inflation(self) -> float:
        """Its area over the area that it was made with. It swells or shrinks to a new one."""
        return float(self._notes["inflation"])

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        notes = self._notes
        notes["inflation"] = check.number("inflation", inflation, 0.01, 100)
        for area in self._parts("areas"):
            area.area = notes["area"] * notes["inflation"]
