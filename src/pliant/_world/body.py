"""Bodies: particles and constraints that come and go as one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._errors import BadTypeError, BadValueError
from pliant._kernels.layout.rows import NONE
from pliant._world import check, particles
from pliant._world.anchors import blend_weights, host_anchor
from pliant._world.check import Floats, Ints, Point
from pliant._world.constraints import distinct_rows
from pliant._world.geometry import cross, dot, perp, rotated, signed_area, successors
from pliant._world.handle import Handle
from pliant._world.links import Links
from pliant._world.particles import Particle, Particles
from pliant._world.scope import Scope
from pliant._world.style import StyleLike
from pliant._world.surface import Surface

if TYPE_CHECKING:
    from pliant._world.world import World


@cache
def _grouper(table: str, column: str, owners: str) -> Any:
    def group(scope: Scope) -> tuple[Ints, Ints]:
        keys = scope.store[table][column]
        order = np.argsort(keys, kind="stable")
        return order, np.searchsorted(keys[order], np.arange(len(scope.store[owners]) + 1))

    return group


def rows_of(scope: Scope, table: str, owner: int, column: str = "body", of: str = "bodies") -> Ints:
    """The rows of a table that belong to one body, or to one other owner, in order."""
    order, starts = scope.derived(_grouper(table, column, of))
    return order[starts[owner] : starts[owner + 1]]  # type: ignore[no-any-return]


def outline_edges(scope: Scope) -> tuple[Ints, Ints, Ints]:
    """The body, first particle and second particle of every edge of every outline."""
    members = scope.store["outline_members"]
    owners, ends = members["owner"], members["particle"].copy()
    return scope.store["outlines"]["body"][owners], ends, ends[successors(owners)]


def scope_of(world: Any) -> Scope:
    if not isinstance(getattr(world, "_scope", None), Scope) or isinstance(world, Handle):
        raise BadTypeError(f"world must be a World, not {check.show(world)}")
    return world._scope  # type: ignore[no-any-return]


class Body(Surface, Handle, table="bodies"):
    """Particles and constraints that come and go as one. For a kind of your own, see `build`."""

    @contextmanager
    def build(
        self,
        world: "World",
        *,
        name: str | None = None,
        style: StyleLike = None,
        meets_itself: bool = True,
    ) -> Iterator[None]:
        """In a subclass's `__init__`: whatever the block adds to the world becomes this body."""
        making = scope_of(world).making(self, "bodies", name, style, meets_itself=meets_itself)
        with making, self._adding():
            yield

    @contextmanager
    def _adding(self) -> Iterator[None]:
        outer, self._scope.builder = self._scope.builder, self
        try:
            yield
        finally:
            self._scope.builder = outer

    def add_outline(self, particles: Any) -> None:
        """Declare a ring of its particles as a boundary, which collides and is drawn filled.

        An outer ring runs from +x toward +y, and a hole the other way.
        """
        rows = distinct_rows(self._scope, particles, 3)
        self._require_own("particles", rows)
        owner = self._scope.store.add("outlines", 1, body=self._row)[0]
        self._scope.store.add("outline_members", len(rows), owner=owner, particle=rows)

    def add_faces(self, triples: Any) -> None:
        """Declare triangles of its surface, as `(m, 3)` particle indices, to be drawn filled."""
        store = self._scope.store
        a, b, c = rows = check.indices("triples", triples, 3, len(store["particles"])).T
        self._require_own("triples", rows)
        store.add("faces", len(a), body=self._row, a=a, b=b, c=c)

    def _require_own(self, name: str, rows: Ints) -> None:
        foreign = rows[self._scope.store["particles"]["body"][rows] != self._row]
        if len(foreign):
            raise BadValueError(
                f"{name} must be the body's own particles, and particle {foreign[0]} is not"
            )

    def _torn(self) -> None:
        """Called when one of its links has broken. A body in pieces has no shape to keep."""
        for table in ("areas", "shapes", "outlines"):
            if len(rows := self._part_rows(table)):
                self._scope.remove(table, rows)

    def _part_rows(self, table: str) -> Ints:
        return rows_of(self._scope, table, self._row)

    def _parts(self, table: str) -> list[Any]:
        return [self._scope.handle(table, row) for row in self._part_rows(table)]

    @property
    def _notes(self) -> dict[str, Any]:
        """Plain data that a kind of body keeps in the store."""
        return self._scope.store.notes.setdefault(int(self._record["id"]), {})

    @property
    def _members(self) -> Any:
        """A copy of its particles' rows."""
        rows = self._part_rows("particles")
        if not len(rows):
            raise BadValueError(f"{self!r} has no particles left")
        return self._scope.store["particles"].rows.take(rows)

    @property
    def _ring_rows(self) -> list[Ints]:
        particle = self._scope.store["outline_members"]["particle"]
        return [
            particle[rows_of(self._scope, "outline_members", outline, "owner", "outlines")]
            for outline in self._part_rows("outlines")
        ]

    @property
    def _rings(self) -> list[Floats]:
        return [self._scope.store["particles"]["position"][rows] for rows in self._ring_rows]

    def _surface_rows(self) -> tuple[str, Any]:
        return "particles", self._part_rows("particles")

    def _stir(self) -> None:
        self._scope.store.stir(self._part_rows("particles"))

    def _slice(self, start: Floats, end: Floats) -> "list[Body] | None":
        """A knife crosses its outline. Returns the new pieces, or None to have its links cut."""
        return None

    def _spread(self) -> float:
        """How far round a point the pull on an anchor is shared."""
        return float(np.sqrt(np.var(self.positions, axis=0).sum())) or 1.0

    def _anchor(self, point: Floats) -> Particle:
        weights = blend_weights(self.positions, self._members["mass"], point, self._spread())
        hosts = self._part_rows("particles")
        anchor = self.world.add_particle(point, style={"visible": False})
        anchor._record["anchor"], anchor._record["body"] = True, NONE
        host_anchor(self._scope, anchor._row, hosts, weights)
        return anchor

    def _turning_shape(self) -> int:
        """The shape that a motor turns."""
        if not len(self._part_rows("shapes")):
            with self._adding():
                self.world.add_shape(self.particles, frequency=0)
        return int(self._part_rows("shapes")[0])

    @property
    def asleep(self) -> bool:
        """Whether it has come to rest, and is passed over until something wakes it."""
        members = self._members
        return bool(members["asleep"].any() and (members["asleep"] | members["pinned"]).all())

    def point(self, at: Point, *, name: str | None = None) -> Particle:
        """A particle fixed to this point of the body, to link to, pin or push. It adds no mass."""
        place = check.point("at", at)
        self._scope.check_name(name)
        particle = self._anchor(place)
        self._scope.give_name(name, "particles", particle._id)
        return particle

    @property
    def particles(self) -> Particles:
        """Its particles, in the order made."""
        return self._scope.handles("particles", self._part_rows("particles"))  # type: ignore[no-any-return]

    @property
    def links(self) -> Links:
        """Its links, broken ones too, in the order made."""
        return self._scope.handles("links", self._part_rows("links"))  # type: ignore[no-any-return]

    @property
    def positions(self) -> Floats:
        """`(n, 2)`: where its particles are."""
        return check.frozen(
            self._scope.store["particles"]["position"][self._part_rows("particles")]
        )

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
        store.planned = False
        self._stir()

    @property
    def center(self) -> Floats:
        """Its centre of mass. Setting it teleports the whole body, pins too."""
        return self._mean("position")

    @center.setter
    def center(self, center: Point) -> None:
        moved = self.positions + (check.point("center", center) - self.center)
        particles.teleport(self._scope, self._part_rows("particles"), moved)

    @property
    def velocity(self) -> Floats:
        """The velocity of its centre of mass. Setting it keeps the spin and the wobble."""
        return self._mean("velocity")

    @velocity.setter
    def velocity(self, velocity: Point) -> None:
        self._speed_up(check.point("velocity", velocity) - self.velocity)

    @property
    def spin(self) -> float:
        """Its angular momentum over its moment of inertia, in radians a second."""
        members, (arms, inertia) = self._members, self._arms()
        return float(members["mass"] @ cross(arms, members["velocity"]) / inertia)

    @spin.setter
    def spin(self, spin: float) -> None:
        self._speed_up(perp(self._arms()[0]) * (check.number("spin", spin) - self.spin))

    def nearest(self, point: Point) -> Particle:
        """Its particle that is nearest a point."""
        gaps = self._members["position"] - check.point("point", point)
        row = self._part_rows("particles")[dot(gaps, gaps).argmin()]
        return self._scope.handle("particles", row)  # type: ignore[no-any-return]

    def apply_impulse(self, impulse: Point, *, at: Point | None = None) -> None:
        """Change its momentum at once. Off its centre, that spins it too."""
        particles.push(
            self._scope, self._part_rows("particles"), self._share("impulse", impulse, at)
        )

    def apply_force(self, force: Point, *, at: Point | None = None) -> None:
        """Push it during the next step, or for the time given to the next `advance`."""
        particles.load(self._scope, self._part_rows("particles"), self._share("force", force, at))

    def apply_torque(self, torque: float) -> None:
        """Turn it, from +x toward +y, for as long as `apply_force` would push it."""
        arms, inertia = self._arms()
        forces = perp(arms) * (self._members["mass"] / inertia)[:, None]
        rows = self._part_rows("particles")
        particles.load(self._scope, rows, forces * check.number("torque", torque))

    def _mean(self, column: str) -> Floats:
        members = self._members
        return check.frozen(members["mass"] @ members[column] / members["mass"].sum())

    def _arms(self) -> tuple[Floats, float]:
        """Its particles' places from its centre, and its moment of inertia."""
        arms = self.positions - self.center
        return arms, max(float(self._members["mass"] @ dot(arms, arms)), 1e-300)

    def _speed_up(self, change: Floats) -> None:
        rows = self._part_rows("particles")
        particles.set_velocities(self._scope, rows, self._members["velocity"] + change)

    def _share(self, name: str, push: Point, at: Point | None) -> Floats:
        """Spread a push over the particles as a rigid body would feel it."""
        total, (arms, inertia) = check.point(name, push), self._arms()
        torque = 0 if at is None else cross(check.point("at", at) - self.center, total)
        per_mass = total / self.mass + perp(arms) * torque / inertia
        return per_mass * self._members["mass"][:, None]  # type: ignore[no-any-return]


class ClosedBody(Body):
    """A body with an inside."""

    @property
    def outline(self) -> Floats:
        """`(k, 2)`: its outer boundary."""
        rings = self._rings
        return check.frozen(rings[0]) if rings else self.positions

    @property
    def area(self) -> float:
        """The area inside it, less its holes; negative when it is inside out."""
        return sum(map(signed_area, self._rings or [self.positions]))

    @property
    def angle(self) -> float:
        """How far it has turned since it was made, within half a turn. Setting it is a teleport.

        For a soft body, it is the turn that best fits its shape at rest to its shape now.
        """
        members = self._members
        now, rest = members["position"] - self.center, members["home"] - self._mean("home")
        return float(
            np.arctan2(members["mass"] @ cross(rest, now), members["mass"] @ dot(rest, now))
        )

    @angle.setter
    def angle(self, angle: float) -> None:
        turned = rotated(self.positions - self.center, check.number("angle", angle) - self.angle)
        self.particles.positions = self.center + turned


_SCALED_WITH_MASS = {
    "particles": ["mass"],
    "links": ["stiffness", "damping"],
    "bends": ["stiffness", "damping"],
    "areas": ["stiffness"],
    "triangles": ["shear", "bulk"],
}
