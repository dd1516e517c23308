"""Where a world's points fall in a picture."""

from dataclasses import dataclass
from typing import Any, Self, TypeAlias

from pliant._base import check
from pliant._layout.drawing import NOMINAL_DIAGONAL

View: TypeAlias = check.Box


def parse_view(view: Any) -> View:
    return check.box("view", view)


@dataclass(frozen=True)
class Projection:
    center: complex  # the point of the world in the middle of the picture
    middle: complex  # of the picture
    scale: float  # pixels in a unit of the world
    dot: float  # the size in pixels of the default look's finest detail
    y_up: bool = False

    @classmethod
    def showing(cls, view: View, size: tuple[int, int], y_up: bool = False) -> Self:
        """All of the view, centred, at one scale on both axes."""
        low, high = complex(*view[:2]), complex(*view[2:])
        extent = high - low
        scale = min(size[0] / extent.real, size[1] / extent.imag)
        dot = max(abs(extent) * scale / NOMINAL_DIAGONAL, 0.5)
        return cls((low + high) / 2, complex(*size) / 2, scale, dot, y_up)

    def pixel_at(self, point: complex) -> complex:
        arm = point - self.center
        return (arm.conjugate() if self.y_up else arm) * self.scale + self.middle
