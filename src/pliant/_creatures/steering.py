"""Tells a creature where to go: what to chase, flee, follow or keep company with."""

import cmath
import zlib

from pliant._base import check
from pliant._base.check import Floats, Point, Points
from pliant._base.geometry import as_points
from pliant._creatures import pursuit
from pliant._creatures.base import CreatureBase
from pliant._creatures.geometry import unit
from pliant._errors import BadValueError
from pliant._layout.creatures import BECKON_SECONDS, GATHERING, PATROL, ROAM, SEEK
from pliant._layout.rows import NONE
from pliant._world.handles.handle import Handle, row_in
from pliant._world.objects.anchors import host_body
from pliant._world.objects.particles import Particle

WANDER_RADIUS = 3.0
"""In sizes: how far a creature wanders in a world with no bounds."""

WARINESS = 3.0
"""In sizes, or in spacings if they are longer: the distance within which it flees, by default."""


class Steering(CreatureBase):
    """The part of `Creature` that sets its goals, which the steering kernel acts on."""

    @property
    def heading(self) -> float:
        """The way that it is steering."""
        return cmath.phase(complex(*self._creature_record["heading"]))

    @property
    def speed(self) -> float:
        """Its top speed."""
        return float(self._creature_record["speed"])

    @speed.setter
    def speed(self, speed: float) -> None:
        self._creature_record["speed"] = check.number("speed", speed, 0)

    @property
    def turn_rate(self) -> float:
        """The fastest that it turns, in radians a second."""
        return float(self._creature_record["turn_rate"])

    @turn_rate.setter
    def turn_rate(self, turn_rate: float) -> None:
        self._creature_record["turn_rate"] = check.number("turn_rate", turn_rate, positive=True)

    @property
    def flock(self) -> str | None:
        """The name of its flock. A flock mills round a target, and does not stop on it."""
        return self._notes.get("flock")

    @flock.setter
    def flock(self, flock: str | None) -> None:
        if flock is None:
            self._creature_record["flock"] = NONE
        else:
            self._creature_record["flock"] = (
                zlib.crc32(check.instance("flock", flock, str).encode()) >> 1
            )
        self._notes["flock"] = flock

    @property
    def target(self) -> Floats:
        """The point that it goes for. Set it to a point, or to a particle or a body to chase."""
        return check.frozen(self._creature_record["target"])

    @target.setter
    def target(self, target: Point | Handle) -> None:
        place = pursuit.set_target(self._scope, "creature", self._index, target, self)
        record = self._creature_record
        record["target"], record["mode"] = place, SEEK

    @property
    def direction(self) -> Floats | None:
        """The way that it is steered, as by a stick; its length, up to 1, is the share of `speed`.

        Setting one ends a target, a path or a chase, and any of those makes it None again.
        """
        record = self._creature_record
        is_steered = record["directed"] and record["mode"] == ROAM
        return check.frozen(record["direction"]) if is_steered else None

    @direction.setter
    def direction(self, direction: Point | None) -> None:
        way = (0, 0) if direction is None else check.xy("direction", direction)
        record = self._creature_record
        if direction is not None:
            pursuit.stop_chasing(self._scope, "creature", self._index)
            record["mode"] = ROAM
        record["directed"], record["direction"] = direction is not None, way

    def beckon(self, point: Point) -> None:
        """Call it to a point for two seconds, as a pointer does, unless it chases or is steered."""
        record, place = self._creature_record, complex(*check.point("point", point))
        chases = pursuit.pursuits_of(self._scope, "creature", self._index, fleeing=False)
        if self.direction is None and not len(chases):
            if len(self._scope.store["creatures"]) > 1 and record["flock"] == NONE:
                gap = complex(*self.positions[0]) - place
                place += complex(unit(gap)) * min(abs(gap), GATHERING * record["spacing"])
            record["target"], record["lure"] = as_points(place), BECKON_SECONDS

    def wander(self, around: Point | None = None, *, radius: float | None = None) -> None:
        """Roam within about `radius` of a point: by default the bounds, or near where it is."""
        home = self.positions[0] if around is None else check.point("around", around)
        if radius is not None:
            radius = check.number("radius", radius, positive=True)
        self._roam(
            home,
            radius or (None if around is None else WANDER_RADIUS * self._creature_record["scale"]),
        )

    def _roam(self, home: Floats, radius: float | None) -> None:
        pursuit.stop_chasing(self._scope, "creature", self._index)
        record = self._creature_record
        leash = radius or (0 if self.world.bounds else WANDER_RADIUS * record["scale"])
        record["mode"], record["home"], record["target"], record["leash"] = ROAM, home, home, leash
        self.direction = None

    def follow_path(self, path: Points, *, loop: bool = True) -> None:
        """Go by each point in turn: for ever, or else to stop on the last."""
        points, loop = check.points("path", path), check.flag("loop", loop)
        if not len(points):
            raise BadValueError("path must have at least one point")
        self.target, store = points[0], self._scope.store
        self._scope.remove("route_points", store["route_points"]["owner"] == self._index)
        store.add("route_points", len(points), owner=self._index, position=points)
        record = self._creature_record
        record["mode"], record["waypoint"], record["loops"] = PATROL, 0, loop and len(points) > 1

    def flee(self, threat: Point | Handle | None, *, within: float | None = None) -> None:
        """Run from a point or a thing whenever it is `within` reach. None ends all its fears."""
        if threat is None:
            rows = pursuit.pursuits_of(self._scope, "creature", self._index, fleeing=True)
            self._scope.remove("pursuits", rows)
            return
        if isinstance(threat, Particle):
            row = row_in(self._scope, "threat", threat, Particle)
            if host_body(self._scope, row) == self._row:
                raise BadValueError(f"threat is a particle of {self!r}, which cannot flee itself")
        self._flee("threat", threat, within)

    def _flee(self, name: str, threat: Point | Handle, within: float | None) -> None:
        """It can flee any number of things, but only one fixed point: the latest."""
        if threat is self:
            raise BadValueError(f"{name} is {self!r}, which cannot flee itself")
        if within is None:
            within = WARINESS * max(
                self._creature_record["scale"], self._creature_record["spacing"]
            )
        columns = {"fear": check.number("within", within, positive=True)}
        columns |= pursuit.locate(self._scope, name, threat)
        table = self._scope.store["pursuits"]
        rows = pursuit.pursuits_of(self._scope, "creature", self._index, fleeing=True)
        for column in ("particle", "body", "part"):
            rows = rows[table[column][rows] == columns.get(column, NONE)]
        if len(rows):
            table["fear"][rows], table["point"][rows] = columns["fear"], columns["point"]
        else:
            self._scope.store.add("pursuits", 1, creature=self._index, **columns)
