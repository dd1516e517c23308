"""Standing, gaits, and finding a way."""

import numpy as np
import pytest
from grounds import PRESETS, Stage, rough_line, worst_slide

import pliant


def test_it_stands_still_at_its_height(stage, preset):
    stage.ground()
    walker = stage.walker(preset)
    stage.run(4)
    tops = stage.of(walker.positions)[:, 1] + walker.particles.radii / stage.size
    assert tops.max() == pytest.approx(1, abs=0.04)
    start = walker.center
    assert worst_slide(stage, walker, 15) == (pytest.approx(0, abs=1e-9), 0)
    assert walker.planted.all()
    assert abs(stage.of(walker.feet)[:, 1]).max() < 1e-9
    assert abs(stage.of(walker.center - start)).max() < 0.015


def test_it_is_made_at_its_centre_unless_that_is_too_low(stage, preset):
    stage.ground()
    assert stage.of(stage.walker(preset, (9, 3)).center) == pytest.approx((9, 3))
    assert stage.of(stage.walker(preset, (0, 0.2)).feet)[:, 1] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("share", [0.3, -1])
def test_it_keeps_the_pace_that_it_is_steered_at_and_no_foot_slides(stage, preset, share):
    stage.ground()
    walker = stage.walker(preset, direction=(share, 0))
    assert worst_slide(stage, walker, 10)[0] < 1e-9
    start, began = walker.center[0], stage.world.time
    slide, lifts = worst_slide(stage, walker, 12)
    pace = (walker.center[0] - start) / (stage.world.time - began)
    assert pace == pytest.approx(share * walker.speed, rel=0.05)
    assert slide < 1e-9
    assert lifts >= 4 * len(walker.feet)
    assert walker.facing == np.sign(share) == np.sign(walker.positions[0, 0] - walker.center[0])


def test_a_walk_always_has_a_foot_down_and_a_run_does_not(stage):
    stage.ground()
    walker, down = stage.walker(), {}
    for share in (0.3, 1):
        walker.direction = share, 0
        stage.run(5)
        down[share] = {int(walker.planted.sum()) for _ in stage.steps(8)}
    assert (min(down[0.3]), min(down[1])) == (1, 0)


def test_it_does_not_stumble_when_it_turns_or_stops():
    stage = Stage()
    stage.ground()
    walker, random = stage.walker(), np.random.default_rng(0)
    height = walker.center[1]
    for _ in range(30):
        walker.direction = random.choice([-1, 0, 1]), 0
        assert min(walker.center[1] / height for _ in stage.steps(random.uniform(1, 4))) > 0.78


def test_it_stops_at_its_target_and_chases_a_thing(stage, preset):
    stage.ground()
    walker = stage.walker(preset, target=stage.at((-3, 0)))
    stage.run(22)
    assert stage.of(walker.center)[0] == pytest.approx(-3, abs=0.25)
    assert worst_slide(stage, walker, 4)[1] == 0
    walker.target = bait = stage.world.add_particle(stage.at((0, 1)), pinned=True, radius=0)
    bait.position = stage.at((2, 1))
    stage.run(25)
    assert stage.of(walker.center)[0] == pytest.approx(2, abs=0.25)


@pytest.mark.parametrize("preset", PRESETS[:2])
def test_it_walks_up_stairs_and_slopes_without_jumping(stage, preset):
    stairs = [(1 + 0.4 * (k // 2), 0.2 * ((k + 1) // 2)) for k in range(10)]
    stage.ground(*stairs, (4, 1), (6, 3), (7, 3), (9, 1))
    walker = stage.walker(preset, target=stage.at((11, 1)), jump_height=0)
    assert worst_slide(stage, walker, 30)[0] < 0.01
    assert stage.of(walker.center)[0] == pytest.approx(11, abs=0.25)


@pytest.mark.parametrize("seed", range(12))
def test_it_crosses_rough_ground_at_any_scale_and_rate(seed):
    random = np.random.default_rng(seed)
    size, gravity = [(40, 980), (200, 980), (0.3, 9.8), (1.7, 9.8)][seed % 4]
    stage = Stage(size, gravity, random.choice([-1, 1]), 1 / random.choice([30, 60, 120]))
    stage.ground(*(line := rough_line(random, 9)))
    goal = np.add(line[-1], (3, 0.4))
    walker = stage.walker(
        PRESETS[seed % 3], (-1, 0), target=stage.at(goal), mass=10.0 ** (seed % 3)
    )
    for _ in range(50):
        stage.run(2)
        assert not walker.fallen
        if abs(stage.of(walker.center) - goal).max() < 0.5:
            break
    assert stage.of(walker.center) == pytest.approx(goal, abs=0.5)


@pytest.mark.parametrize("preset", PRESETS[:2])
@pytest.mark.parametrize("height", [4, -20], ids=["wall", "cliff"])
def test_it_waits_where_it_cannot_go_on(preset, height):
    stage = Stage()
    stage.ground((4, 0), (4, height), (12, height), (12, 0))
    walker = stage.walker(preset, target=stage.at((14, 0)))
    stage.run(20)
    assert worst_slide(stage, walker, 5)[1] == 0
    assert 2.8 < stage.of(walker.center)[0] < 4


def test_a_climber_goes_up_a_wall_and_along_the_ceiling(stage):
    corners = np.sort(stage.at((-5, 0), (5, 6)), axis=0)
    stage.world.bounds = corners.ravel()
    walker = stage.walker("centipede", target=stage.at((1, 6)))
    assert worst_slide(stage, walker, 45)[0] < 0.01
    assert stage.of(walker.center) == pytest.approx((1, 5.3), abs=0.5)
    assert stage.of(walker.feet)[:, 1] == pytest.approx(6)


def test_a_steered_climber_goes_over_a_wall(stage):
    stage.ground((3, 0), (3, 4), (4, 4), (4, 0))
    walker = stage.walker("centipede", direction=(1, 0))
    heights = [stage.of(walker.center)[1] for _ in stage.steps(30)]
    assert max(heights) > 3.5
    assert stage.of(walker.center)[0] > 7


def test_keyframes_move_its_target():
    world = pliant.World(bounds=(0, 0, 800, 400))
    walker = pliant.Walker(world, (100, 400))
    world.add_motion(
        walker, property="target", times=[0, 3], values=[(400, 400), (200, 400)], ease="step"
    )
    for x in (400, 200):
        world.step(175)
        assert walker.center[0] == pytest.approx(x, abs=16)
