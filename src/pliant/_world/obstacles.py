"""Obstacles: shapes that move only as they are told."""

from functools import partial
from typing import Any

import numpy as np

from pliant._errors import BadValueError
from pliant._world import check
from pliant._world.body import rows_of
from pliant._world.check import Floats, Point
from pliant._world.geometry import norm, rotated
from pliant._world.handle import Handle, LiveColumn
from pliant._world.polygons import area_moments, clean_ring
from pliant._world.scope import Scope
from pliant._world.surface import Surface


def obstacle_shape(points: Any, closed: bool | None) -> tuple[Floats, Floats, bool]:
    """Its points, its centroid, and whether it is a solid polygon."""
    single = hasattr(points, "__len__") and len(points) == 2 and np.isscalar(points[0])
    places = check.point("points", points)[None] if single else check.points("points", points)
    if not len(places):
        raise BadValueError("points must have at least one point")
    if len(places) > 2 if closed is None else check.flag("closed", closed):
        ring = clean_ring("points", places)
        return ring, area_moments([ring])[1], True
    places = places[np.append(True, np.diff(places, axis=0).any(axis=1))]
    if len(places) == 1:
        return places, places[0], False
    lengths = norm(np.diff(places, axis=0))
    return places, lengths @ (places[1:] + places[:-1]) / (2 * lengths.sum()), False


def obstacle_points(scope: Scope, blend: float = 1) -> Floats:
    """Every obstacle's points, part of the way from its last pose to its present one."""
    points = scope.store["obstacle_points"]
    owners = scope.store["obstacles"].rows[points["owner"]]
    position = owners["position"] + (owners["previous"] - owners["position"]) * (1 - blend)
    angle = owners["angle"] + (owners["previous_angle"] - owners["angle"]) * (1 - blend)
    return position + rotated(points["offset"], angle)  # type: ignore[no-any-return]


class Obstacle(Surface, Handle, table="obstacles"):
    """A disc, capsule, polyline or polygon that pushes and is never pushed."""

    velocity = LiveColumn[Floats]("Its steady velocity.", check.point)
    spin = LiveColumn[float]("Its steady turning, in radians a second.", partial(check.number))
    closed = LiveColumn[bool]("Whether it is a solid polygon.")
    sensor = LiveColumn[bool]("Whether things pass through it, and only raise events.")

    @property
    def position(self) -> Floats:
        """Its centroid, about which it turns. Setting this is a teleport."""
        return check.frozen(self._record["position"])

    @position.setter
    def position(self, position: Point) -> None:
        record = self._record
        record["position"] = record["previous"] = check.point("position", position)
        record["glide"], record["fresh"] = 0, True

    @property
    def angle(self) -> float:
        """How far it has turned since it was made. Setting this is a teleport."""
        return float(self._record["angle"])

    @angle.setter
    def angle(self, angle: float) -> None:
        record = self._record
        record["angle"] = record["previous_angle"] = check.number("angle", angle)
        record["swivel"], record["fresh"] = 0, True

    @property
    def points(self) -> Floats:
        """`(k, 2)`: where its points are now."""
        rows = rows_of(self._scope, "obstacle_points", self._row, "owner", "obstacles")
        offsets = self._scope.store["obstacle_points"]["offset"][rows]
        return check.frozen(self.position + rotated(offsets, self.angle))

    def move_to(self, position: Point, angle: float | None = None) -> None:
        """Glide there over the next step, pushing what is in the way and carrying its load."""
        record, dt = self._record, self.world.dt
        glide = check.point("position", position) - record["position"] - record["velocity"] * dt
        if angle is not None:
            record["swivel"] = check.number("angle", angle) - record["angle"] - record["spin"] * dt
        record["glide"] = glide

    def _stir(self) -> None:
        """A moving obstacle wakes what it touches by itself."""
