"""The geometry of bodies and legs, for many at once. A point is a complex number."""

from functools import cache
from typing import Any

import numpy as np

from pliant._base.check import Floats, frozen
from pliant._base.geometry import Plane, as_points, successors
from pliant._base.offsetting import positive_loops
from pliant._base.segments import crossing_sides

CAP = np.exp(1j * np.pi * np.array([-0.3, -0.1, 0.1, 0.3])) * 1.04
"""Round an end. It is a little large, since smoothing draws it in."""


def unit(vectors: Any) -> Plane:
    nudged = vectors + 1e-150
    return nudged / abs(nudged)  # type: ignore[no-any-return]


@cache
def _flanks(count: int) -> tuple[Any, Any]:
    index = np.arange(count)
    return np.maximum(index - 1, 0), np.minimum(index + 1, count - 1)


def forwards(spines: Plane) -> Plane:
    """The way toward the first point, at each point along the last axis."""
    ahead, behind = _flanks(spines.shape[-1])
    return unit(spines.take(ahead, -1) - spines.take(behind, -1))


def ribbon(spines: Plane, radii: Any) -> Plane:
    """A ring round each line, from +x toward +y, with round ends."""
    arms = forwards(spines) * radii
    nose, tail = spines[..., :1] + arms[..., :1] * CAP, spines[..., -1:] - arms[..., -1:] * CAP
    right, left = spines + 1j * arms, (spines - 1j * arms)[..., ::-1]
    return np.concatenate([nose, right, tail, left], axis=-1)


@cache
def _neighbours(count: int) -> tuple[Any, Any]:
    index = np.arange(2 * count)
    return index // 2, (index // 2 + index % 2 * 2 - 1) % count


def rounded(rings: Plane, rounds: int) -> Plane:
    """Chaikin's corner cutting, which never overshoots, and so makes no new fold."""
    for _ in range(rounds):
        near, far = _neighbours(rings.shape[-1])
        rings = 0.75 * rings.take(near, -1) + 0.25 * rings.take(far, -1)
    return rings


def knees(hips: Plane, feet: Plane, upper: Any, lower: Any, sign: Any) -> Plane:
    """By the law of cosines. `sign` is that of the turn at the knee, so a knee cannot flip."""
    span = np.clip(abs(feet - hips), abs(upper - lower) + 1e-12 * upper, upper + lower)
    along = (span + (upper - lower) * (upper + lower) / span) / 2
    aside = np.sqrt(np.maximum(upper**2 - along**2, 0))
    return hips + unit(feet - hips) * (along - 1j * sign * aside)  # type: ignore[no-any-return]


def silhouettes(spines: Plane, radii: Floats) -> list[Floats]:
    """Each body's outline. Where one lies across itself, only the outer boundary counts."""
    rings = frozen(as_points(rounded(ribbon(spines, radii), 2)))
    count, corners = rings.shape[:2]
    # Laid in a row, so that one search finds each ring's own crossings and no others.
    arms = rings - rings[:, :1]
    arms[..., 0] += 3 * abs(arms).max() * np.arange(count)[:, None]
    after = successors(np.arange(count).repeat(corners))
    outlines = list(rings)
    for sides, _ in crossing_sides(arms.reshape(-1, 2), after):
        for k in set((sides // corners).tolist()):
            if loops := positive_loops(rings[k]):
                outlines[k] = frozen(loops[0])
    return outlines
