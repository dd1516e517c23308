"""Its arguments, its files and its picture."""

import numpy as np
import pytest

import pliant
from pliant.draw import Camera, pixels

RED, BLUE, GREEN = (255, 0, 0), (0, 0, 255), (0, 255, 0)
FLAG = np.full((8, 16, 4), (*BLUE, 255), np.uint8)
FLAG[:4, 8:], FLAG[4:, 8:] = (*RED, 255), (*GREEN, 255)  # in front, red over green


def room(y_up=False):
    sign = -1 if y_up else 1
    return pliant.World(gravity=(0, 980 * sign), bounds=(-400, -300 * (not y_up), 400, 300 * y_up))


def colors_at(world, *points, y_up=False):
    camera = Camera((800, 800), center=(0, 0), y_up=y_up)
    picture = pixels(world, camera, background="black")
    return [tuple(picture[y, x, :3]) for x, y in camera.to_screen(points).astype(int)]


@pytest.mark.parametrize("suffix", [".pliant", ".toml"])
@pytest.mark.parametrize("steps", [0, 50])
def test_a_saved_walker_goes_on_as_it_would_have(tmp_path, preset, suffix, steps):
    world = room()
    ball = world.add_particle((300, -100), radius=10, name="ball")
    pliant.Walker(world, (-200, 0), preset=preset, name="chaser", target=ball)
    pliant.Walker(world, (100, 0), name="steered", direction=(-0.5, 0), facing=-1).jump()
    world.step(steps)
    world.save(tmp_path / f"saved{suffix}")
    twin = pliant.load(tmp_path / f"saved{suffix}")
    assert isinstance(twin["chaser"], pliant.Walker)
    for each in (world, twin):
        each.step(20)
    assert twin.positions == pytest.approx(world.positions, abs=0.5 * (suffix == ".toml"))
    assert twin["chaser"].target == pytest.approx(twin["ball"].position, abs=20)


def test_one_can_be_removed_from_among_others():
    worlds = room(), room()
    pliant.Walker(worlds[0], (-300, 0), preset="centipede")
    for world in worlds:
        pliant.Walker(world, (-100, 0), preset="quadruped", direction=(1, 0))
        world.step(30)
    worlds[0].creatures[0].particles[3].remove()
    for world in worlds:
        world.step(30)
    assert worlds[0].positions == pytest.approx(worlds[1].positions)
    assert np.array_equal(*(pixels(w, Camera((200, 200), center=(0, 0))) for w in worlds))


def test_a_step_that_fails_leaves_it_as_it_was():
    world = pliant.World(sleep=False)
    world.add_obstacle([(-500, 0), (500, 0)])
    pliant.Walker(world, (0, 0), direction=(1, 0))
    ends = world.add_particles([(900, 0), (910, 4)], mass=1e-100)
    world.add_link(*ends)
    world.step(20)
    ends[0].apply_force((1e100, 1e100))
    before = world.state_hash()
    with pytest.raises(pliant.PliantError, match="finite"):
        world.step()
    assert world.state_hash() == before


LEGS = {"at": 1, "bones": [0.3, 0.3]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "bipd"}, "biped"),
        ({"size": 0}, "size"),
        ({"facing": 0}, "facing must be 1 or -1"),
        ({"speed": -1}, "speed"),
        ({"mask": "all"}, "mask"),
        ({"target": (0, 0), "direction": (1, 0)}, "not both"),
        ({"preset": {"base": "biped", "legs": []}}, "legs is missing"),
        ({"preset": {"base": "biped", "legs": [LEGS]}}, "cannot reach"),
        ({"preset": {"base": "biped", "legs": [LEGS | {"at": 9}]}}, r"legs\[0\].at"),
        ({"preset": {"spine": [[0, 1], [0, 1]], "legs": LEGS}}, "same point twice"),
        ({"preset": {"spine": [[0, 1], [0, -0.5]], "legs": LEGS}}, "not above the ground"),
        ({"preset": {"base": "biped", "parts": {"shape": "stripe"}}}, "to is missing"),
    ],
)
def test_a_mistake_is_named_and_adds_nothing(options, message):
    world = room()
    before = world.state_hash()
    with pytest.raises(pliant.PliantError, match=message):
        pliant.Walker(world, (0, 0), **options)
    assert world.state_hash() == before


def test_a_target_and_a_direction_replace_each_other():
    walker = pliant.Walker(room(), (0, 0), direction=(3, 4))
    walker.beckon((9, 9))
    assert walker.direction.tolist() == [3, 4]
    walker.target = 5, 6
    assert (walker.direction, walker.target.tolist()) == (None, [5, 6])
    walker.target = None
    assert walker.target == pytest.approx(walker.center)


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("facing", [1, -1])
def test_parts_and_pictures_keep_their_fronts_forward_and_their_tops_up(facing, y_up):
    world, up = room(y_up), 1 if y_up else -1
    parts = [
        {"image": FLAG, "size": 0.4},
        {"offset": [0.4, 0.3], "size": 0.1, "color": "white"},
    ]
    preset = {"spine": [[0, 1], [0, 0.5]], "legs": LEGS, "parts": parts}
    head = pliant.Walker(world, (0, 0), preset=preset, size=100, facing=facing).positions[0]
    places = head + np.multiply([(10, 5), (10, -5), (-10, 0), (40, 30)], (facing, up))
    assert colors_at(world, *places, y_up=y_up) == [RED, GREEN, BLUE, (255, 255, 255)]


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("facing", [1, -1])
def test_its_body_and_its_legs_can_be_pictures(facing, y_up, tmp_path):
    world, up = room(y_up), 1 if y_up else -1
    legs = LEGS | {"image": FLAG, "width": 0.16, "splay": 0, "bones": [0.251, 0.251]}
    preset = {"spine": [[1, 0.5], [0, 0.5]], "width": 0.01, "legs": legs}
    made = pliant.Walker(
        world, (0, 0), preset=preset, size=100, facing=facing, style={"image": FLAG}
    )
    hip = made.positions[1]
    world.save(tmp_path / "saved.pliant")
    places = hip + np.multiply([(80, 10), (80, -10), (30, 0), (5, -42), (-4, -42)], (facing, up))
    seen = colors_at(pliant.load(tmp_path / "saved.pliant"), *places, y_up=y_up)
    assert seen == [RED, GREEN, BLUE, RED, GREEN]
