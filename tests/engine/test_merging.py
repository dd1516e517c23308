"""Blobs that merge, and a knife that is aimed at one body."""

from math import pi

import numpy as np
import pytest
import shapely
from rigs import polygon, record

import pliant


def roundness(blob):
    return 4 * pi * blob.area / polygon(blob).length ** 2


@pytest.mark.parametrize("gap", [-0.65, -0.1, 0, 0.02, 0.55])
def test_it_has_their_area_mass_and_momentum_and_becomes_round(m, gap):
    world = m.world(gravity=(0, 0))
    one = pliant.Blob(world, m(0, 0), m(0.4), mass=2, velocity=m(0.3, 0.5), spin=1, name="one")
    other = pliant.Blob(world, m(0.7 + gap, 0), m(0.3), velocity=m(-0.2, -0.4))
    area, momentum, turning = one.area + other.area, world.momentum, world.angular_momentum
    assert one.merge(other) is one is world["one"]
    assert other.removed
    assert (one.area, one.mass, world.angular_momentum) == pytest.approx((area, 3, turning))
    assert world.momentum == pytest.approx(momentum)
    assert polygon(one).is_valid
    assert record(world, 120, lambda: one.area) == pytest.approx(area, rel=2e-3)
    assert world.momentum == pytest.approx(momentum)
    assert roundness(one) > 0.99
    assert one.radius == pytest.approx(m(0.5), rel=0.01)


@pytest.mark.parametrize("firmness", [0, 0.5, 1])
def test_it_starts_in_their_shape_and_settles_as_one_made_whole(px, firmness):
    world = px.world(gravity=(0, 980), bounds=(0, -300, 900, 0), drag=1)
    one, other = (pliant.Blob(world, px(x, -41), px(40), firmness=firmness) for x in (159, 241))
    world.step(60)
    both = polygon(one).union(polygon(other))
    one.merge(other)
    assert polygon(one).symmetric_difference(both).area < 0.08 * both.area
    points = len(one.particles)
    made = pliant.Blob(world, px(700, -58), one.radius, points=points, firmness=firmness)
    frames = record(world, 200, lambda: one.positions) / px(1)
    assert np.hypot(*np.diff(frames, axis=0).T).max() < 0.12 * 40
    assert frames[..., 1].max(axis=1).min() > -2  # it never leaves the floor
    assert one.center[1] == pytest.approx(made.center[1], rel=0.02)


