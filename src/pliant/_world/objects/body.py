"""Bodies: particles and constraints that come and go as one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pliant._base import check
from pliant._base.check import Floats, Ints, Point
from pliant._base.geometry import dot, spread_of, successors
from pliant._errors import BadValueError
from pliant._layout.rows import NONE
from pliant._world.handles.scope import Scope, rows_of, scope_of
from pliant._world.objects.anchors import blend_weights, host_anchor
from pliant._world.objects.body_growth import BodyGrowth
from pliant._world.objects.constraints import distinct_rows
from pliant._world.objects.falling import Falling, falling_columns
from pliant._world.objects.links import Links
from pliant._world.objects.particles import Particle, Particles
from pliant._world.style import StyleLike

if TYPE_CHECKING:
    from pliant._world.world import World


def outline_edges(scope: Scope) -> tuple[Ints, Ints, Ints]:
    """The body, first particle and second particle of every edge of every outline."""
    members = scope.store["outline_members"]
    owners, ends = members["owner"], members["particle"].copy()
    return scope.store["outlines"]["body"][owners], ends, ends[successors(owners)]


class Body(Falling, BodyGrowth, table="bodies"):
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
        with self._adding():
            self._scope.add_with_members("outlines", rows, {})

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

    def _set_options(self, gravity_scale: float, drag: float, stickiness: float) -> None:
        """Give a new body's particles these arguments of its constructor."""
        for column, value in falling_columns(1, gravity_scale, drag).items():
            self._set_all(column, value)
        if check.number("stickiness", stickiness, 0):
            self.stickiness = stickiness

    def _parts(self, table: str) -> list[Any]:
        return [self._scope.handle(table, row) for row in self._part_rows(table)]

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

    def _slice(self, start: Floats, end: Floats) -> "list[Body] | None":
        """A knife crosses its outline. Returns the new pieces, or None to have its links cut."""
        return None

    def _spread(self) -> float:
        """The radius within which an anchor's force is shared among the particles."""
        return spread_of(self.positions)

    def _anchor(self, point: Floats) -> Particle:
        weights = blend_weights(self.positions, self._members["mass"], point, self._spread())
        hosts = self._part_rows("particles")
        anchor = self.world.add_particle(point, style={"visible": False})
        anchor._record["anchor"], anchor._record["body"] = True, NONE
        host_anchor(self._scope, anchor._row, hosts, weights)
        return anchor

    def _turning_shape(self) -> int:
        """The shape by which a joint turns it."""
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

    def nearest(self, point: Point) -> Particle:
        """Its particle that is nearest a point."""
        gaps = self._members["position"] - check.point("point", point)
        row = self._part_rows("particles")[dot(gaps, gaps).argmin()]
        return self._scope.handle("particles", row)  # type: ignore[no-any-return]
