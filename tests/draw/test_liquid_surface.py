"""A liquid, read from the pixels."""

import numpy as np
import pytest
import test_looks
from scipy import ndimage

import pliant
from pliant import Liquid, World


def drawn(world):
    """Indexed by y, x and channel."""
    return test_looks.drawn(world).swapaxes(0, 1)[:200, :200]


def pool(spacing=5, **options):
    world = World(bounds=(0, 0, 200, 200))
    outline = [(0, 120), (200, 120), (200, 200), (0, 200)]
    return world, Liquid(world, outline, spacing=spacing, **options)


@pytest.mark.parametrize("spacing", [2, 5, 8])
def test_a_pool_is_one_level_translucent_surface_with_no_holes(spacing):
    world, _ = pool(spacing, color="#0000ff80")
    world.step(240)
    alpha = drawn(world)[..., 3]
    wet = alpha > 64
    assert ndimage.label(wet)[1] == ndimage.label(~wet)[1] == 1
    assert wet.sum() == pytest.approx(200 * 80, rel=0.06)
    assert np.ptp(wet.argmax(axis=0)) <= spacing
    assert alpha[150:] == pytest.approx(128, abs=3)


def test_its_edge_is_brighter_than_its_depths():
    world, _ = pool(color="#004080")
    column = drawn(world)[:, 100, :3].sum(axis=1, dtype=int)
    assert 115 < column.argmax() < 125
    assert column.max() > 2 * column[170]


def test_layers_keep_their_colours():
    world, _ = pool(color="blue")
    Liquid(world, [(0, 80), (200, 80), (200, 120), (0, 120)], material="oil", color="red")
    picture = drawn(world)
    assert (picture[105, 100, :3].argmax(), picture[160, 100, :3].argmax()) == (0, 2)


def test_it_tints_what_is_under_it_and_does_not_hide_it():
    world = World(bounds=(0, 0, 200, 200))
    pliant.Rigid.box(world, (100, 120), (60, 60), style="red")
    dry = drawn(world).astype(int)
    Liquid(world, [(0, 120), (200, 120), (200, 200), (0, 200)], spacing=5, color="#0000ffb0")
    wet = drawn(world).astype(int)
    assert np.array_equal(wet[105, 100], dry[105, 100])
    assert wet[135, 100, 2] > dry[135, 100, 2] + 30
    assert wet[135, 100, 0] > 0.5 * dry[135, 100, 0]


def test_a_hidden_one_is_not_drawn_and_an_svg_has_no_dots(tmp_path):
    world, water = pool()
    pliant.render(world, tmp_path / "pool.svg", seconds=0)
    assert 0 < (tmp_path / "pool.svg").read_text().count("<path") < 20
    water.style = {"visible": False}
    assert not drawn(world).any()