@pytest.mark.parametrize("firmness", [0.4, 1])
def test_merges_deep_in_a_pile_throw_nothing_and_tangle_nothing(px, firmness):
    world = px.world(gravity=(0, 980), bounds=(0, -900, 270, 0))
    rng = np.random.default_rng(1)
    for i in range(20):
        place = px(42 + 57 * (i % 4) + 12 * (i // 4 % 2), -27 - 54 * (i // 4))
        pliant.Blob(world, place, px(rng.uniform(12, 26)), points=16, firmness=firmness)
    world.step(120)
    area = sum(blob.area for blob in world.bodies)
    for number in (0, 3, 0, 5, 1, 0):
        blob = world.bodies[number]
        blob.merge(next(each for each in world.touching(blob) if each is not None))
        rising = record(world, 15, lambda: max(-each.velocity[1] for each in world.bodies))
        assert rising.max() ** 2 / (2 * px(980)) < px(25)
    shapes = [polygon(blob) for blob in world.bodies]
    assert all(shape.is_valid for shape in shapes)
    assert shapely.union_all(shapes).area == pytest.approx(sum(s.area for s in shapes), rel=1e-4)
    assert sum(shape.area for shape in shapes) == pytest.approx(area, rel=0.02)


@pytest.mark.parametrize("place", [(0, -27), (0, -40), (-172, 0), (-82, -92)])
def test_it_takes_in_no_small_neighbour_from_its_neck_or_from_a_dent(px, place):
    world = px.world(gravity=(0, 0))
    one, other = (pliant.Blob(world, px(x, 0), px(80), points=48) for x in (-82, 82))
    small = pliant.Blob(world, px(place), px(3), points=8, mass=0.3, firmness=1)
    if abs(place[0]) > 1:
        small.velocity = (one.center - small.center) * 4
        world.step(5)
    one.merge(other)
    assert not polygon(one).intersects(polygon(small))


def test_it_keeps_their_weight_their_growth_and_their_inflation():
    world = pliant.World(gravity=(0, 0))
    one = pliant.Blob(world, (0, 0), 20, gravity_scale=-1, inflation=0.5)
    other = pliant.Blob(world, (70, 0), 20, mass=3, inflation=2)
    one.growth = 2
    world.step(90)
    area = one.area + other.area
    one.merge(other).growth = 3
    world.step(90)
    assert one.gravity_scale == pytest.approx(0.5)
    assert one.area == pytest.approx(area * 1.5**2, rel=2e-3)
    assert roundness(one) > 0.99


def test_what_held_either_holds_it_and_what_joined_them_goes():
    world = pliant.World(drag=2)
    one, other = pliant.Blob(world, (0, 0), 30), pliant.Blob(world, (62, 0), 30)
    pin = world.add_particle((62, -100), pinned=True)
    cord = world.add_link(pin, other.point((62, -25)))
    ties = [
        world.add_link(one.nearest((0, -30)), other.nearest((90, 0))),
        world.add_weld(one, other, at=(31, 0)),
    ]
    one.merge(other)
    world.step(300)
    assert [tie.removed for tie in ties] == [True, True]
    assert cord.b.host is one
    assert cord.tension == pytest.approx(2 * 980, rel=0.02)


@pytest.mark.parametrize("suffix", ["toml", "pliant"])
def test_it_goes_on_rounding_off_when_saved_and_loaded(tmp_path, suffix):
    world = pliant.World(gravity=(0, 0))
    blob = pliant.Blob(world, (0, 0), 30, name="drop").merge(pliant.Blob(world, (61, 0), 30))
    world.step(5)
    world.save(tmp_path / f"w.{suffix}")
    twin = pliant.load(tmp_path / f"w.{suffix}")
    for each in (world, twin):
        each.step(30)
    assert twin["drop"].positions == pytest.approx(blob.positions, abs=0.1)


def test_what_cannot_merge_is_refused():
    world = pliant.World()
    blob, far, burst, gone = (pliant.Blob(world, (x, 0), 20) for x in (0, 200, -45, 45))
    crate = pliant.Rigid.box(world, (0, 45), (20, 20))
    world.cut((-45, -30), (-44, 0))
    gone.remove()
    before = world.state_hash()
    for other, words in [
        (blob, "itself"),
        (far, "too far"),
        (burst, "burst"),
        (gone, "removed"),
        (crate, "Blob"),
        (pliant.Blob(pliant.World(), (45, 0), 20), "another world"),
    ]:
        with pytest.raises(pliant.PliantError, match=words):
            blob.merge(other)
    assert world.state_hash() == before


def test_a_cut_aimed_at_one_body_passes_through_the_rest():
    world = pliant.World()
    blobs = [pliant.Blob(world, (x, 0), 20) for x in (0, 50)]
    ropes = [pliant.Rope(world, (x, -31), (x, 30)) for x in (100, 120)]
    loose = world.add_link(*world.add_particles([(150, -10), (150, 10)]))
    knife = (-50, 1), (200, 1)
    (half,) = world.cut(*knife, body=blobs[1])
    assert half.center[0] == pytest.approx(50, abs=1)
    assert not world.links.broken.any()
    assert world.cut(*knife, body=ropes[0]) == []
    assert [event.link.body for event in world.events] == [ropes[0]]
    assert (len(world.bodies), loose.broken) == (5, False)
    with pytest.raises(pliant.PliantError, match="body"):
        world.cut(*knife, body=loose)
