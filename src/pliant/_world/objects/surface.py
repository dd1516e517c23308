"""What particles, bodies and obstacles share: how they meet other things."""

from typing import Any

from pliant._base import check
from pliant._layout.tables import ALL_LAYERS, DEFAULT_FRICTION
from pliant._world.handles.scope import Scope


def parse_friction(value: Any, count: int = 1) -> Any:
    return DEFAULT_FRICTION if value is None else check.numbers("friction", value, count, 0)


def parse_bits(name: str, value: Any) -> int:
    """A set of 32 layers. A negative number is a complement, as `~4` is every layer but one."""
    return check.whole(name, value, -ALL_LAYERS - 1, ALL_LAYERS) & ALL_LAYERS


def surface_columns(
    count: int, radius: Any, friction: Any, restitution: Any, layer: Any, mask: Any
) -> dict[str, Any]:
    return {
        "radius": check.numbers("radius", radius, count, 0),
        "friction": parse_friction(friction, count),
        "restitution": check.numbers("restitution", restitution, count, 0, 1),
        "layer": parse_bits("layer", layer),
        "mask": parse_bits("mask", mask),
    }


def set_surface(scope: Scope, table: str, rows: Any, column: str, value: Any) -> None:
    store = scope.store
    if (store[table][column][rows] != value).any():
        store[table][column][rows] = value
        store[table]["teleported"][rows] = True  # it may now meet what it lay inside
        store.replan(table, rows)


class Collidable:
    """Two things collide if each one's `layer` has a bit in the other's `mask`."""

    _scope: Scope

    def _surface_rows(self) -> tuple[str, Any]:
        """The table and rows that hold its surface."""
        return self._table, [self._row]  # type: ignore[attr-defined]

    def _get(self, column: str) -> Any:
        table, rows = self._surface_rows()
        return self._scope.store[table][column][rows].max(initial=-1).item()

    def _set(self, column: str, value: Any) -> None:
        set_surface(self._scope, *self._surface_rows(), column, value)

    @property
    def friction(self) -> float:
        """Its coefficient of friction. Set None for the world's."""
        given = self._get("friction")
        return float(self._scope.store.settings["friction"] if given < 0 else given)

    @friction.setter
    def friction(self, friction: float | None) -> None:
        self._set("friction", parse_friction(friction))

    @property
    def restitution(self) -> float:
        """The share of the speed of an impact that the bounce gives back."""
        return float(self._get("restitution"))

    @restitution.setter
    def restitution(self, restitution: float) -> None:
        self._set("restitution", check.number("restitution", restitution, 0, 1))

    @property
    def stickiness(self) -> float:
        """The most force with which it holds on to each thing that it touches."""
        return float(self._get("stickiness"))

    @stickiness.setter
    def stickiness(self, stickiness: float) -> None:
        self._set("stickiness", check.number("stickiness", stickiness, 0))

    @property
    def layer(self) -> int:
        """The layers that it is on, as bits."""
        return int(self._get("layer"))

    @layer.setter
    def layer(self, layer: int) -> None:
        self._set("layer", parse_bits("layer", layer))

    @property
    def mask(self) -> int:
        """The layers that it meets, as bits. Two things collide if each has the other's layer."""
        return int(self._get("mask"))

    @mask.setter
    def mask(self, mask: int) -> None:
        self._set("mask", parse_bits("mask", mask))


class Surface(Collidable):
    """What is made of particles."""

    @property
    def drops_through(self) -> bool:
        """Whether it passes one-way obstacles from every side. It finishes any passage begun."""
        table, rows = self._surface_rows()
        return bool(self._scope.store[table]["drops_through"][rows].any())

    @drops_through.setter
    def drops_through(self, drops_through: bool) -> None:
        drops, (table, rows) = check.flag("drops_through", drops_through), self._surface_rows()
        column = self._scope.store[table]["drops_through"]
        if (column[rows] != drops).any():
            column[rows] = drops
            self._scope.store.wake(rows)


class Rounded(Collidable):
    """A thing whose thickness is its `radius`. For a blob or a wheel, `radius` is the size."""

    @property
    def radius(self) -> float:
        """How far its surface lies from its points."""
        return float(self._get("radius"))

    @radius.setter
    def radius(self, radius: float) -> None:
        self._set("radius", check.number("radius", radius, 0))


class HasRadius(Rounded, Surface):
    """The same, for what is made of particles."""
