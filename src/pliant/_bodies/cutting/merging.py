"""The steps of making one blob of two.

It starts as their outlines joined by a neck, and that is its shape at rest, so nothing jumps and
nothing is strained. The kernels then ease that shape to a circle.
"""

from math import hypot, pi, sqrt

import numpy as np

from pliant._base.check import Floats
from pliant._base.geometry import as_plane, as_points, cross, norm, rolled
from pliant._base.segments import first_touch
from pliant._bodies.cutting.joining import Rims, are_inside, clear_of, ring_through, with_area
from pliant._errors import BadValueError
from pliant._layout.rows import NONE
from pliant._world.objects.anchors import host_body
from pliant._world.objects.body import Body
from pliant._world.objects.closed import ClosedBody
from pliant._world.objects.obstacles import Obstacle

NECKS = 0.1, 0.03, 0.01, 0.3, 0.9
"""The neck takes the parts of each rim that are within this share of a radius of touching: the
first that leaves an outline that neither crosses itself nor takes in a neighbour."""
ENOUGH_POINTS = 48
"""A blob gains points by merging only up to so many."""


def joined_ring(one: ClosedBody, other: ClosedBody, skin: float) -> Floats:
    """Rows of a position and a velocity, round the area of both. `skin` is a share of a radius."""
    for blob in (one, other):
        if not len(blob._part_rows("areas")) or not blob._ring_rows or blob.area <= 0:
            raise BadValueError(f"{blob!r} has burst or is inside out, so it cannot merge")
    particles, areas = one._scope.store["particles"], (one.area, other.area)
    rings = [
        np.hstack([particles[column][blob._ring_rows[0]] for column in ("position", "velocity")])
        for blob in (one, other)
    ]
    radii = [sqrt(area / pi) for area in areas]
    rims, counts = Rims(*rings), [len(ring) for ring in rings]
    if rims.gap > sum(radii):
        raise BadValueError(
            f"other is {rims.gap:g} away, too far to merge: the gap may be at most their two "
            f"radii, {sum(radii):g}"
        )
    count = min(round(hypot(*counts)), max(*counts, ENOUGH_POINTS))
    near, clearance = _points_near(one, other, rings), skin * hypot(*radii)
    tried = []
    for neck in NECKS:
        ring = ring_through(rims.outer_arcs(neck * min(radii)), count)
        for _ in range(2):
            ring[:, :2] = with_area(clear_of(ring[:, :2], near, clearance), sum(areas))
        faults = first_touch([ring[:, :2]]) is not None, int(are_inside(near, ring).sum())
        tried.append((faults, ring))
        if not any(faults):
            break
    return min(tried, key=lambda each: each[0])[1]


def _points_near(blob: ClosedBody, other: ClosedBody, rings: list[Floats]) -> Floats:
    """Of other things, which must stay outside: two outlines that cross no longer collide."""
    corners = np.vstack(rings)[:, :2]
    low, high, found = corners.min(axis=0), corners.max(axis=0), [np.zeros((0, 2))]
    for thing in blob.world.query_box((*low, *high), mask=blob.mask):
        if isinstance(thing, Obstacle):
            found += [] if thing.sensor else [thing.points]
        elif thing not in (blob, other) and thing.mask & blob.layer:
            found.append(thing.positions if isinstance(thing, Body) else thing.position[None])
    points = np.vstack(found)
    points = points[((low <= points) & (points <= high)).all(axis=1)]
    return points[~(are_inside(points, rings[0]) | are_inside(points, rings[1]))]  # type: ignore[no-any-return]


def joint_motion(one: ClosedBody, other: ClosedBody) -> tuple[Floats, float]:
    """The velocity of their centre of mass, and their angular momentum about it."""
    rows = np.concatenate([one._part_rows("particles"), other._part_rows("particles")])
    members = one._scope.store["particles"].rows.take(rows)
    masses, places, velocities = members["mass"], members["position"], members["velocity"]
    arms = places - masses @ places / masses.sum()
    return masses @ velocities / masses.sum(), float(masses @ cross(arms, velocities))


def untie(one: ClosedBody, other: ClosedBody) -> None:
    """Remove the links and joints between the two, which would hold the new blob out of shape."""
    scope, both = one._scope, {one._row, other._row}
    particles, between = scope.store["particles"], {}
    hosts = np.append(particles["body"], NONE)
    for anchor in np.flatnonzero(particles["anchor"]).tolist():
        hosts[anchor] = host_body(scope, anchor)
    for table in ("links", "joints"):
        a, b = (hosts[scope.store[table][end]] for end in "ab")
        between[table] = (np.minimum(a, b) == min(both)) & (np.maximum(a, b) == max(both))
    scope.remove_all(between)


def begin_morph(blob: ClosedBody, ring: Floats, angle: float, seconds: float) -> None:
    """Move a new, round blob's particles to the ring, from which it eases back in so long."""
    store, rows, links = blob._scope.store, blob._part_rows("particles"), blob._part_rows("links")
    center, circle = as_plane(blob.center), as_plane(blob.positions - blob.center)
    scale = sqrt(blob.area)
    blob.particles.positions = ring
    scale /= sqrt(blob.area)
    arms = as_plane(ring - blob.center) * (scale * np.exp(-1j * angle))
    fit = np.vdot(circle, arms)
    store["particles"]["rest_position"][rows] = as_points(center + circle * (fit / abs(fit)))
    members = np.isin(store["shape_members"]["owner"], blob._part_rows("shapes"))
    store["shape_members"]["rest"][members] = as_points(center + arms)

    table = store["links"]
    sides = norm(rolled(ring, -1) - ring) * scale
    table["length"][links] *= sides / abs(circle[1] - circle[0])
    table["reel_speed"][links] = 0  # so that only the morph takes them to their `next_length`
    blob._growth_record["morph_time"] = seconds
