"""The kinds that make scenery."""

from collections.abc import Callable
from typing import Any

from pliant._base.colors import hex_of
from pliant._layout import scenery
from pliant._scene.kinds.kind import Kind
from pliant._scene.kinds.selection import Selection, Values
from pliant._world.world import World


def _read_backdrop(backdrop: Selection) -> Values:
    return {"colors": [hex_of(color) for color in backdrop.notes["colors"]]}


def _read_drawing(drawing: Selection) -> Values:
    """With no `path`, one that no scene file made is saved in `[[parts]]`."""
    return drawing.columns("position", "depth", "repeat", "front")


def _read_shadows(shadows: Selection) -> Values:
    keys = {key: shadows.notes.get(key) for key in ("softness", "offset", "floor", "slant")}
    return keys | {"color": hex_of(shadows.notes["color"])}


def _kind(call: Callable[..., Any], kind: int, read: Callable[[Selection], Values]) -> Kind:
    def fits(selection: Selection) -> bool:
        has_path = selection.source_kind == "scenery"
        return bool(selection.row["kind"] == kind) and (has_path or kind != scenery.DRAWING)

    return Kind(call, "scenery", read, fits=fits)


BACKDROP = _kind(World.add_backdrop, scenery.GRADIENT, _read_backdrop)
SCENERY = _kind(World.add_scenery, scenery.DRAWING, _read_drawing)
SHADOWS = _kind(World.add_shadows, scenery.SHADOWS, _read_shadows)
