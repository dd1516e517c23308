"""What a program can ask of a liquid, and how a hand takes hold of one."""

import numpy as np
import pytest
from tanks import box

import pliant
from pliant import Liquid, World
from pliant._cli import main


def pool(unit=1.0, **options):
    """30 spacings wide and 10 deep, with y up."""
    world = World(gravity=(0, -250 * unit), bounds=(0, 0, 30 * unit, 40 * unit))
    return world, Liquid(world, box(0, 0, 30, 10) * unit, spacing=unit, name="water", **options)


def test_a_liquid_lists_its_emitters_and_drains_and_takes_them_along():
    world, water = pool()
    oil = Liquid(world, box(0, 10, 30, 12), material="oil")
    tap, spout = water.add_emitter((5, 30), name="tap"), oil.add_emitter((20, 30))
    plug = water.add_drain((4, 2, 0, 0), name="plug")
    world.add_motion(tap, times=[0, 1], values=[(5, 30), (9, 30)])
    world.add_motion(spout, property="width", times=[0, 0.2], values=[1, 4])
    assert (world.liquids, water.emitters, water.drains) == ([water, oil], [tap], [plug])
    assert (oil.emitters, oil.drains, plug.box) == ([spout], [], (0, 0, 4, 2))
    world.step(5)
    before = oil.positions
    water.remove()
    assert (world.liquids, world.names, tap.removed, plug.removed) == ([oil], [], True, True)
    assert np.array_equal(oil.positions, before)
    world.step(20)
    assert (spout.liquid, spout.width, len(oil.positions)) == (oil, 4, 60 + spout.poured)
    spout.remove()
    count = len(oil.positions)
    world.step(5)
    assert (oil.emitters, len(oil.positions)) == ([], count)
    assert repr(world).endswith(f", {count} particles of liquid>")
    with pytest.raises(pliant.PliantError, match="removed"):
        water.count_in((0, 0, 9, 9))


def test_points_and_boxes_find_it_by_its_layer_and_rays_pass(unit):
    world, water = pool(unit, layer=2)
    sensor = world.add_obstacle(box(0, 0, 5, 5) * unit, sensor=True)
    world.step(60)
    for point in np.random.default_rng(0).uniform((6, 0), (30, 9), (50, 2)) * unit:
        assert world.query_point(point) == [water]
    inside, above = np.array([(2, 2), (15, 13)]) * unit
    assert world.query_point(inside) == [water, sensor]
    assert world.query_point(inside, mask=1) == [sensor]
    assert (world.query_point(above), world.query_point(above, radius=4 * unit)) == ([], [water])
    assert world.query_box(np.array([9, 12, 20, 20]) * unit) == []
    assert world.query_box(np.array([9, 9, 20, 20]) * unit) == [water]
    assert world.raycast(above, inside) is None


def test_counting_in_each_kind_of_region(unit):
    world, water = pool(unit)
    Liquid(world, box(0, 10, 30, 12) * unit, material="oil")
    cup = np.array([(2, 8), (2, 2), (8, 2), (8, 8), (7, 8), (7, 3), (3, 3), (3, 8)]) * unit
    line = np.array([(2, 8), (2, 2), (8, 2), (8, 8)]) * unit
    turned = world.add_obstacle(box(-50, 4, 50, 6) * unit, sensor=True)
    turned.angle, turned.position = np.pi / 2, (5 * unit, 0)
    regions = [
        (np.array([20, 30, 10, 5]) * unit, 50),
        (cup, 16),
        (world.add_obstacle(cup, sensor=True), 16),
        (turned, 20),
        (world.add_obstacle([(15 * unit, 5 * unit)], radius=2 * unit, sensor=True), 12),
        (world.add_obstacle(line, closed=False, radius=0.6 * unit, sensor=True), 34),
        (world.add_obstacle(line, closed=False), 36),
        (world.add_obstacle(cup), 36),
        (pliant.Rigid(world, cup), 36),
    ]
    assert [water.count_in(region) for region, _ in regions] == [count for _, count in regions]


@pytest.mark.parametrize(
    "region", ["cup", 3, [], (1, 2, 3), [(0, 0), (1, 1)], World().add_obstacle([(0, 0)])]
)
def test_a_wrong_region_is_refused(region):
    _, water = pool()
    with pytest.raises(pliant.PliantError, match=r"^region"):
        water.drain(region)
    assert len(water.positions) == 300


