"""A liquid by itself, against closed forms and Martin and Moyce's measurements."""

from math import pi, sqrt, tanh

import numpy as np
import pytest
from tanks import G, Tank, box

import pliant


@pytest.mark.parametrize(("depth", "kept"), [(50, 0.96), (100, 0.93)])
def test_a_pool_keeps_its_volume_and_sleeps(unit, depth, kept):
    tank = Tank(unit, 24)
    water = tank.pour(box(0, 0, 24, depth))
    tank.run(15)
    assert water.asleep
    assert kept <= 2 * tank.read(water.positions)[:, 1].mean() / depth <= 1.02
    before = water.positions
    tank.run(1)
    assert np.array_equal(water.positions, before)
    assert not water.velocities.any()


def test_it_sloshes_at_the_period_of_a_gravity_wave(unit):
    tank, x = Tank(unit, 80), np.linspace(80, 0, 41)
    water = tank.pour([(0, 0), (80, 0), *zip(x, 30 + 7 * np.cos(pi * x / 80), strict=True)])
    side = tank.run(7, lambda: tank.read(water.positions)[:, 0].mean() - 40)
    turns = np.flatnonzero(side[:-1] * side[1:] < 0)[:5]
    times = (turns + side[turns] / (side[turns] - side[turns + 1])) * tank.world.dt
    k = pi / 80
    assert (times[4] - times[0]) / 2 == pytest.approx(2 * pi / sqrt(G * k * tanh(30 * k)), rel=0.05)


def test_a_column_collapses_as_measured(unit):
    tank = Tank(unit, 200)
    water = tank.pour(box(0, 0, 30, 60))
    # The tenth furthest, since spray runs ahead.
    fronts = tank.run(1, lambda: np.sort(tank.read(water.positions)[:, 0])[-10] + 0.5)
    times = np.arange(1, 61) * tank.world.dt * sqrt(2 * G / 30)
    found = np.interp([1.19, 1.98, 2.65, 3.33], times, fronts) / 30
    np.testing.assert_allclose(found, [1.44, 2.33, 3.22, 4.11], rtol=0.18)


@pytest.mark.parametrize(("depth", "substeps"), [(50, 1), (50, 2), (50, 4), (300, 8)])
def test_too_deep_a_pool_or_too_few_substeps_squeeze_it_and_add_no_energy(depth, substeps):
    tank = Tank(1, 12, 1000, substeps=substeps, sleep=False)
    water, start = tank.pour(box(0, 0, 12, depth)), tank.world.energy
    assert tank.run(4, lambda: tank.world.energy).max() <= start * 1.001
    assert 2 * water.positions[:, 1].mean() < 0.97 * depth


def test_in_free_fall_it_keeps_its_momentum():
    world = pliant.World(gravity=(0, 0))
    pliant.Liquid(world, box(0, 0, 20, 20), spacing=1, density=1, velocity=(30, 0))
    pliant.Liquid(world, box(24, 5, 34, 15), density=1, velocity=(-50, 10))
    before = world.momentum
    world.step(60)
    np.testing.assert_allclose(world.momentum, before, atol=0.01 * np.linalg.norm(before))


def test_thicker_ones_spread_more_slowly(unit):
    def spread(material):
        tank = Tank(unit, 150)
        liquid = tank.pour(box(0, 0, 15, 25), material=material)
        tank.run(0.6)
        return tank.read(liquid.positions)[:, 0].mean() - 7.5

    assert spread("water") > spread("oil") > 1.5 * spread("honey") > 0


def test_cohesion_holds_together_what_would_fly_apart():
    def size(cohesion):
        world = pliant.World(gravity=(0, 0))
        drop = pliant.Liquid(world, box(-6, -6, 6, 6), spacing=1, cohesion=cohesion)
        drop.velocities = drop.positions[:, ::-1] * (-2, 2)
        world.step(120)
        return np.linalg.norm(drop.positions, axis=1).max()

    assert size(1) < 0.6 * size(0)


