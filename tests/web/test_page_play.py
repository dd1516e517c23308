"""A page's memory, played by the native kernels, against Python's own run of the same world."""

import numpy as np
import pytest
from native_host import Host
from web_worlds import SLICED, WORLDS

import pliant
from pliant._export.playback import steps_in
from pliant._export.view_options import ViewOptions


def assert_same(host, world):
    np.testing.assert_array_equal(host.positions, world.positions)


def picture_of(world, host, **options):
    view_options = ViewOptions.parse(world, **options)
    frames = view_options.world_frames(view_options.view_for(0), host.manifest["size"])
    return next(frames.frames([0])).view(np.uint8).reshape(host.picture().shape)


@pytest.mark.parametrize("name", [name for name in pliant.gallery_names() if name not in SLICED])
def test_a_gallery_scene_moves_and_looks_as_in_python(name):
    scene = pliant.open_scene(name)
    world, host = scene.build(), Host(scene.build())
    assert [loss for loss in host.losses if "segments" not in loss and "key" not in loss] == []
    picture_of(world, host, view=scene.view)
    steps = steps_in(
        world, min(scene.seconds, 2 if name in ("hopper", "dam", "water-wheel") else 6)
    )
    world.step(steps)
    host.step(steps)
    assert_same(host, world)
    expected = picture_of(world, host, view=scene.view, background=scene.background)
    assert (host.picture() != expected).any(axis=2).mean() < 1e-4


@pytest.mark.parametrize("make", WORLDS)
@pytest.mark.parametrize("start", [0, 25])
def test_the_timeline_plays_as_in_python(make, start):
    world = make()
    world.step(start)
    host = Host(world)
    assert host.losses == []
    for _ in range(12):
        world.step(10)
        host.step(10)
        assert_same(host, world)
    assert (host.picture() != picture_of(world, host)).any(axis=2).mean() < 1e-4


def test_frames_of_any_length_take_the_steps_that_advance_does():
    world, host = pliant.load("springs"), Host(pliant.load("springs"))
    for seconds in np.random.default_rng(0).uniform(0, 0.05, 50):
        world.advance(seconds)
        host.ask("advance", seconds)
    assert host.ask("time")[0] == world.time
    assert_same(host, world)


def test_a_page_starts_after_its_seconds():
    world = pliant.load("blob")
    host = Host(world, seconds=0.5)
    assert world.time == 0
    world.step(30)
    assert_same(host, world)


@pytest.mark.parametrize(
    ("name", "thing"), [("blob", "blob"), ("rod", "a"), ("ragdoll", "trunk"), ("car", "car")]
)
def test_a_drag_and_a_throw_are_those_of_a_grab(name, thing):
    world = pliant.load(name)
    world.step(5)
    start = getattr(world[thing], "center", None)
    start = (world[thing].position if start is None else start).round()
    host = Host(world, view=(0, 0, 1024, 1024), size=(1024, 1024))
    grab = world.grab(start)
    assert host.ask("press", 3, *start, 10)[0] == 1
    for i in range(1, 11):
        grab.move_to(place := start + np.array([9, -7]) * i)
        host.ask("move", 3, *place)
        world.step()
        host.step()
    grab.release()
    host.ask("release", 3)
    world.step(30)
    host.step(30)
    assert_same(host, world)


def test_a_throw_keeps_the_speed_of_the_hand_in_long_frames():
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, 2000, 2000))
    world.add_particle((100, 100), radius=10)
    host = Host(world, view=(0, 0, 512, 512), size=(512, 512))
    host.ask("press", 0, 100, 100, 10)
    for frame in range(1, 11):
        host.ask("move", 0, 100 + 15 * frame, 100)
        if frame == 10:
            host.ask("release", 0)
        host.ask("advance", 3 / 60)
    before = host.positions
    host.step(60)
    assert host.positions - before == pytest.approx(np.array([[300, 0]]), abs=3)


