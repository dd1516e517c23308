"""The tools that act on what is there: grab, select, knife and erase."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pliant import Grab, Link, Liquid
from pliant._playground.editor import things
from pliant._playground.editor.document import HAND
from pliant._playground.editor.marks import LineMark, Mark, corners, marks_of
from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.endpoints import LooseEnd, knobs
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
        self._is_edit = False

    def drag(self, point: Floats) -> None:
        super().drag(point)
        if self.has_moved and not self._is_edit and self.grab and not self.grab.removed:
            held = self.grab.particle
            self._is_edit = bool(held and held.pinned and held.body not in self.world.creatures)
            self._note_move()

    def _note_move(self) -> None:
        """A throw is only play, but a pin stays where it is put."""
        if self._is_edit:
            self.session.note_edit("the move", self.session.document.state(), self._gesture)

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
            self._note_move()
        self.grab = None


class SelectTool(Tool):
    name, key = "select", "v"
    hint = "Click to select, or drag a box. Drag to move, or to reconnect a link's end. Shift adds."
    keeps_to_walls = False

    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        session, self._gesture = self.session, object()
        self._hit = hit = things.thing_at(self.world, point, self.reach)
        self._kept = session.selection if adding else []
        self._places: dict[Any, Floats] | None = None
        if adding and hit in self._kept:
            session.selection, self._hit = [each for each in self._kept if each is not hit], None
            self._kept = session.selection
        elif hit is None:
            session.selection = self._kept
        elif hit not in session.selection:
            session.selection = [*self._kept, hit]
        is_one_link = isinstance(hit, Link) and session.selection == [hit]
        self._loose = LooseEnd(session, hit, point) if is_one_link else None

    def drag(self, point: Floats) -> None:
        super().drag(point)
        if self.has_moved and isinstance(self._hit, Liquid):
            self._hit = None  # it cannot be moved, so this is a box round what lies in it
        if self.has_moved and self._hit is not None and self._loose is None:
            if self._places is None:
                movers = things.movers(self.world, self.session.selection)
                self._places = {thing: things.place_of(thing) for thing in movers}
            if self._places:
                with self.session.editing("the move", self._gesture):
                    self.hold(1)

    def hold(self, share: float) -> None:
        for thing, place in (self._places or {}).items():
            if not thing.removed:
                things.put(thing, place + self.end - self.start)

    def release(self) -> None:
        if not self.has_moved:
            if self._hit is not None and not self._kept:
                self.session.selection = [self._hit]
        elif self._loose is not None:
            self._loose.connect(self.end)
        elif self._hit is None:
            boxed = things.things_in(self.world, self.start, self.end)
            self.session.selection = [*self._kept, *boxed]

    def sketch(self) -> Sequence[Mark]:
        if self.has_moved and self._loose is not None:
            return self._loose.sketch(self.end)
        if self.has_moved and self._hit is None:
            return [LineMark(corners(self.start, self.end), "hovered", closed=True)]
        return []

    def hover(self, point: Floats) -> Sequence[Mark]:
        thing = things.thing_at(self.world, point, self.reach)
        ends = knobs(thing, self.reach, "hovered") if isinstance(thing, Link) else []
        return [*marks_of(thing, "hovered"), *ends]


class KnifeTool(Tool):
    name, key = "knife", "k"
    hint = "Drag a line, and let go to cut along it. The right button does this with any tool."
    keeps_to_walls = False

    def release(self) -> None:
        session = self.session
        session.resume_here()
        before, whole = session.document.state(), self.world.state_hash()
        self.world.cut(self.start, self.end)
        if self.world.state_hash() != whole:
            session.note_edit("the cut", before)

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
        if (thing := things.thing_at(self.world, point, self.reach)) is not None:
            with self.session.editing("the erasing", self._gesture):
                if isinstance(thing, Liquid):
                    thing.drain(self._patch(point, thing))
                else:
                    things.remove(self.world, [thing])

    def _patch(self, point: Floats, liquid: Liquid) -> Floats:
        half = 2 * max(self.reach, liquid.spacing)
        return corners(point - half, point + half)

    def hover(self, point: Floats) -> Sequence[Mark]:
        if isinstance(thing := things.thing_at(self.world, point, self.reach), Liquid):
            return [LineMark(self._patch(point, thing), "harm", closed=True)]
        return marks_of(thing, "harm")
