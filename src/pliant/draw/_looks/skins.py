"""The meshes on which closed bodies and obstacles wear their pictures."""

from collections.abc import Hashable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from pliant._assets.images import Image, image_of
from pliant._base.check import Ints
from pliant._base.geometry import Plane, as_plane, as_points
from pliant._base.offsetting import offset
from pliant._world.handles.scope import Scope, rows_of
from pliant._world.style import Style
from pliant.draw._looks.mapping import TextureMapping, frame_of, mapping_over, triangulated
from pliant.draw._looks.styles import material_of
from pliant.draw._looks.tables import LookTables, Rows

ROUND = 60
"""The fewest points round a blob's picture."""

_margined: WeakKeyDictionary[Image, Image] = WeakKeyDictionary()


def add_body_skin(
    tables: LookTables, scope: Scope, body: int, shape: Hashable, is_blob: bool
) -> int:
    """`shape` changes whenever its mesh does."""
    ids, pieces, mapping = tables.kept(shape, _tailored, scope, body, is_blob)
    style = scope.store.styles[scope.store["bodies"]["style"][body]]
    return _add_skin(tables, mapping, style, tables.add_rows("particle_ids", ids), pieces)


def add_obstacle_skin(tables: LookTables, style: Style, cut: tuple[Any, ...]) -> int:
    """`cut` is the arguments of `_covering`."""
    return _add_skin(tables, tables.kept(cut, _covering, *cut), style, (0, 0), 0)


def _add_skin(
    tables: LookTables, mapping: TextureMapping, style: Style, particles: Rows, pieces: int
) -> int:
    material, uvs = material_of(style), as_points(mapping.uvs)
    if mapping.cutout:
        # With clear pixels all round, so that a picture which touches its frame does not smear.
        image, size = material.image, np.array(material.image.pixels.shape[1::-1])
        pad = 1 + size.max() // 50
        if image not in _margined:
            _margined[image] = image_of(np.pad(image.pixels, ((pad, pad), (pad, pad), (0, 0))))
        material, uvs = (
            material._replace(image=_margined[image]),
            (uvs * size + pad) / (size + 2 * pad),
        )
    points = tables.add("skin_points", len(uvs), uv=uvs, rest=as_points(mapping.rest))
    corners = tables.add_rows("skin_corners", mapping.corners.ravel())
    rim = tables.add("rim_points", len(mapping.rim["point"]), **mapping.rim)
    row = particles, points, corners, rim, pieces, tables.texture(material), mapping.cutout
    return tables.add_rows("skins", [row])[0]


def _tailored(scope: Scope, body: int, is_blob: bool) -> tuple[Ints, int, TextureMapping]:
    """The ids of the particles that carry it, the points to each if it is round, and the mesh."""
    store, handle = scope.store, scope.handle("bodies", body)
    rings, notes = handle._ring_rows, store.notes.get(handle._id, {})
    faces = store["faces"].rows[rows_of(scope, "faces", body)]
    faces, rows, pieces = (
        np.column_stack([faces[corner] for corner in "abc"]),
        np.concatenate(rings),
        0,
    )
    rows = np.union1d(rows, faces) if len(faces) else rows
    rest = home = as_plane(store["particles"]["rest_position"][rows]) / handle.growth
    if len(faces):
        corners, rims = (
            np.searchsorted(rows, faces),
            [np.searchsorted(rows, ring) for ring in rings],
        )
    elif is_blob:
        rest = np.append(_spline(home, pieces := -(-ROUND // len(rows))), home.mean())
        rims = [rim := np.arange(len(rest) - 1)]
        corners = np.column_stack([rim, np.roll(rim, -1), np.full(len(rim), len(rim))])
    else:
        rims = _numbered(rings)
        corners = triangulated([home[rim] for rim in rims])
    hem, frame = store["particles"]["radius"][rings[0][0]] / handle.growth, frame_of(notes, home)
    mapping = mapping_over(rest, corners, rims, hem, frame, cutout=bool(notes.get("cutout")))
    return store["particles"]["id"][rows], pieces, mapping


def _spline(ring: Plane, pieces: int) -> Plane:
    """A blob's rim at rest, on the Catmull-Rom spline that the kernels draw."""
    t, here, there = np.arange(pieces) / pieces, ring[:, None], np.roll(ring, -1)[:, None]
    slopes = (there - np.roll(here, 1)) / 2
    moves = (there - here) * t**2 * (3 - 2 * t) + slopes * t * (1 - t) ** 2
    return np.ravel(here + moves + np.roll(slopes, -1) * t**2 * (t - 1))


def _numbered(rings: list[Any]) -> list[Ints]:
    ends = np.cumsum([len(ring) for ring in rings])
    return np.split(np.arange(ends[-1]), ends[:-1])


def _covering(
    offsets: bytes, radius: float, closed: bool, cutout: bool, frame: bytes, y_up: bool
) -> TextureMapping:
    points = np.frombuffer(offsets).reshape(-1, 2)
    grown = offset(points, radius, closed=closed) if radius else []
    loops = [as_plane(ring) for ring in grown or [points]]
    rest = np.concatenate(loops)
    corners = frame_of({"frame": np.frombuffer(frame).reshape(-1, 2)} if frame else {}, rest, y_up)
    return mapping_over(rest, triangulated(loops), _numbered(loops), 0, corners, cutout=cutout)
