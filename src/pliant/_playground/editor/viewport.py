"""Which part of the world is on the stage, and the scale that sizes on it go by."""

from contextlib import suppress
from functools import cached_property
from math import hypot
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pliant import PliantError, Scene, World
from pliant.draw import Camera

Floats: TypeAlias = NDArray[np.float64]
Box: TypeAlias = tuple[float, float, float, float]

GRAVITY = 980
"""In the viewport's units a second squared."""
REACH = 11
"""Pixels from the pointer within which a thing is picked."""
ZOOM_RANGE = 0.05, 50.0
"""As multiples of the zoom that fits the scene."""
LOOK_AHEAD = 180
"""Steps that a scene with neither view nor bounds is run for, to see where it goes."""


def _is_bare(world: World) -> bool:
    return not (len(world.particles) or world.creatures or world.obstacles)


def home_of(scene: Scene) -> Box:
    world = scene.build()
    if box := scene.view or world.bounds:
        return box
    if _is_bare(world):
        scale = hypot(*world.gravity) / GRAVITY or 1.0
        return 0, 0, 800 * scale, 600 * scale
    views = [_round(world)]
    with suppress(PliantError):  # if it blows up, it will say so when it gets there
        for _ in range(12):
            world.step(LOOK_AHEAD // 12)
            views.append(_round(world))
    (left, top, _, _), (_, _, right, bottom) = np.min(views, axis=0), np.max(views, axis=0)
    return float(left), float(top), float(right), float(bottom)


def _round(world: World) -> Box:
    camera = Camera((800, 600))
    camera.fit(world)
    return camera.view


class Viewport:
    def __init__(self, scene: Scene) -> None:
        self._scene, self.y_up = scene, scene.build().y_up
        self._camera = Camera((800, 600), y_up=self.y_up)
        self._margin, self._is_placed = 0, False
        self._fitted: Box | None = None  # what it keeps to as the stage is resized

    @cached_property
    def home(self) -> Box:
        """Finding it may take steps, so it waits until it is needed."""
        return home_of(self._scene)

    @property
    def camera(self) -> Camera:
        if not self._is_placed:
            self._show(self.home)
        return self._camera

    @property
    def shown(self) -> Box:
        view = self.camera.view
        return self._fitted or view

    @property
    def unit(self) -> float:
        """A thousandth of the scene's diagonal, which is a pixel of an 800 x 600 one."""
        left, top, right, bottom = self.home
        return hypot(right - left, bottom - top) / 1000

    @property
    def grid(self) -> float:
        """A round number near 20 units."""
        power = 10 ** np.floor(np.log10(rough := 20 * self.unit))
        return float(
            min(power * np.array([1, 2, 5, 10]), key=lambda step: abs(np.log(step / rough)))
        )

    @property
    def reach(self) -> float:
        return REACH / self.camera.zoom

    @property
    def magnification(self) -> float:
        return self.camera.zoom / self._zoom_for(self.home)

    def resize(self, size: tuple[int, int], margin: int = 0) -> None:
        if (size, margin) != (self._camera.size, self._margin):
            self._camera.size, self._margin = size, margin
            if self._fitted:
                self._show(self._fitted)

    def fit(self, world: World) -> None:
        """The scene's view or its bounds, or else whatever is there now."""
        box = self._scene.view or world.bounds
        self._show(box or (self.home if _is_bare(world) else _round(world)))

    def pan(self, pixels: tuple[float, float]) -> None:
        camera = self.camera
        camera.center = camera.to_world(np.array(camera.size) / 2 - pixels)
        self._fitted = None

    def follow(self, point: Floats, seconds: float) -> None:
        """Only as far as keeps it well within the stage, so that a bounce is no jolt."""
        camera = self.camera
        slack = np.array(camera.size) / camera.zoom * (0.08, 0.36)
        camera.follow(camera.center.clip(point - slack, point + slack), seconds, lag=0.12)
        self._fitted = None

    def zoom(self, factor: float, about: tuple[float, float] | None = None) -> None:
        """The point under the pixel `about`, by default the middle one, stays where it is."""
        camera, now = self.camera, self.magnification
        pixel = np.array(camera.size) / 2 if about is None else about
        held = camera.to_world(pixel)
        camera.zoom *= np.clip(now * factor, min(ZOOM_RANGE[0], now), max(ZOOM_RANGE[1], now)) / now
        camera.center = camera.center + held - camera.to_world(pixel)
        self._fitted = None

    def _zoom_for(self, box: Box) -> float:
        room = np.maximum(np.array(self._camera.size) - 2 * self._margin, 1)
        return float((room / np.subtract(box[2:], box[:2])).min())

    def _show(self, box: Box) -> None:
        self._camera.center, self._camera.zoom = np.add(box[:2], box[2:]) / 2, self._zoom_for(box)
        self._fitted, self._is_placed = box, True
