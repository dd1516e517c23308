"""Creatures among obstacles, bodies and hands."""

import numpy as np
import pytest
import shapely
from animals import PRESETS, distance, film, harry, lengths

import pliant

CRAG = [(250, 150), (420, 170), (350, 250), (430, 380), (240, 330)]


@pytest.mark.parametrize("preset", PRESETS)
def test_it_goes_round_an_obstacle_and_never_into_it(preset):
    world = pliant.World()
    world.add_obstacle(CRAG)
    creature = pliant.Creature(world, (100, 250), preset=preset, target=(800, 250))
    spines = film(world, 25, lambda: creature.spine)
    gaps = shapely.distance(shapely.Polygon(CRAG), shapely.points(spines))
    assert (gaps > 0.8 * creature.particles.radii).all()
    assert spines[-1, 0] == pytest.approx((800, 250), abs=0.5)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("haste", [1, 30])
def test_no_speed_takes_it_through_a_wall_of_no_thickness(preset, haste):
    world = pliant.World(bounds=(0, 0, 900, 600))
    world.add_obstacle([(500, -50), (500, 650)])
    creature = pliant.Creature(world, (400, 300), preset=preset)
    creature.speed *= haste
    creature.turn_rate *= haste
    assert harry(world, creature, 15, lambda: creature.spine)[..., 0].max() < 500
    creature.target = (800, 300)
    assert film(world, 8, lambda: creature.spine)[..., 0].max() < 500


@pytest.mark.parametrize("target", [(5000, 300), (700, 300)])
def test_it_stops_as_near_as_it_can_to_a_target_out_of_bounds_or_in_a_rock(target):
    world = pliant.World(bounds=(0, 0, 800, 900))
    world.add_obstacle([(705, 300)], radius=40, mask=int(target[0] == 700))
    lizard = pliant.Creature(world, (300, 320), target=target)
    world.step(500)
    radius = lizard.particles.radii[0]
    wall = 665 if target[0] == 700 else 800
    assert distance(film(world, 1, lambda: lizard.spine[0]), (wall - radius, 300)).max() < 0.5


def test_one_put_down_inside_a_rock_or_a_corner_comes_out():
    world = pliant.World(bounds=(0, 0, 800, 600))
    world.add_obstacle(CRAG)
    buried, cornered = pliant.Creature(world, (330, 240)), pliant.Creature(world, (20, 20))
    assert (cornered.spine > 0).all()
    world.step(240)
    assert not shapely.Polygon(CRAG).intersects(shapely.LineString(buried.spine))


def test_a_moving_obstacle_pushes_it():
    world = pliant.World()
    lizard = pliant.Creature(world, (0, 0), speed=0)
    world.add_obstacle([(-400, -60), (400, -60)]).velocity = (0, 100)
    world.step(120)
    assert lizard.spine[:, 1].min() > 140


def test_it_shoves_blobs_and_grains_and_says_so():
    world = pliant.World(gravity=(0, 0), drag=3)
    blob, grain = pliant.Blob(world, (200, 12), 30), world.add_particle((400, -4), radius=5)
    lizard = pliant.Creature(world, (0, 0), target=(700, 0))
    world.step(400)
    assert blob.center[1] > 30
    assert abs(grain.position[1]) > 12
    met = [{event.a, event.b} for event in world.events if event.kind == "begin"]
    assert {lizard, blob} in met
    assert {lizard, grain} in met


@pytest.mark.parametrize("with_solver", [False, True])
def test_touches_with_sensors_creatures_and_bounds_begin_and_end_once(with_solver):
    world = pliant.World(bounds=(-300, -300, 900, 300))
    if with_solver:
        world.add_particle((-250, 200), radius=5)
    zone = world.add_obstacle([(150, 0)], radius=30, sensor=True)
    walker = pliant.Creature(world, (0, 0), preset="centipede", target=(2000, 0))
    sitter = pliant.Creature(world, (450, 60), heading=np.pi / 2, target=(450, 60))
    world.step(700)
    story = [(e.kind, e.b) for e in world.events if e.a is walker]
    assert story == [
        *(("begin", zone), ("end", zone)),
        *(("begin", sitter), ("end", sitter)),
        ("begin", None),
    ]
    assert world.touching(walker) == [None]


def test_it_shows_in_queries_and_a_knife_does_it_no_harm():
    world = pliant.World()
    lizard = pliant.Creature(world, (0, 0), size=100, target=(300, 0))
    world.step(400)
    world.cut((260, -50), (260, 50))
    assert not any(link.broken for link in lizard.links)
    assert world.query_point(lizard.spine[4]) == world.creatures == [lizard]
    assert world.raycast((260, -50), (260, 50)).thing is lizard


