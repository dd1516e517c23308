"""Copies, and transforms. A copy or a mirror image must move as the original does."""

import numpy as np
import pytest

import pliant

FLIP = np.array([-1, 1])


def machine(world):
    """Every kind of part and joint, with nothing touching."""
    arm = pliant.Rigid(world, [(0, 0), (120, 0), (120, 30), (20, 15)], name="arm")
    world.add_hinge(arm, at=(10, 5), limits=(-0.1, 0.5), speed=0.4, torque=1e4)
    sled = pliant.Rigid.box(world, (300, 0), (40, 20))
    world.add_slider(sled, at=(300, 0), axis=(1, 1), limits=(0, 30))
    wheel = pliant.Rigid.wheel(world, (320, 0), 12)
    world.add_wheel_joint(wheel, sled, speed=3, torque=100)
    jelly = pliant.Jelly(world, [(100, 100), (180, 100), (160, 150), (100, 130)], spacing=25)
    world.add_spring(arm.point((110, 20)), jelly.point((120, 110)), stiffness=60)
    blob = pliant.Blob(world, (500, 100), 30, points=15)
    rope = pliant.Rope(world, (400, 0), (480, 70), segments=5, pin="start", stiffness=0.01)
    world.add_link(rope.particles[-1], blob.particles[9])
    ramp = world.add_obstacle([(0, 400), (200, 450), (0, 450)], surface_speed=50)
    crate = pliant.Rigid.box(world, (60, 385), (20, 20))
    return [arm, sled, wheel, jelly, blob, rope, crate, ramp]


def centers_after(world, steps=40):
    world.step(steps)
    return world.centers


@pytest.fixture(scope="module")
def original():
    machine(world := pliant.World())
    return centers_after(world)


@pytest.mark.parametrize("file", ["a.toml", "a.pliant"])
def test_a_copy_in_another_world_moves_as_the_original(original, tmp_path, file):
    world = pliant.World()
    pliant.Blob(world, (-900, 0), 10, style="red")
    copies = world.add_copies(machine(pliant.World()), offset=(1000, 0))
    assert (copies[:-1], world.names) == (world.bodies[1:], [])
    world.save(tmp_path / file)
    loaded = centers_after(pliant.load(tmp_path / file))
    assert centers_after(world)[1:] - (1000, 0) == pytest.approx(original, abs=0.05)
    assert np.sort(loaded, axis=0) == pytest.approx(np.sort(world.centers, axis=0), abs=0.05)


def test_only_what_joins_the_copied_things_comes_too():
    things = machine(world := pliant.World())
    joints, links = len(world.joints), len(world.links)
    world.add_copies([things[2], things[3]], offset=(0, -500))
    assert (len(world.joints), len(world.links)) == (joints, links)
    world.add_copies([world.joints[2]], offset=(0, -900))
    assert len(world.joints) == joints + 2


def test_a_mirror_image_moves_as_the_original_in_a_mirror(original, tmp_path):
    world = pliant.World()
    world.transform(machine(world), mirror=True)
    assert all(getattr(body, "area", 1) > 0 for body in world.bodies)
    world.save(tmp_path / "a.toml")
    loaded = centers_after(pliant.load(tmp_path / "a.toml"))
    assert centers_after(world) * FLIP == pytest.approx(original, abs=0.5)
    assert np.sort(loaded, axis=0) == pytest.approx(np.sort(world.centers, axis=0), abs=0.05)


def test_a_turned_machine_moves_alike_under_turned_gravity(original):
    things = machine(world := pliant.World())
    world.transform(things, angle=np.pi / 2, offset=(5, 0))
    world.gravity = -980, 0
    assert (centers_after(world) - (5, 0))[:, ::-1] * (1, -1) == pytest.approx(original, abs=0.5)


def test_four_times_the_size_takes_twice_the_time(original):
    world = pliant.World()
    world.transform(things := machine(world), scale=4)
    assert things[0].mass == pytest.approx(16)
    for joint in world.joints:
        joint.speed /= 2
    things[-1].surface_speed *= 2
    assert centers_after(world, 80) / 4 == pytest.approx(original, abs=1.5)


def test_a_character_and_an_animal_are_copied_and_mirrored():
    world = pliant.load("bunny")
    fish = pliant.Creature(world, (100, 100), preset="fish")
    bunny, twin = world.add_copies([world["bunny"], fish], offset=(200, 0))
    world.transform([bunny, twin], about=bunny.center, mirror=True, scale=0.5)
    placed = bunny.positions
    world.step(10)
    assert bunny.positions == pytest.approx(placed, abs=1e-3)
    assert (list(bunny.bones), twin.size) == (["body", "head"], pytest.approx(fish.size / 2))


@pytest.mark.parametrize(
    ("options", "cause"), [({"scale": 0}, "scale must be"), ({"about": 3}, "about must be")]
)
def test_a_bad_transform_changes_nothing(options, cause):
    things = machine(world := pliant.World())
    before = world.state_hash()
    with pytest.raises(pliant.PliantError, match=cause):
        world.transform(things, **options)
    with pytest.raises(pliant.PliantError, match="cannot be copied"):
        world.add_copies([pliant.Liquid(pliant.World(), spacing=1)])
    assert world.state_hash() == before


def test_what_hangs_from_a_blob_stays_on_its_side_in_a_mirror():
    def positions_after(mirror):
        world = pliant.World(gravity=(0, 0))
        blob = pliant.Blob(world, (0, 0), 30, points=15)
        side = blob.particles[1]
        tail = pliant.Streamer(world, side, length=40)
        bead = world.add_particle(side.position * 1.05, radius=6)
        world.add_link(side, bead)
        world.transform([blob, bead], about=(0, 0), mirror=mirror)
        world.step(30)
        return np.array([tail.positions[0], bead.position, blob.center])

    assert positions_after(True) * FLIP == pytest.approx(positions_after(False), abs=0.5)


@pytest.mark.parametrize("file", ["a.toml", "a.pliant"])
def test_a_copy_of_a_cut_piece_is_drawn_and_saved_without_the_others(tmp_path, file):
    source, world = pliant.World(), pliant.World()
    pliant.Jelly(source, [(0, 0), (80, 0), (80, 80), (0, 80)], spacing=20)
    source.cut((30, -10), (30, 90))
    [piece] = world.add_copies([source.bodies[1]])
    pliant.render(world, tmp_path / "a.png", size=(40, 40))
    world.save(tmp_path / file)
    assert pliant.load(tmp_path / file).bodies[0].area == pytest.approx(piece.area)
