"""Checks the options for how a world is shown, and makes its source of frames."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from pliant._base import check
from pliant._base.colors import Color, parse_color
from pliant._export.frame_source import WorldFrames
from pliant._export.pins import without_pins_on_art
from pliant._export.playback import parse_seconds, steps_in
from pliant._export.subjects import world_and_defaults
from pliant._layout.scenery import GRADIENT
from pliant._scene.contrast import background_for
from pliant._world.handles.addresses import checked_address
from pliant._world.handles.scope import scope_of
from pliant._world.world import World
from pliant.draw._palette import BACKGROUND
from pliant.draw._pixels import CLEAR
from pliant.draw._projection import View, parse_view
from pliant.draw._viewing.camera import Camera, parse_pixels
from pliant.draw._viewing.framing import fit
from pliant.draw._viewing.places import place_of

LONGEST_SIDE = 8192
USUAL_SIDE = 800
PIXEL_SIZED = (200, 1600)
"""A view whose longer side lies between these is taken to be in pixels."""
FOLLOW_VIEW_SCALE = 3
"""A following camera with no view or bounds shows so many times what is there at the start."""


@dataclass(frozen=True)
class ViewOptions:
    world: World
    size: tuple[int, int] | None
    view: View | None  # None to fit the motion
    background: Color
    y_up: bool
    follow: list[object] | None
    zoom: float
    title: str
    settle: float  # seconds that the world has yet to run before it is shown

    @classmethod
    def parse(
        cls,
        world: World,
        *,
        size: Any = None,
        view: Any = None,
        background: Any = None,
        y_up: Any = None,
        follow: Any = None,
        zoom: Any = 1,
        title: Any = "",
        settle: Any = 0,
    ) -> Self:
        scope_of(world)
        if isinstance(view, str) and view.strip().lower() == "fit":
            box = None
        else:
            box = world.bounds if view is None else parse_view(view)
        color = background_for(world) if background is None else parse_background(background)
        return cls(
            world if background is None else _on_background(world, color),
            None if size is None else parse_pixels(size, LONGEST_SIDE),
            box,
            color,
            world.y_up if y_up is None else check.flag("y_up", y_up),
            None if follow is None else _parse_follow(world, follow),
            check.number("zoom", zoom, 1e-6, 1e6),
            check.instance("title", title, str),
            parse_seconds(world, settle, "settle"),
        )

    def settled(self) -> Self:
        if not self.settle:
            return self
        world = self.world.copy()
        world.step(steps_in(world, self.settle))
        return replace(self, world=world, settle=0.0)

    def view_for(self, seconds: float) -> View:
        if self.view is not None:
            return self.view
        if self.follow is None:
            return fit(self.world, steps_in(self.world, seconds), bounded=False)
        low, high = np.reshape(fit(self.world, 0, bounded=False), (2, 2))
        half = FOLLOW_VIEW_SCALE * (high - low).max() * np.array([0.5, 0.375])
        return parse_view([*((low + high) / 2 - half), *((low + high) / 2 + half)])

    def size_for(self, view: View, longest: int | None = None) -> tuple[int, int]:
        if self.size is not None:
            return self.size
        width, height = view[2] - view[0], view[3] - view[1]
        extent = max(width, height)
        as_is = not longest and self.view and PIXEL_SIZED[0] <= extent <= PIXEL_SIZED[1]
        scale = 1 if as_is else (longest or USUAL_SIDE) / extent
        return max(round(width * scale), 1), max(round(height * scale), 1)

    def world_frames(self, view: View, size: tuple[int, int], period: float = 0) -> WorldFrames:
        camera = Camera(size, y_up=self.y_up)
        camera.fit(view)
        camera.zoom *= self.zoom
        world = without_pins_on_art(self.world)
        return WorldFrames(world, camera, self.background, self.follow, period, self.title)


def parse_background(background: Any) -> Color:
    if isinstance(background, str) and background.strip().lower() in ("transparent", "none"):
        return CLEAR
    return BACKGROUND if background is None else parse_color("background", background)


def _on_background(world: World, color: Color) -> World:
    """Another colour than the scene's replaces a backdrop. A clear one leaves no scenery at all."""
    kinds = scope_of(world).store["scenery"]["kind"]
    rows = np.flatnonzero((kinds == GRADIENT) | (color[3] < 255))
    if not len(rows) or color == world_and_defaults(world)[1]["background"]:
        return world
    scope_of(world := world.copy()).remove("scenery", rows)
    return world


def _parse_follow(world: World, follow: Any) -> list[object] | None:
    thing = world[follow] if isinstance(follow, str) else follow
    where = checked_address(scope_of(world), "follow", thing)
    place_of("follow", thing)  # which refuses what has no place
    return where
