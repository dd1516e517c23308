"""Scenery's notes as rows."""

import json
from typing import Any

import numpy as np

from pliant._base.colors import rgba_of
from pliant._base.geometry import as_plane
from pliant._layout.rows import NONE
from pliant._store.store import Store
from pliant.draw._looks.styles import material_of
from pliant.draw._looks.tables import LookTables, Rows


def write_scenery(tables: LookTables, store: Store) -> None:
    tables.replace("scenery_looks", 0)
    for identity, number in store["scenery"].rows[["id", "style"]].tolist():
        notes, style = store.notes.get(identity, {}), store.styles[number]
        contents = notes.get("shapes"), str(notes.get("colors")), str(notes.get("frame")), style
        pieces, left, right = tables.once(("scenery", contents), _add_pieces, tables, notes, style)
        tables.add(
            "scenery_looks",
            1,
            id=identity,
            pieces=pieces,
            left=left,
            right=right,
            color=rgba_of(tuple(notes.get("color", (0, 0, 0, 0)))),
            on_floor="floor" in notes,
            **{key: notes.get(key, 0) for key in ("softness", "offset", "floor", "slant")},
        )


def _add_pieces(tables: LookTables, notes: dict[str, Any], style: Any) -> tuple[Rows, float, float]:
    """And how far they reach along x."""
    rows: list[Any] = []

    def add(points: Any, radius: float, color: Any, texture: int, closed: bool) -> None:
        reach = points.real.min() - radius, points.real.max() + radius
        rows.append((tables.add_form(points), *reach, radius, rgba_of(color), texture, closed))

    for color in notes.get("colors", ()):
        add(np.zeros(1, complex), 0, tuple(color), NONE, False)
    for closed, radius, color, flat in json.loads(notes.get("shapes", "[]")):
        # A page packs these better with their last digits gone.
        points = as_plane(np.reshape(flat, (-1, 2)).astype(np.float32).astype(float))
        add(points, radius, tuple(color), NONE, closed)
    if "frame" in notes and style and style.image:
        corner, right, below = as_plane(np.array(notes["frame"], float))
        corners = np.array([corner, right, below, right + below - corner])
        add(corners, 0, None, tables.texture(material_of(style)), True)
    xs = [x for row in rows for x in row[1:3]]
    return tables.add_rows("scenery_pieces", rows), min(xs, default=0), max(xs, default=0)
