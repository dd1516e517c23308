"""The part of `World` that deals with things meeting: obstacles, hinges, queries and the knife."""

from math import inf
from typing import Any

import numpy as np

from pliant._errors import BadTypeError, BadValueError
from pliant._kernels.layout.rows import NONE
from pliant._kernels.layout.tables import BOUNDS
from pliant._world import check, cutting, nearness, queries
from pliant._world.anchors import Hinge
from pliant._world.art.levels import add_level
from pliant._world.art.placing import Placing
from pliant._world.body import Body
from pliant._world.check import Point, Points
from pliant._world.contacts import Contacts
from pliant._world.events import Event, thing_with_id, turned_round
from pliant._world.handle import Handle, row_in
from pliant._world.obstacles import Obstacle, obstacle_shape
from pliant._world.options import options_of
from pliant._world.particles import Particle
from pliant._world.queries import Hit
from pliant._world.scope import Scope
from pliant._world.stepping import Stepper
from pliant._world.style import StyleLike
from pliant._world.surface import parse_bits, surface_columns


class Meeting:
    _scope: Scope
    _stepper: Stepper

    def add_obstacle(
        self,
        points: Points,
        *,
        radius: float = 0,
        friction: float | None = None,
        closed: bool | None = None,
        restitution: float = 0,
        velocity: Point = (0, 0),
        spin: float = 0,
        sensor: bool = False,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Obstacle:
        """One point is a disc, two a capsule, and more a solid polygon or, unless `closed`, a line.

        A `sensor` stops nothing, and only raises events.
        """
        places, centroid, closed = obstacle_shape(points, closed)
        obstacle: Obstacle = self._scope.add_one(
            "obstacles",
            name,
            style,
            **surface_columns(1, radius, friction, restitution, layer, mask),
            position=centroid,
            previous=centroid,
            velocity=check.point("velocity", velocity),
            spin=check.number("spin", spin),
            closed=closed,
            sensor=check.flag("sensor", sensor),
        )
        self._scope.store.add(
            "obstacle_points", len(places), owner=obstacle._row, offset=places - centroid
        )
        return obstacle

    @options_of(add_obstacle, but=("radius", "closed", "spin"))
    def add_level(
        self,
        path: Any,
        *,
        group: str | None = None,
        position: Point = (0, 0),
        scale: float = 1,
        background: Any = None,
        **options: Any,
    ) -> list[Obstacle]:
        """A level: an obstacle for each shape of an SVG drawing, or each island of a picture.

        It is placed as by `Jelly.from_image`. Given the `name` "level", each is named after its
        label, its id or its number, as in "level.door". It takes the arguments of `add_obstacle`.
        `group` chooses one layer, group or shape of a drawing, by its label or its id.
        """
        placing = Placing.of(self, position, scale)
        return add_level(self._scope, path, group, placing, background, options)

    def add_hinge(
        self,
        a: Body,
        b: Body | None = None,
        *,
        at: Point,
        speed: float | None = None,
        torque: float | None = None,
        name: str | None = None,
    ) -> Hinge:
        """Pivot body `a` on body `b` at a point, or on the world if `b` is None.

        Given a `speed`, a motor turns `a` against `b` that fast, with at most `torque`.
        Bodies that overlap at a hinge do not collide with each other.
        """
        scope, place = self._scope, check.point("at", at)
        if row_in(scope, "a", a, Body) == (NONE if b is None else row_in(scope, "b", b, Body)):
            raise BadValueError(f"a hinge needs two bodies, but a and b are both {a!r}")
        torque = (0 if speed is None else inf) if torque is None else torque
        motor = {
            "speed": check.number("speed", 0 if speed is None else speed),
            "torque": check.number("torque", torque, 0, infinite=True),
        }
        scope.check_name(name)
        first = a._anchor(place)
        parts = {"a": first._row, "shape_a": a._turning_shape()}
        if b is None:
            first.pinned = True
        else:
            second = b._anchor(place)
            link = scope.world.add_link(first, second, length=0, style={"visible": False})
            parts |= {"b": second._row, "link": link._row, "shape_b": b._turning_shape()}
        return scope.add_one("hinges", name, None, **parts, **motor)  # type: ignore[no-any-return]

    def cut(self, a: Point, b: Point, *, mask: int = -1) -> list[Body]:
        """Slice whatever the segment crosses, and return the new bodies that this makes.

        Links break. A jelly or a blob that is cut right through falls into pieces, of which the
        largest keeps its handle. Rigid bodies and obstacles are not harmed, nor is whatever has
        no `layer` in the `mask`; a link is on the layers that its ends share. Each link that breaks
        is added to `events`.
        """
        ends = check.point("a", a), check.point("b", b)
        pieces, events = cutting.cut(self._scope, *ends, parse_bits("mask", mask))
        self._stepper._happened += events
        return pieces

    def query_point(self, point: Point, *, radius: float = 0, mask: int = -1) -> list[Any]:
        """The bodies, loose particles and obstacles within `radius` of a point, oldest first."""
        place, radius = check.point("point", point), check.number("radius", radius, 0)
        return queries.at_point(self._scope, place, radius, parse_bits("mask", mask))

    def query_box(self, box: Any, *, mask: int = -1) -> list[Any]:
        """Those that overlap `(min_x, min_y, max_x, max_y)`."""
        low, high = np.reshape(check.box("box", box, any_corners=True), (2, 2))
        return queries.in_box(self._scope, low, high, parse_bits("mask", mask))

    def raycast(self, start: Point, end: Point, *, mask: int = -1) -> Hit | None:
        """The first thing on the way, other than sensors and whatever `start` lies in."""
        ends = check.point("start", start), check.point("end", end)
        shapes = queries.capsules(self._scope, parse_bits("mask", mask), np.array(ends), False)
        return queries.cast(self._scope, shapes, *ends)

    def surfaces_near(self, thing: Body | Particle, *, within: float = 0) -> list[Hit]:
        """The surfaces that a body or loose particle touches or is `within` reach of.

        The nearest is first, and only what it can collide with counts. A floor and a wall are two,
        even of one obstacle. A hit's `thing` is None for the bounds.

        >>> import pliant
        >>> world = pliant.World(bounds=(0, 0, 100, 100))
        >>> ball = world.add_particle((50, 87), radius=10)
        >>> [(hit.normal.tolist(), hit.distance) for hit in world.surfaces_near(ball, within=5)]
        [([0.0, -1.0], 3.0)]
        """
        row_in(self._scope, "thing", thing, Handle)
        if not isinstance(thing, Body | Particle) or getattr(thing, "body", None) is not None:
            raise BadTypeError(f"thing must be a body or a loose particle, not {thing!r}")
        return nearness.surfaces_near(self._scope, thing, check.number("within", within, 0))

    @property
    def contacts(self) -> Contacts:
        """Where things pushed on each other in the last step. Sleepers do not, nor do creatures."""
        return Contacts(*map(check.frozen, self._stepper.pushes))

    def events_of(self, thing: Handle) -> list[Event]:
        """The touches that a thing began or ended among `events`, each with that thing as `a`."""
        check.instance("thing", thing, Handle)
        if not thing.removed:  # a game may remove it on one event, and then ask again
            row_in(self._scope, "thing", thing, Handle)
        return [
            event if event.a is thing else turned_round(event)
            for event in self._stepper.events
            if event.kind != "break" and (event.a is thing or event.b is thing)
        ]

    def touching(self, thing: Handle) -> list[Any]:
        """What a body, loose particle or obstacle touched in the last step. None is the bounds."""
        row_in(self._scope, "thing", thing, Handle)
        store = self._scope.store
        a, b = (np.concatenate([store["touches"][end], store["brushes"][end]]) for end in "ab")
        others = np.concatenate([b[a == thing._id], a[b == thing._id]])
        return [None if i == BOUNDS else thing_with_id(self._scope, i) for i in np.sort(others)]
