"""What every tool has."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

import pliant
from pliant._playground.editor.fields import ChoiceField, InspectorField, attribute
from pliant._playground.editor.marks import Mark
from pliant._playground.editor.session import Session
from pliant._playground.editor.things import distance
from pliant._playground.editor.viewport import Floats

AREA_OF_UNIT_MASS = 6400
"""In the viewport's units squared."""

HUES = ("#ff7066", "#2dc8b2", "#ffbe48", "#54a4ff", "#f07abe", "#92d054", "#a484ff")
WOODS = ("#dea462", "#c88a54", "#e8bc7c")
_MATERIALS = {
    pliant.Blob: ("rubber", "jelly", "slime"),
    pliant.Jelly: ("rubber", "jelly", "slime", "clay"),
    pliant.Rope: ("rubber", "silk", "steel cable"),
    pliant.Cloth: ("rubber", "silk"),
    pliant.Rigid: ("rubber", "wood", "stone", "metal", "ice"),
}


def materials_for(kind: type) -> tuple[str, ...]:
    """Those that such a body could be made of."""
    return _MATERIALS.get(kind, ())


class Tool:
    """A gesture is `press`, any number of `drag`s, and `release` or `cancel`.

    Points are in the world. A tool keeps its options from one session to the next.
    """

    name: ClassVar[str]
    key: ClassVar[str]
    hint: ClassVar[str]
    keeps_to_walls: ClassVar[bool] = True  # whether the pointer is taken to stop at them
    session: Session
    grid = 0.0  # the step that it snaps to, if any

    def __init__(self) -> None:
        self.start = self.end = np.zeros(2)
        self.has_moved = False  # far enough to be a drag, and not a click

    @property
    def world(self) -> pliant.World:
        return self.session.world

    @property
    def unit(self) -> float:
        return self.session.viewport.unit

    @property
    def reach(self) -> float:
        return self.session.viewport.reach

    def press(self, point: Floats, adding: bool) -> None:
        self.start = self.end = point
        self.has_moved = False

    def drag(self, point: Floats) -> None:
        self.end = point
        self.has_moved |= bool(distance(self.start, point) > self.reach / 2)

    def hold(self, share: float) -> None:
        """Called before each slice of a frame's time, with its share of what is left."""

    def release(self) -> None:
        pass

    def cancel(self) -> None:
        pass

    def sketch(self) -> Sequence[Mark]:
        """What the gesture under way shows."""
        return []

    def hover(self, point: Floats) -> Sequence[Mark]:
        """What a press here would act on."""
        return []

    def idle(self) -> Sequence[Mark]:
        """What it shows while it is in hand, between gestures."""
        return []

    def left_behind(self) -> Sequence[Mark]:
        """What it shows even when another tool is in hand."""
        return []

    def options(self) -> list[InspectorField]:
        return []

    def make(self, name: str, build: Callable[[], Any]) -> None:
        """Add what depends on no other thing, and select it."""
        made = self.session.edit(f"the new {name}", lambda at: build())
        self.session.selection = made if isinstance(made, list) else [made]


class BodyTool(Tool):
    """Makes a body of a chosen material."""

    material = "plain"
    kind: ClassVar[type]
    colors: ClassVar[tuple[str, ...]] = HUES

    def options(self) -> list[InspectorField]:
        return [
            ChoiceField(
                "Material", *attribute(self, "material"), ("plain", *materials_for(self.kind))
            )
        ]

    def body_arguments(self, area: float) -> dict[str, Any]:
        """Larger things are heavier, within what the others can bear."""
        mass = float(f"{np.clip(area / self.unit**2 / AREA_OF_UNIT_MASS, 0.2, 20):.2g}")
        # The default colour would differ between a run and its design, which number things apart.
        color = self.colors[len(self.world.bodies) % len(self.colors)] if self.colors else None
        material = None if self.material == "plain" else self.material
        return {"mass": mass, "material": material, "style": color}

    def tidy(self, value: Any) -> Any:
        """To a tenth of a unit or less, so that a saved scene reads well."""
        return np.round(value, 1 - int(np.floor(np.log10(self.unit)))).tolist()
