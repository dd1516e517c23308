"""Presets as data: copied, changed, written in scenes, drawn, and got wrong."""

import numpy as np
import pytest
import shapely
from animals import PRESETS
from PIL import Image

import pliant

CORNER = (-330, -200)


def picture(world, folder, **options):
    options = {"view": (*CORNER, 70, 200), "size": (400, 400), "background": "black"} | options
    pliant.render(world, folder / "picture.png", **options)
    return np.asarray(Image.open(folder / "picture.png").convert("RGB")).astype(int)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_copy_of_a_preset_is_the_same_creature_and_is_drawn_where_it_is(preset, tmp_path):
    pictures = []
    for given in (preset, pliant.Creature.presets()[preset]):
        world = pliant.World()
        creature = pliant.Creature(world, (-40, 0), preset=given, target=(0, 40))
        world.step(40)
        pictures.append(picture(world, tmp_path))
    assert (pictures[0] == pictures[1]).all()
    x, y = (np.vstack([creature.spine, *(leg.joints[-1] for leg in creature.legs)]) - CORNER).T
    assert pictures[0][y.astype(int), x.astype(int)].max(axis=1).min() > 20
    mirrored = picture(world, tmp_path, y_up=True)[::-1]
    assert abs(mirrored - pictures[0]).max() <= 8
    creature.style = {"visible": False}
    assert not picture(world, tmp_path).any()


def test_the_body_that_is_drawn_is_the_outline_in_the_colour_of_its_style(tmp_path):
    world = pliant.World()
    plain = {"base": "snake", "parts": [], "edge": 0}
    snake = pliant.Creature(world, (0, 0), preset=plain, style="blue")
    seen = picture(world, tmp_path)
    assert not seen[..., :2].any()
    assert seen[..., 2].sum() / 255 == pytest.approx(shapely.Polygon(snake.outline).area, rel=0.02)


def test_a_scene_changes_a_preset_and_names_a_quarry(tmp_path):
    (tmp_path / "scene.toml").write_text("""
        [[creature]]
        name = "hunter"
        position = [0, 0]
        target = "prey"
        [creature.preset]
        Base = "Lizard"
        segments = 20
        turn-rate = 2
        [[creature]]
        name = "prey"
        position = [300, 200]
        preset = "Fish"
        speed = 0
        flee = "hunter"
        [[streamer]]
        at = "hunter[-1]"
        length = 40
        preset = { base = "tail", weight = 0 }
        [[follower]]
        name = "fan"
        positions = [[0, 0]]
        target = "prey"
    """)
    world = pliant.load(tmp_path / "scene.toml")
    world.step(400)
    hunter = world["hunter"]
    assert (hunter.segments, hunter.turn_rate, len(hunter.ropes)) == (20, 2, 1)
    for chaser in (hunter, world["fan"]):
        assert chaser.positions[0] == pytest.approx((300, 200), abs=1)


LEG = {"bones": [0.1, 0.1], "foot": [0, 0.15]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "lizzard"}, "preset must be one of .*did you mean 'lizard'"),
        ({"preset": 3}, "preset must be a name or a table"),
        ({"preset": {"base": "cat"}}, "preset.base must be one of"),
        ({"preset": {"segmnts": 3}}, "did you mean 'segments'"),
        ({"preset": {"bones": [1, 0, 1]}}, r"preset.bones\[1\] must be greater than 0"),
        ({"preset": {"width": []}}, "preset.width must have at least one"),
        (
            {"preset": {"legs": [LEG | {"bones": [0.1, 0]}]}},
            r"legs\[0\].bones\[1\] must be greater",
        ),
        ({"preset": {"legs": [LEG | {"foot": [0, 1]}]}}, "cannot reach"),
        ({"preset": {"legs": [{"foot": [0, 1]}]}}, "bones is missing"),
        ({"preset": {"parts": [{"shape": "patch"}]}}, "points is missing"),
        ({"preset": {"parts": [{"color": "blu"}]}}, "is not a colour"),
        ({"size": 0}, "size must be greater than 0"),
        ({"target": (0, np.nan)}, "target must be finite"),
        ({"target": (0, 0), "path": [(0, 0)]}, "not both"),
        ({"path": []}, "at least one point"),
        ({"preset": "jellyfish", "speed": -1}, "speed must be at least 0"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_world_as_it_was(options, message):
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match=message):
        pliant.Creature(world, (0, 0), **options)
    world.step()
    assert (world.bodies, world.creatures, len(world.particles)) == ([], [], 0)


def test_bad_quarries_and_leader_cycles_are_refused():
    world = pliant.World()
    lizard = pliant.Creature(world, (0, 0))
    stranger = pliant.World().add_particle((0, 0))
    for quarry, message in (
        (lizard, "itself"),
        (stranger, "another world"),
        (lizard.links[0], "body"),
    ):
        with pytest.raises(pliant.PliantError, match=message):
            lizard.target = quarry
    with pytest.raises(pliant.PliantError, match="cycle"):
        pliant.Follower(world, [(0, 0), (1, 0)], leaders=[1, 0])
