"""Backdrops, scenery, shadows and faces, judged by their pixels."""

import numpy as np
import pytest
from PIL import Image

import pliant

PAGE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40">{}</svg>'


@pytest.fixture
def shot(tmp_path):
    def take(world, view=(0, 0, 200, 200), **options):
        pliant.render(world, tmp_path / "a.png", view=view, size=(200, 200), **options)
        return np.asarray(Image.open(tmp_path / "a.png").convert("RGBA")).astype(int)

    return take


@pytest.fixture
def square(tmp_path):
    (tmp_path / "square.svg").write_text(PAGE.format('<rect width="40" height="40" fill="lime"/>'))
    return tmp_path / "square.svg"


def green_columns(picture):
    return np.flatnonzero((picture[20, :, :3] == (0, 255, 0)).all(axis=1)).tolist()


def test_a_backdrop_runs_through_its_colours_unless_another_background_is_given(shot):
    world = pliant.World()
    world.add_backdrop(["black", "white", "red"])
    assert shot(world)[[0, 50, 100, 199], 7, 1] == pytest.approx([0, 128, 255, 0], abs=3)
    assert (shot(world, background="navy")[..., :3] == (0, 0, 128)).all()


def test_scenery_lags_repeats_and_lies_behind_or_in_front(shot, square):
    world = pliant.World()
    hills = world.add_scenery(square, position=(80, 0), depth=0.5)
    assert green_columns(shot(world, (40, 0, 240, 200))) == [*range(60, 100)]
    hills.remove()
    world.add_scenery(square, repeat=120)
    pliant.Rigid.box(world, (10, 20), (20, 40), style="red")
    assert green_columns(shot(world))[2:] == pytest.approx(
        [*range(22, 40), *range(120, 160)], abs=1
    )
    world.add_scenery(square, front=True)
    assert green_columns(shot(world))[0] == 0
    assert not shot(world, background="transparent")[20, 130].any()


def test_a_drawing_with_a_gradient_keeps_it(shot, tmp_path):
    stops = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
    fill = f'<linearGradient id="g">{stops}</linearGradient>'
    (tmp_path / "g.svg").write_text(
        PAGE.format(f'{fill}<rect width="40" height="40" fill="url(#g)"/>')
    )
    (world := pliant.World()).add_scenery(tmp_path / "g.svg", scale=5)
    assert shot(world)[100, [20, 100, 180], 2] == pytest.approx([26, 128, 230], abs=4)


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_shadow_is_offset_soft_and_no_darker_where_two_overlap(shot, unit):
    world = pliant.World()
    for x in (50, 60):
        pliant.Rigid.box(world, (x * unit, 50 * unit), (40 * unit, 40 * unit))
    world.add_shadows(color="#00000080", softness=10 * unit, offset=(80 * unit, 80 * unit))
    row = shot(world, (0, 0, 200 * unit, 200 * unit), background="white")[130, :, 0]
    assert row[[95, 115, 135, 155, 178]] == pytest.approx([255, 127, 127, 127, 255], abs=2)
    assert 150 < row[165] < 235


def test_a_shadow_on_a_floor_is_flat_and_fades_with_height(shot):
    darkest = []
    for y in (130, 30):
        world = pliant.World()
        world.add_particle((100, y), radius=20)
        world.add_shadows(floor=150, softness=4, slant=(0, 0.25), color="black")
        below = shot(world, background="white")[152:, 100, 0]
        assert np.flatnonzero(below < 250).mean() + 152 == pytest.approx(
            150 + (150 - y) / 4, abs=2.5
        )
        darkest.append(below.min())
    assert darkest[0] < 40 < 150 < darkest[1]


@pytest.mark.parametrize("file", ["a.toml", "a.json", "a.pliant"])
def test_scenery_and_faces_are_saved_and_change_no_step(shot, square, tmp_path, file):
    world = pliant.World()
    pliant.Blob(world, (100, 100), 40, style={"eyes": True, "eyes_at": (0, -0.2), "smile": -1})
    bare = world.state_hash()
    world.add_backdrop(["skyblue", "white"], name="sky")
    world.add_scenery(square, repeat=90, depth=0.2)
    world.add_shadows(floor=150)
    assert world.state_hash() == bare
    world.save(tmp_path / file)
    assert np.array_equal(shot(pliant.load(tmp_path / file)), shot(world))


def whites_and_pupils(picture):
    masks = (picture[..., :3] == color for color in ((255, 255, 255), (44, 26, 56)))
    return [np.argwhere(mask.all(axis=2))[:, ::-1] for mask in masks]


def test_eyes_look_at_a_hand_and_blink(shot):
    world = pliant.World(gravity=(0, 0))
    pliant.Blob(world, (100, 100), 70, style={"eyes": True})
    world.add_particle((900, 100))
    hand, gazes = world.grab((900, 100), reach=5), []
    for x in (900, -900):
        hand.move_to((x, 100))
        whites, pupils = whites_and_pupils(shot(world))
        gazes.append(pupils[:, 0].mean() - whites[:, 0].mean())
    assert gazes[0] > 3 > -3 > gazes[1]
    assert not len(whites_and_pupils(shot(world, seconds=2.79))[0])


def test_eyes_turn_with_a_crate_and_stay_level_on_a_blob(shot):
    spreads = []
    for make in (pliant.Blob, lambda *a, **k: pliant.Rigid.box(*a[:2], (140, 140), **k)):
        make(world := pliant.World(), (100, 100), 70, style={"eyes": 1}).angle = np.pi / 2
        spreads.append(np.ptp(whites_and_pupils(shot(world))[0], axis=0).argmax())
    assert spreads == [0, 1]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("backdrop = [{ colors = [] }]", "colors must be a list of 1 to 64"),
        ('backdrop = [{ colors = ["red", "bleu"] }]', r"colors\[1\]"),
        ('scenery = [{ path = "lost.svg" }]', "is not there"),
        ("shadows = [{ softness = 0 }]", "softness must be"),
        ('shadows = [{ state = { scenery = { notes = { shapes = "[[1]]" } } } }]', "shapes"),
        ("particle = [{ position = [0, 0], style = { smile = 2 } }]", "style.smile must be"),
    ],
)
def test_bad_scenery_is_refused(tmp_path, table, cause):
    (tmp_path / "a.toml").write_text(table)
    with pytest.raises(pliant.PliantError, match=cause):
        pliant.load(tmp_path / "a.toml")


def test_a_fitted_view_leaves_scenery_out_and_an_svg_has_the_shadows(square, tmp_path):
    world, camera = pliant.World(), pliant.draw.Camera((100, 100))
    world.add_particle((0, 0), radius=5)
    camera.fit(world)
    before = camera.view
    world.add_scenery(square, scale=9, front=True, repeat=400)
    world.add_shadows(softness=1)
    camera.fit(world)
    assert camera.view == before
    pliant.render(world, tmp_path / "a.svg", view=(-10, -10, 10, 10))
    text = (tmp_path / "a.svg").read_text()
    assert (text.count("<image"), text.count("#00ff00")) == (1, 1)
