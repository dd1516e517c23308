"""One-way obstacles: things pass whole from below, and land on top."""

import numpy as np
import pytest
from rigs import G, chain, polygon, record

import pliant

UP = (0, -1)


def ragdoll(world, m):
    upper, lower = (pliant.Rigid.box(world, m(0, y), m(0.3, 0.2)) for y in (0.65, 0.95))
    world.add_weld(upper, lower, at=m(0, 0.8))


def lattice(world, m):
    corners, _ = chain(world, m.box(-0.2, 0.6, 0.2, 1), radius=m(0.02))
    for a, b in ((3, 0), (0, 2)):
        world.add_link(corners[a], corners[b])


THINGS = {
    "point": lambda world, m: world.add_particle(m(0, 0.8)),
    "particle": lambda world, m: world.add_particle(m(0, 0.8), radius=m(0.08)),
    "bouncy": lambda world, m: world.add_particle(m(0, 0.8), radius=m(0.08), restitution=0.4),
    "grains": lambda world, m: world.add_grains(m.box(-0.3, 0.7, 0.3, 1), radius=m(0.04)),
    "rope": lambda world, m: pliant.Rope(world, m(-0.4, 0.6), m(0.4, 1), segments=10),
    "cloth": lambda world, m: pliant.Cloth(world, m(-0.2, 0.6), m(0.4, 0.4), columns=5, rows=5),
    "blob": lambda world, m: pliant.Blob(world, m(0, 0.8), m(0.25)),
    "jelly": lambda world, m: pliant.Jelly(world, m.box(-0.25, 0.6, 0.25, 1), spacing=m(0.12)),
    "box": lambda world, m: pliant.Rigid.box(world, m(0, 0.8), m(0.4, 0.4)),
    "wheel": lambda world, m: pliant.Rigid.wheel(world, m(0, 0.8), m(0.2)),
    "ragdoll": ragdoll,
    "lattice": lattice,
}
LEDGES = {
    "line": lambda m: {"points": m([(-3, 0), (3, 0)])},
    "slab": lambda m: {"points": m.box(-3, 0.02, 3, 0.2), "radius": m(0.02)},
}


def thrown(m, kind, height, ledge="line", **options):
    """A thing 0.6 to 1 below a ledge at 0, on its way up by `height`."""
    world = m.world()
    THINGS[kind](world, m)
    world.particles.pinned = False
    world.particles.velocities = m(0, -np.sqrt(2 * G * height))
    if ledge:
        world.add_obstacle(**LEDGES[ledge](m), one_way=UP, name="ledge", **options)
    return world


def gap_above(world, m):
    return -(world.positions[:, 1] + world.particles.radii).max() / m(1)


@pytest.mark.parametrize("kind", THINGS)
def test_it_flies_up_through_as_if_nothing_were_there_and_lands_on_top(m, kind):
    ledge = "line" if m.scale == 1 else "slab"
    world, free = thrown(m, kind, 1.4, ledge), thrown(m, kind, 1.4, None)
    for _ in range(30):
        world.step(), free.step()
        assert all(event.b is not world["ledge"] for event in world.events)
    assert world.positions == pytest.approx(free.positions, abs=m(2e-3))
    world.step(100)
    assert gap_above(world, m) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("kind", sorted(THINGS.keys() - {"point", "grains"}))
def test_what_gets_only_partway_falls_back_whole(m, kind):
    world, free = thrown(m, kind, 0.85), thrown(m, kind, 0.85, None)
    highest = record(world, 55, lambda: world.positions[:, 1].min()).min()
    free.step(55)
    assert highest < 0
    assert world.positions == pytest.approx(free.positions, abs=m(5e-3))


@pytest.mark.parametrize("kind", ["point", "blob", "box"])
def test_no_speed_is_too_great_either_way(m, kind):
    world = thrown(m, kind, 1000)
    world.step(2)
    assert gap_above(world, m) > 3
    world.particles.velocities = m(0, 140)
    world.step(4)
    assert world.positions[:, 1].max() <= 0


@pytest.mark.parametrize("kind", ["point", "particle", "rope", "blob", "jelly", "box", "ragdoll"])
def test_one_step_of_dropping_takes_it_through_that_ledge_and_not_the_next(m, kind):
    world = thrown(m, kind, 0)
    world.particles.positions = world.positions - m(0, 1.05)
    world.add_obstacle(m([(-3, 1), (3, 1)]), radius=m(0.02), one_way=UP)
    world.step(100)
    thing = (world.bodies or world.particles)[0]  # of the ragdoll, the half that is on top
    thing.drops_through = True
    world.step()
    thing.drops_through = False
    world.step(90)
    assert gap_above(world, m) == pytest.approx(-0.98, abs=0.01)


@pytest.mark.parametrize("kind", ["rope", "blob", "jelly", "wheel", "lattice"])
def test_what_is_made_across_it_is_not_pushed_out(m, kind):
    world, free = thrown(m, kind, 0), thrown(m, kind, 0, None)
    world["ledge"].position = m(0, 0.85)
    world.step(30), free.step(30)
    assert world.positions == pytest.approx(free.positions, abs=m(2e-3))


@pytest.mark.parametrize("ledge", LEDGES)
def test_what_is_made_or_put_back_on_it_stays(m, ledge):
    world = m.world()
    world.add_obstacle(**LEDGES[ledge](m), one_way=UP)
    crate = pliant.Rigid.box(world, m(0, 0), m(0.4, 0.4))
    jelly = pliant.Jelly(world, m.box(1, -0.4, 1.4, 0), spacing=m(0.12))
    world.step(3)
    crate.center, crate.velocity = m(0, -0.2), (0, 0)
    world.step(40)
    assert max(crate.outline[:, 1].max(), jelly.outline[:, 1].max()) < m(1e-3)


