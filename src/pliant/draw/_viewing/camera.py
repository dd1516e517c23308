"""A camera that a program can move, zoom and send after things."""

from math import exp
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point, Points
from pliant._errors import BadValueError
from pliant._world.handles.handle import Handle, Handles
from pliant._world.handles.scope import scope_of
from pliant._world.world import World
from pliant.draw._projection import Projection, View, parse_view
from pliant.draw._viewing.framing import fit
from pliant.draw._viewing.places import place_of

LAG = 0.25
"""Seconds in which a following camera closes all but 1/e of the gap."""
MOST_OFFSET = 0.25
"""The furthest that what it follows gets from the middle, as a share of the view."""


def parse_pixels(size: Any, longest: int = 2**15) -> tuple[int, int]:
    sides = check.vector("size", size, 2, "two whole numbers, (width, height)")
    if (sides % 1).any() or sides.min() < 1 or sides.max() > longest:
        wanted = f"two whole numbers from 1 to {longest}"
        raise BadValueError(f"size must be {wanted}, not {check.show(size)}")
    return int(sides[0]), int(sides[1])


class Camera:
    """Which part of a world fills a picture of `size` pixels. `zoom` is pixels to a unit.

    >>> camera = Camera((800, 600), center=(0, 0), zoom=100, y_up=True)
    >>> camera.to_screen((1, 1))
    array([500., 200.])
    """

    def __init__(
        self, size: Point, *, center: Point | None = None, zoom: float = 1, y_up: bool = False
    ) -> None:
        self.size, self.zoom, self._y_up = size, zoom, check.flag("y_up", y_up)
        self.center = self._extent / 2 if center is None else center

    @property
    def size(self) -> tuple[int, int]:
        """Of the picture, in pixels. Set it when the window is resized."""
        return self._size

    @size.setter
    def size(self, size: Point) -> None:
        self._size = parse_pixels(size)

    @property
    def center(self) -> Floats:
        """The point of the world in the middle of the picture."""
        return self._center

    @center.setter
    def center(self, center: Point) -> None:
        self._center = check.frozen(check.point("center", center))

    @property
    def zoom(self) -> float:
        """Pixels in a unit of the world."""
        return self._zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        self._zoom = check.number("zoom", zoom, positive=True)

    @property
    def view(self) -> View:
        """What is in the picture, as `(min_x, min_y, max_x, max_y)`."""
        (x, y), (across, down) = self._center.tolist(), (self._extent / 2).tolist()
        return x - across, y - down, x + across, y + down

    @property
    def _extent(self) -> Floats:
        return np.array(self._size, np.float64) / self._zoom

    @property
    def _projection(self) -> Projection:
        dot = Projection.showing((0, 0, *self._size), self._size).dot
        middle = complex(*self._size) / 2
        return Projection(complex(*self._center), middle, self._zoom, dot, self._y_up)

    def fit(self, view: World | tuple[float, float, float, float]) -> None:
        """Show all of a box, or of a world: its bounds, or else what is in it now."""
        box = fit(view, 0) if isinstance(view, World) else parse_view(view)
        shown = Projection.showing(box, self._size)
        self.center, self.zoom = (shown.center.real, shown.center.imag), shown.scale

    def follow(self, thing: Any, seconds: float, *, lag: float = LAG, within: Any = None) -> None:
        """Ease toward a thing or a point for a frame of `seconds`, never losing sight of it.

        It stays `within` a box, such as the world's bounds, along each axis where it fits.
        """
        goal, seconds = place_of("thing", thing), check.number("seconds", seconds, 0)
        kept = exp(-seconds / lag) if (lag := check.number("lag", lag, 0)) else 0.0
        leash = MOST_OFFSET * self._extent
        center = goal + np.clip((self._center - goal) * kept, -leash, leash)
        if within is not None:
            low, high = np.reshape(parse_view(within), (2, 2))
            inset = np.minimum(self._extent, high - low) / 2
            center = center.clip(low + inset, high - inset)
        self.center = center

    def to_screen(self, points: Any) -> Floats:
        """The pixels, from the top left, at which a point, `(n, 2)` points or a thing is drawn."""
        if isinstance(points, Handle | Handles):
            points = place_of("points", points)
        arms = (_one_or_many("points", points) - self._center) * self._axes
        return check.frozen(arms + np.array(self._size) / 2)

    def to_world(self, pixels: Point | Points) -> Floats:
        """The points of the world under pixels, such as the mouse's."""
        arms = _one_or_many("pixels", pixels) - np.array(self._size) / 2
        return check.frozen(self._center + arms / self._axes)

    @property
    def _axes(self) -> Floats:
        return np.array([self._zoom, -self._zoom if self._y_up else self._zoom])

    def __repr__(self) -> str:
        return f"Camera({self._size}, center={tuple(self._center.tolist())}, zoom={self._zoom:g})"


def _one_or_many(name: str, value: Any) -> Floats:
    many = hasattr(value, "__len__") and not (len(value) and np.isscalar(value[0]))
    return check.points(name, value) if many else check.point(name, value)


def projection_for(world: World, camera: Any) -> Projection:
    """Checks the arguments that the adapters share."""
    scope_of(world)
    return check.instance("camera", camera, Camera)._projection
