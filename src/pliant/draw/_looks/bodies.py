"""Each body's kind, its colour from the palette, and its markings or its picture."""

from functools import cache
from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._base.colors import rgba_of
from pliant._base.geometry import as_plane
from pliant._bodies.blob import Blob
from pliant._bodies.jelly import Jelly
from pliant._bodies.rigid import Rigid
from pliant._bodies.rope import Rope
from pliant._layout.looks import BLOB, JELLY, PLAIN_BODY, RIGID, ROPE
from pliant._layout.rows import NONE
from pliant._store.store import Store
from pliant._world.handles.scope import Scope, rows_of
from pliant.draw import _palette as palette
from pliant.draw._looks.mapping import frame_of
from pliant.draw._looks.markings import add_markings
from pliant.draw._looks.skins import add_body_skin
from pliant.draw._looks.tables import LookTables
from pliant.draw._shape_list import to_rgba

KINDS = {Blob: BLOB, Jelly: JELLY, Rigid: RIGID, Rope: ROPE}
HUES, WOODS, HEMP = map(to_rgba, (palette.HUES, palette.WOODS, palette.ROPE))
_ODD = np.array([0x9E37_79B9_7F4A_7C15, 0xC2B2_AE3D_27D4_EB4F], np.uint64)


@cache
def _kind_of(handle: Any) -> int:
    return next((kind for base, kind in KINDS.items() if issubclass(handle, base)), PLAIN_BODY)


def _fingerprints(store: Store) -> list[float]:
    """A hash of each body's particles and rest shape, which tells whether an edit touched it."""
    particles = store["particles"]
    mixed = particles["id"].astype(np.uint64)
    for column in (*particles["rest_position"].T, particles["radius"]):
        mixed = (mixed ^ mixed >> np.uint64(29) ^ column.view(np.uint64)) * _ODD[0]
    weights = (mixed ^ mixed >> np.uint64(29)) * _ODD[1] >> np.uint64(32)
    prints = np.bincount(particles["body"] + 1, weights, len(store["bodies"]) + 1)
    return prints[1:].tolist()  # type: ignore[no-any-return]


def _counts(store: Store, table: str) -> Ints:
    return np.bincount(store[table]["body"] + 1, minlength=len(store["bodies"]) + 1)[1:]


def write_bodies(tables: LookTables, scope: Scope, slots: palette.Slots) -> None:
    store, handles = scope.store, scope.owned_handles
    ids = store["bodies"]["id"].tolist()
    kinds = np.array([*map(_kind_of, map(type, map(handles.get, ids)))], np.int32)
    tables.replace(
        "body_looks", len(ids) + 1, kind=PLAIN_BODY, color=HEMP, markings=NONE, frame=NONE
    )
    tables.replace("skinned_bodies", 0)
    looks = tables.buffers["body_looks"].contents[1:]
    looks["kind"], rigid = kinds, kinds == RIGID

    # The pieces of one body are a family, and have one colour.
    notes = store.notes
    origins = np.array([notes[i].get("origin", i) if i in notes else i for i in ids], np.int64)
    wooden = rigid & (_counts(store, "particles") == 5) if rigid.any() else rigid  # with its core
    for name, chosen, colors in (
        ("bodies", ~wooden & (kinds != ROPE), HUES),
        ("boxes", wooden, WOODS),
    ):
        families, family = np.unique(origins[chosen], return_inverse=True)
        looks["color"][chosen] = colors[slots.of(name, families)[family] % len(colors)]

    pictured = tables.buffers["looks"].contents["texture"][store["bodies"]["style"]] != NONE
    if rigid.any() or pictured.any():
        prints, outlined = _fingerprints(store), _counts(store, "outlines") > 0
        marked = np.flatnonzero(rigid & outlined & ~pictured)
        looks["markings"][marked] = [
            tables.once(("markings", ids[b], prints[b]), add_markings, tables, scope, b)
            for b in marked.tolist()
        ]
        _write_pictures(tables, scope, np.flatnonzero(pictured), prints, outlined)


def _write_pictures(
    tables: LookTables, scope: Scope, bodies: Ints, prints: list[float], outlined: Any
) -> None:
    store, looks = scope.store, tables.buffers["body_looks"].contents[1:]
    if not len(bodies):
        return
    faces, groups = _counts(store, "faces"), dict[Any, list[tuple[int, int]]]()
    for b in bodies.tolist():
        style, identity = (
            store.styles[number := store["bodies"]["style"][b]],
            store["bodies"]["id"][b],
        )
        # For what is left of a body that can no longer wear its picture, such as a loose thread.
        looks["color"][b] = rgba_of(style.image.mean_color)
        shape = identity, prints[b], faces[b]
        if not outlined[b]:
            if faces[b]:
                looks["frame"][b] = tables.once(("frame", shape), _add_frame, tables, scope, b)
        elif style.visible is not False:
            key, is_blob = (shape, style.image, style.sampling), looks["kind"][b] == BLOB
            skin = tables.once(key, add_body_skin, tables, scope, b, shape, is_blob)
            groups.setdefault((number, is_blob), []).append((b, skin))
    tables.add_rows("skinned_bodies", [each for group in groups.values() for each in group])


def _add_frame(tables: LookTables, scope: Scope, body: int) -> int:
    store = scope.store
    faces = store["faces"].rows[rows_of(scope, "faces", body)]
    rest = store["particles"]["rest_position"][np.concatenate([faces[corner] for corner in "abc"])]
    notes = store.notes.get(int(store["bodies"]["id"][body]), {})
    return tables.add_form(frame_of(notes, as_plane(rest) / scope.handle("bodies", body).growth))[0]
