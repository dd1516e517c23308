"""The tree is in single precision. It must miss no pair, and find few more, wherever a scene is."""

import numpy as np
import pytest
from scipy.spatial import KDTree

import pliant


def candidates(world):
    buffers = world._stepper._solver.buffers
    grains, others = buffers["grain_pairs"].contents, buffers["pairs"].contents
    found = [
        *zip(grains["p"], grains["q"], strict=True),
        *zip(others["p"], others["a"], strict=True),
    ]
    return {(int(min(pair)), int(max(pair))) for pair in found}


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize("offset", [0, 1e4, -1e9])
@pytest.mark.parametrize("stray", [0, 1e12])
def test_every_pair_that_touches_is_found_and_few_others(unit, offset, stray):
    places = (np.random.default_rng(0).uniform(0, 100, (1000, 2)) + offset) * unit
    places[0] += stray * unit * np.sign(offset or 1)
    world = pliant.World(gravity=(0, 0), substeps=1)
    world.add_particles(places, radius=unit)
    world.step()
    tree = KDTree(places)
    assert tree.query_pairs(2 * unit) <= candidates(world)
    assert len(candidates(world)) < len(tree.query_pairs(4 * unit))


@pytest.mark.parametrize("length", [1e2, 1e9])
def test_a_point_of_no_radius_lands_on_a_long_thin_edge(length):
    world = pliant.World(gravity=(0, 10))
    world.add_obstacle([(-length, 1.3 - 0.1 * length), (length, 1.3 + 0.1 * length)], friction=1)
    points = world.add_particles([(x, 0) for x in np.linspace(-3, 3, 20)], friction=1)
    world.step(90)
    x, y = points.positions.T
    assert (y <= 1.3 + 0.1 * x + 1e-6).all()


def test_the_order_in_which_the_tree_was_left_changes_no_bit():
    world = pliant.World(bounds=(0, 0, 300, 300))
    world.add_particles(9 * np.indices((20, 20)).T.reshape(-1, 2) + 20.0, radius=4)
    for x in range(40, 300, 60):
        pliant.Blob(world, (x, 260), 25).velocity = (50, -400)
    world.step(5)
    early, twin = world.snapshot(), world.copy()
    world.step(60)
    world.restore(early)
    world.step(20)
    twin.step(20)
    assert world.state_hash() == twin.state_hash()
