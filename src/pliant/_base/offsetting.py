"""Grows and shrinks outlines, and untangles one that crosses itself.

The method is Chen and McMains's offsetting by winding numbers: move each side along its normal,
and keep the boundary of the region that the resulting curve winds round positively.
"""

import numpy as np

from pliant._base.check import Floats
from pliant._base.geometry import as_plane, as_points, cross, norm, rolled, signed_area, spread
from pliant._base.segments import crossing_sides, share_at_crossing

FLAT = 0.04
"""Radians. A corner that turns by less stays one point."""
LONGEST_MITRE = 5
"""In offsets."""
JITTER = 1e-10
"""A share of a ring's size. It parts corners from sides, so that sides either cross or miss."""


def offset(
    points: Floats, distance: float, *, closed: bool, mitred: bool = False, circle_sides: int = 64
) -> list[Floats]:
    """The loops round a polygon or a line that is grown by `distance`. See `positive_loops`."""
    arc = 2 * np.pi / circle_sides
    if not closed:
        points = np.concatenate([points, points[-2:0:-1]])
    ring = as_plane(points[::-1] if closed and signed_area(points) < 0 else points)
    if not len(ring := ring[ring != rolled(ring, 1)]):
        circle = np.exp(1j * arc * np.arange(circle_sides))
        return [points[0] + distance * as_points(circle)] if distance > 0 else []
    sides = rolled(ring, -1) - ring
    behind = rolled(ahead := sides / abs(sides), 1)
    turn = np.angle(ahead * behind.conj())
    turn[abs(turn) > np.pi - 1e-9] = np.copysign(np.pi, distance)  # round the end of a line
    parting = turn * distance > 0
    single = (abs(turn) < FLAT) | (parting & mitred)
    arcs = np.maximum(np.rint(abs(turn) / arc), 1).astype(np.intp) + 1
    counts = np.where(single, 1, np.where(parting, arcs, 3))
    corner, place = spread(counts)
    share = np.where(single[corner], 0.5, place / np.maximum(counts - 1, 1)[corner])
    length = np.where(single, 1 / np.maximum(np.cos(turn / 2), 1 / LONGEST_MITRE), 1)[corner]
    length[~parting[corner] & (place == 1)] = 0  # overlapping sides join by way of the corner
    normals = -1j * behind[corner] * np.exp(1j * turn[corner] * share)
    # A hair more, so that a slot of just twice the distance closes and leaves no slit.
    return positive_loops(as_points(ring[corner] + normals * length * distance * (1 + 1e-6)))


def positive_loops(ring: Floats) -> list[Floats]:
    """The boundary of what a ring winds round positively: the largest loop first, holes last."""
    if not (size := np.ptp(ring, axis=0).max()) > 0:
        return []
    jitter = as_points(np.exp(1j * np.arange(len(ring), dtype=float) ** 2))
    shaken = (ring - ring[0]) / size + JITTER * jitter
    leftmost = int(shaken[:, 0].argmin())
    loops = _trace(rolled(ring, -leftmost), rolled(shaken, -leftmost))
    loops = [loop[norm(loop - rolled(loop, 1)) > 100 * JITTER * size] for loop in loops]
    loops = [loop for loop in loops if abs(signed_area(loop / size)) > 100 * JITTER**1.5]
    return sorted(loops, key=signed_area, reverse=True)


def _trace(ring: Floats, shaken: Floats) -> list[Floats]:
    """Cuts a ring at its crossings, and joins the pieces that have nothing on their outer side.

    The ring starts from its leftmost corner, where the winding number is known.
    """
    after = rolled(np.arange(len(ring)), -1)
    sides = shaken[after] - shaken
    outside = 0 if cross(sides[-1], sides[0]) > 0 else -1
    pairs = np.hstack([np.array(pair) for pair in crossing_sides(shaken, after)])
    if not pairs.size:
        return [ring] if outside == 0 else []
    own, other = pairs.ravel(), pairs[::-1].ravel()  # each crossing is passed twice
    share = share_at_crossing(shaken[own], shaken[after[own]], shaken[other], shaken[after[other]])
    order = np.lexsort((share, own))
    twins = np.argsort(order)[(order + len(order) // 2) % len(order)]
    own, other, share = own[order], other[order], share[order]
    places = ring[own] + (ring[after[own]] - ring[own]) * share[:, None]
    windings = outside + np.cumsum(np.sign(cross(sides[other], sides[own])))
    following, lasts = rolled(twins, -1).tolist(), np.append(own[1:], own[0] + len(ring))
    twice, loops, seen = np.concatenate([ring, ring]), [], set()
    for piece in np.flatnonzero(windings == 0).tolist():
        parts = []
        while piece not in seen:
            seen.add(piece)
            parts += [places[piece : piece + 1], twice[own[piece] + 1 : lasts[piece] + 1]]
            piece = following[piece]
        if parts:
            loops.append(np.concatenate(parts))
    return loops