def test_a_ledge_that_is_wholly_inside_a_blob_comes_out_again(m):
    world = thrown(m, "blob", 0.9, None)
    world.add_obstacle(m([(-0.05, 0), (0.05, 0)]), radius=m(0.01), one_way=UP)
    blob = world.bodies[0]
    area = polygon(blob).area
    world.step(50)
    assert blob.center[1] > m(0.5)
    assert polygon(blob).area == pytest.approx(area, rel=0.01)


@pytest.mark.parametrize("kind", ["particle", "blob", "box"])
def test_a_lift_passes_down_through_a_sleeper_and_carries_it_up(m, kind):
    world = thrown(m, kind, 0, None)
    world.add_obstacle(m([(-3, 1.1), (3, 1.1)]))
    world.step(150)
    resting = world.positions
    lift = world.add_obstacle(m([(-1, 0.4), (1, 0.4)]), radius=m(0.02), one_way=UP)
    lift.velocity = m(0, 1)
    world.step(60)
    assert world.positions == pytest.approx(resting, abs=m(0.01))
    lift.velocity = m(0, -1)
    world.step(90)
    assert gap_above(world, m) == pytest.approx(0.12, abs=0.02)


def test_the_solid_side_turns_with_it(m):
    world = m.world(gravity=(0, 0))
    gate = world.add_obstacle(m([(-2, 0), (2, 0)]), one_way=UP)
    gate.move_to(gate.position, np.pi / 2)  # so it faces +x
    world.step()
    balls = world.add_particles(
        m([(-1, 1), (1, -1)]), velocities=m([(2, 0), (-2, 0)]), radius=m(0.1)
    )
    world.step(60)
    assert balls.positions[:, 0] == pytest.approx(m(1, 0.1), abs=m(1e-3))
    assert gate.one_way == pytest.approx(UP)


def test_it_can_be_turned_off_and_reversed(m):
    world = m.world()
    ledge = world.add_obstacle(m.box(-1, 0, 1, 0.3))
    crate = pliant.Rigid.box(world, m(0, -0.2), m(0.4, 0.4))
    assert ledge.one_way is None
    ledge.one_way = (0, -5)
    world.step(90)
    assert crate.asleep
    ledge.one_way = (0, 1)
    world.step(8)
    assert crate.center[1] == pytest.approx(m(-0.2 + G / 2 * (8 / 60) ** 2), abs=m(0.02))
    ledge.one_way = None
    world.step(60)
    assert crate.center[1] == pytest.approx(m(-0.2), abs=m(0.02))


def test_a_draped_rope_stays_when_its_end_strikes_the_underside(m):
    world = m.world()
    world.add_obstacle(m([(-0.5, 0), (0.5, 0)]), radius=m(0.03), one_way=UP, friction=2)
    rope = pliant.Rope(world, m(-0.45, -0.05), m(0.9, -0.05), segments=27, damping=3)
    world.step(90)
    rope.particles[-3:].velocities = m(-3, -2)
    world.step(60)
    assert rope.particles[2].position[1] < 0


def test_a_rope_that_trails_through_does_not_keep_its_hero_from_landing(m):
    world = thrown(m, "box", 1.3)
    hero = world.bodies[0]
    rope = pliant.Rope(world, m(0, 1), m(0, 3), mass=0.01, segments=10)
    world.add_link(hero.point(m(0, 1)), rope.particles[0])
    world.step(90)
    assert hero.center[1] == pytest.approx(m(-0.2), abs=m(0.02))
    assert rope.positions[-1, 1] > m(1.5)


@pytest.mark.parametrize("ledge", LEDGES)
def test_rays_meet_only_the_solid_side(m, ledge):
    world = m.world()
    obstacle = world.add_obstacle(**LEDGES[ledge](m), one_way=UP)
    for radius in (0, 0.1):
        assert world.raycast(m(0, 1), m(0.5, -1), radius=m(radius)) is None
        hit = world.raycast(m(0, -1), m(0, 1), radius=m(radius))
        assert hit.distance == pytest.approx(m(1 - radius))
    assert world.raycast(m(-4, 0.05), m(0, 0.5)) is None  # in by the end, and out by the bottom
    obstacle.angle = np.pi
    assert world.raycasts(m([(0, 1), (0, -1)]), m([(0, -1), (0, 1)])).hit.tolist() == [True, False]


def test_it_is_no_ground_until_it_has_been_cleared(m):
    world = thrown(m, "blob", 1.2)
    hero, ledge = world.bodies[0], world["ledge"]
    for _ in range(60):
        world.step()
        hits = world.surfaces_near(hero, within=m(0.5))
        assert [hit.thing for hit in hits] == [ledge] * int(gap_above(world, m) > -1e-3)
    assert hits
    hero.drops_through = True
    assert not world.surfaces_near(hero, within=m(0.5))


@pytest.mark.parametrize("suffix", ["pliant", "toml"])
def test_a_passage_goes_on_after_saving(m, suffix, tmp_path):
    world = thrown(m, "jelly", 0.95)
    world.step(24)
    world.save(path := tmp_path / f"passing.{suffix}")
    twin = pliant.load(path)
    assert twin["ledge"].one_way == pytest.approx(UP)
    world.step(30), twin.step(30)
    assert twin.positions == pytest.approx(world.positions, abs=m(1e-3) * (suffix == "toml"))


@pytest.mark.parametrize("value", [(0, 0), (np.nan, 1), 3, "up"])
def test_a_bad_direction_is_refused(value):
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match="one_way"):
        world.add_obstacle([(0, 0), (1, 0)], one_way=value)
    assert not world.obstacles
