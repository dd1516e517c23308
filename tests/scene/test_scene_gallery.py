"""Each built-in scene shows what it says that it shows, with no mouse."""

import numpy as np
import pytest

import pliant
from pliant._scene import gallery_names, open_scene


def points_of(world):
    return np.vstack([world.positions, *(creature.positions for creature in world.creatures)])


def frames(world, seconds):
    for _ in range(round(seconds / world.dt)):
        world.step()
        yield world


@pytest.mark.parametrize("name", gallery_names())
def test_it_moves_by_itself_in_view_and_takes_its_keys(name):
    scene = open_scene(name)
    assert scene.title != name
    assert scene.description.endswith(".")
    world = scene.build()
    trail = [points_of(world) for _ in frames(world, 2)]
    trail = [points for points in trail if len(points) == len(trail[0])]  # a cut adds some
    assert np.ptp(trail, axis=0).max() > 0.05 * np.ptp(trail, axis=(0, 1)).min()
    if box := scene.view or world.bounds:
        low, high = np.reshape(box, (2, 2))
        assert ((low - 1e-6 <= trail) & (trail <= high + 1e-6)).mean() > 0.99
    for key in scene.keys:
        assert scene.press(world, key)
        world.step(30)
    assert np.isfinite(points_of(world)).all()


def test_rod_is_the_classic_and_comes_to_rest_for_good():
    world = pliant.load("rod")
    assert (world.bounds, world.dt) == ((0, 0, 550, 400), 1 / 60)
    assert world.gravity == pytest.approx((0, 0.3 * 24**2))
    for square in world.particles:
        style = square.style
        assert (style.shape, style.size, square.radius) == ("square", 30, 17)
        assert (style.color, style.edge) == ((255, 255, 0, 255), (0, 0, 0, 255))
    world.step(600)
    resting = world.positions
    assert resting[:, 1] == pytest.approx(383)
    assert np.linalg.norm(resting[0] - resting[1]) == pytest.approx(100)
    world.step(600)
    assert world.positions == pytest.approx(resting, abs=0.01)


def test_the_blob_squashes_and_keeps_its_area():
    world = pliant.load("blob")
    blob = world["blob"]
    area, height = blob.area, np.ptp(blob.outline[:, 1])
    areas, heights = np.array([(blob.area, np.ptp(blob.outline[:, 1])) for _ in frames(world, 4)]).T
    assert heights.min() < 0.8 * height
    assert areas == pytest.approx(area, rel=0.05)


def test_the_wrecking_ball_does_not_stretch_its_rope():
    world = pliant.load("wrecking-ball")
    assert world["ball"].mass / world["rope"].mass == pytest.approx(1000)
    assert max(world["rope"].links.strains.max() for _ in frames(world, 4)) < 1e-3


def test_the_flag_flies_in_wind_and_droops_without():
    scene = open_scene("flag")
    world = scene.build()
    flag = world["flag"]
    width = np.ptp(flag.positions[:, 0])
    assert min(np.ptp(flag.positions[:, 0]) for _ in frames(world, 3)) > 0.85 * width
    scene.press(world, "0")
    world.step(300)
    assert np.ptp(flag.positions[:, 0]) < 0.5 * width


def test_the_truss_bears_the_car_with_room_to_spare():
    world = pliant.load("truss-bridge")
    for part in ("", " back", " middle", " front"):
        world["lorry" + part].remove()
    most = max(-world["top chord"].tensions.min() for _ in frames(world, 6))
    assert 0.3 < most / world["top chord"][0].crush_force < 0.75
    assert not world.links.broken.any()
    assert world["car"].center[0] > world["deck"][-1].position[0]
    assert world["deck"].positions[:, 1] == pytest.approx(300, abs=0.1)


def test_the_lorry_crushes_the_top_chord_and_falls_with_the_truss():
    world = pliant.load("truss-bridge")
    broken = (event.link for _ in frames(world, 8) for event in world.events if event.link)
    assert next(broken) in list(world["top chord"])
    assert 350 < world["lorry"].center[0] < 550
    world.step(150)
    assert world["deck"].positions[:, 1].max() > 450
    assert world["lorry"].center[1] > 450
    assert world["car"].center[1] < 300


def test_the_wrecking_ball_fells_a_tower_that_would_have_stood():
    world = pliant.load("wrecking-ball")
    top = world.bodies[-1]
    start = top.center
    world.step(60)
    assert top.center == pytest.approx(start, abs=0.1)
    world.step(300)
    assert top.center[1] > 450


def test_the_ragdoll_reaches_the_foot_of_the_stairs_within_its_limits():
    world = pliant.load("ragdoll")
    for _ in frames(world, 4):
        assert all(j.limits[0] - 0.01 < j.angle < j.limits[1] + 0.01 for j in world.hinges)
    assert world["trunk"].center[1] > 500


def test_the_piston_pushes_every_ball_off_the_chute():
    world = pliant.load("piston")
    offsets = [world["guide"].offset for _ in frames(world, 9)]
    assert (min(offsets), max(offsets)) == pytest.approx((-130, 0), abs=0.1)
    assert all(ball.center[1] > 430 for ball in world.bodies[3:])


def test_the_cradles_middle_balls_keep_still():
    world = pliant.load("cradle")
    xs = np.array([[world[f"ball {k}"].position[0] for k in range(1, 6)] for _ in frames(world, 8)])
    assert np.ptp(xs[:, 1:4], axis=0).max() < 6
    assert np.ptp(xs[-220:, 4]) > 170


def test_the_factory_sends_goods_round_and_its_crane_lifts_some():
    world = pliant.load("factory")
    goods, pad = [body for body in world.bodies if not body.name], world["pad"]
    heights = np.array([[body.center[1] for body in goods] for _ in frames(world, 4)])
    assert ((heights[0] > 500) & (heights[-1] < 290)).sum() == 2
    (load,) = world.touching(pad)
    assert load.center[1] < 200
    world.step(150)
    assert load.center[1] > 300


def test_the_balloons_lift_the_parcel_and_set_it_down():
    world = pliant.load("balloons")
    parcel, red = world["parcel"], world["red"]
    heights, radii = np.array([(550 - parcel.center[1], red.radius) for _ in frames(world, 10)]).T
    assert heights.max() > 200
    assert heights[-1] == pytest.approx(28, abs=1)
    assert radii.max() == pytest.approx(2.4 * 20, rel=0.01)


def test_the_dam_throws_the_boats_about_and_leaves_them_afloat():
    world = pliant.load("dam")
    boats = world["red boat"], world["yellow boat"]
    assert min(boat.center[1] for _ in frames(world, 4) for boat in boats) < 380
    world.step(480)
    level = np.quantile(world["water"].positions[:, 1], 0.03)
    assert [boat.center[1] for boat in boats] == pytest.approx([level, level], abs=45)


def test_the_spout_turns_the_wheel_and_the_weir_keeps_the_pond_level():
    world = pliant.load("water-wheel")
    world.step(600)
    count, angle = len(world["water"].positions), world["axle"].angle
    world.step(240)
    assert 2 < world["axle"].angle - angle < 8
    assert len(world["water"].positions) == pytest.approx(count, rel=0.15)


@pytest.mark.parametrize(("name", "body"), [("car", "car"), ("muscles", "body")])
def test_it_goes_out_and_comes_back_the_right_way_up(name, body):
    thing = (scene := open_scene(name)).build()[body]
    xs, angles = np.array(
        [(thing.center[0], thing.angle) for _ in frames(thing.world, scene.seconds)]
    ).T
    assert xs.max() - 250 > max(xs[0], xs[-1])
    assert abs(angles).max() < 1.2
