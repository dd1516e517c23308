"""The part of `World` that acts on things from outside."""

from pliant._base import check
from pliant._base.check import Point
from pliant._base.geometry import norm
from pliant._errors import BadTypeError
from pliant._layout.tables import ATTRACTOR, WIND
from pliant._world.actions import cutting
from pliant._world.actions.grab import Grab, start_grab
from pliant._world.handles.handle import row_in
from pliant._world.handles.scope import Scope
from pliant._world.objects import forces
from pliant._world.objects.body import Body
from pliant._world.objects.forces import Attractor, Force, ForceFunction, Wind
from pliant._world.objects.surface import parse_bits
from pliant._world.queries.measures import extent
from pliant._world.stepping.stepper import Stepper

GUST_PERIOD = 0.3
"""Seconds that the wind takes to travel from one gust to the next, unless their size is given."""


class ForceMethods:
    _scope: Scope
    _stepper: Stepper

    def grab(
        self, point: Point, *, reach: float | None = None, name: str | None = None
    ) -> Grab | None:
        """Take hold of the body that contains the point, else of the nearest thing in reach.

        By default the reach is in scale with each thing. Returns None if there is nothing to hold.
        In a liquid it takes hold of that, unless something else is within a `spacing`.
        """
        reach = None if reach is None else check.number("reach", reach, 0, infinite=True)
        return start_grab(self._scope, check.point("point", point), reach, name)

    def add_wind(
        self,
        velocity: Point,
        *,
        drag: float = 3,
        gust: float = 0.3,
        gust_size: float | None = None,
        mask: int = -1,
        name: str | None = None,
    ) -> Wind:
        """Blow on whatever has a `layer` in the `mask`.

        Things take on the air's velocity at `drag` per second. Gusts, `gust_size` apart, add a
        share `gust` of its speed. They are the same in every run.
        """
        vector = check.point("velocity", velocity)
        if gust_size is None:
            gust_size = float(norm(vector)) * GUST_PERIOD or extent(self._scope) / 4
        columns = {
            "strength": check.number("drag", drag, 0),
            "gust": check.number("gust", gust, 0),
            "size": check.number("gust_size", gust_size, positive=True),
            "mask": parse_bits("mask", mask),
        }
        wind = object.__new__(Wind)
        with self._scope.making(wind, "fields", name, None, kind=WIND, vector=vector, **columns):
            return wind

    def add_attractor(
        self,
        position: Point,
        *,
        strength: float,
        radius: float,
        mask: int = -1,
        name: str | None = None,
    ) -> Attractor:
        """Pull whatever has a `layer` in the `mask`, as a planet does.

        `strength` is the acceleration at `radius`.
        """
        columns = {
            "vector": check.point("position", position),
            "strength": check.number("strength", strength),
            "size": check.number("radius", radius, positive=True),
            "mask": parse_bits("mask", mask),
        }
        attractor = object.__new__(Attractor)
        with self._scope.making(attractor, "fields", name, None, kind=ATTRACTOR, **columns):
            return attractor

    def add_force(self, function: ForceFunction, *, name: str | None = None) -> Force:
        """Call `function(positions, velocities, time)` once a step for `(n, 2)` forces.

        It is given the positions and time of the middle of the step, which keeps a spring-like
        force from gaining energy. It must not change the world. If it has further parameters
        named `masses` or `bodies`, with no default, it is given those too: for each particle, its
        mass, and its body's index in `world.bodies` or else -1.
        """
        if not callable(function):
            raise BadTypeError(f"function must be callable, not {check.show(function)}")
        force = object.__new__(Force)
        force._function = function
        with self._scope.making(force, "forces", name, None):
            return force

    def blast(self, center: Point, *, radius: float, speed: float) -> None:
        """Throw everything outward: by `speed` at the centre, fading to nothing at `radius`."""
        place, radius = check.point("center", center), check.number("radius", radius, positive=True)
        forces.blast(self._scope, place, radius, check.number("speed", speed))

    def cut(self, a: Point, b: Point, *, mask: int = -1, body: Body | None = None) -> list[Body]:
        """Slice whatever the segment crosses, and return the new bodies that this makes.

        Links break. A jelly or a blob that is cut right through falls into pieces, of which the
        largest keeps its handle. Rigid bodies and obstacles are not harmed, nor is whatever has
        no `layer` in the `mask`; a link is on the layers that its ends share. Each link that breaks
        is added to `events`. Given a `body`, the knife passes through everything else.
        """
        ends = check.point("a", a), check.point("b", b)
        aim = None if body is None else row_in(self._scope, "body", body, Body)
        pieces, events = cutting.cut(self._scope, *ends, parse_bits("mask", mask), aim)
        self._stepper.add_events(events)
        return pieces
