"""A liquid's defaults, and where its particles start."""

from dataclasses import dataclass
from math import isclose, sqrt
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import signed_area
from pliant._base.polygons import clean_ring
from pliant._errors import BadValueError
from pliant._store.column_ranges import MOST_LIQUID_PARTICLES
from pliant._world.actions.grains import are_inside
from pliant._world.handles.scope import Scope
from pliant._world.queries.measures import extent
from pliant._world.queries.spatial import are_clear

MOST_PLACES = 16_000_000
"""In the box round an outline."""
USUAL_COUNT, USUAL_ACROSS = 2000, 130
"""By default: the particles that fill an outline; or with none, the spacings across the scene."""
FLOATING_SIZE = 5
"""By default, a square body of mass 1 floats if it is more than so many spacings across."""


@dataclass(frozen=True)
class LiquidMaterial:
    density: float  # against water's
    viscosity: float
    cohesion: float
    color: str


MATERIALS = {
    "water": LiquidMaterial(1, 0, 0.02, "#2f9be8b8"),
    "oil": LiquidMaterial(0.6, 0.15, 0.03, "#e8c53ad0"),
    "honey": LiquidMaterial(1.4, 1, 0.3, "#f29d1fe0"),
    "goo": LiquidMaterial(1.1, 0.6, 1, "#6fdc45d8"),
}


def choose_spacing(scope: Scope, spacing: float | None, outline: Any) -> float:
    shared = scope.store["liquids"]["spacing"][:1].tolist()
    if spacing is not None:
        spacing = check.number("spacing", spacing, positive=True)
        if shared and not isclose(spacing, shared[0], rel_tol=1e-6):
            raise BadValueError(
                f"spacing must be {shared[0]:g}, which this world's liquids share, not {spacing:g}"
            )
    if shared or spacing is not None:
        return shared[0] if shared else spacing  # type: ignore[return-value]
    if outline is None:
        return extent(scope) / USUAL_ACROSS
    own = sqrt(abs(signed_area(clean_ring("outline", outline))) / USUAL_COUNT)
    return max(own, extent(scope) / (2 * USUAL_ACROSS)) if scope.store.settings["bounded"] else own


def choose_density(
    scope: Scope, density: float | None, spacing: float, kind: LiquidMaterial
) -> float:
    if density is not None:
        return check.number("density", density, positive=True)
    return kind.density / (FLOATING_SIZE * spacing) ** 2


def _clear_of_liquid(scope: Scope, places: Floats, corner: Floats, spacing: float) -> Any:
    """A particle takes up the places that are within 0.7 spacings of it, along each axis."""
    there = (scope.store["liquid_particles"]["position"] - corner) / spacing
    taken = [np.floor(there + (x, y)) for x in (-0.2, 0.2) for y in (-0.2, 0.2)]  # noqa: RUF005
    own = np.floor((places - corner) / spacing)
    return ~np.isin(own[:, 0] + 1j * own[:, 1], np.vstack(taken).view(complex))


def lay_liquid(scope: Scope, outline: Any, spacing: float, mask: int, layer: int) -> Floats:
    """In a square lattice, a little out of true, or its columns would stand on end for a while."""
    ring, settings = clean_ring("outline", outline), scope.store.settings
    low, high = ring.min(axis=0), ring.max(axis=0)
    if settings["bounded"]:
        low, high = np.maximum(low, settings["low"]), np.minimum(high, settings["high"])
    counts = np.floor(np.maximum(high - low, 0) / spacing + 0.1)
    wanted = min(abs(signed_area(ring)) / spacing / spacing, counts.prod())
    if (
        wanted + len(scope.store["liquid_particles"]) > MOST_LIQUID_PARTICLES
        or counts.prod() > MOST_PLACES
    ):
        raise BadValueError(
            f"spacing is too small at {spacing:g}: the outline would take about {wanted:,.0f} "
            f"particles, and a world can hold {MOST_LIQUID_PARTICLES:,}"
        )
    corner = (low + high - counts * spacing) / 2
    cells = np.indices(counts.astype(int)).reshape(2, -1, order="F").T
    places = corner + (cells + 0.5) * spacing
    places = places[are_inside(places, ring, 0.0)]
    places = places[are_clear(scope, places, 0.4 * spacing, mask, layer)]
    places = places[_clear_of_liquid(scope, places, corner, spacing)]
    steps = np.random.default_rng(0).integers(-2, 3, places.shape)  # few, so that files compress
    return places + steps * (0.01 * spacing)  # type: ignore[no-any-return]
