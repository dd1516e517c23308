"""A liquid pushes and is pushed by everything, and passes through nothing."""

from math import pi, sin

import numpy as np
import pytest
import shapely
from tanks import G, Tank, box

import pliant

WIDTH, DEPTH = 60, 30


def disc(tank, weight):
    mass = tank.mass_of(pi * 64, weight)
    return pliant.Rigid.wheel(tank.world, tank(30, DEPTH + 4), tank(8), mass=mass)


def plank(tank, weight):
    mass = tank.mass_of(300, weight)
    return pliant.Rigid.box(tank.world, tank(30, DEPTH + 2), tank(30, 10), mass=mass)


def blob(tank, weight):
    body = pliant.Blob(tank.world, tank(30, DEPTH + 4), tank(9))
    body.mass = tank.mass_of(shape_of(tank, body).area, weight)
    return body


def shape_of(tank, body):
    skin = body.particles[0].radius * isinstance(body, pliant.Blob)
    return shapely.Polygon(tank.read(body.outline)).buffer(tank.read(skin))


def level_beside(shape, places):
    """Twice the mean height of the liquid that is clear of the thing."""
    left, _, right, _ = shape.bounds
    return 2 * places[(places[:, 0] < left - 2) | (places[:, 0] > right + 2), 1].mean()


@pytest.mark.parametrize("weight", [0.25, 0.5, 0.9, 1.1])
@pytest.mark.parametrize("make", [disc, plank, blob])
def test_things_float_at_the_depth_of_their_density(unit, make, weight):
    tank = Tank(unit, WIDTH)
    body, water = make(tank, weight), tank.pour(box(0, 0, WIDTH, DEPTH))
    for _ in range(25):
        tank.run(not water.asleep)
    shape = shape_of(tank, body)
    level = level_beside(shape, tank.read(water.positions))
    assert water.asleep
    if weight > 1:
        assert shape.bounds[3] < level - 4
    else:
        under = shape.intersection(shapely.box(0, 0, WIDTH, level)).area / shape.area
        assert under == pytest.approx(weight, abs=0.06)


@pytest.mark.parametrize("weight", [0.3, 0.8, 1.3])
@pytest.mark.parametrize("make", [disc, plank, blob])
def test_what_lay_on_the_floor_floats_up_if_it_is_light(make, weight):
    tank = Tank(1, WIDTH)
    body = make(tank, weight)
    tank.run(2)
    tank.pour(box(0, 0, WIDTH, DEPTH))
    start = tank.world.energy
    # Lifting it by a spacing, before any particle can get under, takes 3% of the pool's energy.
    assert tank.run(8, lambda: tank.world.energy).max() < 1.06 * start
    low, high = shape_of(tank, body).bounds[1::2]
    assert high > DEPTH - 2 if weight < 1 else low < 0.1


def test_a_light_bucket_is_not_lifted_by_what_it_holds():
    tank = Tank(1, WIDTH)
    outline = [(20, 0), (40, 0), (40, 25), (39, 25), (39, 1), (21, 1), (21, 25), (20, 25)]
    bucket = pliant.Rigid(tank.world, outline, mass=tank.mass_of(68, 0.3))
    water = tank.pour(box(21, 1, 39, 20))
    water.fill(box(0, 0, 20, 3)), water.fill(box(40, 0, WIDTH, 3))
    assert tank.run(3, lambda: bucket.outline[:, 1].min()).max() < 0.1


def test_it_fills_clear_of_what_it_meets_and_not_of_scenery():
    tank = Tank(1, WIDTH)
    tank.world.add_obstacle(box(0, 0, 10, 10))
    tank.world.add_obstacle(box(10, 0, 20, 10), mask=0)
    water = tank.pour(box(0, 0, 30, 10))
    assert [water.count_in((x, 0, x + 10, 10)) for x in (0, 10, 20)] == [0, 100, 100]


