"""Obstacles, jellies, rigid bodies, hinges and muscles, read from the pixels."""

from itertools import permutations
from math import pi

import numpy as np
import pytest
from test_looks import area, center, drawn

import pliant
from pliant import Blob, Jelly, Rigid, World
from pliant.draw._viewing.framing import fit

ELL = [(40, 40), (160, 40), (160, 80), (80, 80), (80, 160), (40, 160)]


@pytest.mark.parametrize(
    ("points", "options", "expected"),
    [
        ([(100, 100)], {"radius": 40}, pi * 40**2),
        ([(50, 50), (130, 110)], {"radius": 20}, pi * 20**2 + 100 * 40),
        (ELL, {}, 8000),
        (ELL, {"radius": 10}, 8000 + 480 * 10 + 5 * pi * 100 / 4 - 100),
        (ELL[:3], {"radius": 10, "closed": False}, 160 * 20 + pi * 100 * 5 / 4 - 100),
    ],
)
def test_an_obstacle_covers_what_it_blocks(points, options, expected):
    world = World()
    world.add_obstacle(points, **options)
    assert area(world) == pytest.approx(expected, rel=0.005)
    flipped = drawn(world, y_up=True)
    assert flipped[..., 3].sum() / 255 == pytest.approx(expected, rel=0.005)


def test_an_obstacle_is_drawn_between_its_steps():
    world = World()
    world.add_obstacle((50, 100), radius=20, velocity=(1200, 0))
    world.advance(1.5 * world.dt)
    assert center(drawn(world)) == pytest.approx((60, 100), abs=0.1)


def test_a_sensor_is_faint_and_a_hidden_obstacle_is_not_there():
    world = World()
    sensor = world.add_obstacle(ELL, sensor=True)
    assert 0 < drawn(world)[60, 60, 3] < 64
    sensor.style = "gold"
    assert drawn(world)[60, 60].tolist() == [255, 215, 0, 255]
    sensor.style = {"visible": False}
    assert area(world) == 0


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_obstacles_of_any_kind_lie_in_the_order_made(order):
    kinds = [
        ([(20, 20), (180, 20), (100, 180)], {"style": "red"}),
        ([(100, 100)], {"radius": 30, "style": "lime"}),
        ([(100, 100)], {"radius": 40, "style": "white", "spin": 1}),
        ([(20, 100), (180, 100)], {"radius": 9, "style": {"image": np.uint8([[(0, 0, 255)]])}}),
    ]
    colors, world = [(255, 0, 0), (0, 255, 0), (255, 255, 255), (0, 0, 255)], World()
    for k in order:
        world.add_obstacle(kinds[k][0], **kinds[k][1])
        assert drawn(world)[100, 100, :3] == pytest.approx(colors[k], abs=2)


@pytest.mark.parametrize("kind", ["obstacle", "wheel", "blob"])
def test_round_things_are_seen_to_turn(kind):
    world = World(gravity=(0, 0))
    if kind == "obstacle":
        world.add_obstacle((100, 100), radius=60, spin=2)
    else:
        body = (Blob if kind == "blob" else Rigid.wheel)(world, (100, 100), 60, spin=2)
        world.add_hinge(body, at=(100, 100))
    before = drawn(world)
    world.step(15)
    assert (abs(drawn(world) - before)[60:140, 60:140].max(axis=2) > 20).mean() > 0.08


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("outline", [ELL, [(40, 40), (100, 40), (100, 100), (40, 100)]])
def test_a_rigid_body_is_its_outline_with_its_markings_inside(outline, y_up):
    world = World()
    body = Rigid(world, outline)
    body.angle = 0.3
    assert drawn(world, y_up=y_up)[..., 3].sum() / 255 == pytest.approx(body.area, rel=0.004)


def test_a_jelly_keeps_its_corners_and_its_hole():
    world, square = World(), np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    jelly = Jelly(world, 100 + 60 * square, holes=[100 + 20 * square], spacing=20)
    skin = jelly.particles.radii[0]
    assert area(world) == pytest.approx((120 + 2 * skin) ** 2 - (40 - 2 * skin) ** 2, rel=0.003)
    assert drawn(world)[[39, 100], [39, 100], 3].tolist() == [255, 0]


