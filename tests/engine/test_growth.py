"""Bodies that grow and shrink."""

import numpy as np
import pytest
import shapely
from rigs import G, polygon, record, top_speed

import pliant

SOLIDS = {
    "blob": lambda world, at, r, **keys: pliant.Blob(world, at, r, points=16, **keys),
    "jelly": lambda world, at, r, **keys: pliant.Jelly(
        world, at + 0.85 * r * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), spacing=r, **keys
    ),
    "box": lambda world, at, r, **keys: pliant.Rigid.box(world, at, (1.7 * r, 1.7 * r), **keys),
    "wheel": lambda world, at, r, **keys: pliant.Rigid.wheel(world, at, r, points=24, **keys),
}
KINDS = SOLIDS | {
    "rope": lambda world, at, r: pliant.Rope(world, at - r, at + r, segments=6, stiffness=0.5),
    "cloth": lambda world, at, r: pliant.Cloth(world, at - r, (2 * r, 2 * r), columns=5, rows=5),
}
every_kind = pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
every_solid = pytest.mark.parametrize("make", SOLIDS.values(), ids=SOLIDS)


def picture(world, center, zoom=1):
    camera = pliant.draw.Camera((160, 160), center=center, zoom=zoom)
    return pliant.draw.pixels(world, camera, background="black").astype(int)


@every_kind
@pytest.mark.parametrize("growth", [2.5, 0.4])
def test_in_flight_it_keeps_its_shape_its_mass_and_its_motion(m, make, growth):
    world = m.world(gravity=(0, 0))
    body = make(world, m(3, 1), m(0.25))
    body.velocity = m(1, 0)
    world.step(40)
    arms, radii = body.positions - body.center, body.particles.radii
    body.grow(growth, seconds=1)
    sizes = record(world, 60, lambda: body.growth)
    assert sizes == pytest.approx(growth + (1 - growth) * np.linspace(1, 0, 61)[1:] ** 2)
    assert body.growth == growth
    assert body.positions - body.center == pytest.approx(arms * growth, abs=m(1e-4))
    assert body.particles.radii == pytest.approx(radii * growth)
    assert body.particles.velocities / m(1) == pytest.approx(
        np.tile((1, 0), (len(arms), 1)), abs=1e-3
    )
    assert body.mass == pytest.approx(1)


@every_solid
def test_once_grown_it_rests_and_is_found_as_one_made_that_size(m, make):
    world = m.world(bounds=(0, -3, 6, 0))
    grown = make(world, m(1.5, -0.26), m(0.25), drag=4)
    made = make(world, m(4.5, -0.52), m(0.5), drag=4)
    world.step(150)
    assert grown.asleep
    grown.growth = 2
    lowest = record(world, 180, lambda: grown.outline[:, 1].max()) / m(1)
    assert -0.04 < lowest.min() <= lowest.max() < 0.03
    assert grown.asleep
    assert grown.area == pytest.approx(made.area, rel=5e-3)
    assert grown.center[1] == pytest.approx(made.center[1], rel=0.01)
    assert world.outlines[grown] == pytest.approx(grown.outline)
    tops = [world.raycast((b.center[0], m(-2.9)), b.center).point[1] for b in (grown, made)]
    assert tops[0] == pytest.approx(tops[1], rel=0.01)


def test_a_spinning_crate_keeps_its_energy():
    world = pliant.World(gravity=(0, 0))
    crate = pliant.Rigid.box(world, (0, 0), (40, 20), spin=4)
    crate.growth = 2
    world.step(60)
    assert crate.spin == pytest.approx(2, rel=5e-3)


def test_it_grows_about_its_pin_and_leaves_it_in_place(m):
    world = m.world()
    rope = pliant.Rope(world, m(0, 0), m(0, 1), pin="start", radius=0)
    sign = pliant.Rigid.box(hung := m.world(), m(5, 0.5), m(1, 1))
    hinge = hung.add_hinge(sign, at=m(5, 0))
    for each, body in ((world, rope), (hung, sign)):
        body.growth = 2
        assert record(each, 60, lambda body=body: abs(body.velocity).max()).max() < m(0.01)
    assert rope.positions[[0, -1]] / m(1) == pytest.approx(np.array([(0, 0), (0, 2)]), abs=1e-4)
    assert rope.length == pytest.approx(m(2))
    assert sign.center / m(1) == pytest.approx((5, 1), abs=1e-4)
    assert np.hypot(*hinge.force) / m(1) == pytest.approx(G, rel=1e-3)


