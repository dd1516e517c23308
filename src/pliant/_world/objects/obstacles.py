"""Obstacles: shapes that move only as they are told."""

from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._base.geometry import blended, norm, rotated
from pliant._world.handles.columns import LiveColumn
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope, rows_of
from pliant._world.objects.anchors import host_body
from pliant._world.objects.moves import Glide, next_move, note_move
from pliant._world.objects.particles import Particle, teleport
from pliant._world.objects.surface import Rounded


def _poses(scope: Scope, blend: float) -> tuple[Floats, Floats]:
    table = scope.store["obstacles"]
    position = blended(table["previous"], table["position"], blend)
    return position, blended(table["previous_angle"], table["angle"], blend)


def obstacle_points(scope: Scope, blend: float = 1, rows: Any = slice(None)) -> Floats:
    """Obstacles' points, part of the way from their last pose to their present one."""
    points, (position, angle) = scope.store["obstacle_points"], _poses(scope, blend)
    owners = points["owner"][rows]
    return position.take(owners, axis=0) + rotated(points["offset"][rows], angle[owners])  # type: ignore[no-any-return]


def _own_boxes(scope: Scope) -> tuple[Floats, Floats]:
    """The middle and half the size of the box round each obstacle's points, before it turned."""
    points = scope.store["obstacle_points"]
    firsts = np.searchsorted(points["owner"], np.arange(len(scope.store["obstacles"])))
    low, high = (end.reduceat(points["offset"], firsts) for end in (np.minimum, np.maximum))
    return (low + high) / 2, (high - low) / 2


def obstacle_boxes(scope: Scope, blend: float = 1) -> Floats:
    """`(n, 2, 2)`: the low and high corners of a box that holds each, with a little to spare."""
    (middle, half), (position, angle) = scope.derived(_own_boxes), _poses(scope, blend)
    half = half * abs(np.cos(angle))[:, None] + half[:, ::-1] * abs(np.sin(angle))[:, None]
    half = 1.1 * (half + scope.store["obstacles"]["radius"][:, None]) + 1e-3 * half[:, ::-1]
    middle = position + rotated(middle, angle)
    return np.stack([middle - half, middle + half], axis=1)


def parse_one_way(one_way: Point | None) -> Floats:
    return np.zeros(2) if one_way is None else check.unit_vector("one_way", one_way)


class Obstacle(Rounded, Handle, table="obstacles"):
    """A disc, capsule, polyline or polygon that pushes and is never pushed."""

    velocity = LiveColumn[Floats]("Its steady velocity.", check.point)
    spin = LiveColumn[float]("Its steady turning, in radians a second.", check.number)
    surface_speed = LiveColumn[float](
        "How fast its surface runs round it, the way that a positive `spin` turns.", check.number
    )
    closed = LiveColumn[bool]("Whether it is a solid polygon.")
    sensor = LiveColumn[bool]("Whether things pass through it, and only raise events.")

    @property
    def position(self) -> Floats:
        """Its centroid, about which it turns. Setting this is a teleport."""
        return check.frozen(self._record["position"])

    @position.setter
    def position(self, position: Point) -> None:
        record, position = self._record, check.point("position", position)
        self._carry_joined(position, self.angle)
        record["position"] = record["previous"] = position
        record["pending_move"], record["teleported"] = 0, True
        self._scope.store.moves += 1

    @property
    def angle(self) -> float:
        """How far it has turned since it was made. Setting this is a teleport."""
        return float(self._record["angle"])

    @angle.setter
    def angle(self, angle: float) -> None:
        record, angle = self._record, check.number("angle", angle)
        self._carry_joined(self.position, angle)
        record["angle"] = record["previous_angle"] = angle
        record["pending_turn"], record["teleported"] = 0, True
        self._scope.store.moves += 1

    @property
    def one_way(self) -> Floats | None:
        """The unit vector that its solid side faces at angle 0, or None if all sides are solid."""
        way = self._record["one_way"]
        return check.frozen(way) if way.any() else None

    @one_way.setter
    def one_way(self, one_way: Point | None) -> None:
        self._set("one_way", parse_one_way(one_way))

    @property
    def points(self) -> Floats:
        """`(k, 2)`: where its points are now."""
        rows = rows_of(self._scope, "obstacle_points", self._row, "owner", "obstacles")
        offsets = self._scope.store["obstacle_points"]["offset"][rows]
        return check.frozen(self.position + rotated(offsets, self.angle))

    def move_to(self, position: Point, angle: float | None = None) -> None:
        """Glide there, pushing what is in the way and carrying its load.

        That takes the next step, or the time given to the next `advance`.
        """
        record, dt = self._record, self.world.dt
        glide = check.point("position", position) - record["position"] - record["velocity"] * dt
        if angle is not None:
            record["pending_turn"] = (
                check.number("angle", angle) - record["angle"] - record["spin"] * dt
            )
        record["pending_move"] = glide
        note_move(self)

    def _glide(self, steps: float) -> Glide:
        """What `move_to` was not given, or a teleport has since undone, keeps its steady motion."""
        record, dt = self._record, self.world.dt
        moves, turns = record["pending_move"].any(), record["pending_turn"] != 0
        position = record["position"] + record["pending_move"] + record["velocity"] * dt
        angle = record["angle"] + record["pending_turn"] + record["spin"] * dt
        reach = norm(self.points - self.position).max() + self.radius if turns else 0

        def glide(left: float) -> None:
            now, scope = self._record, self._scope
            if moves:
                rest, last = position - now["position"], now["position"] - now["previous"]
                now["pending_move"] = next_move(scope, rest, last, left) - now["velocity"] * dt
            if turns:
                rest, last = angle - now["angle"], now["angle"] - now["previous_angle"]
                now["pending_turn"] = next_move(scope, rest, last, left, reach) - now["spin"] * dt

        return glide

    def point(self, at: Point, *, name: str | None = None) -> Particle:
        """A pin that moves and turns with it, to hang things from. It collides with nothing."""
        place, scope = check.point("at", at), self._scope
        row = self._row
        pin = scope.world.add_particle(
            place, pinned=True, layer=0, mask=0, name=name, style={"visible": False}
        )
        scope.store.add("carried_pins", 1, owner=pin._row, obstacle=row)
        return pin  # type: ignore[no-any-return]

    def _carry_joined(self, position: Floats, angle: float) -> None:
        """Teleport its points and the bodies that are joined to it, for a teleport to this pose."""
        store = self._scope.store
        joints, particles, pins = store["joints"], store["particles"], store["carried_pins"]
        rows = pins["owner"][(pins["obstacle"] == self._row) & particles["pinned"][pins["owner"]]]
        anchors = joints["a"][(joints["obstacle"] == self._row) & ~joints["broken"]]
        if len(anchors):
            bodies = [host_body(self._scope, anchor) for anchor in anchors]
            joined = np.flatnonzero(np.isin(particles["body"], bodies))
            rows = np.concatenate([rows, joined, anchors])
        if len(rows):
            arms = rotated(particles["position"][rows] - self.position, angle - self.angle)
            teleport(self._scope, rows, position + arms)

    @property
    def _woken(self) -> Any:
        """A moving obstacle wakes what it touches by itself."""
        return np.empty(0, np.intp)
