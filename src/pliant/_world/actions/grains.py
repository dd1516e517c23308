"""Lays grains out in a region."""

from math import sqrt
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import along_segments, rolled
from pliant._base.polygons import clean_ring
from pliant._base.segments import winding_numbers
from pliant._errors import BadValueError
from pliant._world.handles.scope import Scope
from pliant._world.queries.spatial import are_clear

MOST_PLACES = 4_000_000
"""In the box round a region."""


def lattice_size(outline: Any, radius: Any) -> tuple[float, float]:
    """How many columns and rows of grains the box round an outline has room for."""
    across, down = np.ptp(clean_ring("outline", outline), axis=0) / (
        2 * check.number("radius", radius, positive=True)
    )
    return float(across), max(float(down - 1) * 2 / sqrt(3) + 1, 0)


def are_inside(places: Floats, ring: Floats, margin: float) -> Any:
    """The places are in order of y, so a side is tried only with those level with it."""
    ends = rolled(ring, -1)
    inside = winding_numbers(places, ring, ends) != 0
    low, high = np.sort([ring[:, 1], ends[:, 1]], axis=0)
    levels = map(slice, *np.searchsorted(places[:, 1], [low - 2 * margin, high + 2 * margin]))
    for a, b, level in zip(ring, ends, levels, strict=True):
        inside[level] &= along_segments(places[level], a, b)[1] > margin
    return inside


def lay_grains(
    scope: Scope, outline: Any, radius: float, variety: float, seed: int, mask: int
) -> tuple[Floats, Floats]:
    """Places and radii. Each grain lies anywhere in its own cell of a honeycomb."""
    ring, (columns, rows) = clean_ring("outline", outline), lattice_size(outline, radius)
    if max(columns, 1) * max(rows, 1) > MOST_PLACES:
        limit = f"more than {MOST_PLACES:,} grains would fit in the box round the outline"
        raise BadValueError(f"radius is too small at {radius:g}: {limit}")
    column, row = np.indices((int(columns + 1e-9), int(rows + 1e-9))).reshape(2, -1, order="F")
    cells = np.column_stack([2 * column + row % 2, sqrt(3) * row]) + 1
    places, snug = ring.min(axis=0) + cells * radius, radius * (1 - 1e-6)
    if (settings := scope.store.settings)["bounded"]:
        within = (places > settings["low"] + snug) & (places < settings["high"] - snug)
        places = places[within.all(axis=1)]
    places = places[are_inside(places, ring, snug)]
    places = places[are_clear(scope, places, snug, mask)]
    if not len(places):
        raise BadValueError(f"outline has no free room for a grain of radius {radius:g}")
    shrinks, turns = np.random.default_rng(seed).random((2, len(places)))
    slack, angles = variety * radius * shrinks, 2 * np.pi * turns
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    return places + ways * slack[:, None], radius - slack
