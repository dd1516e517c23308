"""A short, seeded run of `fuzz.py`, and what longer runs have found."""

import json
import tomllib
from contextlib import suppress

import fuzz
import numpy as np
import pytest
from PIL import Image
from worlds import SQUARE, medley

import pliant
from pliant._world.handles.properties import settable_names


@pytest.mark.parametrize(("damaged", "trials"), [(fuzz.scene, 20), (fuzz.snapshot, 30)])
def test_a_damaged_file_is_refused_or_works(damaged, trials, tmp_path):
    loaded = [fuzz.trial(damaged, seed, tmp_path) for seed in range(trials)]
    assert 0 < sum(loaded) < trials


@pytest.mark.parametrize("spacing", [1e300, 1e-300])
def test_a_size_whose_square_is_no_number_is_refused(spacing, tmp_path):
    scene = tomllib.loads(fuzz.saved(".toml").decode())
    for body in scene["body"]:
        if body["kind"] == "Jelly":
            body["state"]["bodies"]["notes"]["spacing"] = spacing
    (tmp_path / "a.json").write_text(json.dumps(scene))
    with pytest.raises(pliant.PliantError, match="spacing is not valid"):
        pliant.load(tmp_path / "a.json")


def test_a_jelly_whose_rest_shape_is_no_polygon_is_not_cut():
    world = pliant.World()
    holes = [SQUARE / 4 + (8, 20), SQUARE / 4 + (37, 20)]
    jelly = pliant.Jelly(world, SQUARE, holes=holes)
    jelly.nearest((0, 0)).remove()  # and with it the outer ring
    area = jelly.area
    assert world.cut((-9, 27), (70, 28)) == []
    assert jelly.area == area


@pytest.mark.parametrize(("size", "collapsed"), [(1e-14, False), (50, True)])
def test_a_crate_is_drawn_however_small_its_rest_shape(size, collapsed, tmp_path):
    world = pliant.World()
    pliant.Rigid.box(world, (0, 0), (size, size), style="red")
    if collapsed:
        world._scope.store["particles"]["rest_position"][:] = -1
    pliant.render(world, tmp_path / "a.png", size=(40, 40), view=(-size, -size, size, size))
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.convert("RGB").getpixel((20, 20))[0] > 120


@pytest.mark.parametrize("tiny", [1e-200, 5e-324])
def test_a_number_too_small_to_square_is_taken_or_refused(tiny):
    world, taken = medley(), set()
    for thing in (world, *(world[name] for name in world.names)):
        for key in settable_names(thing):
            if type(before := getattr(thing, key)) is float:
                with suppress(pliant.PliantError), np.errstate(all="ignore"):
                    setattr(thing, key, tiny)
                    setattr(thing, key, before)
                    taken.add(key)
    assert {"plasticity", "firmness", "damping", "friction"} <= taken


def test_a_blob_with_no_area_at_rest_bursts_under_the_knife():
    world = pliant.World()
    blob = pliant.Blob(world, (0, 0), 30)
    blob._notes["area"] = -1.0
    assert world.cut((0, -50), (1, 50)) == []
    assert any(link.broken for link in blob.links)


@pytest.mark.parametrize("color", [2**63, 2.0**63])
def test_a_whole_number_past_its_bound_by_less_than_a_float_can_tell_is_refused(color, tmp_path):
    blob = {"center": [0, 0], "radius": 9, "state": {"particles": {"color": color}}}
    (tmp_path / "a.json").write_text(json.dumps({"format": 2, "blob": [blob]}))
    with pytest.raises(pliant.PliantError, match="color must be at most"):
        pliant.load(tmp_path / "a.json")
