"""Growing fatter, and longer, while the world runs."""

import numpy as np
import pytest
import shapely
from animals import PRESETS, distance, film, harry, lengths, turns

import pliant


def radii(creature):
    return np.array([particle.radius for particle in creature.particles])


@pytest.mark.parametrize("dt", [1 / 30, 1 / 240])
@pytest.mark.parametrize(("size", "girth"), [(300, 2), (0.5, 0.5)])
def test_its_width_eases_to_its_girth(dt, size, girth):
    world = pliant.World(dt=dt)
    snake = pliant.Creature(world, (0, 0), preset="snake", size=size)
    before = radii(snake)
    snake.girth = girth
    assert snake.girth == girth
    done = (film(world, 1, lambda: snake.particles[9].radius) / before[9] - 1) / (girth - 1)
    assert 0 <= np.diff(done, prepend=0).min() <= np.diff(done, prepend=0).max() < 10 * dt
    assert done[round(0.25 / dt)] == pytest.approx(1 - np.exp(-2.5), abs=0.02)
    assert radii(snake) == pytest.approx(girth * before)
    assert (lengths(snake.spine).sum(), snake.mass) == pytest.approx((size, 1))


@pytest.mark.parametrize("preset", PRESETS)
def test_one_that_has_grown_is_like_one_that_was_made_so(preset):
    def measures(grows):
        world = pliant.World(gravity=(0, 0))
        count = pliant.Creature.presets()[preset]["segments"] + 3
        still = {"base": preset, "sway": 0, "beat": 0}
        made = {} if grows else {"girth": 1.8, "segments": count}
        creature = pliant.Creature(world, (0, 0), preset=still, direction=(0, 0), **made)
        creature.girth = 1.8
        world.step(5)
        creature.segments = count
        world.step(90)
        places = [leg.joints[0] for leg in creature.legs]
        places += [rope.positions[0] for rope in creature.ropes]
        creature.direction = -1, 0.1
        world.step(40)
        return [*radii(creature), *np.ravel(places), creature.heading]

    assert measures(True) == pytest.approx(measures(False), abs=1e-6)


def test_girth_segments_and_growth_can_all_change_at_once():
    world = pliant.World()
    grown = pliant.Creature(world, (0, 0), size=100, direction=(0, 0))
    made = pliant.Creature(world, (0, 900), size=150, girth=2, segments=20)
    grown.girth, grown.growth = 2, 1.5
    world.step(3)
    grown.segments = 20
    world.step(90)
    assert radii(grown) == pytest.approx(radii(made))
    assert grown.size == pytest.approx(made.size)
    hips = ([distance(*(leg.joints[0] for leg in each.legs[:2]))] for each in (grown, made))
    assert next(hips) == pytest.approx(next(hips))


def test_a_fat_snake_bends_no_further_than_its_outline_can():
    world = pliant.World()
    snake = pliant.Creature(world, (0, 0), preset="snake", girth=4)
    spines = harry(world, snake, 8, lambda: snake.spine)
    shortening = 2 * radii(snake)[1:-1] * np.tan(abs(turns(spines)) / 2) / (300 / 40)
    assert shortening.max() == pytest.approx(0.9)
    assert shapely.Polygon(snake.outline).is_valid


def test_queries_and_contacts_follow_its_girth():
    world = pliant.World(gravity=(0, 0), drag=20)
    still = {"base": "snake", "sway": 0}
    snake = pliant.Creature(world, (0, 0), preset=still, direction=(0, 0))
    x, radius = snake.spine[17, 0], radii(snake)[17]
    pebble = world.add_particle((x, 1.2 * radius + 4), radius=4)
    world.step(90)
    assert world.query_point((x, -2 * radius)) == []
    snake.girth = 2.5
    world.step(90)
    assert world.query_point((x, -2 * radius)) == [snake]
    assert world.raycast((x, -99), (x, 0)).point[1] == pytest.approx(-2.5 * radius)
    assert 2.5 * radius + 3.9 < pebble.position[1] < 4 * radius


def test_new_joints_meet_things_as_the_old_ones_do_and_others_are_left_alone():
    world = pliant.World()
    herd = [pliant.Creature(world, (0, 900 * k), preset="centipede") for k in range(3)]
    herd[1].layer, herd[1].friction = 4, 0.9
    world.step(20)
    twin = world.copy()
    for change in (7, -12, 9):
        herd[1].segments += change
        for each in (world, twin):
            each.step(9)
    assert {(each.layer, each.friction) for each in herd[1].particles} == {(4, 0.9)}
    for ours, theirs in zip(herd[::2], twin.creatures[::2], strict=True):
        assert distance(ours.spine, theirs.spine).max() == 0
        assert distance(ours.legs[-1].joints, theirs.legs[-1].joints).max() == 0


@pytest.mark.parametrize("suffix", ["toml", "pliant"])
def test_it_is_saved_in_the_middle_of_growing(tmp_path, suffix):
    world = pliant.World()
    fat, long = (pliant.Creature(world, (0, 900 * k), segments=16) for k in range(2))
    fat.girth, long.girth, long.segments = 2, 0.7, 20
    world.step(4)
    world.save(path := tmp_path / f"a.{suffix}")
    twin = pliant.load(path)
    for each in (world, twin):
        each.step(60)
    assert twin.positions == pytest.approx(world.positions, abs=1e-3)
    for ours, theirs in zip(world.creatures, twin.creatures, strict=True):
        assert radii(theirs) == pytest.approx(radii(ours))


def test_a_step_that_fails_leaves_its_girth_as_it_was():
    world = pliant.World(sleep=False)
    lizard, bomb = pliant.Creature(world, (0, 0)), world.add_particle((900, 0), mass=1e-100)
    world.add_link(bomb, world.add_particle((910, 4), mass=1e-100))
    world.step()
    lizard.girth = 2
    bomb.apply_force((1e100, 1e100))
    before = world.state_hash()
    with pytest.raises(pliant.PliantError, match="no longer finite"):
        world.step()
    assert world.state_hash() == before


@pytest.mark.parametrize("bad", [0, 11, np.nan, "fat", None])
def test_a_bad_girth_is_refused(bad):
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match="girth"):
        pliant.Creature(world, (0, 0), girth=bad)
    assert not world.creatures
    with pytest.raises(pliant.PliantError, match="girth"):
        pliant.Creature(world, (0, 0)).girth = bad


def picture(world):
    camera = pliant.draw.Camera((500, 160), center=(-190, 0))
    return pliant.draw.pixels(world, camera, background="black").astype(int)


@pytest.mark.parametrize("gained", [1, 6])
def test_a_new_segment_moves_no_marking_and_changes_no_order_of_drawing(gained):
    world = pliant.World()
    still = {"preset": {"base": "snake", "sway": 0}, "direction": (0, 0)}
    under = pliant.Creature(world, (0, 0), **still)
    for x in (-60, -90):
        pliant.Creature(world, (x, 70), heading=np.pi / 2, style="blue", **still)
    first, second = world.creatures[1:]
    second.center = np.add(first.center, (4, 0))
    second.style = "lime"
    before = picture(world)
    under.segments += gained
    first.segments += gained
    changed = abs(picture(world) - before).max(axis=2) > 90
    assert changed[:, 170:420].sum() < 10 * gained