def test_two_fingers_hold_two_things_and_one_finds_nothing():
    world = pliant.World(gravity=(0, 0))
    world.add_particles([(100, 100), (300, 100)], radius=10)
    host = Host(world, view=(0, 0, 512, 512), size=(512, 512))
    presses = [(0, 100, 100), (1, 300, 100), (2, 200, 400)]
    assert [host.ask("press", *press, 10)[0] for press in presses] == [1, 1, 0]
    host.ask("release", 0)
    host.ask("move", 1, 300, 200)
    host.step(60)
    assert host.positions == pytest.approx(np.array([(100, 100), (300, 200)]), abs=0.01)


@pytest.mark.parametrize("name", ["rope-bridge", "flag", "runner"])
def test_the_knife_cuts_as_in_python(name):
    world = pliant.load(name)
    host = Host(world, view=(0, 0, 1024, 1024), size=(1024, 1024))
    x = np.median(world.positions[world.links.pairs[:, 0], 0]).round() + 0.5
    world.cut((x, 0), (x, 1024))
    host.ask("cut", x, 0, x, 1024)
    assert host.manifest["canCut"]
    assert world.links.broken.any()
    world.step(40)
    host.step(40)
    assert_same(host, world)


@pytest.mark.parametrize("name", ["pond", "terrarium", "snake"])
def test_creatures_come_to_the_pointer(name):
    options = {"view": (0, 0, 1024, 1024), "background": "black"}
    world, host = pliant.load(name), Host(pliant.load(name), size=(1024, 1024), **options)
    for creature in world.creatures:
        creature.beckon((600, 200))
    host.ask("beckon", 600, 200)
    world.step(40)
    host.step(40)
    np.testing.assert_allclose(host.positions, world.positions, atol=1e-3)
    assert (host.picture() != picture_of(world, host, **options)).any(axis=2).mean() < 1e-3


def test_the_camera_follows_as_in_an_animation():
    world, options = pliant.load("car"), {"follow": "car", "zoom": 2, "background": "navy"}
    host = Host(world, size=(300, 200), view=world.bounds, **options)
    host.step(120)
    view_options = ViewOptions.parse(world, **options)
    [expected] = view_options.world_frames(world.bounds, (300, 200)).frames([2])
    expected = expected.view(np.uint8).reshape(200, 300, 4)
    assert np.abs(host.picture().astype(int) - expected).mean() < 0.3


def test_it_draws_at_one_size_after_another():
    host = Host(pliant.load("art"))
    first = host.picture((200, 150))
    assert host.picture((1900, 333)).shape == (333, 1900, 4)
    np.testing.assert_array_equal(host.picture((200, 150)), first)
    assert len(np.unique(first.reshape(-1, 4), axis=0)) > 500


def test_metres_with_y_up_on_a_clear_ground():
    world = pliant.World(gravity=(0, -9.81))
    world.add_particle((0.5, 1.5), radius=0.1)
    host = Host(world, view=(0, 0, 2, 2), size=(200, 200), background="transparent")
    assert host.picture()[[50, 150], 50, 3].tolist() == [255, 0]
    assert host.ask("press", 0, 50, 50, 5)[0] == 1
    host.ask("move", 0, 150, 100)
    host.step(120)
    assert host.positions == pytest.approx(np.array([(1.5, 1)]), abs=0.01)


def test_bones_holds_and_eased_motions_play_as_in_python():
    world = pliant.World()
    top = [(-5, -5), (35, -5), (35, 30), (-5, 30)]
    bar = pliant.Jelly(world, [(0, 0), (30, 0), (30, 150), (0, 150)], hold=1, spacing=15)
    bone = bar.add_bone(top)
    world.add_motion(bone, property="angle", amplitude=0.4)
    world.add_motion(bone, times=[0, 0.5], values=[(0, 0), (40, 0)], ease="out-back", relative=True)
    world.add_motion(bar, property="hold", times=[0.7, 0.9], values=[3, 0], ease="step")
    world.add_cue(1, remove=bone)
    page = Host(world)
    page.step(80), world.step(80)
    assert page.losses == []
    assert_same(page, world)
