"""Water, honey and goo."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base import check
from pliant._base.check import Floats, Ints, Point, Points
from pliant._base.colors import Color, color_of, parse_color, rgba_of
from pliant._bodies.liquid_layout import (
    MATERIALS,
    choose_density,
    choose_spacing,
    lay_liquid,
)
from pliant._bodies.liquid_sources import Drain, Emitter, parse_jet_color, parse_width
from pliant._errors import BadValueError
from pliant._layout.shapes import COLOR_UNIT
from pliant._store.column_ranges import MOST_LIQUID_PARTICLES
from pliant._world.handles.columns import Column, LiveColumn
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import scope_of
from pliant._world.objects.surface import parse_bits
from pliant._world.queries.liquids import are_in
from pliant._world.style import Style, StyleLike, parse_style
from pliant._world.world import World

LEAST_LIMIT = 20_000


def _share(name: str, value: Any) -> float:
    return check.number(name, value, 0, 1)


def _limit(name: str, value: Any) -> int:
    return check.whole(name, value, 0, MOST_LIQUID_PARTICLES)


class Liquid(Handle, table="liquids"):
    """A liquid, which fills an outline, clear of whatever is there. With none it starts empty.

    Each particle stands for a square of side `spacing`, which all of a world's liquids share.
    `density` is mass for each area. `material` is `"water"`, `"oil"`, `"honey"` or `"goo"`, and
    gives the defaults of `viscosity`, `cohesion` and `color`.

    >>> world = World(bounds=(0, 0, 200, 100))
    >>> water = Liquid(world, [(0, 0), (50, 0), (50, 100), (0, 100)], spacing=5)
    >>> world.step(300)
    >>> len(water.positions), bool(water.positions[:, 1].min() > 70)
    (200, True)
    """

    spacing = Column[float]("The side of the square that a particle stands for.")
    density = LiveColumn[float]("Its mass for each area.", check.above_zero)
    viscosity = LiveColumn[float]("From 0 for water to 1 for the thickest.", _share)
    cohesion = LiveColumn[float]("How well it holds together and clings, from 0 to 1.", _share)
    limit = LiveColumn[int]("The number of particles at which its emitters pause.", _limit)
    layer = LiveColumn[int]("The layers that it is on, as bits.", parse_bits)
    mask = LiveColumn[int]("The layers that it meets, as bits. Liquids always meet.", parse_bits)
    asleep = Column[bool]("Whether it has come to rest, and is passed over until disturbed.")

    def __init__(
        self,
        world: World,
        outline: Points | None = None,
        *,
        spacing: float | None = None,
        density: float | None = None,
        material: str = "water",
        viscosity: float | None = None,
        cohesion: float | None = None,
        color: Any = None,
        velocity: Point = (0, 0),
        limit: int | None = None,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        scope, kind = scope_of(world), MATERIALS[check.choice("material", material, MATERIALS)]
        spacing, styled = choose_spacing(scope, spacing, outline), parse_style(style)
        color = (styled and styled.color) or kind.color if color is None else color
        columns = {
            "spacing": spacing,
            "density": choose_density(scope, density, spacing, kind),
            "viscosity": _share("viscosity", kind.viscosity if viscosity is None else viscosity),
            "cohesion": _share("cohesion", kind.cohesion if cohesion is None else cohesion),
            "color": rgba_of(parse_color("color", color)),
            "layer": parse_bits("layer", layer),
            "mask": parse_bits("mask", mask),
        }
        with scope.making(self, "liquids", name, style, **columns):
            count = 0 if outline is None else self.fill(outline, velocity=velocity)
            if outline is not None and not count:
                raise BadValueError(f"outline has no free room for liquid of spacing {spacing:g}")
            self.limit = (
                min(max(2 * count, LEAST_LIMIT), MOST_LIQUID_PARTICLES) if limit is None else limit
            )

    @property
    def _woken(self) -> Any:
        """A sleeping liquid notices a change for itself, and then wakes what lies in it."""
        return np.empty(0, np.intp)

    @property
    def _rows(self) -> Ints:
        return np.flatnonzero(self._scope.store["liquid_particles"]["liquid"] == self._row)

    def _read(self, column: str) -> Floats:
        return check.frozen(self._scope.store["liquid_particles"][column][self._rows])

    @property
    def positions(self) -> Floats:
        """`(n, 2)`: where its particles are, oldest first."""
        return self._read("position")

    @property
    def velocities(self) -> Floats:
        """`(n, 2)`. Set it to one for all, or to one for each."""
        return self._read("velocity")

    @velocities.setter
    def velocities(self, velocities: Points | Point) -> None:
        rows = self._rows
        values = _one_or_each("velocities", velocities, len(rows))
        self._scope.store["liquid_particles"]["velocity"][rows] = values
        self._scope.store.wake_liquids()

    @property
    def color(self) -> Color:
        """The colour of what is added to it. Setting it also dyes all that is there."""
        return color_of(int(self._record["color"]))

    @color.setter
    def color(self, color: Any) -> None:
        self._record["color"] = rgba = rgba_of(parse_color("color", color))
        self._scope.store["liquid_particles"]["color"][self._rows] = rgba

    @property
    def colors(self) -> NDArray[np.uint8]:
        """`(n, 4)`: each particle's red, green, blue and alpha, as mixing has left them."""
        packed = self._scope.store["liquid_particles"]["color"][self._rows]
        colors = np.rint(packed.view(np.uint16).reshape(-1, 4) / COLOR_UNIT).astype(np.uint8)
        colors.flags.writeable = False
        return colors

    @property
    def style(self) -> Style | None:
        """How it is drawn. Setting one with a new colour dyes it, as `color` does."""
        return super().style

    @style.setter
    def style(self, style: StyleLike) -> None:
        before = self.style
        Handle.style.fset(self, style)  # type: ignore[attr-defined]
        if (color := self.style and self.style.color) and color != (before and before.color):
            self.color = color

    @property
    def area(self) -> float:
        """The area that its particles stand for."""
        return len(self._rows) * self.spacing**2

    @property
    def mass(self) -> float:
        """Its area times its density."""
        return self.area * self.density

    def _fittings(self, table: str) -> list[Any]:
        rows = np.flatnonzero(self._scope.store[table]["owner"] == self._row)
        return [self._scope.handle(table, row) for row in rows]

    @property
    def emitters(self) -> list[Emitter]:
        """In the order made."""
        return self._fittings("emitters")

    @property
    def drains(self) -> list[Drain]:
        """In the order made."""
        return self._fittings("drains")

    def _rows_in(self, region: Any) -> Ints:
        rows, positions = self._rows, self._scope.store["liquid_particles"]["position"]
        return rows[are_in(self._scope, region, positions[rows])]

    def count_in(self, region: Any) -> int:
        """How many of its particles are in a sensor, an outline or `(min_x, min_y, max_x, max_y)`.

        For a body or a solid obstacle it is what that holds, as a cup does: those within its
        convex hull, or for an open obstacle, within its line once the ends are joined.

        >>> world = World()
        >>> cup = world.add_obstacle([(0, 0), (0, 50), (40, 50), (40, 0)], closed=False)
        >>> water = Liquid(world, [(0, 30), (40, 30), (40, 50), (0, 50)], spacing=5)
        >>> water.count_in(cup), water.count_in((0, 40, 20, 50))
        (32, 8)
        """
        return len(self._rows_in(region))

    def drain(self, region: Any = None) -> int:
        """Take away the particles that `count_in` would count, or all. Returns how many went."""
        store, rows = self._scope.store, self._rows if region is None else self._rows_in(region)
        if len(rows):
            kept = np.delete(store["liquid_particles"].rows, rows)
            store["liquid_particles"].resize(len(kept))
            store["liquid_particles"].rows[:] = kept
            store.wake_liquids()
            store.wake()  # what it bore may no longer be near any liquid
        return len(rows)

    def add(
        self, positions: Points, *, velocity: Points | Point = (0, 0), color: Any = None
    ) -> None:
        """Add particles at these places, which should be about a `spacing` apart."""
        places, store = check.points("positions", positions), self._scope.store
        if len(places) + len(store["liquid_particles"]) > MOST_LIQUID_PARTICLES:
            raise BadValueError(
                f"a world can hold at most {MOST_LIQUID_PARTICLES:,} particles of liquid"
            )
        columns = {
            "position": places,
            "previous": places,
            "velocity": _one_or_each("velocity", velocity, len(places)),
            "color": self._record["color"]
            if color is None
            else rgba_of(parse_color("color", color)),
        }
        store["liquid_particles"].append(len(places), columns | {"liquid": self._row})
        store.wake_liquids()

    def fill(self, outline: Points, *, velocity: Point = (0, 0), color: Any = None) -> int:
        """Fill an outline, clear of whatever is there. Returns how many particles that took."""
        places = lay_liquid(self._scope, outline, self.spacing, self.mask, self.layer)
        self.add(places, velocity=check.point("velocity", velocity), color=color)
        return len(places)

    def add_emitter(
        self,
        position: Point,
        *,
        velocity: Point = (0, 0),
        width: float | None = None,
        color: Any = None,
        open: bool = True,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Emitter:
        """A tap, which pours a jet of this `width`: by default three spacings."""
        columns = {
            "position": check.point("position", position),
            "velocity": check.point("velocity", velocity),
            "width": 3 * self.spacing if width is None else parse_width(width, self.spacing),
            "color": parse_jet_color(color),
            "open": check.flag("open", open),
        }
        return self._scope.add_one("emitters", name, style, owner=self._row, **columns)  # type: ignore[no-any-return]

    def add_drain(
        self, box: Any, *, open: bool = True, name: str | None = None, style: StyleLike = None
    ) -> Drain:
        """Take away whatever of it enters `(min_x, min_y, max_x, max_y)`."""
        low, high = np.reshape(check.box("box", box, any_corners=True), (2, 2))
        columns = {
            "position": (low + high) / 2,
            "size": high - low,
            "open": check.flag("open", open),
        }
        return self._scope.add_one("drains", name, style, owner=self._row, **columns)  # type: ignore[no-any-return]


def _one_or_each(name: str, value: Any, count: int) -> Floats:
    if hasattr(value, "__len__") and len(value) == 2 and not hasattr(value[0], "__len__"):
        return check.point(name, value)
    return check.points(name, value, count)
