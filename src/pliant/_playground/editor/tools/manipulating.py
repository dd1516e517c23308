"""The tools that act on what is there: grab, knife and erase."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pliant import Grab, Liquid
from pliant._playground.editor import things
from pliant._playground.editor.design import Site
from pliant._playground.editor.document import HAND
from pliant._playground.editor.marks import LineMark, Mark, corners, marks_of
from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.viewport import Floats


class GrabTool(Tool):
    name, key = "grab", "g"
    hint = "Drag anything, and let go on the move to throw it. A click selects it."
    keeps_to_walls = False
    grab: Grab | None = None

    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        world, self._gesture = self.world, object()
        self._clicked = things.thing_at(world, point, self.reach)
        self.grab = world.grab(point, name=HAND) or world.grab(point, reach=self.reach, name=HAND)
        self._pin: Any = None

    def drag(self, point: Floats) -> None:
        super().drag(point)
        if self.has_moved and self._pin is None and self.grab and not self.grab.removed:
            held = self.grab.particle
            is_pin = held and held.pinned and not things.bone_of(held)
            if held and is_pin and held.body not in self.world.creatures:
                self._pin = held
                self.session.edit("the move", lambda at: None, self._gesture)

    def _keep_move(self, at: Site) -> None:
        """A throw is only play, but a pin stays where it is put."""
        pin = at(self._pin)
        if at.is_design:
            pin.position = pin.position + self.end - self.start
        elif not self.session.document.design.has_run:
            pin.position = self.end

    def hold(self, share: float) -> None:
        if self.grab is not None and not self.grab.removed:
            self.grab.move_to(self.grab.target + share * (self.end - self.grab.target))

    def release(self) -> None:
        self.cancel()
        if not self.has_moved:
            self.session.selection = [self._clicked] if self._clicked else []

    def cancel(self) -> None:
        self.hold(1)  # a pin is left where the pointer last was
        if self.grab is not None:
            self.grab.release()
            if self._pin is not None:
                self.session.edit("the move", self._keep_move, self._gesture)
        self.grab = None


class KnifeTool(Tool):
    name, key = "knife", "k"
    hint = "Drag a line, and let go to cut along it. The right button does this with any tool."
    keeps_to_walls = False

    def release(self) -> None:
        """During a run it is play, as when a catapult's rope is cut."""
        session = self.session
        session.resume_here()
        whole, trial = self.world.state_hash(), self.world.copy()
        trial.cut(self.start, self.end)
        if trial.state_hash() == whole:
            return
        if session.document.design.has_run:
            with session.playing("the cut"):
                self.world.cut(self.start, self.end)
        else:
            session.edit("the cut", lambda at: self.world.cut(self.start, self.end))

    def sketch(self) -> Sequence[Mark]:
        return [LineMark(np.array([self.start, self.end]), "harm")]


class EraseTool(Tool):
    name, key = "erase", "e"
    hint = "Click a thing to remove it, or sweep over several."
    keeps_to_walls = False

    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        self._gesture, self._last = object(), point
        self._erase(point)

    def drag(self, point: Floats) -> None:
        """In strides, so that a quick sweep misses nothing and a shaky click takes one thing."""
        super().drag(point)
        strides = min(int(things.distance(self._last, point) / self.reach), 100)
        for place in np.linspace(self._last, point, strides + 1)[1:]:
            self._last = place
            self._erase(place)

    def _erase(self, point: Floats) -> None:
        thing = things.thing_at(self.world, point, self.reach)
        if thing is None or (
            self.has_moved and things.is_ground(thing, self.session.viewport.home)
        ):
            return

        def edit(at: Site) -> None:
            if isinstance(thing, Liquid):
                at(thing).drain(self._patch(point, at(thing)))
            else:
                things.remove(self.world, at.all([thing]))

        self.session.edit("the erasing", edit, self._gesture)

    def _patch(self, point: Floats, liquid: Liquid) -> Floats:
        half = 2 * max(self.reach, liquid.spacing)
        return corners(point - half, point + half)

    def hover(self, point: Floats) -> Sequence[Mark]:
        if isinstance(thing := things.thing_at(self.world, point, self.reach), Liquid):
            return [LineMark(self._patch(point, thing), "harm", closed=True)]
        return marks_of(thing, "harm")
