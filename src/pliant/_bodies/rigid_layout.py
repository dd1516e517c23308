"""Places a rigid body's particles, and shares its mass among them as a uniform plate would."""

from functools import lru_cache
from math import fsum, sqrt
from typing import NamedTuple

from pliant._base.check import Floats, frozen
from pliant._base.rings import Ring, as_array, is_convex, moments, sides_of
from pliant._base.segments import first_touch
from pliant._layout.tables import LEAST_DISC_CORNERS, REGULAR

SKIN = 0.06
"""How far its particles lie inside its outline, as a share of twice its area over its perimeter."""


class Plate(NamedTuple):
    points: Floats
    """From its first corner: one just inside each corner, and then the core."""
    shares: Floats
    """Of the mass, for each point."""
    skin: float
    arms: tuple[complex, ...]
    """The corners, from the centroid."""


def lay_out(ring: Ring) -> Plate:
    """It is laid out from its first corner, so that alike bodies are alike wherever they lie."""
    return _lay_out(tuple([corner - ring[0] for corner in ring]))


@lru_cache(32)
def _lay_out(corners: tuple[complex, ...]) -> Plate:
    ring = list(corners)
    area, centroid, moment = moments([ring])
    inner, skin = _inset(ring, area)
    arms = [corner - centroid for corner in ring]
    gyration = disc_radius(arms) ** 2 / 2 or moment / area
    shares, core = _spread_mass([point - centroid for point in inner], gyration)
    return Plate(frozen(as_array([*inner, centroid + core])), frozen(shares), skin, tuple(arms))


def disc_radius(arms: Ring) -> float:
    """Of a ring that is taken for a disc, or 0."""
    if len(arms) < LEAST_DISC_CORNERS:
        return 0.0
    radii, sides = list(map(abs, arms)), list(map(abs, sides_of(arms)))
    uneven = max(max(radii) - min(radii), max(sides) - min(sides))
    return max(radii) if uneven <= REGULAR * max(radii) else 0.0


def _inset(ring: Ring, area: float) -> tuple[Ring, float]:
    """The ring drawn in by a skin, and that skin, so that crates laid side by side just touch."""
    sides = sides_of(ring)
    before, mitres = 1j * sides[-1] / abs(sides[-1]), []
    for side in sides:
        after = 1j * side / abs(side)
        mitres.append((before + after) / max(1 + (before.conjugate() * after).real, 0.1))
        before = after
    skin = SKIN * 2 * area / fsum(map(abs, sides))
    for halvings in range(21):
        inner = [corner + mitre * skin for corner, mitre in zip(ring, mitres, strict=True)]
        if is_convex(inner) or halvings == 20 or first_touch([as_array(inner)]) is None:
            break
        skin /= 2
    return inner, skin


def _spread_mass(arms: Ring, gyration: float) -> tuple[list[float], complex]:
    """Each corner's share of the mass, then the core's, and the core's place from the centroid.

    The corners take a share f by the length of their sides, and the core balances them. With
    m and q their mean arm and mean squared arm, the inertia is f q + f^2 |m|^2 / (1 - f).
    """
    sides = list(map(abs, sides_of(arms)))
    total, before, weights, mean, square = 2 * fsum(sides), sides[-1], [], 0j, 0.0
    for arm, side in zip(arms, sides, strict=True):
        weights.append(weight := (side + before) / total)
        mean, before = mean + weight * arm, side
        square += weight * (arm * arm.conjugate()).real
    a, b = (mean * mean.conjugate()).real - square, square + gyration
    share = min(2 * gyration / (b + sqrt(max(b * b + 4 * a * gyration, 0))), 0.999)
    return [weight * share for weight in weights] + [1 - share], -mean * share / (1 - share)
