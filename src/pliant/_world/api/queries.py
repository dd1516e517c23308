"""The part of `World` that says what is where, and what touches what."""

from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Point, Points
from pliant._errors import BadTypeError
from pliant._layout.tables import BOUNDS
from pliant._world.handles.addresses import thing_with_id
from pliant._world.handles.handle import Handle, row_in
from pliant._world.handles.scope import Scope
from pliant._world.objects.body import Body
from pliant._world.objects.particles import Particle
from pliant._world.objects.surface import parse_bits
from pliant._world.queries import spatial
from pliant._world.queries.contacts import Contacts, contacts_of
from pliant._world.queries.events import Event, with_sides_swapped
from pliant._world.queries.liquids import with_liquids
from pliant._world.queries.spatial import Hit, Hits
from pliant._world.stepping.stepper import Stepper


class QueryMethods:
    _scope: Scope
    _stepper: Stepper

    def query_point(self, point: Point, *, radius: float = 0, mask: int = -1) -> list[Any]:
        """The bodies, loose particles, obstacles and liquids within `radius`, oldest first."""
        place, radius = check.xy("point", point), check.number("radius", radius, 0)
        found = spatial.at_point(self._scope, place, radius, mask := parse_bits("mask", mask))
        if len(self._scope.store.tables["liquids"].rows):
            return with_liquids(self._scope, found, place + place, radius, mask)
        return found

    def query_box(self, box: Any, *, mask: int = -1) -> list[Any]:
        """Those that overlap `(min_x, min_y, max_x, max_y)`."""
        box = check.box("box", box, any_corners=True)
        found = spatial.in_box(self._scope, box, mask := parse_bits("mask", mask))
        if len(self._scope.store.tables["liquids"].rows):
            return with_liquids(self._scope, found, box, 0, mask)
        return found

    def raycast(self, start: Point, end: Point, *, radius: float = 0, mask: int = -1) -> Hit | None:
        """The first thing on the way, other than sensors, liquids and whatever `start` lies in.

        With a `radius` it sweeps a disc, and the hit's `distance` is how far the centre went. What
        the disc touches from the start stops it at once, unless it is moving along or away.
        """
        ends = check.xy("start", start), check.xy("end", end)
        radius = check.number("radius", radius, 0)
        return spatial.cast(self._scope, *ends, radius, parse_bits("mask", mask))

    def raycasts(
        self, starts: Points | Point, ends: Points | Point, *, radius: float = 0, mask: int = -1
    ) -> Hits:
        """Many rays at once, each as `raycast`. A single start or end serves them all.

        >>> import pliant
        >>> world = pliant.World()
        >>> wall = world.add_obstacle([(30, -10), (30, 10)])
        >>> hits = world.raycasts((0, 0), [(100, 0), (0, 100)])
        >>> hits.distances, hits.things == [wall, None]
        (array([30., inf]), True)
        """
        starts, ends = check.point_pairs("starts", starts, "ends", ends)
        radius = check.number("radius", radius, 0)
        return spatial.cast_many(self._scope, starts, ends, radius, parse_bits("mask", mask))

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
        return spatial.surfaces_near(self._scope, thing, check.number("within", within, 0))

    @property
    def contacts(self) -> Contacts:
        """Where things pushed on each other in the last step. Sleepers do not, nor do creatures."""
        return contacts_of(self._scope, self._stepper.pushes)

    def events_of(self, thing: Handle) -> list[Event]:
        """The touches that a thing began or ended among `events`, each with that thing as `a`."""
        check.instance("thing", thing, Handle)
        if not thing.removed:  # a game may remove it on one event, and then ask again
            row_in(self._scope, "thing", thing, Handle)
        return [
            event if event.a is thing else with_sides_swapped(event)
            for event in self._stepper.events
            if event.kind != "break" and (event.a is thing or event.b is thing)
        ]

    def touching(self, thing: Handle) -> list[Any]:
        """What a body, loose particle or obstacle touched in the last step. None is the bounds."""
        row_in(self._scope, "thing", thing, Handle)
        store = self._scope.store
        a, b = (
            np.concatenate([store["touches"][end], store["creature_touches"][end]]) for end in "ab"
        )
        wet = store["liquid_touches"]
        a = np.append(a, store["liquids"]["id"][wet["liquid"]])
        b = np.append(b, store["obstacles"]["id"][wet["obstacle"]])
        others = np.concatenate([b[a == thing._id], a[b == thing._id]])
        return [None if i == BOUNDS else thing_with_id(self._scope, i) for i in np.sort(others)]