@pytest.mark.parametrize("preset", PRESETS)
def test_it_is_dragged_by_any_joint_as_far_as_a_wall_and_is_thrown(preset):
    world = pliant.World()
    world.add_obstacle([(-9000, 500), (9000, 500)])
    creature = pliant.Creature(world, (0, 0), preset=preset, speed=0)
    bones, joint = lengths(creature.spine), creature.segments // 2
    hand = world.grab(creature.spine[joint])
    for place in [(50, -200), (0, 3000), (0, 0)]:
        hand.move_to(place)
        world.step(3)
        assert creature.spine[:, 1].max() < 500
        assert lengths(creature.spine) == pytest.approx(bones)
    assert not any(leg.planted for leg in creature.legs)
    for x in range(10, 210, 10):
        hand.move_to((x, -100))
        world.step()
    held = creature.spine[0]
    hand.release()
    world.step(180)
    assert creature.spine[0, 0] - held[0] == pytest.approx(600 / 5, rel=0.3)
    assert all(leg.planted for leg in creature.legs)


@pytest.mark.parametrize("preset", ["lizard", "jellyfish"])
def test_a_teleport_takes_feet_and_ropes_along(preset):
    world = pliant.World()
    creature = pliant.Creature(world, (0, 0), preset=preset, target=(1e6, 0))
    world.step(60)
    twin = world.copy()
    creature.center = creature.center + np.array([5000, 0])
    for each in (world, twin):
        each.step(20)
    assert world.positions - (5000, 0) == pytest.approx(twin.positions, abs=1)
    for leg, other in zip(creature.legs, twin.creatures[0].legs, strict=True):
        assert leg.joints - (5000, 0) == pytest.approx(other.joints)


def test_a_copy_moves_to_the_same_bits_and_removal_leaves_nothing():
    world = pliant.World(bounds=(0, 0, 800, 600))
    world.add_obstacle(CRAG)
    made = [pliant.Creature(world, (600, 60 + 70 * i), preset=p) for i, p in enumerate(PRESETS)]
    made[0].target = made[1]
    world.step(100)
    made[2].particles[3].remove()
    assert made[2].removed
    twin = world.copy()
    for each in (world, twin):
        each.step(200)
    assert (world.positions == twin.positions).all()
    for creature in made:
        creature.remove()
    world.step()
    assert (world.bodies, len(world.particles)) == ([], 0)


def test_a_snake_that_rounds_posts_and_corners_never_snaps_across_them():
    world = pliant.World(bounds=(0, 0, 800, 600))
    for points in (CRAG, [(600, 300)], [(600, 450), (800, 450)]):
        world.add_obstacle(points)
    snake, spines = pliant.Creature(world, (650, 150), preset="snake"), []
    for snake.target in np.random.default_rng(0).uniform(0, (800, 600), (48, 2)):
        spines += list(film(world, 2.5, lambda: snake.spine))
    assert distance(spines[1:], spines[:-1]).max() < 0.08 * snake.size


def test_a_restored_world_repeats_itself_though_the_creature_had_grown():
    world = pliant.World(bounds=(0, 0, 800, 600))
    centipede = pliant.Creature(world, (400, 300), preset="centipede", name="it")
    world.step(30)
    snapshot = world.snapshot()
    world.step(60)
    expected = world.state_hash()
    centipede.segments += 4
    world.step(5)
    world.restore(snapshot)
    world.step(60)
    assert world.state_hash() == expected
    assert world["it"].segments == 20


@pytest.mark.parametrize("preset", ["lizard", "jellyfish"])
def test_a_knock_slides_it_whole_and_a_touch_outlasts_a_save(preset, tmp_path):
    world = pliant.World()
    zone = world.add_obstacle([(0, 100)], radius=20, sensor=True)
    creature = pliant.Creature(world, (0, 0), preset=preset, speed=0, mass=2)
    spine = creature.spine
    creature.apply_impulse((0, 1000))
    world.step(180)
    assert creature.spine[0] == pytest.approx((0, 500 / 5), abs=2.5)
    assert distance(creature.spine - creature.spine[0], spine).max() < 0.06 * creature.size
    assert world.touching(creature) == [zone]
    world.save(tmp_path / "saved.pliant")
    loaded = pliant.load(tmp_path / "saved.pliant")
    loaded.step()
    assert not [event for event in loaded.events if event.a is loaded.creatures[0]]
