"""Hides the marks of pins and hinges where they would lie over a picture."""

import numpy as np

from pliant._base.check import Ints
from pliant._layout.rows import NONE
from pliant._layout.tables import HINGE, WELD
from pliant._store.store import Store
from pliant._world.handles.scope import scope_of
from pliant._world.style import Style
from pliant._world.world import World

_HIDDEN = Style(visible=False)


def without_pins_on_art(world: World, *, in_place: bool = False) -> World:
    """A copy, if it has any such. Those with a style of their own are left as they are."""
    marks = _marks_on_art(scope_of(world).store)
    if not any(map(len, marks.values())):
        return world
    store = scope_of(world := world if in_place else world.copy()).store
    for table, rows in marks.items():
        store[table]["style"][rows] = store.style_number(_HIDDEN)
    store.revision += 1
    return world


def _marks_on_art(store: Store) -> dict[str, Ints]:
    has_image = np.array([bool(style and style.image) for style in store.styles])
    if not (is_art := has_image[store["bodies"]["style"]]).any():
        return {}
    particles, joints, anchors = store["particles"], store["joints"], store["anchor_members"]
    # With one more at the end, for NONE.
    on_art = np.append(np.append(is_art, False)[particles["body"]], False)
    on_art[anchors["owner"][on_art[anchors["particle"]]]] = True
    is_pin = particles["pinned"] & (particles["style"] == 0) & (particles["color"] == NONE)
    is_mark = np.isin(joints["kind"], (HINGE, WELD)) & (joints["style"] == 0)
    return {
        "particles": np.flatnonzero(is_pin & on_art[:-1]),
        "joints": np.flatnonzero(is_mark & (on_art[joints["a"]] | on_art[joints["b"]])),
    }
