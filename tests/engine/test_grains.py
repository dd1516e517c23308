"""Filling a region with grains."""

from math import sqrt

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import cdist

import pliant
from pliant import Blob, PliantError, World

ELL = np.array([(0, 0), (300, 0), (300, 120), (120, 120), (120, 300), (0, 300)])


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
def test_grains_fill_an_outline_and_overlap_nothing(unit):
    world = World(bounds=unit * np.array([20, -50, 400, 400]))
    world.add_obstacle(unit * np.array([(40, 200), (100, 200), (70, 260)]))
    world.add_obstacle(unit * np.array([250, 60]), radius=20 * unit)
    Blob(world, unit * np.array([80, 70]), 40 * unit)
    grains = world.add_grains(ELL * unit, radius=4 * unit)
    places, radii = grains.positions / unit, grains.radii / unit
    gaps = cdist(places, places) - radii - radii[:, None] + 99 * np.eye(len(radii))
    assert gaps.min() > -1e-9
    assert (radii.min(), radii.max()) == pytest.approx((3.2, 4), abs=0.03)
    taken = [
        shapely.Polygon([(40, 200), (100, 200), (70, 260)]),
        shapely.Point(250, 60).buffer(20),
        shapely.Point(80, 70).buffer(40),
        shapely.box(-9, -9, 20, 400),
    ]
    free = shapely.Polygon(ELL).difference(shapely.union_all(taken))
    assert shapely.contains_xy(free, *places.T).all()
    assert (shapely.distance(free.boundary, shapely.points(places)) > radii - 1e-3).all()
    honeycomb = free.buffer(-4).area / (sqrt(12) * 4**2)
    assert len(grains) == pytest.approx(honeycomb, rel=0.1)


def test_a_box_of_just_their_size_holds_them():
    grains = World().add_grains([(0, 0), (6, 0), (6, 2), (0, 2)], radius=1, variety=0, mass=2)
    assert grains.positions.tolist() == [[1, 1], [3, 1], [5, 1]]
    assert grains.masses.tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radius": 100}, "no free room for a grain of radius 100"),
        ({"radius": 1e-4}, "radius is too small"),
        ({"radius": 0}, "radius must be greater than 0"),
        ({"radius": 4, "variety": 1}, "variety"),
        ({"radius": 4, "friction": -1}, "friction"),
    ],
)
def test_mistakes_leave_the_world_empty(options, message):
    world = World()
    with pytest.raises(PliantError, match=message):
        world.add_grains(ELL, **options)
    assert not len(world.particles)


def test_a_scene_of_grains_is_the_same_each_time_and_saves(tmp_path):
    table = f"[[grains]]\nname = 'sand'\nradius = 9\nseed = 3\noutline = {ELL.tolist()}\n"
    (tmp_path / "sand.toml").write_text(table)
    world = pliant.load(tmp_path / "sand.toml")
    assert np.array_equal(world.positions, World().add_grains(ELL, radius=9, seed=3).positions)
    assert not np.array_equal(world.positions, World().add_grains(ELL, radius=9).positions)
    world.step(2)
    world.save(tmp_path / "sand.toml")
    again = pliant.load(tmp_path / "sand.toml")["sand"]
    assert again.positions == pytest.approx(world.positions)
    assert again.radii == pytest.approx(world["sand"].radii)
