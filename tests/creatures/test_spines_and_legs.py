"""Spines, outlines, growth and gaits."""

import numpy as np
import pytest
import shapely
from animals import PRESETS, WALKERS, distance, film, harry, lengths, turns

import pliant


@pytest.mark.parametrize("preset", PRESETS)
def test_bones_and_bend_limits_hold_over_a_long_run_among_walls(preset):
    world = pliant.World(bounds=(0, 0, 800, 600))
    world.add_obstacle([(300, 200), (450, 220), (380, 330)])
    creature = pliant.Creature(world, (600, 450), preset=preset)
    bones, limit = lengths(creature.spine), np.max(pliant.Creature.presets()[preset]["bend"])
    assert bones.sum() == pytest.approx(creature.size)
    spines = harry(world, creature, 40, lambda: creature.spine)
    assert abs(lengths(spines) / bones - 1).max() < 1e-9
    assert abs(turns(spines)).max() <= limit + 1e-9
    assert (spines >= 0).all()
    assert (spines <= (800, 600)).all()


@pytest.mark.parametrize("preset", PRESETS)
def test_the_outline_holds_the_spine_and_never_crosses_itself(preset):
    world = pliant.World()
    creature = pliant.Creature(world, (0, 0), preset=preset)
    random = np.random.default_rng(2)
    for _ in range(100):
        creature.target = creature.spine[0] + random.normal(size=2) * 0.5 * creature.size
        world.step(25)
        outline = shapely.Polygon(creature.outline)
        assert outline.is_valid
        assert outline.covers(shapely.MultiPoint(creature.spine))
        assert creature.area == pytest.approx(outline.area)


@pytest.mark.parametrize("preset", PRESETS)
def test_it_grows_and_shrinks_on_the_move(preset):
    world = pliant.World()
    creature = pliant.Creature(world, (0, 0), preset=preset, target=(1e5, 3e4))
    world.step(60)
    segments, size, head, ropes = (
        creature.segments,
        creature.size,
        creature.spine[0],
        creature.ropes,
    )
    tail = creature.spine[-1]
    creature.segments += 5
    assert creature.spine[0] == pytest.approx(head)
    assert distance(creature.spine[-1], tail) < 0.11 * size / segments
    world.step(60)
    assert len(creature.spine) == segments + 6
    assert creature.size == pytest.approx(size * (segments + 5) / segments, rel=0.02)
    assert lengths(creature.spine).sum() == pytest.approx(creature.size)
    for count in (1, segments):
        creature.segments = count
        world.step(60)
    assert lengths(creature.spine).sum() == pytest.approx(size)
    assert creature.ropes == ropes
    assert len(creature.links) == segments


def test_a_centipede_grows_legs_and_keeps_its_footing():
    world = pliant.World()
    centipede = pliant.Creature(world, (0, 0), preset="centipede", target=(1e4, 0))
    world.step(50)
    count, foot, last = len(centipede.legs), centipede.legs[0].joints[-1], centipede.legs[-1]
    centipede.segments += 3
    assert len(centipede.legs) == count + 6
    assert centipede.legs[0].joints[-1].tolist() == foot.tolist()
    centipede.segments = 5
    with pytest.raises(pliant.PliantError, match="shrank"):
        last.planted  # noqa: B018


@pytest.mark.parametrize("dt", [1 / 30, 1 / 120])
@pytest.mark.parametrize("preset", WALKERS)
def test_feet_do_not_slide_knees_do_not_flip_and_all_settle(preset, dt):
    world = pliant.World(dt=dt)
    creature = pliant.Creature(world, (0, 0), preset=preset)
    legs = creature.legs[:8]

    def look():
        return [np.vstack([leg.joints, [leg.planted] * 2]) for leg in legs]

    seen = harry(world, creature, 5, look)
    joints, planted = seen[:, :, :3], seen[:, :, 3, 0] > 0
    assert (distance(joints[1:, :, 2], joints[:-1, :, 2])[planted[1:] & planted[:-1]] == 0).all()
    assert 0.35 < planted.mean() < 0.95
    assert abs(lengths(joints) / lengths(joints[0]) - 1).max() < 1e-6
    assert (np.sign(turns(joints)) == np.sign(turns(joints[0]))).all()
    world.step(round(6 / dt))
    still = film(world, 0.5, look)
    assert still[:, :, 3].all()
    assert np.ptp(still, axis=0).max() < 1e-3 * creature.size


def lifts(preset):
    world = pliant.World(dt=1 / 240)
    creature = pliant.Creature(world, (0, 0), preset=preset, target=(1e6, 0))
    world.step(720)
    legs = creature.legs
    return film(world, 2, lambda: [not leg.planted for leg in legs])


def test_a_trot_moves_diagonal_legs_together():
    front_left, front_right, hind_left, hind_right = lifts("lizard").T
    assert (front_left == hind_right).mean() > 0.9
    assert (front_right == hind_left).mean() > 0.9
    assert (front_left != front_right).mean() > 0.9


def test_a_tripod_always_stands_on_one_of_its_two_sets():
    up = lifts("spider")
    one, other = up[:, [0, 3, 4, 7]].any(axis=1), up[:, [1, 2, 5, 6]].any(axis=1)
    assert min(one.mean(), other.mean()) > 0.4
    assert (one & other).mean() < 0.02


def test_a_wave_passes_from_leg_to_leg():
    up = lifts("centipede")[:, ::2]
    starts = [np.flatnonzero(leg[1:] & ~leg[:-1]) for leg in up.T]
    period = np.diff(starts[0]).mean()
    lags = np.diff([each[0] for each in starts]) % period
    assert lags == pytest.approx(period / 8, abs=1.5)


@pytest.mark.parametrize("preset", ["snake", "fish"])
def test_undulation_keeps_step_with_speed(preset):
    beats = []
    for share in (0.5, 1):
        world = pliant.World()
        swimmer = pliant.Creature(
            world, (0, 0), preset={"base": preset, "beat": 0}, target=(1e6, 0)
        )
        swimmer.speed *= share
        world.step(180)
        bend = film(world, 20, lambda each=swimmer: turns(each.spine)[-4])
        beats.append((np.diff(np.sign(bend)) != 0).sum())
    assert beats[0] > 10
    assert beats[1] == pytest.approx(2 * beats[0], abs=3)