def test_the_lighter_of_two_comes_out_on_top(unit):
    tank = Tank(unit, 30)
    oil, water = tank.pour(box(0, 0, 30, 10), weight=0.6), tank.pour(box(0, 10, 30, 22))
    tank.run(12)
    assert np.mean(tank.read(oil.positions)[:, 1] > 11) > 0.95
    assert np.mean(tank.read(water.positions)[:, 1] < 13) > 0.95


def test_colours_mix_when_stirred_and_none_is_lost():
    tank = Tank(1, 40)
    water = tank.pour(box(0, 0, 20, 24), color="#ff0000")
    water.fill(box(20, 0, 40, 6), color="#0000ff")
    before = water.colors.astype(float)
    tank.run(8)
    after = water.colors.astype(float)
    np.testing.assert_allclose(after.mean(0), before.mean(0), atol=2)
    assert after[:, 0].std() < 0.75 * before[:, 0].std()


def test_a_tap_pours_its_width_times_its_speed_and_a_drain_takes_it(unit):
    tank = Tank(unit, 40, 80)
    water = tank.pour()
    tap = water.add_emitter(tank(20, 60), velocity=tank(0, -50), width=tank(4))
    plug = water.add_drain(tank(0, 0, 40, 3))
    tank.run(2)
    assert tap.poured == pytest.approx(4 * 50 * 2, rel=0.03)
    tap.open = False
    tank.run(2)
    assert (plug.drained, len(water.positions)) == (tap.poured, 0)


def test_a_tap_pauses_at_the_limit():
    water = (tank := Tank(1, 40, 80)).pour(limit=50)
    water.add_emitter((20, 60), velocity=(0, -50))
    tank.run(1)
    assert len(water.positions) == 50


def test_pouring_does_not_plan_the_world_again():
    water = (tank := Tank(1, 40, 80)).pour()
    pliant.Rope(tank.world, (2, 30), (38, 30), pin="both", radius=0.5)
    water.add_emitter((20, 60), velocity=(0, -50)), water.add_drain((0, 0, 40, 3))
    tank.run(0.1)
    assert not tank.run(2, lambda: tank.world.timings["planning"]).any()


def test_a_spacing_past_the_limit_is_refused_and_nothing_is_left():
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match=r"spacing is too small.*1,000,000"):
        pliant.Liquid(world, box(0, 0, 800, 600), spacing=0.03)
    assert world.liquids == []


def test_any_number_of_threads_gives_the_same_bits():
    def run(threads):
        tank = Tank(1, 120, threads=threads)
        tank.pour(box(0, 0, 70, 50))
        tank.pour(box(0, 50, 70, 60), material="oil", weight=0.6)
        pliant.Blob(tank.world, (90, 10), 8, mass=tank.mass_of(200, 0.5))
        tank.run(1)
        return tank.world.state_hash()

    assert run(1) == run(2) == run(3)


@pytest.mark.parametrize(
    "disturb",
    [
        lambda world: world.blast((12, 0), radius=15, speed=100),
        lambda world: world.add_wind((600, 0)),
        lambda world: world.add_attractor((12, 30), strength=600, radius=20),
        lambda world: setattr(world, "gravity", (100, -G)),
        lambda world: pliant.Rigid.box(world, (12, 16), (6, 6), mass=0.1),
        lambda world: world.add_obstacle([(-5, 0), (-5, 20)]).move_to((10, 10)),
    ],
    ids=["blast", "wind", "attractor", "gravity", "crate", "paddle"],
)
def test_a_sleeping_pool_answers(disturb):
    water = (tank := Tank(1, 24, 60)).pour(box(0, 0, 24, 8))
    tank.run(8)
    assert water.asleep
    before = water.positions
    disturb(tank.world)
    tank.run(0.7)
    assert np.abs(water.positions - before).max() > 1
