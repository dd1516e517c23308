"""Pictures on bodies, read back from the drawn pixels."""

from math import pi, tan

import numpy as np
import pytest

from pliant import Blob, Cloth, Jelly, Rigid, Rope, World

SQUARE = [(40, 40), (168, 40), (168, 168), (40, 168)]
_Y, _X = np.mgrid[:128, :128]
MAP = np.uint8(np.dstack([2 * _X + 1, 2 * _Y + 1, 0 * _X]))
"""Red and green say where in the picture a pixel is from."""
CHECKER = np.uint8(np.where(((_X // 8 + _Y // 8) % 2)[:64, :64, None], (255, 0, 0), (0, 0, 255)))


@pytest.mark.parametrize("sampling", ["nearest", "smooth"])
@pytest.mark.parametrize("scale", [1, 4])
@pytest.mark.parametrize("cutout", [True, False])
def test_a_checker_sheared_by_30_degrees_follows_the_mesh(shot, sampling, scale, cutout):
    world, style, side = World(), {"sampling": sampling}, 64 * scale
    if cutout:
        jelly = Jelly.from_image(world, CHECKER, scale=scale, style=style)
    else:
        outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * side
        jelly = Jelly(world, outline, style=style | {"image": CHECKER})
    jelly.particles.positions = jelly.positions @ [[1, 0], [tan(pi / 6), 1]] + 10.3
    picture = shot(world, (440, 280))
    y, x = np.mgrid[:280, :440] + 0.5 - 10.3
    u = x - y * tan(pi / 6)
    inside = np.minimum(np.minimum(u, side - u), np.minimum(y, side - y))
    assert (picture[inside > 1, 3] == 255).all()
    assert (picture[inside < -1, 3] == 0).all()
    assert 0 < np.median(picture[abs(inside) < 0.2, 3]) < 255
    cell = 8 * scale
    off_lines = np.minimum(
        abs((u + cell / 2) % cell - cell / 2), abs((y + cell / 2) % cell - cell / 2)
    )
    clear = (inside > 1) & (off_lines > (0.1 if sampling == "nearest" else 0.51 * scale))
    assert (picture[clear, 0] == 255 * ((u // cell + y // cell) % 2)[clear]).all()


def test_a_translucent_picture_is_painted_once_everywhere(shot):
    world = World()
    jelly = Jelly(world, SQUARE, style={"image": np.full((4, 4, 4), 100, np.uint8)})
    jelly.particles.positions = jelly.positions + 3 * np.sin(jelly.positions[:, ::-1] / 17)
    assert set(shot(world)[48:160, 48:160, 3].flat) == {100}


BODIES = {
    "jelly": lambda w, style: Jelly(w, SQUARE, style=style),
    "rigid": lambda w, style: Rigid(w, SQUARE, style=style),
    "box": lambda w, style: Rigid.box(w, (104, 104), (128, 128), style=style),
    "blob": lambda w, style: Blob(w, (104, 104), 64 / 1.02, style=style),
    "cloth": lambda w, style: Cloth(w, (40, 40), (128, 128), style=style),
    "obstacle": lambda w, style: w.add_obstacle(SQUARE, style=style),
    "disc": lambda w, style: w.add_obstacle((104, 104), radius=64, style=style),
}


def misplacement(picture):
    """Of the solid pixels, in pixels. Cloth is shaded a little even when flat."""
    solid = picture[..., 3] == 255
    assert solid.sum() > 11_000
    y, x = np.nonzero(solid)
    return np.hypot(picture[solid, 0] / 2 - (x - 39.5), picture[solid, 1] / 2 - (y - 39.5))


@pytest.mark.parametrize("kind", BODIES)
def test_every_kind_wears_its_picture_in_place(shot, kind):
    world = World()
    BODIES[kind](world, {"image": MAP})
    assert misplacement(shot(world)).max() < (6 if kind == "cloth" else 1)


@pytest.mark.parametrize("kind", [kind for kind in BODIES if kind != "cloth"])
def test_it_is_upright_when_y_is_up(shot, kind):
    world = World(gravity=(0, -980))
    BODIES[kind](world, {"image": MAP})
    assert misplacement(shot(world, view=(0, 8, 200, 208), y_up=True)).max() < 1


@pytest.mark.parametrize(("kind", "error"), [("jelly", 1), ("blob", 3), ("cloth", 6)])
def test_a_cut_leaves_each_piece_its_own_part(shot, kind, error):
    world = World()
    BODIES[kind](world, {"image": MAP})
    world.cut((90, 0), (120, 200))
    assert len(world.bodies) == (1 if kind == "cloth" else 2)
    assert misplacement(shot(world)).max() < error


def test_a_turned_box_turns_its_picture(shot):
    world = World()
    Rigid.box(world, (104, 104), (128, 128), angle=pi / 2, style={"image": MAP})
    assert misplacement(np.rot90(shot(world, (208, 208)))).max() < 1


def test_a_picture_repeats_along_a_rope_and_stays_when_it_is_cut(shot):
    world = World()
    Rope(world, (20, 100), (180, 100), radius=20, segments=16, style={"image": MAP})
    before = shot(world)
    x = np.arange(20, 180)
    assert before[100, x, 0] == pytest.approx((x - 19.5) % 40 / 40 * 256, abs=2)
    assert before[:, 100, 3].sum() / 255 == pytest.approx(40, abs=0.1)
    world.cut((75, 0), (75, 200))
    before[:, 70:80] = 0
    assert abs(shot(world) - before).max() <= 1


def test_a_colour_tints_it_and_hiding_hides_it(shot):
    world = World()
    jelly = Jelly(world, SQUARE, style={"image": MAP, "color": "red"})
    assert shot(world)[100, 100].tolist() == [121, 0, 0, 255]
    jelly.style = {"image": MAP, "visible": False}
    assert not shot(world).any()