def test_draining_takes_only_its_own_and_keeps_the_order():
    world, water = pool()
    oil = Liquid(world, box(0, 10, 30, 12), material="oil")
    before, oily = water.positions, oil.positions
    assert water.drain((0, 0, 10, 40)) == 100
    assert np.array_equal(water.positions, before[before[:, 0] > 10])
    assert np.array_equal(oil.positions, oily)
    assert (water.drain(), water.drain(), len(oil.positions)) == (200, 0, 60)


@pytest.mark.parametrize("take", [Liquid.drain, Liquid.remove])
def test_what_slept_afloat_falls_when_the_liquid_goes(take):
    world = World(gravity=(0, -250), bounds=(0, 0, 30, 40))
    raft = pliant.Rigid.box(world, (15, 10), (14, 4), mass=28)
    water = Liquid(world, box(0, 0, 30, 10), spacing=1, density=1, viscosity=0.5)
    while not (water.asleep and raft.asleep):
        world.step(30)
        assert world.time < 30
    take(water)
    world.step(40)
    assert raft.center[1] < 3


def test_the_read_outs_count_it(unit):
    world = World(gravity=(0, -250 * unit))
    water = Liquid(world, box(0, 0, 10, 6) * unit, spacing=unit, density=3)
    mass, arms = 180 * unit**2, water.positions - water.positions.mean(axis=0)
    water.velocities = 2 * arms[:, ::-1] * (-1, 1) + (7 * unit, 0)
    inertia = mass * (10**2 + 6**2) / 12 * unit**2
    assert world.momentum == pytest.approx((mass * 7 * unit, 0), abs=1e-9 * mass * unit)
    assert world.angular_momentum == pytest.approx(2 * inertia, rel=0.02)
    assert world.kinetic_energy == pytest.approx(mass * 24.5 * unit**2 + 2 * inertia, rel=0.02)
    assert world.potential_energy == pytest.approx(mass * 750 * unit**2, rel=0.01)


def test_a_near_miss_is_warned_of():
    _, water = pool()
    with pytest.warns(UserWarning, match="did you mean 'open'"):
        water.add_emitter((5, 30)).enabled = False
    with pytest.warns(UserWarning, match="did you mean 'velocities'"):
        water.velocity = (1, 0)


def test_check_counts_it(tmp_path, capsys):
    pool()[0].save(tmp_path / "pool.toml")
    with pytest.raises(SystemExit, match="0"):
        main(["check", str(tmp_path / "pool.toml")])
    assert "1 liquid of 300 particles" in capsys.readouterr().out


def test_a_hand_lifts_some_and_lets_it_fall(unit):
    world, water = pool(unit)
    world.step(30)
    grab, aloft = world.grab((15 * unit, 6 * unit)), np.array([0, 20, 30, 40]) * unit
    assert (grab.particle, grab.liquid_reach) == (None, 5 * unit)
    for height in np.linspace(6, 28, 60):
        grab.move_to((15 * unit, height * unit))
        world.step()
    world.step(30)
    assert 30 < water.count_in(aloft) < 110  # a disc of that reach holds 79
    grab.release()
    world.step(90)
    assert water.count_in(aloft) == 0


def test_a_hand_prefers_what_is_in_the_liquid():
    world = World(gravity=(0, -250), bounds=(0, 0, 40, 40))
    crate = pliant.Rigid.box(world, (10, 6), (12, 8))
    rope = pliant.Rope(world, (30, 2), (30, 30), segments=4, radius=0.1)
    Liquid(world, box(0, 0, 40, 12), spacing=1)
    assert world.grab((10, 6)).particle.body is crate
    assert world.grab((30.7, 6)).particle.body is rope
    assert world.grab((23, 6), reach=100).particle is None
    assert world.grab((22, 15)) is None
    assert world.grab((22, 15), reach=4).liquid_reach == 5
    assert world.grab((28, 20), reach=50).particle.body is rope


def test_a_hand_on_liquid_leaves_other_hands_as_they_were():
    def dragged(order):
        world, water = pool()
        ropes = [pliant.Rope(world, (2, y), (28, y), segments=300, mask=0) for y in (25, 30, 35)]
        places = [(15, 5), *(rope.positions[0] for rope in ropes)]
        grabs = [world.grab(places[k]) for k in order]
        for grab in grabs:
            grab.move_to(np.add(grab.target, (1, 2)))
        world.step(3)
        water.remove()
        world.step(3)
        return world.positions

    np.testing.assert_allclose(dragged([0, 1, 0, 3, 0]), dragged([1, 3]), atol=1e-9)


def test_it_flows_in_a_world_whose_only_body_is_a_creature():
    world, water = pool()
    pliant.Creature(world, (15, 30), preset="fish", size=8)
    water.drain((10, 0, 30, 40))
    world.step(30)
    assert water.count_in((10, 0, 30, 40)) > 30
