"""The tools for characters: walker, text and bone."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pliant import Bone, Jelly, PliantError, Walker
from pliant._playground.editor import things
from pliant._playground.editor.design import Site
from pliant._playground.editor.fields import (
    ChoiceField,
    InspectorField,
    SliderField,
    TextField,
    attribute,
)
from pliant._playground.editor.marks import LineMark, Mark, corners
from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.freehand import FreehandTool
from pliant._playground.editor.viewport import Floats


class HeightTool(Tool):
    """A click makes it at its usual height, and a drag as high as the drag."""

    usual: float

    @property
    def height(self) -> float:
        drawn = abs(float(self.end[1] - self.start[1]))
        return drawn if drawn > 3 * self.reach else self.usual * self.unit

    def sketch(self) -> Sequence[Mark]:
        return [LineMark(corners(self.start, self.end), "sketch", closed=True)]


class WalkerTool(HeightTool):
    name, key = "walker", "2"
    hint = "Click for an animal that walks to the pointer, or drag up or down for its height."
    preset = "biped"

    @property
    def usual(self) -> float:  # type: ignore[override]
        return float(Walker.presets()[self.preset]["size"])

    def release(self) -> None:
        place = (self.start + self.end) / 2
        self.make(
            self.preset, lambda: Walker(self.world, place, preset=self.preset, size=self.height)
        )

    def options(self) -> list[InspectorField]:
        return [ChoiceField("Animal", *attribute(self, "preset"), tuple(Walker.presets()))]


class TextTool(HeightTool):
    name, key = "text", "3"
    hint = "Type a word at the right. Then click where it starts, or drag for its height."
    words, frequency, usual = "Hello", 1.5, 130.0

    def release(self) -> None:
        if not self.words.strip():
            raise PliantError("Type a word first, at the right")
        up = 1 if self.session.viewport.y_up else -1
        middle = (self.start[1] + self.end[1]) / 2
        corner = min(self.start[0], self.end[0]), middle + up * self.height / 2
        options: dict[str, Any] = {"position": corner, "size": self.height, "hold": self.frequency}
        self.make("text", lambda: Jelly.from_text(self.world, self.words[:40], **options))

    def options(self) -> list[InspectorField]:
        hold = SliderField("Hold", *attribute(self, "frequency"), 0, 5, unit=" Hz")
        return [TextField("Text", *attribute(self, "words")), hold]


class BoneTool(FreehandTool):
    name, key = "bone", "4"
    hint = "Draw round part of a jelly to make it stiff. A selected bone becomes its parent."

    def release(self) -> None:
        outline = np.array(self.closed(np.array([*self._stroke, self.end]))[0])
        within = things.things_in(self.world, outline.min(axis=0), outline.max(axis=0))
        under = things.solids_at(self.world, outline.mean(axis=0), self.reach)
        jelly = next((each for each in (*under, *within) if isinstance(each, Jelly)), None)
        if jelly is None:
            raise PliantError("Draw round part of a jelly")
        chosen = self.session.selection
        parent = next((b for b in chosen if isinstance(b, Bone) and b.body is jelly), None)

        def edit(at: Site) -> Bone:
            at.bring_together(jelly, None)
            ring: Floats = np.array([at.place(jelly, point) for point in outline])
            return at(jelly).add_bone(ring, parent=at(parent))

        self.session.selection = [self.session.edit("the new bone", edit)]

    def options(self) -> list[InspectorField]:
        return []
