"""Turns the pointer's presses and moves into the gestures of tools."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from pliant import PliantError
from pliant._playground.editor.marks import Mark, marks_of
from pliant._playground.editor.session import Session
from pliant._playground.editor.tools import TOOLBAR
from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.freehand import FreehandTool
from pliant._playground.editor.viewport import Floats

MOST_MARKED = 100
"""Selected things that are outlined. More would slow the frame."""


class Pointer:
    """Points are in the world. The `second` button is always a knife, and can join in a drag."""

    def __init__(self) -> None:
        self.tools = {kind.name: kind() for group in TOOLBAR for kind in group}
        self.tool = self.tools["grab"]
        self.point: Floats | None = None  # None while it is off the stage
        self.snaps = False
        self._gestures: dict[bool, Tool] = {}
        self._knife = type(self.tools["knife"])()

    def attach(self, session: Session) -> None:
        self._session = session
        for tool in (*self.tools.values(), self._knife):
            tool.session, tool.has_moved = session, False

    @property
    def is_down(self) -> bool:
        return bool(self._gestures)

    @property
    def acting(self) -> Tool:
        """Nothing can be thrown while time stands still, so the hand then moves things."""
        is_stuck = self.tool.name == "grab" and self._session.paused
        return self.tools["select"] if is_stuck else self.tool

    def choose(self, name: str) -> None:
        self.cancel()
        self.tool = self.tools[name]

    def press(self, point: Any, *, second: bool = False, adding: bool = False) -> None:
        self.release(second=second)
        if not self._session.paused:
            self._session.resume_here()
        self.point = np.array(point, float)
        self._gestures[second] = tool = self._knife if second else self.acting
        with self._guarding(second):
            tool.press(self._for(tool, self.point), adding)

    def move(self, point: Any) -> None:
        self.point = np.array(point, float)
        for second, tool in list(self._gestures.items()):
            with self._guarding(second):
                tool.drag(self._for(tool, self.point))
        if self.acting.name == "grab":
            with self._session.notice.reporting():
                for creature in self._session.world.creatures:
                    creature.beckon(self.point)

    def _for(self, tool: Tool, point: Floats) -> Floats:
        bounds, tool.grid = self._session.world.bounds, self._session.viewport.grid * self.snaps
        if tool.grid and tool.keeps_to_walls and not isinstance(tool, FreehandTool):
            point = np.round(point / tool.grid) * tool.grid
        return point.clip(bounds[:2], bounds[2:]) if bounds and tool.keeps_to_walls else point

    def hold(self, share: float) -> None:
        for second, tool in list(self._gestures.items()):
            with self._guarding(second):
                tool.hold(share)

    def release(self, *, second: bool = False) -> None:
        if tool := self._gestures.pop(second, None):
            with self._session.notice.reporting():
                tool.release()

    def cancel(self) -> None:
        while self._gestures:
            with self._session.notice.reporting():
                self._gestures.popitem()[1].cancel()

    def marks(self) -> list[Mark]:
        marks: list[Mark] = []
        with suppress(PliantError):  # what a gesture began on may be gone, as its end will say
            for thing in self._session.selection[:MOST_MARKED]:
                marks += marks_of(thing, "selected")
            for tool in self._gestures.values():
                marks += tool.sketch()
            marks += [mark for tool in self.tools.values() for mark in tool.left_behind()]
            marks += [] if self._gestures else self.acting.idle()
            if self.point is not None and not self._gestures:
                marks += self.acting.hover(self._for(self.acting, self.point))
        return marks

    @contextmanager
    def _guarding(self, second: bool) -> Iterator[None]:
        """A mistake is shown, and ends the gesture."""
        try:
            yield
        except PliantError as error:
            self._session.notice.say(str(error), error=True)
            with suppress(PliantError):
                self._gestures.pop(second).cancel()
