"""Parts that follow the leader."""

from math import ceil
from typing import Any, Literal

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints, Point, Points
from pliant._creatures import pursuit
from pliant._errors import BadValueError
from pliant._layout.rows import NONE
from pliant._store.column_ranges import LEAST_PERIOD
from pliant._world.handles.columns import LiveColumn
from pliant._world.handles.handle import Handle, row_in
from pliant._world.handles.scope import rows_of, scope_of
from pliant._world.style import StyleLike
from pliant._world.world import World

TICK = 1 / 60
"""The time in which a part closes `ease` of its gap."""


def _parse_leaders(leaders: Any, count: int) -> Ints:
    if leaders is None:
        return np.arange(count) - 1
    parsed = check.indices("leaders", leaders, None, count, low=NONE)
    if len(parsed) != count:
        raise BadValueError(
            f"leaders must have one entry for each of {count} parts, not {len(parsed)}"
        )
    above = np.append(parsed, NONE)
    for _ in range(count.bit_length()):  # each round doubles how far ahead a part looks
        above = above[above]
    if (above != NONE).any():
        raise BadValueError(
            f"leaders form a cycle through part {above.max()}: {check.show(parsed)}"
        )
    return parsed


class Part(Handle, table="follower_parts"):
    """One part of a `Follower`."""

    position = LiveColumn[Floats]("Where it is.")

    @property
    def heading(self) -> float:
        """The way that it faces."""
        return float(np.arctan2(*self._record["facing"][::-1]))

    @property
    def leader(self) -> "Part | None":
        """The part that it follows, or None for the target."""
        row = self._record["leader"]
        return None if row == NONE else self._scope.handle("follower_parts", row)

    def remove(self) -> None:
        """Remove it. Those that followed it go on to follow its leader."""
        if not self.removed:
            leaders = self._scope.store["follower_parts"]["leader"]
            leaders[leaders == self._row] = leaders[self._row]
        super().remove()


