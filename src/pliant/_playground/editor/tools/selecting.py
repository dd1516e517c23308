"""The select tool, with its handles for turning and resizing."""

from collections.abc import Callable, Sequence
from math import radians
from typing import Any

import numpy as np

from pliant import Link, Liquid
from pliant._playground.editor import arranging, things
from pliant._playground.editor.marks import KnobMark, LineMark, Mark, corners, marks_of
from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.endpoints import LooseEnd, knobs
from pliant._playground.editor.viewport import Floats

TURN_STEP, SCALE_STEP = radians(15), 0.1
"""While snapping."""
SCALES = 0.1, 10.0
"""In one drag."""


class SelectTool(Tool):
    name, key = "select", "v"
    hint = "Click or drag a box to select; Shift adds. Drag to move. The knobs turn and resize."
    keeps_to_walls = False

    def handles(self) -> dict[str, Floats]:
        """The middle of the selection, and its knobs. A lone link or particle has none."""
        selection = self.session.selection
        some = arranging.wholes(selection)
        if not some or (len(selection) == 1 and some != selection) or len(some) > 200:
            return {}
        low, high = arranging.box_round(some)
        if len(some) == 1 and (high - low).max() < 3 * self.reach:
            return {}
        top, bottom = (high[1], low[1]) if self.session.viewport.y_up else (low[1], high[1])
        middle, out = (low + high) / 2, np.sign(bottom - top) * self.reach
        turn, size = (middle[0], top - 2.5 * out), (high[0] + self.reach, bottom + out)
        return {"middle": middle, "turn": np.array(turn), "resizing": np.array(size)}

    def _knob_at(self, point: Floats) -> str:
        handles = self.handles()
        near = (k for k in ("turn", "resizing") if things.distance(handles[k], point) < self.reach)
        return next(near, "") if handles else ""

    def press(self, point: Floats, adding: bool) -> None:
        super().press(point, adding)
        session, self._gesture = self.session, object()
        self._groups: list[tuple[list[Any], Floats]] | None = None  # and where each began
        self._knob, self._done, self._shift = self._knob_at(point), complex(1), np.zeros(2)
        if self._knob:
            self._hit, self._loose, self._middle = None, None, self.handles()["middle"]
            return
        self._hit = hit = things.thing_at(self.world, point, self.reach)
        self._bone = things.bone_of(hit.nearest(point)) if getattr(hit, "bones", None) else None
        if self._bone in session.selection:
            self._hit = hit = self._bone
        elif not any(getattr(each, "body", each) is hit for each in session.selection):
            self._bone = None  # the first click is for the whole jelly
        self._kept = session.selection if adding else []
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
        if not self.has_moved:
            return
        if self._knob:
            self._turn_or_resize()
        elif isinstance(self._hit, Liquid) or things.is_ground(
            self._hit, self.session.viewport.home
        ):
            self._hit = None  # it stays put, so this is a box round what lies in it
            self.session.selection = self._kept
        elif self._hit is not None and self._loose is None:
            self._move()

    def _turn_or_resize(self) -> None:
        change = complex(*(self.end - self._middle)) / complex(*(self.start - self._middle))
        angle, scale = float(np.angle(change)), float(np.clip(abs(change), *SCALES))
        if self.grid:
            angle, scale = (
                round(angle / TURN_STEP) * TURN_STEP,
                round(scale / SCALE_STEP) * SCALE_STEP,
            )
        wanted = complex(np.exp(1j * angle)) if self._knob == "turn" else complex(scale)
        if (step := wanted / self._done) != 1:
            more = (
                {"angle": float(np.angle(step))} if self._knob == "turn" else {"scale": abs(step)}
            )
            label, self._done = f"the {self._knob}", wanted
            arranging.transform(self.session, label, self._gesture, about=self._middle, **more)

    def _move(self) -> None:
        if self._groups is None:
            found = things.assemblies(self.world, things.movers(self.world, self.session.selection))
            self._groups = [(group, things.place_of(group[0])) for group in found]
        if not self._groups:
            return
        self._shift, first = self.end - self.start, self._groups[0][1]
        if self.grid:
            self._shift = np.round((first + self._shift) / self.grid) * self.grid - first
        self.session.edit("the move", lambda at: self._put(at.all), self._gesture)

    def _put(self, present: Callable[[list[Any]], list[Any]]) -> None:
        """In the design too, they go to where they are seen to go."""
        for group, place in self._groups or ():
            if there := present(group):
                things.shift(there, place + self._shift - things.place_of(there[0]))

    def hold(self, share: float) -> None:
        self._put(lambda group: [thing for thing in group if not thing.removed])

    def release(self) -> None:
        if self._knob:
            return
        if not self.has_moved:
            if self._hit is not None and not self._kept:
                self.session.selection = [self._bone or self._hit]
        elif self._loose is not None:
            self._loose.connect(self.end)
        elif self._hit is None:
            home = self.session.viewport.home
            boxed = things.selectable_in(self.world, self.start, self.end, home)
            self.session.selection = [*self._kept, *boxed]

    def sketch(self) -> Sequence[Mark]:
        if self._knob:
            return [
                LineMark(np.array([self._middle, self.end]), "sketch"),
                KnobMark(self.end, "sketch"),
            ]
        if self.has_moved and self._loose is not None:
            return self._loose.sketch(self.end)
        if self.has_moved and self._hit is None:
            return [LineMark(corners(self.start, self.end), "hovered", closed=True)]
        return []

    def idle(self) -> Sequence[Mark]:
        if not (handles := self.handles()):
            return []
        middle, turn, size = handles.values()
        stalk = np.array([turn, turn + np.sign(middle - turn) * 2 * self.reach * np.array([0, 1])])
        half = np.full(2, self.reach / 3)
        square = LineMark(corners(size - half, size + half), "selected", closed=True)
        return [LineMark(stalk, "selected"), KnobMark(turn, "sketch"), square]

    def hover(self, point: Floats) -> Sequence[Mark]:
        if knob := self._knob_at(point):
            return [KnobMark(self.handles()[knob], "hovered")]
        thing = things.thing_at(self.world, point, self.reach)
        ends = knobs(thing, self.reach, "hovered") if isinstance(thing, Link) else []
        return [*marks_of(thing, "hovered"), *ends]
