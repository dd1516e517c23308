"""What an export takes from its scene, settling, and art that must be seen."""

import json

import numpy as np
import pytest
from PIL import Image

import pliant

SCENE = """
[scene]
view = [0, 0, 300, 200]
background = "#102030"
seconds = 0.2
settle = 1

[world]
gravity = [0, 0]

[[particle]]
position = [20, 100]
velocity = [100, 0]
radius = 8
style = "red"
"""
RED = np.full((4, 4, 4), (255, 0, 0, 255), np.uint8)


@pytest.fixture
def picture(tmp_path):
    def render(world, **options):
        [file] = pliant.render(world, tmp_path / "a.png", **options)
        return np.array(Image.open(file).convert("RGB")).astype(int)

    return render


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "ball.toml").write_text(SCENE)
    return tmp_path / "ball.toml"


def ball_x(pixels):
    return np.nonzero(pixels[..., 0] > 200)[1].mean() + 0.5


@pytest.mark.parametrize("opener", [pliant.load, pliant.open_scene])
def test_a_scene_brings_its_view_background_length_and_settling(scene, picture, opener, tmp_path):
    subject = opener(scene)
    pixels = picture(subject)
    assert (pixels.shape, pixels[0, 0].tolist()) == ((200, 300, 3), [16, 32, 48])
    assert ball_x(pixels) == pytest.approx(120, abs=0.5)
    assert ball_x(picture(subject, settle=0.5, seconds=2)) == pytest.approx(270, abs=0.5)
    pixels = picture(subject, settle=0, view=(0, 0, 400, 200), background="black")
    assert (pixels.shape, pixels[0, 0].tolist()) == ((200, 400, 3), [0, 0, 0])
    assert ball_x(pixels) == pytest.approx(20, abs=0.5)
    frames = pliant.render(subject, tmp_path / "###.png", fps=10)
    found = [ball_x(np.array(Image.open(file))) for file in frames]
    assert found == pytest.approx([120, 130], abs=0.5)


def test_a_fitted_view_leaves_out_the_settling(scene, picture):
    pixels = picture(pliant.load(scene), view="fit", settle=20, size=(100, 100))
    assert np.count_nonzero(pixels[..., 0] > 200) > 100


@pytest.mark.parametrize("settle", [-1, "long", 1e12])
@pytest.mark.parametrize("name", ["a.gif", "a.html"])
def test_a_bad_settle_is_named(tmp_path, name, settle):
    with pytest.raises(pliant.PliantError, match=r"^settle"):
        pliant.render(pliant.World(), tmp_path / name, settle=settle)


def test_an_atlas_has_each_frame_under_its_number_too(scene, tmp_path):
    """Phaser's `createFromAseprite` looks up each number from a tag's `from` to its `to`."""
    atlas = json.loads(pliant.render(pliant.load(scene), tmp_path / "a.json")[0].read_text())
    [tag], frames = atlas["meta"]["frameTags"], atlas["frames"]
    numbered = [frames[str(k)] for k in range(tag["from"], tag["to"] + 1)]
    assert numbered == [frames[f"a_{k:04}"] for k in range(6)]
    assert atlas["animations"]["a"] == list(frames)[:6]


@pytest.mark.parametrize("wears_art", [True, False])
def test_pins_are_not_painted_over_art(picture, tmp_path, wears_art):
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, 300, 200))
    style = {"image": RED} if wears_art else "red"
    jelly = pliant.Jelly(world, [(10, 10), (290, 10), (290, 190), (10, 190)], style=style)
    bare, middle = picture(world), np.argsort(abs(jelly.positions - (150, 100)).sum(axis=1))
    jelly.particles[int(middle[0])].pinned = True
    world.add_hinge(jelly, at=(60, 60))
    before = world.state_hash(), [each.style for each in world.particles]
    assert (abs(picture(world) - bare).max() <= 1) == wears_art
    camera = pliant.draw.Camera((300, 200))
    camera.fit((0, 0, 300, 200))
    with pliant.Recorder(camera.size) as recorder:
        recorder.capture(world, camera, 0.04)
        recorded = np.array(Image.open(recorder.save(tmp_path / "a.webp")).convert("RGB"))
    assert (abs(recorded - bare).max() <= 1) == wears_art
    assert (world.state_hash(), [each.style for each in world.particles]) == before


@pytest.mark.parametrize(("fill", "is_light"), [("black", True), ("gold", False)])
def test_dark_art_gets_a_light_background(picture, tmp_path, fill, is_light):
    path = tmp_path / "icon.svg"
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg"><circle r="40" fill="{fill}"/></svg>')
    pliant.Jelly.from_svg(jelly := pliant.World(), path)
    (level := pliant.World()).add_level(path)
    for subject in (pliant.open_scene(path), pliant.load(path), jelly, level):
        assert (picture(subject, size=(40, 30))[0, 0, 0] > 200) == is_light
    assert picture(jelly, size=(40, 30), background="navy")[0, 0].tolist() == [0, 0, 128]


def test_a_thin_picture_keeps_its_shape_when_it_lands(tmp_path):
    ring = '<circle r="40" fill="none" stroke="red" stroke-width="7"/>'
    (tmp_path / "a.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{ring}</svg>')
    world = pliant.load(tmp_path / "a.svg")
    world.step(120)
    width, height = np.ptp(world.positions, axis=0)
    assert height > 0.9 * width
