"""Maps a picture onto a mesh, extended by a margin (the hem) with an anti-aliased border."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Ints
from pliant._base.geometry import Plane, as_plane, as_points, doubled_areas, signed_area, successors
from pliant._base.polygons import resolution
from pliant._base.segments import first_touch
from pliant._bodies.meshing.delaunay import Edge, Triangulation


def coordinates(vectors: Plane, first: Any, second: Any) -> Plane:
    """Each vector as `real * first + imag * second`."""
    area = (np.conj(first) * second).imag + 1e-300
    return ((vectors.conj() * second).imag + 1j * (np.conj(first) * vectors).imag) / area  # type: ignore[no-any-return]


def frame_of(notes: dict[str, Any], rest: Plane, y_up: bool = False) -> Plane:
    """The top left, top right and bottom left corners of a thing's picture, at rest."""
    if "frame" in notes:
        return as_plane(check.points("frame", notes["frame"], 3))
    left, right, low, high = rest.real.min(), rest.real.max(), rest.imag.min(), rest.imag.max()
    top, bottom = (high, low) if y_up else (low, high)
    return np.array([left + 1j * top, right + 1j * top, left + 1j * bottom])


def uvs_in(frame: Plane, rest: Plane) -> Plane:
    return coordinates(rest - frame[0], frame[1] - frame[0], frame[2] - frame[0])


@dataclass(frozen=True)
class TextureMapping:
    rest: Plane
    uvs: Plane
    corners: Ints
    rim: dict[str, Any]  # the columns of `RimPoint`, ring after ring
    cutout: bool


def _mitres(ring: Plane) -> Plane:
    """The move of each point that takes both its sides a unit outward, in a positive ring."""
    sides = np.roll(ring, -1) - ring
    behind = np.roll(ahead := sides / (abs(sides) + 1e-100), 1)
    return -1j * (ahead + behind) / np.maximum(1 + (ahead * behind.conj()).real, 0.4)  # type: ignore[no-any-return]


def mapping_over(
    rest: Plane, corners: Ints, rings: Sequence[Ints], hem: float, frame: Plane, *, cutout: bool
) -> TextureMapping:
    """A cutout ends where its picture turns clear. Any other ends at its frame."""
    rim = np.concatenate(rings)
    by_size = corners[np.argsort(abs(doubled_areas(rest, corners)), kind="stable")]
    beside = np.zeros((2, len(rest)), np.intp)
    for side, turn in zip(beside, (1, 2), strict=True):
        side[by_size.ravel()] = np.roll(by_size, turn, axis=1).ravel()  # the largest wins
    outer = rest[rings[0]] - rest[rim[0]]
    normals = np.concatenate([_mitres(rest[ring]) for ring in rings])
    normals *= np.sign((outer.conj() * np.roll(outer, -1)).imag.sum())
    border = rest[rim] + hem * normals
    if not cutout:
        u, v = uvs_in(frame, border).view(float).reshape(-1, 2).clip(0, 1).T
        border = frame[0] + u * (frame[1] - frame[0]) + v * (frame[2] - frame[0])
    one, other = beside[:, rim]
    sides = rest[one] - rest[rim], rest[other] - rest[rim]
    hems, normals = (as_points(coordinates(way, *sides)) for way in (border - rest[rim], normals))
    after = successors(np.repeat(np.arange(len(rings)), [len(ring) for ring in rings]))
    columns: dict[str, Any] = {"point": rim, "after": after, "one": one, "other": other}
    columns |= {"hem": hems, "normal": normals}
    return TextureMapping(rest, uvs_in(frame, rest), corners, columns, cutout)


def triangulated(rings: Sequence[Plane]) -> Ints:
    """Triangles that fill the rings, by the indices of their points, ring after ring.

    Rings that make no polygon get a fan.
    """
    outlines = [as_points(ring) for ring in rings]
    points = np.concatenate(outlines)
    if min(map(len, rings)) > 2 and first_touch(outlines, resolution(points) / 100) is None:
        sides: list[Edge] = []
        for k, ring in enumerate(outlines):
            way = 1 if (signed_area(ring) > 0) == (k == 0) else -1  # the region is to its left
            numbers = [*range(len(sides), len(sides) + len(ring))][::way]
            sides += pairwise([*numbers, numbers[0]])
        unit_sized = (points - points[0]) / np.ptp(points, axis=0).max()
        with suppress(ArithmeticError):
            if len(triangles := Triangulation.within(unit_sized, sides).arrays()[1]):
                return triangles
    return np.array([(0, k, k + 1) for k in range(1, len(rings[0]) - 1)], np.intp).reshape(-1, 3)
