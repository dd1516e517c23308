"""Closed bodies: a smooth outline, grown by its particles' radius, and a gleam."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant._bodies.blob import Blob
from pliant._world.check import Floats, Ints
from pliant._world.geometry import turns
from pliant._world.scope import Scope
from pliant.draw import _palette as palette
from pliant.draw._curves import Runs, directions, pieces_for, spline
from pliant.draw._shapes import Batch, Paint, Plane, Polygons
from pliant.draw._sitting import TOWARD_LIGHT, Sitting, of_kind, rounded

CORNER = np.radians(50)
"""An outline that turns this much at rest has a corner there."""
_ROUND = np.linspace(0, 2 * np.pi, 28, endpoint=False)
GLEAM = TOWARD_LIGHT * (0.68 + 0.07 * np.sin(_ROUND)) * np.exp(0.3j * np.cos(_ROUND))
"""A bent oval, on a body of radius 1."""


@dataclass(frozen=True)
class Rings:
    particles: Ints  # ring after ring, body after body
    runs: Runs
    curved: Any  # for each particle: false at a corner
    bodies: Ints
    by_body: Runs  # of rings
    glossy: Any  # for each body


def rings(scope: Scope) -> Rings:
    store, blobs = scope.store, of_kind(scope, Blob)
    members, owners = store["outline_members"], store["outlines"]["body"]
    particles = members["particle"][np.argsort(owners[members["owner"]], kind="stable")]
    counts = np.bincount(members["owner"], minlength=len(owners))
    runs = Runs(counts[np.argsort(owners, kind="stable")], closed=True)
    home = store["particles"]["home"][particles]
    gentle = abs(turns(home[runs.before], home, home[runs.after])) < CORNER
    curved = gentle | runs.each(blobs[np.sort(owners)])
    bodies, ring_counts = np.unique(owners, return_counts=True)
    by_body = Runs(ring_counts, closed=False)
    return Rings(particles.astype(np.intp), runs, curved, bodies, by_body, blobs[bodies])


def outlines(s: Sitting) -> Iterator[Batch]:
    if not len(s.store["outlines"]):
        return
    r = s.scope.derived(rings)
    points, runs, outer = s.points[r.particles], r.runs, r.by_body.firsts
    centers = runs.mean(points)
    arms = points - runs.each(centers)
    areas = runs.mean((arms.conj() * arms[runs.after]).imag) * runs.counts / 2
    sizes = np.sqrt(abs(areas[outer]) / np.pi)

    looks, fill = s.body_looks[r.bodies], s.body_colors[r.bodies] * 1.0
    edge, width = s.edges(looks, fill, np.minimum(0.07 * sizes, 2.2 * s.dot))
    fill[~looks.visible] = edge[~looks.visible] = 0
    # The default edge lies within the body, so that what touches is seen to touch.
    inset = np.where(looks.has("edge") | looks.has("edge_width"), 0, width)
    growth = s.radii[r.particles] - runs.each(r.by_body.each(inset))
    growth *= runs.each(r.by_body.each(np.sign(areas[outer])))
    grown = points - 1j * directions(points[runs.after] - points[runs.before]) * growth
    curve, ring_ends = spline(grown, runs, pieces_for(grown, runs), r.curved)
    paint = rounded(fill, edge, width, centers[outer], sizes)
    bodies = Polygons(curve, ring_ends, r.by_body.ends, paint)
    gleams, strengths = _gleams(arms, runs)
    white = palette.lighter(fill, 0.9)
    white[:, 3] *= strengths[outer] * r.glossy
    yield _each_under(bodies, (centers[:, None] + gleams)[outer], white)


def _gleams(arms: Plane, runs: Runs) -> tuple[Plane, Floats]:
    """The gleam on the ellipse that best fits each ring, so that it wobbles too, and its alpha."""
    spread, lean = runs.mean(abs(arms) ** 2), runs.mean(arms**2)
    longest, shortest = np.sqrt(spread + abs(lean)), np.sqrt(np.maximum(spread - abs(lean), 1e-9))
    mean, skew = (longest + shortest) / 2, (longest - shortest) / 2 * directions(lean)
    gleams = np.outer(mean, GLEAM) + np.outer(skew, GLEAM.conj())
    # A body that is far from an ellipse may not lie under its gleam, which therefore fades.
    rounded_out = runs.each(mean) * arms - runs.each(skew) * arms.conj()
    errors = abs(rounded_out) / runs.each(longest * shortest + 1e-9) - 1
    return gleams, np.clip(2.0 - 9 * np.sqrt(runs.mean(errors**2)), 0, 0.66)


def _each_under(bodies: Polygons, patches: Plane, colors: Floats) -> Polygons:
    """Put a plain patch after each body, so that the next body covers both."""
    count, size = patches.shape
    places = np.repeat(bodies.ring_ends[bodies.ends - 1], size)
    points = np.insert(bodies.points, places, patches.ravel())
    ring_sizes = np.insert(np.diff(bodies.ring_ends, prepend=0), bodies.ends, size)
    ends = np.add.outer(bodies.ends + np.arange(count), (0, 1)).ravel()
    fields = {}
    for name, values in vars(bodies.paint).items():
        fields[name] = np.repeat(values, 2, axis=0)
        fields[name][1::2] = colors if name == "fill" else 0
    return Polygons(points, np.cumsum(ring_sizes), ends, Paint(**fields))
