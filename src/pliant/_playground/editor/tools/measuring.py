"""The ruler."""

from collections.abc import Sequence
from math import atan2, degrees, hypot

import numpy as np

from pliant._playground.editor.marks import KnobMark, LineMark, Mark, TextMark
from pliant._playground.editor.quantities import unit_names
from pliant._playground.editor.tools.base import Tool


class RulerTool(Tool):
    name, key = "ruler", "6"
    hint = "Drag to measure a length and its slope. It stays until you click with this tool."

    def left_behind(self) -> Sequence[Mark]:
        if not self.has_moved:
            return []
        across, down = self.end - self.start
        rise = degrees(atan2(down if self.session.viewport.y_up else -down, abs(across))) + 0
        words = f"{hypot(across, down):.4g} {unit_names(self.unit)['L']}, {rise:.0f}°"
        ends = np.array([self.start, self.end])
        knobs = [KnobMark(end, "sketch") for end in ends]
        return [LineMark(ends, "sketch"), *knobs, TextMark(ends.mean(axis=0), words, "sketch")]