def test_between_two_pins_only_its_lengths_grow(m):
    world = m.world(drag=4)
    rope = pliant.Rope(world, m(0, 0), m(2, 0), length=m(2.2), pin="both")
    twin = pliant.Rope(world, m(5, 0), m(7, 0), length=m(4.4), pin="both")
    rope.growth = 2
    world.step(240)
    assert rope.positions == pytest.approx(twin.positions - m(5, 0), abs=m(0.01))


def pile_of(make, px):
    world = px.world(gravity=(0, 980), bounds=(0, -600, 270, 0))
    for i in range(12):
        make(world, px(42 + 57 * (i % 4) + 12 * (i // 4 % 2), -27 - 54 * (i // 4)), px(25))
    world.step(100)
    return world


@every_solid
def test_under_a_pile_it_throws_nothing(px, make):
    world = pile_of(make, px)
    bodies = world.bodies
    bodies[1].growth = 2
    rising = record(world, 80, lambda: max(-body.velocity[1] for body in bodies))
    assert rising.max() ** 2 / (2 * px(980)) < px(25)  # the height to which that would throw it
    shapes = [polygon(body) for body in bodies]
    assert shapely.union_all(shapes).area > 0.998 * sum(shape.area for shape in shapes)


def test_a_shrinking_body_lets_down_the_sleepers_on_it():
    world = pliant.World(bounds=(0, -300, 300, 0))
    below, above = (pliant.Rigid.box(world, (150, y), (60, 60)) for y in (-30, -90))
    world.step(90)
    assert above.asleep
    below.growth = 0.5
    world.step(90)
    assert above.center[1] == pytest.approx(-60, abs=0.5)


def test_its_size_changes_no_faster_than_the_limit():
    world = pliant.World(gravity=(0, 0))
    blob = pliant.Blob(world, (0, 0), 10)
    blob.grow(100, seconds=0)
    world.step(10)
    assert blob.radius == pytest.approx(10 * (1 + 3 * world.dt) ** 10)


@pytest.mark.parametrize("kind", ["blob", "jelly"])
def test_a_grown_body_is_retuned_and_cut_at_its_new_size(kind):
    world = pliant.World(bounds=(0, -400, 800, 0))
    grown, made = (SOLIDS[kind](world, np.array([x, -70]), r) for x, r in ((200, 30), (600, 60)))
    grown.growth = 2
    world.step(60)
    for body in (grown, made):
        body.apply_material("rubber")
        body.restitution, body.drag = 0, 5
    world.step(120)
    assert grown.center[1] == pytest.approx(made.center[1], rel=0.01)
    halves = [world.cut((x - 3, -300), (x + 3, 100))[0] for x in (200, 600)]
    world.step(60)
    assert halves[0].growth == 2
    assert halves[0].area + grown.area == pytest.approx(halves[1].area + made.area, rel=5e-3)


def test_a_creature_grows_with_its_legs_and_its_ropes():
    world = pliant.World(gravity=(0, 0))
    lizard = pliant.Creature(world, (0, 0), size=100, target=(200, 0))
    squid = pliant.Creature(world, (0, 900), size=60, preset="jellyfish")
    lengths, area = [rope.length for rope in squid.ropes], lizard.area
    lizard.growth = squid.growth = 2
    world.step(120)
    assert np.hypot(*np.diff(lizard.spine, axis=0).T).sum() == pytest.approx(200)
    assert lizard.area == pytest.approx(4 * area, rel=0.03)
    assert [rope.length / 2 for rope in squid.ropes] == pytest.approx(lengths) != []


@pytest.mark.parametrize("preset", ["biped", "quadruped"])
def test_a_walker_grows_as_it_walks_and_stands_as_one_made_that_size(preset):
    world = pliant.World(bounds=(0, -400, 1500, 0))
    grown = pliant.Walker(world, (100, 0), preset=preset, size=50, target=(300, 0))
    made = pliant.Walker(world, (1000, 0), preset=preset, size=100)
    grown.growth = 2
    assert not record(world, 240, lambda: grown.fallen).any()
    assert grown.size == pytest.approx(100)
    assert grown.center[1] == pytest.approx(made.center[1], rel=0.03)


@pytest.mark.parametrize("kind", ["blob", "jelly", "box", "cloth"])
@pytest.mark.parametrize("pictured", [False, True])
def test_it_is_drawn_as_before_but_smaller(kind, pictured):
    world = pliant.World(gravity=(0, 0))
    body = KINDS[kind](world, np.array([300, 200]), 60)
    if pictured:
        body.style = {"image": np.random.default_rng(0).integers(99, 256, (3, 3, 4), np.uint8)}
    world.step(40)
    before = picture(world, (300, 200))
    body.growth = 0.5
    world.step(60)
    for each in (world, world.copy()):  # with the tables of its looks as they were, and made anew
        assert abs(picture(each, (300, 200), 2) - before).mean() < 1.5


@pytest.mark.parametrize("suffix", ["toml", "pliant"])
def test_half_grown_bodies_are_saved_and_go_on_growing(tmp_path, suffix):
    world = pliant.World(gravity=(0, 0))
    for number, make in enumerate(KINDS.values()):
        body = make(world, np.array([200.0 * number, 0]), 30)
        body.growth, body.drag, body.gravity_scale = 2, 0.5, 0.25
    world.add_wind((30, 0), mask=~2)
    world.step(20)
    world.save(tmp_path / f"w.{suffix}")
    twin = pliant.load(tmp_path / f"w.{suffix}")
    for each in (world, twin):
        each.step(45)
    assert {(b.growth, b.drag, b.gravity_scale) for b in twin.bodies} == {(2, 0.5, 0.25)}
    assert twin.fields[0].mask == world.fields[0].mask
    assert np.sort(twin.positions, 0) == pytest.approx(np.sort(world.positions, 0), abs=0.05)


def test_a_copy_and_a_rewind_grow_to_the_same_bits(px):
    world = pile_of(SOLIDS["box"], px)
    world.bodies[1].growth = 2
    world.step(10)
    twin, saved = world.copy(), world.snapshot()
    world.step(20)
    twin.step(20)
    assert twin.state_hash() == world.state_hash()
    world.restore(saved)
    world.step(20)
    assert twin.state_hash() == world.state_hash()


def test_what_cannot_be_done_is_refused():
    world = pliant.World()
    crate = pliant.Rigid.box(world, (0, 0), (10, 10))
    crate.particles[:2].pinned = True
    blob, before = pliant.Blob(world, (50, 0), 10), world.state_hash()
    for growth, seconds, word in [(0, 1, "growth"), (np.inf, 1, "growth"), (2, -1, "seconds")]:
        with pytest.raises(pliant.PliantError, match=word):
            blob.grow(growth, seconds=seconds)
    with pytest.raises(pliant.PliantError, match="2 pins"):
        crate.growth = 2
    assert world.state_hash() == before


@pytest.mark.parametrize("kind", ["box", "wheel"])
@pytest.mark.parametrize("bounded", [False, True])
def test_a_rigid_body_waits_for_room(px, kind, bounded):
    world = px.world(gravity=(0, 980), bounds=(0, 0, 100, 100) if bounded else None)
    cage = world.add_obstacle(
        px([(0, 0), (0, 100), (100, 100), (100, 0), (0, 0)]), closed=False, sensor=bounded
    )
    body = SOLIDS[kind](world, px(50, 70), px(25))
    body.growth = 3
    assert record(world, 90, lambda: top_speed(world)).max() < px(300)
    assert np.ptp(body.outline[:, 1]) == pytest.approx(px(100), rel=0.05)
    world.bounds = None
    cage.remove()
    world.step(60)
    assert body.growth == 3


@every_solid
def test_it_grows_as_it_jumps_through_a_one_way_ledge(make):
    world = pliant.World(bounds=(0, -900, 400, 0))
    world.add_obstacle([(0, -150), (400, -150)], radius=3, one_way=(0, -1))
    body, twin = (make(each, np.array([200, -60]), 20) for each in (world, pliant.World()))
    for each in (body, twin):
        each.growth, each.velocity = 2, (0, -800)
        each.world.step(40)
    assert body.positions == pytest.approx(twin.positions, abs=0.01)


def test_it_follows_keyframes_exactly():
    world = pliant.World(gravity=(0, 0))
    crate = pliant.Rigid.box(world, (0, 0), (10, 10))
    world.add_motion(crate, property="growth", times=[0, 1], values=[1, 2], ease="linear")
    assert record(world, 60, lambda: crate.area) == pytest.approx(np.linspace(10, 20, 61)[1:] ** 2)


def test_a_jelly_that_is_solved_directly_grows_without_ringing(m):
    world = m.world(gravity=(0, 0))
    jelly = SOLIDS["jelly"](world, m(0, 0), m(0.25), material="wood")
    jelly.growth = 3
    assert record(world, 60, lambda: top_speed(world)).max() < m(1e-4)


def test_a_rigid_body_lifts_what_is_on_it_and_gives_it_no_speed():
    world = pliant.World(bounds=(0, -900, 300, 0))
    crates = [pliant.Rigid.box(world, (150, -30 - 60 * k), (60, 60)) for k in range(4)]
    world.step(30)
    crates[0].grow(2, seconds=0)
    heights = record(world, 60, lambda: -crates[-1].center[1])
    assert (heights.max(), heights[-1]) == pytest.approx((270, 270), abs=3)
