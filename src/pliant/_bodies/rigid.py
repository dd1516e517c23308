"""Rigid bodies."""

from cmath import rect
from math import inf, pi
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point, Points
from pliant._base.geometry import rotated, signed_area
from pliant._base.options import options_of
from pliant._base.polygons import clean_ring
from pliant._base.rings import as_array, as_ring
from pliant._bodies.common import add_at_rest, frame_round
from pliant._bodies.materials import MaterialBody, material_named
from pliant._bodies.rigid_layout import disc_radius, lay_out
from pliant._errors import BadValueError
from pliant._world.objects.closed import ClosedBody
from pliant._world.objects.particles import AT_REST
from pliant._world.style import StyleLike
from pliant._world.world import World


class Rigid(MaterialBody, ClosedBody):
    """A body of any outline that does not deform.

    It moves as a position and an angle. Its particles follow those, just inside the outline's
    corners, and the last is a core. Together they have the mass, centre and moment of inertia of a
    uniform plate.

    >>> crate = Rigid(World(), [(0, 0), (4, 0), (4, 2), (0, 2)], mass=3)
    >>> crate.area, crate.center.round(9).tolist(), crate.angle
    (8.0, [2.0, 1.0], 0.0)
    """

    def __init__(
        self,
        world: World,
        outline: Points,
        *,
        mass: float = 1,
        material: str | None = None,
        velocity: Point = AT_REST,
        spin: float = 0,
        upright: bool = False,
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
        corners, stuff = clean_ring("outline", outline), material_named(material)
        ring = as_ring(corners)
        plate, mass = lay_out(ring), check.number("mass", mass, positive=True)
        places = corners[0] + plate.points
        with self.build(world, name=name, style=style, meets_itself=False):
            scope, surface = self._scope, stuff.surface(friction, restitution, layer, mask)
            rows = add_at_rest(scope, places, mass * plate.shares, plate.skin, surface)
            scope.add_with_members("shapes", rows, {"rest": places - places[0]}, frequency=inf)
            scope.add_with_members("outlines", rows[:-1], {})
            arms = [[arm.real, arm.imag] for arm in plate.arms]
            self._notes.update(outline=arms, frame=frame_round(world, ring))
            self._set_options(gravity_scale, drag, stickiness)
            self._launch(velocity, spin)
            if check.flag("upright", upright):
                self.upright = True

    @classmethod
    @options_of(__init__)
    def box(
        cls, world: World, center: Point, size: Point, *, angle: float = 0, **options: Any
    ) -> "Rigid":
        """A crate or a plank of this width and height. It takes the other arguments of `Rigid`."""
        x, y = (check.point("size", size) / 2).tolist()
        if min(x, y) <= 0:
            raise BadValueError(f"size must be a width and a height, not {check.show(size)}")
        turn = rect(1, check.number("angle", angle))
        middle = complex(*check.point("center", center).tolist())
        arms = [complex(-x, -y), complex(x, -y), complex(x, y), complex(-x, y)]
        box = cls(world, as_array([middle + arm * turn for arm in arms]), **options)
        frame = [middle + complex(*arm) * turn for arm in frame_round(world, arms)]
        box._notes["frame"] = [[corner.real, corner.imag] for corner in frame]
        return box

    @classmethod
    @options_of(__init__)
    def wheel(
        cls, world: World, center: Point, radius: float, *, points: int = 48, **options: Any
    ) -> "Rigid":
        """An exact disc, drawn with so many points. With fewer than 24, it is that polygon.

        It takes the other arguments of `Rigid`.
        """
        angles = np.linspace(0, 2 * pi, check.whole("points", points, 3, 1000), endpoint=False)
        rim = rotated(np.array([check.number("radius", radius, positive=True), 0.0]), angles)
        return cls(world, check.point("center", center) + rim, **options)

    @property
    def outline(self) -> Floats:
        """`(k, 2)`: its boundary."""
        return check.frozen(self.center + rotated(self._corners, self.angle))

    @property
    def _corners(self) -> Floats:
        """From its centre, at an angle of 0."""
        corners: Floats = np.array(self._notes["outline"])
        return corners * self.growth

    @property
    def area(self) -> float:
        """The area inside it."""
        ring = self._corners
        return pi * disc_radius(as_ring(ring)) ** 2 or signed_area(ring)

    def _spread(self) -> float:
        return 1e3 * super()._spread()
