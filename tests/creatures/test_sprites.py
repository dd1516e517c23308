"""Pictures in place of parts, turned to their headings."""

import numpy as np
import pytest
from PIL import Image

import pliant

RED, BLUE = (255, 0, 0), (0, 0, 255)
ARROW = np.zeros((8, 16, 4), np.uint8)
ARROW[:, :8], ARROW[:, 8:] = (*BLUE, 255), (*RED, 255)  # red in front


def colors_at(world, folder, *points):
    file = folder / "picture.png"
    pliant.render(world, file, view=(-200, -200, 200, 200), size=(400, 400), background="black")
    picture = Image.open(file).convert("RGB")
    return [picture.getpixel((int(x + 200), int(y + 200))) for x, y in points]


@pytest.fixture(params=["array", "pillow", "file"])
def arrow(request, tmp_path):
    Image.fromarray(ARROW).save(tmp_path / "arrow.png")
    return {"array": ARROW, "pillow": Image.fromarray(ARROW), "file": tmp_path / "arrow.png"}[
        request.param
    ]


def test_a_follower_wears_a_picture_turned_to_its_heading(arrow, tmp_path):
    world = pliant.World()
    pliant.Follower(world, [(0, -50)], target=(0, 0), style={"image": arrow, "size": 40})
    world.step(200)
    seen = colors_at(world, tmp_path, (0, 15), (0, -15), (8, 15), (13, 15), (0, 23))
    assert seen == [RED, BLUE, RED, (0, 0, 0), (0, 0, 0)]


def test_a_part_is_a_picture_which_a_saved_world_keeps(arrow, tmp_path):
    world = pliant.World()
    preset = {"opacity": 0, "parts": [{"image": arrow, "size": 0.4}]}
    pliant.Creature(world, (0, 0), preset=preset, size=100, heading=-np.pi / 2)
    world.save(tmp_path / "saved.pliant")
    (tmp_path / "arrow.png").unlink()
    for each in (world, pliant.load(tmp_path / "saved.pliant")):
        seen = colors_at(each, tmp_path, (0, -15), (8, 15), (13, 15))
        assert seen == [RED, BLUE, (0, 0, 0)]


def test_a_picture_bends_along_a_spine_a_leg_and_a_rope(tmp_path):
    world = pliant.World()
    leg = {"at": 0.2, "bones": [0.5, 0.5], "foot": [0, 0.8], "width": 0.1, "image": ARROW}
    preset = {"legs": leg, "ropes": {"at": 1, "length": 0.5, "image": ARROW[:2], "posture": 20}}
    creature = pliant.Creature(world, (0, 0), preset=preset, size=100, style={"image": ARROW[:2]})
    creature.target = (0, 100)
    world.step(70)
    hip, knee, foot = creature.legs[0].joints
    places = [
        *creature.spine[[1, -3]],
        *((knee + end) / 2 for end in (foot, hip)),
        *creature.ropes[0].positions[[3, -2]],
    ]
    assert colors_at(world, tmp_path, *places) == [RED, BLUE] * 3


def test_a_missing_picture_is_named():
    with pytest.raises(
        pliant.PliantError, match=r"preset.parts\[0\].image 'nose.png' is not there"
    ):
        pliant.Creature(pliant.World(), (0, 0), preset={"parts": [{"image": "nose.png"}]})