class Follower(Handle, table="followers"):
    """A creature of parts that trail a target, each easing toward a point behind its leader.

    `leaders[i]` is the part that part `i` follows, or -1 for the target; the default is a chain.
    A part closes `ease` of its gap in 1/60 s, aims `offset` behind its leader, and ignores a gap
    smaller than `dead_zone` along either axis. Until `target` is set, the target laps a smooth loop
    through `path` every `period` seconds, or else rests on the first part.

    >>> world = World()
    >>> snake = Follower(world, [(0, 0), (-20, 0)])
    >>> snake.target = (100, 0)
    >>> world.step()
    >>> snake.positions.tolist()
    [[10.0, 0.0], [-17.5, 0.0]]
    """

    offset = LiveColumn[float]("How far behind its leader a part aims.", check.not_negative)
    dead_zone = LiveColumn[float]("The gap along an axis that a part ignores.", check.not_negative)
    speed = LiveColumn[float]("That of its head, at a `direction` of length 1.", check.not_negative)

    def __init__(
        self,
        world: World,
        positions: Points,
        *,
        leaders: Any = None,
        ease: float = 0.1,
        offset: float = 5,
        dead_zone: float = 10,
        target: Point | Handle | None = None,
        path: Points | None = None,
        period: float = 8,
        direction: Point | None = None,
        speed: float = 300,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        places = check.points("positions", positions)
        if not len(places):
            raise BadValueError("positions must have at least one point")
        if target is not None and path is not None:
            raise BadValueError("give a target or a path, not both")
        if direction is not None and (target is not None or path is not None):
            raise BadValueError("direction must not be given with a target or a path")
        with scope_of(world).making(self, "followers", name, style):
            self._add_parts(places)
            self.leaders, self.ease, self.offset, self.dead_zone = leaders, ease, offset, dead_zone
            self.target = places[0] if target is None else target
            if path is not None:
                self.follow_path(path, period=period)
            self.direction, self.speed = direction, speed

    @property
    def _woken(self) -> Any:
        """A follower touches nothing, so there is nothing to wake."""
        return np.empty(0, np.intp)

    def _add_parts(self, places: Floats, style: StyleLike = None, leader: int = NONE) -> Ints:
        columns = {"position": places, "previous": places, "facing": (1, 0), "leader": leader}
        return self._scope.add("follower_parts", len(places), style, owner=self._row, **columns)

    @property
    def _rows(self) -> Ints:
        return rows_of(self._scope, "follower_parts", self._row, "owner", "followers")

    @property
    def parts(self) -> list[Part]:
        """Its parts, in the order in which they move."""
        return [self._scope.handle("follower_parts", row) for row in self._rows]

    @property
    def positions(self) -> Floats:
        """`(n, 2)`: where its parts are."""
        return check.frozen(self._scope.store["follower_parts"]["position"][self._rows])

    @property
    def drawn_positions(self) -> Floats:
        """`(n, 2)`: where to draw the parts, between the last two steps after `advance`."""
        return check.frozen(self._scope.drawn("follower_parts")[self._rows])

    @property
    def headings(self) -> Floats:
        """`(n,)`: the way that each part faces."""
        x, y = self._scope.store["follower_parts"]["facing"][self._rows].T
        return check.frozen(np.arctan2(y, x))

    @property
    def leaders(self) -> list[int]:
        """For each part, the part that it follows, or -1 for the target."""
        rows = self._rows
        leaders = self._scope.store["follower_parts"]["leader"][rows]
        return np.where(leaders == NONE, NONE, np.searchsorted(rows, leaders)).tolist()  # type: ignore[no-any-return]

    @leaders.setter
    def leaders(self, leaders: Any) -> None:
        rows = self._rows
        parsed = _parse_leaders(leaders, len(rows))
        self._scope.store["follower_parts"]["leader"][rows] = np.append(rows, NONE)[parsed]

    @property
    def ease(self) -> float:
        """The share of its gap that a part closes in 1/60 s, in (0, 1]."""
        return float(self._record["ease"])

    @ease.setter
    def ease(self, ease: float) -> None:
        record, ease = self._record, check.number("ease", ease, high=1, positive=True)
        in_a_step = self.world.dt / TICK
        ticks = max(ceil(in_a_step - 1e-9), 1)
        record["ease"], record["ticks"] = ease, ticks
        record["share"] = ease if in_a_step == ticks else 1 - (1 - ease) ** (in_a_step / ticks)

    @property
    def target(self) -> Floats:
        """The point that it goes for. Set it to a point, or to a thing to chase; it ends a path."""
        return check.frozen(self._record["target"])

    @target.setter
    def target(self, target: Point | Handle) -> None:
        place = pursuit.set_target(self._scope, "follower", self._row, target, self)
        record = self._record
        record["target"], record["period"], record["directed"] = place, 0, False

    @property
    def direction(self) -> Floats | None:
        """The way that it is steered, as by a stick; its length, up to 1, is the share of `speed`.

        Setting one ends a target, a path or a chase, and any of those makes it None again.
        """
        return check.frozen(self._record["direction"]) if self._record["directed"] else None

    @direction.setter
    def direction(self, direction: Point | None) -> None:
        way, record = (
            (0, 0) if direction is None else check.xy("direction", direction),
            self._record,
        )
        if direction is not None:
            pursuit.stop_chasing(self._scope, "follower", self._row)
            record["period"] = 0
        record["directed"], record["direction"] = direction is not None, way

    def beckon(self, point: Point) -> None:
        """Make a point its target, unless it is chasing something or is steered."""
        chases = pursuit.pursuits_of(self._scope, "follower", self._row, fleeing=False)
        if self.direction is None and not len(chases):
            self.target = point

    def follow_path(self, path: Points, *, period: float = 8) -> None:
        """Send the target round a smooth loop through the points, once every `period` seconds."""
        points = check.points("path", path)
        period = check.number("period", period, LEAST_PERIOD, positive=True)
        if not len(points):
            raise BadValueError("path must have at least one point")
        store = self._scope.store
        pursuit.stop_chasing(self._scope, "follower", self._row)
        self._scope.remove("waypoints", store["waypoints"]["owner"] == self._row)
        store.add("waypoints", len(points), owner=self._row, position=points)
        self._record["period"], self._record["directed"] = period, False

    def add_part(
        self,
        position: Point | None = None,
        *,
        leader: Part | Literal["last"] | None = "last",
        name: str | None = None,
        style: StyleLike = None,
    ) -> Part:
        """Add a part that follows `leader`: the last part by default, or the target if None.

        It starts where its leader is, unless given a position.
        """
        rows, table = self._rows, self._scope.store["follower_parts"]
        if isinstance(leader, str) and leader == "last":
            row = rows[-1] if len(rows) else NONE
        else:
            row = NONE if leader is None else row_in(self._scope, "leader", leader, Part)
            if leader is not None and row not in rows:
                raise BadValueError(f"leader is {leader!r}, which is part of another follower")
        if position is None:
            position = self.target if row == NONE else table["position"][row]
        place = check.point("position", position).copy()
        self._scope.check_name(name)
        part: Part = self._scope.handle(
            "follower_parts", self._add_parts(place[None], style, row)[0]
        )
        self._scope.give_name(name, "follower_parts", part._id)
        return part
