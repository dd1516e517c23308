"""Regions of a jelly: outlines, parts of its drawing and grey pictures, as sets of triangles."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import rolled, windings
from pliant._errors import BadTypeError, BadValueError

Flags = NDArray[np.bool_]

_SAMPLES = np.array([(i, j, 4 - i - j) for i in range(5) for j in range(5 - i)]) * 3 / 15 + 1 / 15
"""Barycentric points, spread evenly over a triangle."""
STIFFEST = 0.01
"""The softness where a grey picture is black, over that where it is white."""


def sample_points(corners: Floats) -> Floats:
    """`(m, samples, 2)`, for `(m, 3, 2)` corners."""
    return sum(_SAMPLES[:, k, None] * corners[:, None, k] for k in range(3))  # type: ignore[return-value]


def values_at(pixels: Any, frame: Floats, points: Floats) -> Floats:
    """From a picture whose top left, top right and bottom left corners are at `frame`."""
    size, extent = np.array(pixels.shape[1::-1]), frame[1] + frame[2] - 2 * frame[0]
    places = np.floor((points - frame[0]) / extent * size).clip(0, size - 1).astype(np.intp)
    return pixels[places[..., 1], places[..., 0]] / 255  # type: ignore[no-any-return]


def share_within(name: str, outline: Any, samples: Floats) -> Floats:
    """Of each triangle."""
    ring = check.points(name, outline)
    if len(ring) < 3:
        raise BadValueError(f"{name} must have 3 or more points, not {len(ring)}")
    inside = np.zeros(samples.shape[:2], bool)
    for a, b in zip(ring, rolled(ring, -1), strict=True):
        inside ^= windings(samples, a, b) != 0
    return inside.mean(axis=1)  # type: ignore[no-any-return]


def chosen(name: str, shares: Floats) -> Flags:
    """The triangles that are mostly in a region; for a small one, the one that it most covers."""
    if not shares.any():
        raise BadValueError(f"{name} must cover some of the jelly")
    return shares >= min(0.5, shares.max())


def gives_from_grey(rgba: Floats, opacity: Floats) -> Floats:
    """For each triangle, from a grey picture's samples. Only those on the art count."""
    darkness = (1 - (rgba[..., :3] * (0.299, 0.587, 0.114)).sum(axis=-1)) * rgba[..., 3]
    weights = opacity + 1e-6
    return (STIFFEST ** ((darkness * weights).sum(axis=1) / weights.sum(axis=1))).round(6)  # type: ignore[no-any-return]


def parse_tables(name: str, given: Any, keys: Sequence[str]) -> list[tuple[str, dict[str, Any]]]:
    """Each mapping in a list, with what an error calls it."""
    tables = [given] if isinstance(given, Mapping) else given
    if not isinstance(tables, list | tuple) or not all(isinstance(t, Mapping) for t in tables):
        wanted = f"a list of tables, with the keys {', '.join(keys)}"
        raise BadTypeError(f"{name} must be {wanted}, not {check.show(given)}")
    return [
        (
            f"{name}[{k}]",
            {
                check.choice(f"{name}[{k}]'s key", str(key).lower(), keys): value
                for key, value in table.items()
                if value is not None
            },
        )
        for k, table in enumerate(tables)
    ]
