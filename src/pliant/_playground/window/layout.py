"""Where the bars and the stage lie in a window of any size."""

from dataclasses import dataclass

from pygame import Rect

SMALLEST = 600, 440
"""A smaller window is all stage: the scene matters more, and the keys still work."""
ROOMY = 900
"""From this width on, the inspector is open unless it has been closed."""
TOP, TOOLS, TRANSPORT, STATUS, INSPECTOR, KEY_ROW = 44, 88, 44, 26, 276, 30


def scale_for(size: tuple[int, int]) -> float:
    """In quarters, growing with windows larger than about 1800 x 1050."""
    return max(int(4 * min(size[0] / 1440, size[1] / 840)) / 4, 1.0)


@dataclass(frozen=True)
class Layout:
    top: Rect
    tools: Rect
    transport: Rect
    status: Rect
    inspector: Rect
    stage: Rect

    @property
    def bars(self) -> tuple[Rect, ...]:
        return self.top, self.tools, self.transport, self.status, self.inspector

    def rules(self, keys: Rect) -> list[Rect]:
        """The lines between the bars, and above the scene's keys."""
        return [
            self.top.move_to(height=1, bottom=self.top.bottom),
            self.tools.move_to(width=1, right=self.tools.right),
            self.inspector.move_to(width=min(self.inspector.width, 1)),
            *(bar.move_to(height=1) for bar in (self.transport, self.status, keys)),
        ]


def lay_out(size: tuple[int, int], scale: float, has_inspector: bool) -> Layout | None:
    if size[0] < SMALLEST[0] or size[1] < SMALLEST[1]:
        return None
    top, tools, transport, status, inspector = (
        round(length * scale) for length in (TOP, TOOLS, TRANSPORT, STATUS, INSPECTOR)
    )
    width, height = size
    middle, inspector = height - top - transport - status, inspector * has_inspector
    return Layout(
        top=Rect(0, 0, width, top),
        tools=Rect(0, top, tools, middle + transport),
        transport=Rect(tools, top + middle, width - tools, transport),
        status=Rect(0, height - status, width, status),
        inspector=Rect(width - inspector, top, inspector, middle),
        stage=Rect(tools, top, width - tools - inspector, middle),
    )
