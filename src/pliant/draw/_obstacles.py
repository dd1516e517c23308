"""Obstacles, in a colour that stays behind the action, and sensors as faint ghosts of them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from pliant._world.check import Floats, Ints
from pliant._world.obstacles import obstacle_points
from pliant.draw import _palette as palette
from pliant.draw._curves import Runs, mitres
from pliant.draw._dressed import dressed_obstacles
from pliant.draw._shapes import Batch, Paint, Plane, Polygons, Strokes, as_plane, discs
from pliant.draw._sitting import Sitting

THINNEST = 1.6
"""In dots: half the width of a line of no radius."""
RIM = 1.6
"""In dots."""
STUDS = 0.62 * np.exp(2j * np.pi * np.arange(5) / 5)
"""Where a disc of radius 1 has the marks that show it turning."""


def obstacles(s: Sitting) -> Iterator[Batch]:
    table = s.store["obstacles"]
    if not len(table):
        return
    blend, owners = s.store.settings["blend"], s.store["obstacle_points"]["owner"]
    points = s.camera.project(obstacle_points(s.scope, blend))
    counts, radii = np.bincount(owners), table["radius"] * s.scale
    looks, sensors, closed = s.looks(table["style"]), table["sensor"], table["closed"]
    color = looks.get("color", np.where(sensors[:, None], palette.SENSOR, s.stone))
    edge = np.where(sensors[:, None], color, palette.bolder(color, 0.2, s.background))
    edge = looks.get("edge", edge)
    fill = np.where(sensors[:, None], palette.faded(color, 0.12), color)
    edge = np.where((sensors & ~looks.has("edge"))[:, None], palette.faded(edge, 0.45), edge)
    width = looks.get("edge_width", RIM * s.dot, s.scale)
    # The default edge lies within the obstacle, so that what rests on it is seen to touch.
    inset = np.where(looks.has("edge") | looks.has("edge_width"), 0, width)

    angles = table["angle"] + (table["previous_angle"] - table["angle"]) * (1 - blend)
    pictured = looks.has("image") & (closed | (radii > 0))
    plain = looks.visible & ~pictured
    yield from dressed_obstacles(s, np.flatnonzero(pictured & looks.visible), angles)
    if (these := closed & plain).any():
        paint = Paint(fill[these], edge[these], width[these])
        yield _solids(points[these[owners]], counts[these], radii[these], inset[these], paint)
    if (these := ~closed & plain).any():
        thinnest = np.where(counts == 1, 2, 1) * THINNEST * s.dot
        halves = looks.get("width", 2 * np.maximum(radii, thinnest), s.scale) / 2
        inner = np.repeat(np.maximum(halves - inset, 0)[these], counts[these])
        paint = Paint(fill[these], edge[these], width[these])
        yield Strokes(points[these[owners]], inner, np.cumsum(counts[these]), paint)
    turning = (table["spin"] != 0) | (table["angle"] != table["previous_angle"])
    if (these := (turning | (table["angle"] != 0)) & (counts == 1) & plain).any():
        arms = s.camera.turn(np.outer(np.exp(1j * angles[these]), STUDS)) * radii[these, None]
        studs = (points[these[owners]][:, None] + arms).ravel()
        sizes, colors = (np.repeat(each[these], len(STUDS), axis=0) for each in (radii, fill))
        yield discs(studs, 0.13 * sizes, Paint(palette.darker(colors, 0.4)))


def _solids(points: Plane, counts: Ints, radii: Floats, inset: Floats, paint: Paint) -> Polygons:
    if radii.any():
        rings = [
            ring[0] + _padded((ring - ring[0]).round(3).tobytes(), radius) if radius else ring
            for ring, radius in zip(np.split(points, np.cumsum(counts)[:-1]), radii, strict=True)
        ]
        points, counts = np.concatenate(rings), np.array([len(ring) for ring in rings])
    runs = Runs(counts, closed=True)
    arms = points - runs.each(points[runs.firsts])
    areas = runs.mean((arms.conj() * arms[runs.after]).imag) / 2
    girths = abs(areas) / (runs.mean(abs(arms[runs.after] - arms)) + 1e-100)
    points = points - mitres(points, runs) * runs.each(np.sign(areas) * np.minimum(inset, girths))
    return Polygons(points, runs.ends, np.arange(len(counts)) + 1, paint)


@lru_cache(maxsize=256)
def _padded(ring: bytes, radius: float) -> Any:
    """A polygon grown by a radius, with round corners."""
    import shapely

    polygon = shapely.Polygon(np.frombuffer(ring).reshape(-1, 2))
    grown = shapely.LineString(polygon.exterior.coords).buffer(radius, quad_segs=12)
    return as_plane(shapely.get_coordinates(grown.exterior)[:-1])
