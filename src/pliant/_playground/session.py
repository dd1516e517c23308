"""What the playground does, apart from any window. Points here are in the world's units."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil

import numpy as np

from pliant._errors import PliantError
from pliant._scene import Scene, gallery_names, open_scene
from pliant._world.check import Point
from pliant._world.grab import Grab
from pliant._world.stepping import LONGEST_FRAME
from pliant.draw._camera import View
from pliant.draw._framing import fit

MOUSE = (("drag", "Grab"), ("right drag", "Cut"))
NOTICE_SECONDS = 4.0
FIT_STEPS = 180
"""How far a scene with neither view nor bounds is run ahead, to see where it goes."""


@dataclass(frozen=True)
class Command:
    keys: tuple[str, ...]  # as `pygame.key.name` gives them; the first that is free is shown
    label: str
    run: Callable[["Session"], None]


class Session:
    def __init__(self, source: str | os.PathLike[str]) -> None:
        scene = open_scene(source)
        self._sources: list[Scene | str] = list(gallery_names())
        built_in = scene.name in self._sources and open_scene(scene.name).path == scene.path
        if not built_in:
            self._sources.insert(0, scene)
        self.place = self._sources.index(scene.name) if built_in else 0
        self.running, self.notice, self._notice_left = True, "", 0.0
        self._open(scene)

    def _open(self, scene: Scene) -> None:
        self.scene, self.paused = scene, False
        self._view = scene.view
        self.reset()
        self.y_up = self.world.y_up

    @property
    def scene_count(self) -> int:
        return len(self._sources)

    @property
    def view(self) -> View:
        if self._view is None:
            start = self.scene.build()
            try:
                self._view = fit(start, FIT_STEPS)
            except PliantError:  # it blows up, and will say so when it gets there
                self._view = fit(start, 0)
        return self._view

    def reset(self) -> None:
        self.world, self.notice = self.scene.build(), ""
        self.grab: Grab | None = None
        self.knife: tuple[Point, Point] | None = None  # the line that a release will cut along
        self._pointer = np.zeros(2)

    def switch(self, by: int) -> None:
        self.place = (self.place + by) % len(self._sources)
        source = self._sources[self.place]
        self._open(open_scene(source) if isinstance(source, str) else source)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def single_step(self) -> None:
        self.paused = True
        self._move_hand(1)
        self.world.step()

    def quit(self) -> None:
        self.running = False

    def press(self, key: str) -> None:
        """The scene's keys come before the playground's."""
        with self._reporting():
            if not self.scene.press(self.world, key):
                for command in COMMANDS:
                    if key in command.keys:
                        command.run(self)

    def legend(self) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        """The scene's keys and the playground's, each with what it does."""
        own = self.scene.keys
        general = [
            (free[0], command.label)
            for command in COMMANDS
            if (free := [key for key in command.keys if key not in own])
        ]
        return list(own.items()), [*MOUSE, *general]

    def take_hold(self, point: Point, reach: float) -> None:
        """`reach` lets a thing that is only a few pixels across be picked up."""
        self.let_go()
        self._pointer = np.array(point, float)
        self.grab = self.world.grab(point) or self.world.grab(point, reach=reach)

    def point_at(self, point: Point) -> None:
        self._pointer = np.array(point, float)
        if self.knife is not None:
            self.knife = self.knife[0], point
        for creature in self.world.creatures:
            creature.beckon(point)

    def let_go(self) -> None:
        self._move_hand(1)  # a pin is left where the pointer last was
        if self.grab is not None:
            self.grab.release()
        self.grab = None

    def draw_knife(self, point: Point) -> None:
        self.knife = point, point

    def cut(self) -> None:
        line, self.knife = self.knife, None
        if line is not None:
            with self._reporting():
                self.world.cut(*line)

    def tick(self, seconds: float) -> None:
        self._notice_left -= seconds
        if self._notice_left <= 0 and not self.paused:
            self.notice = ""
        if self.paused:
            return
        # The hand moves in every step of a long frame. If it rested in the last, throws would die.
        seconds = min(seconds, LONGEST_FRAME)
        slices = max(ceil(seconds / self.world.dt), 1) if self.grab else 1
        with self._reporting(pause=True):
            for left in range(slices, 0, -1):
                self._move_hand(1 / left)
                self.world.advance(seconds / slices)

    def _move_hand(self, share: float) -> None:
        if self.grab is not None and not self.grab.removed:
            self.grab.move_to(self.grab.target + share * (self._pointer - self.grab.target))

    @contextmanager
    def _reporting(self, pause: bool = False) -> Iterator[None]:
        try:
            yield
        except PliantError as error:
            self.notice, self._notice_left = str(error), NOTICE_SECONDS
            self.paused |= pause


COMMANDS = (
    Command(("space", "p"), "Pause", Session.toggle_pause),
    Command((".",), "Step", Session.single_step),
    Command(("r",), "Reset", Session.reset),
    Command(("tab", "right"), "Next scene", lambda session: session.switch(1)),
    Command(("shift+tab", "left"), "Previous", lambda session: session.switch(-1)),
    Command(("escape",), "Quit", Session.quit),
)