def test_none_passes_through_a_cup_of_lines_that_is_shaken(unit):
    tank, corners = Tank(unit, 200), [(-10, 60), (-10, 0), (10, 0), (10, 60)]
    cup = tank.world.add_obstacle(tank(np.add(corners, (100, 50))), closed=False)
    water, start = tank.pour(limit=300), cup.position
    water.add_emitter(tank(100, 100), velocity=tank(0, -60), width=tank(4))
    tank.run(2)
    walls, before = shapely.LineString(corners), tank.read(water.positions) - (100, 50)
    for k in range(180):
        cup.move_to(start + tank(8 * sin(k / 8), 2 * sin(k / 4)))
        tank.world.step()
        after = tank.read(water.positions - cup.position + start) - (100, 50)
        paths = shapely.linestrings(np.stack([before, after], axis=1)[after[:, 1] < 55])
        assert not shapely.intersects(paths, walls).any()
        before = after
    assert water.count_in(cup) > 240  # some may be thrown over the rim


def steepness(link):
    x, y = link.a.position - link.b.position
    return abs(y) / np.hypot(x, y)


@pytest.mark.parametrize("weight", [0.05, 1])
def test_a_slack_rope_holds_what_is_poured_on_it_and_bears_its_weight(unit, weight):
    tank = Tank(unit, 100)
    rope = pliant.Rope(
        tank.world,
        tank(30, 100),
        tank(70, 100),
        length=tank(90),
        segments=30,
        radius=tank(0.1),
        mass=tank.mass_of(200, weight),
        pin="both",
    )
    tank.run(3)
    water = tank.pour(limit=200)
    water.add_emitter(tank(50, 90), velocity=tank(0, -30))
    tank.run(6)
    assert water.count_in(rope) == len(water.positions) == 200
    if weight == 1:
        ends = rope.links[0], rope.links[-1]
        pull = tank.run(1, lambda: sum(link.tension * steepness(link) for link in ends)).mean()
        assert pull == pytest.approx((rope.mass + water.mass) * G * unit, rel=0.1)


def test_a_jet_turns_a_wheel(unit):
    tank = Tank(unit, 100, 120)
    turns = np.arange(6)[:, None] * pi / 3 + (-0.3, -0.05, 0.05, 0.3)
    reach = np.array([4, 20, 20, 4])
    points = np.stack([np.cos(turns) * reach, np.sin(turns) * reach], -1).reshape(-1, 2)
    wheel = pliant.Rigid(tank.world, tank(points + 50), mass=tank.mass_of(300, 0.5))
    hinge, water = tank.world.add_hinge(wheel, at=tank(50, 50)), tank.pour()
    water.add_emitter(tank(64, 90), velocity=tank(0, -40), width=tank(4))
    water.add_drain(tank(0, 0, 100, 4))
    tank.run(4)
    assert hinge.angle < -2 * pi


@pytest.mark.parametrize(
    "make",
    [
        lambda world: pliant.Jelly(world, box(45, 0.5, 55, 10.5), mass=0.05),
        lambda world: pliant.Cloth(world, (45, 1), (10, 30), pin="top", mass=0.05),
        lambda world: world.add_particles([(50, 1), (50, 3), (52, 1)], radius=1, mass=0.003),
    ],
    ids=["jelly", "cloth", "grains"],
)
def test_a_wave_carries_things_along(make):
    tank = Tank(1, 200)
    make(tank.world)
    tank.pour(box(0, 0, 30, 40))
    assert tank.run(1.5, lambda: tank.world.positions[:, 0].mean()).max() > 54


def test_a_sensor_reports_when_it_comes_and_goes():
    water = (tank := Tank(1, 20, 80)).pour(box(5, 60, 15, 64))
    gate = tank.world.add_obstacle(box(0, 30, 20, 40), sensor=True)
    seen = []
    for _ in range(50):
        tank.world.step()
        seen += [(event.kind, {event.a, event.b}) for event in tank.world.events]
    assert seen == [("begin", {water, gate}), ("end", {water, gate})]
