"""A world, a camera and a background: all that it takes to draw any moment."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Protocol

from pliant._base.colors import Color
from pliant._export import looping
from pliant._export.pins import without_pins_on_art
from pliant._export.playback import Playback, steps_in
from pliant._world.handles.addresses import find
from pliant._world.handles.scope import scope_of
from pliant._world.world import World
from pliant.draw._painters.canvas import Pixels
from pliant.draw._pixels import render_pixels
from pliant.draw._projection import Projection
from pliant.draw._viewing.camera import Camera


class FrameSource(Protocol):
    """What a writer needs. Frames are drawn as they are asked for, and may be asked for again."""

    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def background(self) -> Color: ...
    def frames(self, moments: Iterable[float]) -> Iterator[Pixels]: ...


@dataclass(frozen=True)
class Pose:
    world: World
    projection: Projection
    overlay: World | None = None  # to be cross-faded in
    share: float = 0.0  # of the overlay


@dataclass(frozen=True)
class WorldFrames:
    world: World
    camera: Camera
    background: Color
    follow: list[object] | None = None  # an address, which holds in every copy of the world
    period: float = 0.0  # of a seamless loop, or 0
    title: str = ""

    @property
    def size(self) -> tuple[int, int]:
        return self.camera.size

    def poses(self, moments: Iterable[float]) -> Iterator[Pose]:
        """Each is valid until the next is yielded."""
        playback, next_lap = CameraPlayback(self), CameraPlayback(self)
        blender = looping.LoopBlender()
        for moment in moments:
            pose = playback.seek(moment)
            if self.period and (share := looping.end_weight(moment, self.period)):
                end = next_lap.seek(moment + self.period)
                here, there = pose.projection.center, end.projection.center
                projection = replace(pose.projection, center=here + (there - here) * share)
                between = blender.mixed(pose.world, end.world, share)
                overlay = end.world if between is None else None
                pose = Pose(pose.world if between is None else between, projection, overlay, share)
            yield pose

    def frames(self, moments: Iterable[float]) -> Iterator[Pixels]:
        for pose in self.poses(moments):
            pixels = render_pixels(pose.world, pose.projection, self.size, self.background)
            if pose.overlay is not None:
                overlay = render_pixels(pose.overlay, pose.projection, self.size, self.background)
                pixels = looping.dissolved(pixels, overlay, pose.share)
            yield pixels


class CameraPlayback:
    """One run of the world. The camera moves once a step, so the frame rate does not affect it."""

    def __init__(self, source: WorldFrames) -> None:
        self._source, self._camera = source, copy(source.camera)
        self._playback = Playback(source.world)
        self._steps = 0
        self._follow(lag=0)
        self._before = self._camera.center

    def seek(self, moment: float) -> Pose:
        dt = self._source.world.dt
        while self._source.follow and self._steps < steps_in(self._source.world, moment):
            self._steps, self._before = self._steps + 1, self._camera.center
            self._playback.seek(self._steps * dt)
            self._follow()
        projection = self._camera._projection
        lag = complex(*self._before) - projection.center
        center = projection.center + lag * max(self._steps - moment / dt, 0)
        world = without_pins_on_art(self._playback.seek(moment), in_place=True)  # a cue may pin
        return Pose(world, replace(projection, center=center))

    def _follow(self, **options: float) -> None:
        world = self._playback.world
        if (thing := find(scope_of(world), self._source.follow)) is not None:
            self._camera.follow(thing, world.dt, within=world.bounds, **options)
