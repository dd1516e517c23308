"""A body's motion as a whole: its mass, centre, velocity and spin, and pushes on it."""

from typing import Any

from pliant._base import check
from pliant._base.check import Floats, Ints, Point
from pliant._base.geometry import cross, dot, perp
from pliant._errors import BadValueError
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import rows_of
from pliant._world.objects import particles

_SCALED_WITH_MASS = {
    "particles": ["mass"],
    "links": ["stiffness", "damping"],
    "bends": ["stiffness", "damping"],
    "areas": ["stiffness"],
    "triangles": ["shear", "bulk"],
}


class BodyMotion(Handle):
    """The mass properties and the overall motion of a body, computed from its particles."""

    def _part_rows(self, table: str) -> Ints:
        return rows_of(self._scope, table, self._row)

    @property
    def _notes(self) -> dict[str, Any]:
        """Plain data that a kind of body keeps in the store."""
        _ = self._row  # a body that has been removed has none
        return self._scope.store.notes.setdefault(self._id, {})

    @property
    def _members(self) -> Any:
        """Its particles' rows, to read before anything is changed."""
        rows = self._part_rows("particles")
        if not len(rows):
            raise BadValueError(f"{self!r} has no particles left")
        return self._scope.store["particles"].rows.take(rows)

    @property
    def _woken(self) -> Any:
        return self._part_rows("particles")

    @property
    def positions(self) -> Floats:
        """`(n, 2)`: where its particles are."""
        column = self._scope.store["particles"].whole_columns["position"]
        return check.read_only(column.take(self._part_rows("particles"), axis=0))

    @property
    def mass(self) -> float:
        """Its total mass. Setting it scales its stiffness too, so that it moves as it did."""
        return float(self._members["mass"].sum())

    @mass.setter
    def mass(self, mass: float) -> None:
        scale, store = check.number("mass", mass, positive=True) / self.mass, self._scope.store
        for table, columns in _SCALED_WITH_MASS.items():
            for column in columns:
                store[table][column][self._part_rows(table)] *= scale
        store.replan("bodies", self._row)
        self._wake()

    @property
    def center(self) -> Floats:
        """Its centre of mass. Setting it teleports the whole body, pins too."""
        return self._mean("position")

    @center.setter
    def center(self, center: Point) -> None:
        shift = check.point("center", center) - self.center
        self._teleport(self.positions + shift, shift, 0)

    def _teleport(self, places: Floats, shift: Floats, turn: float) -> None:
        """To where that shift, and that turn about its centre, put its particles."""
        particles.teleport(self._scope, self._part_rows("particles"), places)

    @property
    def velocity(self) -> Floats:
        """The velocity of its centre of mass. Setting it keeps the spin and the wobble."""
        return self._mean("velocity")

    @velocity.setter
    def velocity(self, velocity: Point) -> None:
        self._add_velocity(check.point("velocity", velocity) - self.velocity)

    @property
    def spin(self) -> float:
        """Its angular momentum over its moment of inertia, in radians a second."""
        members, (arms, inertia) = self._members, self._arms()
        return float(members["mass"] @ cross(arms, members["velocity"]) / inertia)

    @spin.setter
    def spin(self, spin: float) -> None:
        self._add_velocity(perp(self._arms()[0]) * (check.number("spin", spin) - self.spin))

    def apply_impulse(self, impulse: Point, *, at: Point | None = None) -> None:
        """Change its momentum at once. Off its centre, that spins it too."""
        particles.add_impulses(
            self._scope, self._part_rows("particles"), self._share("impulse", impulse, at)
        )

    def apply_force(self, force: Point, *, at: Point | None = None) -> None:
        """Push it during the next step, or for the time given to the next `advance`."""
        particles.add_forces(
            self._scope, self._part_rows("particles"), self._share("force", force, at)
        )

    def apply_torque(self, torque: float) -> None:
        """Turn it, from +x toward +y, for as long as `apply_force` would push it."""
        arms, inertia = self._arms()
        forces = perp(arms) * (self._members["mass"] / inertia)[:, None]
        rows = self._part_rows("particles")
        particles.add_forces(self._scope, rows, forces * check.number("torque", torque))

    def _launch(self, velocity: Point, spin: float) -> None:
        """Give a new body, which is at rest, its first motion."""
        if velocity is particles.AT_REST and check.number("spin", spin) == 0:
            return
        velocity, spin = check.point("velocity", velocity), check.number("spin", spin)
        if spin:
            self._add_velocity(velocity + perp(self.positions - self.center) * spin)
        elif any(velocity.tolist()):
            self._add_velocity(velocity)

    def _mean(self, column: str) -> Floats:
        members = self._members
        return check.frozen(members["mass"] @ members[column] / members["mass"].sum())

    def _arms(self) -> tuple[Floats, float]:
        """Its particles' places from its centre, and its moment of inertia."""
        arms = self.positions - self.center
        return arms, max(float(self._members["mass"] @ dot(arms, arms)), 1e-300)

    def _add_velocity(self, change: Floats) -> None:
        rows = self._part_rows("particles")
        particles.set_velocities(self._scope, rows, self._members["velocity"] + change)

    def _share(self, name: str, push: Point, at: Point | None) -> Floats:
        """Spread a push over the particles as a rigid body would feel it."""
        total, (arms, inertia) = check.point(name, push), self._arms()
        torque = 0 if at is None else cross(check.point("at", at) - self.center, total)
        per_mass = total / self.mass + perp(arms) * torque / inertia
        return per_mass * self._members["mass"][:, None]  # type: ignore[no-any-return]
