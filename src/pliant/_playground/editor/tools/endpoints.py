"""The places that links and ropes are tied to, and the dragging of a link's end."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np

from pliant import Blob, Body, Jelly, Link, Obstacle, Particle, PliantError, Rigid
from pliant._playground.editor import things
from pliant._playground.editor.design import Site
from pliant._playground.editor.marks import KnobMark, LineMark, Mark, RingMark, Role, marks_of
from pliant._playground.editor.session import Session
from pliant._playground.editor.viewport import Floats

BALL_RADIUS, PIN_RADIUS = 11, 7
"""In the viewport's units."""


class Endpoint:
    """A particle, a point of a body or an obstacle, or empty space. It moves with its thing."""

    def __init__(self, session: Session, point: Floats) -> None:
        self._session, self._point, self._is_live = session, point, True
        world, reach = session.world, session.viewport.reach
        self.thing: Any = things.particle_at(world, point, reach / 2)
        self.thing = self.thing or next(iter(things.solids_at(world, point, reach / 2)), None)
        if isinstance(self.thing, Blob | Jelly | Rigid):
            gaps = things.distance(self.thing.positions, point)
            self._guides = self.thing.particles[[int(gaps.argmin()), int(gaps.argmax())]]
            near, far = self._guides.positions @ (1, 1j)
            self._place = (complex(*point) - near) / (far - near or 1)
        elif isinstance(self.thing, Body):
            self.thing = self.thing.nearest(point)

    @property
    def position(self) -> Floats:
        if isinstance(self.thing, Particle):
            return self.thing.position
        if isinstance(self.thing, Body) and self._is_live:
            near, far = self._guides.positions @ (1, 1j)
            place = near + (far - near) * self._place
            return np.array([place.real, place.imag])
        return self._point

    def fixed(self) -> "Endpoint":
        """Where it is now, for an edit to use."""
        twin = copy(self)
        twin.settle(self.thing, self.position)
        return twin

    def settle(self, thing: Any, point: Floats) -> None:
        self.thing, self._point, self._is_live = thing, point, False

    def at(self, site: Site, beside: Any) -> "Endpoint":
        """One in empty space goes with the thing that it is `beside`."""
        twin = copy(self)
        twin.settle(site(self.thing), site.place(self.thing or beside, self._point))
        return twin

    @property
    def mass(self) -> float:
        """Of what a spring here would have to carry."""
        if isinstance(self.thing, Particle):
            is_held = self.thing.pinned
            return np.inf if is_held else (self.thing.body or self.thing).mass
        return np.inf if isinstance(self.thing, Obstacle) else getattr(self.thing, "mass", 1.0)

    def particle(self) -> Particle:
        """Made if need be: a ball in empty space, and a pin on an obstacle."""
        if isinstance(self.thing, Particle):
            return self.thing
        if isinstance(self.thing, Body):
            return self.thing.point(self.position)
        pinned, unit = self.thing is not None, self._session.viewport.unit
        radius = (PIN_RADIUS if pinned else BALL_RADIUS) * unit
        return self._session.world.add_particle(self._point, radius=radius, pinned=pinned)

    def marks(self, role: Role) -> list[Mark]:
        if isinstance(self.thing, Particle):
            return marks_of(self.thing, role)
        if self.thing is None:
            return [RingMark(self._point, BALL_RADIUS * self._session.viewport.unit / 2, role)]
        return [*marks_of(self.thing, "hovered"), KnobMark(self.position, role)]


def knobs(link: Link, reach: float, role: Role) -> list[Mark]:
    """They stand a little way in from its ends, so that the particles there can still be hit."""
    span = link.b.position - link.a.position
    length = float(np.hypot(*span)) or 1.0
    return [
        KnobMark(end.position + sign * span * min((end.radius + 1.4 * reach) / length, 0.4), role)
        for end, sign in ((link.a, 1), (link.b, -1))
    ]


class LooseEnd:
    """The end of a link that is nearer a point, on its way to somewhere else."""

    def __init__(self, session: Session, link: Link, point: Floats) -> None:
        self._session, self._link = session, link
        a, b = (things.distance(end.position, point) for end in (link.a, link.b))
        self._end, self._fixed = ("a", link.b) if a < b else ("b", link.a)

    def sketch(self, point: Floats) -> Sequence[Mark]:
        goal = Endpoint(self._session, point)
        line = LineMark(np.array([self._fixed.position, goal.position]), "sketch")
        return [*marks_of(self._link, "harm"), line, *goal.marks("sketch")]

    def connect(self, point: Floats) -> None:
        session, link, goal = self._session, self._link, Endpoint(self._session, point)
        if goal.thing is getattr(link, self._end):
            return
        if goal.thing is self._fixed:
            raise PliantError(f"a {things.kind_of(link)} needs two different ends")
        goal, fixed = goal.fixed(), self._fixed

        def edit(at: Site) -> None:
            own = at(link)
            setattr(own, self._end, goal.at(at, fixed).particle())
            if own.stiffness == np.inf:  # a spring pulls its new end in, but a rod would jerk it
                own.length = float(things.distance(own.a.position, own.b.position))
            things.remove_unused_points(session.world)

        session.edit(f"the reconnection of a {things.kind_of(link)}", edit)
