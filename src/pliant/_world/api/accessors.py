"""The part of `World` that says what is in it and how it moves."""

from typing import Any

from pliant._base import check
from pliant._base.check import Floats, Point, Points
from pliant._world.handles.scope import Scope
from pliant._world.objects.body import Body
from pliant._world.objects.forces import Attractor, Wind
from pliant._world.objects.joints import Hinge, Joint
from pliant._world.objects.links import Links
from pliant._world.objects.obstacles import Obstacle
from pliant._world.objects.particles import Particles
from pliant._world.queries import measures, poses
from pliant._world.queries.outlines import outlines


class Accessors:
    _scope: Scope

    def __getitem__(self, name: str) -> Any:
        """The thing that was given this name."""
        return self._scope.named(name)

    def __contains__(self, name: str) -> bool:
        return isinstance(name, str) and self._scope.has_name(name)

    def _all(self, table: str) -> list[Any]:
        return [
            self._scope.get_handle(table, each) for each in self._scope.store[table]["id"].tolist()
        ]

    @property
    def names(self) -> list[str]:
        """The names in use, in the order given."""
        return [name for name in self._scope.store.names if name in self]

    @property
    def bodies(self) -> list[Body]:
        """The bodies, in the order made."""
        return self._all("bodies")

    @property
    def obstacles(self) -> list[Obstacle]:
        """The obstacles, in the order made."""
        return self._all("obstacles")

    @property
    def liquids(self) -> list[Any]:
        """Each `Liquid`, in the order made."""
        return self._all("liquids")

    @property
    def hinges(self) -> list[Hinge]:
        """The hinges, in the order made."""
        return [joint for joint in self.joints if isinstance(joint, Hinge)]

    @property
    def joints(self) -> list[Joint]:
        """The joints of every kind, broken ones too, in the order made."""
        return self._all("joints")

    @property
    def fields(self) -> list[Wind | Attractor]:
        """The winds and attractors, in the order made."""
        return self._all("fields")

    @property
    def creatures(self) -> list[Any]:
        """The followers, the creatures and the walkers, in the order made."""
        rows = [
            row for table in ("creatures", "walkers") for row in self._scope.store[table]["body"]
        ]
        bodies = [self._scope.handle("bodies", row) for row in rows]
        return sorted(self._all("followers") + bodies, key=lambda creature: creature._id)

    @property
    def particles(self) -> Particles:
        """Every particle, by index. A liquid's are not among them."""
        return self._scope.handles("particles", slice(None))  # type: ignore[no-any-return]

    @property
    def links(self) -> Links:
        """Every link and spring, broken ones too, in the order made."""
        return self._scope.handles("links", slice(None))  # type: ignore[no-any-return]

    @property
    def positions(self) -> Floats:
        """`(n, 2)`, by particle index. Setting them is a teleport."""
        return check.frozen(self._scope.store["particles"]["position"])

    @positions.setter
    def positions(self, positions: Points) -> None:
        self.particles.positions = positions

    @property
    def velocities(self) -> Floats:
        """`(n, 2)`, by particle index."""
        return check.frozen(self._scope.store["particles"]["velocity"])

    @velocities.setter
    def velocities(self, velocities: Points | Point) -> None:
        self.particles.velocities = velocities

    @property
    def drawn_positions(self) -> Floats:
        """`(n, 2)`: where to draw the particles, between the last two steps after `advance`."""
        return check.frozen(self._scope.drawn("particles"))

    @property
    def centers(self) -> Floats:
        """`(n, 2)`: the centre of mass of each of `bodies`. One with no particles has NaN."""
        return check.read_only(poses.centers(self._scope))

    @property
    def angles(self) -> Floats:
        """`(n,)`: the `angle` of each of `bodies`. For a rope too, it is the turn of best fit."""
        return check.read_only(poses.angles(self._scope))

    @property
    def outlines(self) -> dict[Body, Floats]:
        """Each closed body's `outline`, in the order made: far faster than asking one by one."""
        return outlines(self._scope)

    @property
    def kinetic_energy(self) -> float:
        """The energy of motion. Pins count for nothing, here and in the other read-outs."""
        return measures.kinetic_energy(self._scope)

    @property
    def potential_energy(self) -> float:
        """The energy owed to gravity, from the origin, and to attractors, from far away."""
        return measures.potential_energy(self._scope)

    @property
    def elastic_energy(self) -> float:
        """The energy in stretched springs and in bent, squeezed and deformed things."""
        return measures.elastic_energy(self._scope)

    @property
    def energy(self) -> float:
        """Kinetic, potential and elastic energy together."""
        return self.kinetic_energy + self.potential_energy + self.elastic_energy

    @property
    def momentum(self) -> Floats:
        """The total momentum."""
        return check.frozen(measures.momentum(self._scope))

    @property
    def angular_momentum(self) -> float:
        """The total angular momentum about the centre of mass."""
        return measures.angular_momentum(self._scope)