@pytest.mark.parametrize("make", [lambda w: Blob(w, (100, 100), 60), lambda w: Jelly(w, ELL)])
def test_pieces_keep_the_colour_of_the_whole(make):
    world = World()
    make(world)
    assert world.cut((110, 0), (110, 200))
    picture = drawn(world)
    solid = picture[picture[..., 3] == 255]
    assert (solid[:, :3].argmax(axis=1) == 0).all()  # the first colour is a red, the second teal


def test_a_burst_blob_is_its_rim():
    world = World()
    Blob(world, (100, 100), 60)
    world.cut((100, 101), (200, 104))
    assert area(world) == pytest.approx(2 * pi * 60 * 23 / 24 * 2.4, rel=0.1)


def test_a_solid_link_is_as_thick_as_it_collides():
    world = World()
    ends = world.add_particles([(30, 100), (200, 100)], radius=[8, 12])
    world.add_link(*ends, solid=True)
    assert drawn(world)[100, :, 3].sum() / 255 == pytest.approx(16, abs=0.1)


def test_a_muscle_fattens_as_it_shortens():
    world = World()
    ends = world.add_particles([(20, 100), (180, 100)])
    world.add_muscle(*ends, style={"width": 20, "edge_width": 0})
    assert drawn(world)[100, :, 3].sum() / 255 == pytest.approx(20, abs=0.2)
    ends.positions = [(50, 100), (150, 100)]
    assert drawn(world)[100, :, 3].sum() / 255 == pytest.approx(32, abs=0.2)


def test_a_wheel_lies_over_the_body_that_it_is_hinged_on():
    world = World()
    wheel = Rigid.wheel(world, (100, 100), 30, style="red")
    world.add_hinge(wheel, Rigid.box(world, (100, 100), (150, 90), style="blue"), at=(100, 100))
    assert drawn(world)[126, 100].tolist() == [255, 0, 0, 255]


def test_a_sliders_rail_is_as_long_as_its_stroke():
    world = World()
    block = Rigid.box(world, (100, 100), (20, 20))
    world.add_slider(block, at=(100, 100), axis=(1, 0), limits=(-40, 70))
    covered = np.flatnonzero(drawn(world)[:, 100, 3] > 128)
    assert (covered[0], covered[-1]) == pytest.approx((60, 170), abs=3)


@pytest.mark.parametrize("kind", ["hinge", "weld", "wheel_joint"])
def test_a_joint_is_drawn_until_it_breaks(kind):
    world = World(gravity=(0, 0))
    block = Rigid.box(world, (100, 100), (20, 20))
    bare = area(world)
    joint = getattr(world, f"add_{kind}")(block, at=(150, 100), break_force=1)
    assert drawn(world)[150, 100, 3] == 255
    block.apply_force((9, 0))
    world.step()
    block.center = (100, 100)
    assert joint.broken
    assert area(world) == pytest.approx(bare, abs=0.5)


def test_a_fitted_view_shows_obstacles_but_not_all_of_a_vast_floor():
    world = World()
    world.add_obstacle([(-1e5, 100), (1e5, 100)])
    assert fit(world, 0)[2] > 1e5
    pliant.Blob(world, (0, 20), 40)
    _, _, right, bottom = fit(world, 0)
    assert right < 200
    assert bottom > 100


def marks_in_row(world, y):
    """The mean x of each run of pixels that differ from the row's usual colour."""
    row = drawn(world)[40:160, y, :3]
    xs = np.flatnonzero(abs(row - np.median(row, axis=0)).sum(axis=1) > 30)
    return np.array([run.mean() for run in np.split(xs, np.flatnonzero(np.diff(xs) > 1) + 1)])


def test_a_conveyors_studs_run_round_it_at_its_speed():
    world = World()
    world.add_obstacle([(30, 100), (170, 100)], radius=20, surface_speed=120)
    top, bottom = marks_in_row(world, 83), marks_in_row(world, 116)
    world.step(2)
    for y, before, shift in ((83, top, 4), (116, bottom, -4)):
        assert abs(marks_in_row(world, y) - before[1] - shift).min() < 0.6


@pytest.mark.parametrize("way", [-1, 1])
def test_a_one_way_obstacle_is_bold_only_on_its_solid_side(way):
    world = World()
    world.add_obstacle([(30, 80), (170, 80), (170, 120), (30, 120)], one_way=(0, way))
    alpha = drawn(world)[100, :, 3]
    assert alpha[int(100 + 19.5 * way)] == 255
    assert 0 < alpha[100 - 16 * way] < 160
