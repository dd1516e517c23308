"""Ropes against pegs, ledges, walls, bodies and themselves."""

import numpy as np
import pytest
import shapely
from rigs import G, chain, record, top_speed

import pliant


def lay(rope, path):
    """Put a rope along a line of its own length."""
    line = shapely.LineString(path)
    places = shapely.line_interpolate_point(line, np.linspace(0, rope.length, len(rope.particles)))
    rope.particles.positions = shapely.get_coordinates(places)


def over_peg(radius, left, right):
    angles = np.linspace(np.pi, 0, 200)
    arc = radius * np.column_stack([np.cos(angles), -np.sin(angles)])
    return [(-radius, left), *arc, (radius, right)]


@pytest.mark.parametrize("segments", [80, 200])
def test_weights_over_a_frictionless_peg(m, segments):
    world = m.world(friction=0)
    world.add_obstacle([(0, 0)], radius=m(0.2))
    rope = pliant.Rope(world, (0, 0), m(3, 0), segments=segments, mass=0.01, radius=m(0.005))
    lay(rope, m(over_peg(0.206, 1.17, 1.3)))
    light, heavy = rope.particles[0], rope.particles[-1]
    light.mass, heavy.mass = 1, 2
    speed, strain = record(world, 40, lambda: (heavy.velocity[1], rope.links.strains.max())).T
    assert (speed[39] - speed[9]) / 0.5 == pytest.approx(m(3.26), rel=0.03)
    assert strain.max() < 0.01


@pytest.mark.parametrize(("ratio", "slides"), [(2, False), (3.2, True)])
def test_friction_on_a_peg_follows_the_capstan_equation(m, ratio, slides):
    world = m.world(friction=0.3)  # half a turn holds a ratio of exp(0.3 pi) = 2.57
    world.add_obstacle([(0, 0)], radius=m(0.2))
    rope = pliant.Rope(world, (0, 0), m(3, 0), segments=80, mass=0.01, radius=m(0.005))
    lay(rope, m(over_peg(0.206, 1.17, 1.3)))
    rope.particles[0].mass, rope.particles[-1].mass = 1, ratio
    world.step(30)
    start = rope.positions[-1, 1]
    world.step(30)
    moved = (rope.positions[-1, 1] - start) / m(1)
    assert moved > 0.2 if slides else abs(moved) < 0.005


@pytest.mark.parametrize("by_hand", [False, True])
def test_balls_tied_to_a_ropes_ends_do_not_fight_it(m, by_hand):
    world = m.world(friction=0)
    world.add_obstacle([(0, 0)], radius=m(0.2))
    rope = pliant.Rope(world, (0, 0), m(3, 0), segments=80, mass=0.01)
    lay(rope, m(over_peg(0.2 if by_hand else 0.22, 1.17, 1.3)))
    particles = rope.particles
    if by_hand:
        particles, _ = chain(world, rope.positions, mass=0.01 / 81)
        rope.remove()
    for end, mass in ((particles[0], 1), (particles[-1], 2)):
        ball = world.add_particle(end.position, mass=mass, radius=m(0.05))
        world.add_link(end, ball)
    speed = record(world, 40, lambda: ball.velocity[1])
    assert (speed[39] - speed[9]) / 0.5 == pytest.approx(m(3.26), rel=0.03)


def test_rope_can_start_over_a_pulley(m):
    world = m.world(friction=0)
    world.add_obstacle([(0, 0)], radius=m(0.2))
    start, *through, end = m(over_peg(0.24, 1, 1))
    rope = pliant.Rope(world, start, end, through=through, segments=41)
    assert rope.length == pytest.approx(m(2 + 0.24 * np.pi), rel=0.002)
    world.step(60)
    assert rope.positions[[0, -1], 1] == pytest.approx(m(1.02), abs=m(0.03))


def test_box_on_a_ledge_holds_a_hanging_weight(m):
    world = m.world()
    world.add_obstacle(m.box(-5, 0, 0, 5), friction=1)
    box = pliant.Rigid.box(world, m(-2, -0.25), m(0.5, 0.5), mass=200, friction=1)
    rope = pliant.Rope(world, m(-1.75, -0.1), m(1.25, -0.1), segments=40, radius=m(0.01))
    lay(rope, m([(-1.75, -0.1), (0.015, -0.015), (0.015, 3)]))
    rope.particles[-1].mass = 70
    world.add_link(box.point(m(-1.75, -0.1)), rope.particles[0], length=0)
    world.step(300)
    assert box.center == pytest.approx(m(-2, -0.25), abs=m(0.01))
    assert record(world, 60, lambda: rope.links[-1].tension).mean() == pytest.approx(
        m(687), rel=0.03
    )


@pytest.mark.parametrize("phase", [0, 0.37, 0.71])
@pytest.mark.parametrize("obstacle", [[(4, -0.2), (4, 0.2)], [(4, 0.013)]], ids=["segment", "post"])
def test_whipped_rope_never_passes_through(m, obstacle, phase):
    world = m.world(gravity=(0, 0))
    wall = shapely.multipoints(world.add_obstacle(m(obstacle)).points)
    rope = pliant.Rope(world, m(3 - phase, -1), m(3 - phase, 1), radius=m(0.01))
    rope.velocity = m(100, 0)
    for _ in range(2):  # until it has wrapped round, and before it can slide off
        world.step()
        assert shapely.LineString(rope.positions).disjoint(wall.convex_hull)
    assert rope.positions[:, 0].min() < m(4) < rope.positions[:, 0].max()
    world.step(30)
    assert abs(rope.links.strains.mean()) < 0.01


def test_rope_draped_on_a_turning_square_stays_outside(m):
    world = m.world()
    square = world.add_obstacle(m.box(-0.25, -0.25, 0.25, 0.25), spin=2)
    rope = pliant.Rope(world, m(-0.8, -0.5), m(1.7, -0.5), segments=40, pin="start")
    for _ in range(1800):
        world.step()
        assert shapely.LineString(rope.positions).disjoint(shapely.Polygon(square.points))
        assert rope.links.strains.max() < 0.02
    assert rope.positions[-1, 0] > 0


def test_rope_lowered_into_a_bin_never_crosses_itself(m):
    world = m.world()
    world.add_obstacle(m([(-0.15, -6), (-0.15, 0), (0.15, 0), (0.15, -6)]), closed=False)
    rope = pliant.Rope(world, m(0.01, -5.1), m(0, -0.1), segments=150, radius=m(0.01), pin="start")
    top = rope.particles[0]
    for frame in range(1200):
        if frame < 540:
            top.move_to(top.position + m(0, 0.5 / 60))
        elif frame == 540:
            top.pinned = False
        world.step()
        assert shapely.LineString(rope.positions).is_simple
    assert top_speed(world) < m(0.01)


def test_rope_half_on_the_floor_does_not_creep(m):
    world = m.world(friction=0.5, sleep=False)
    world.add_obstacle(m.box(-5, 0, 5, 1))
    rope = pliant.Rope(world, m(0, -1), m(2, -1), segments=40, pin="start")
    world.step(600)
    before = rope.positions
    assert 10 < (before[:, 1] > m(-0.03)).sum() < 30
    world.step(3600)
    assert abs(rope.positions - before).max() < m(0.001)


@pytest.mark.parametrize("mass", [1, 1000])
@pytest.mark.parametrize("kind", ["crate", "ball", "blob"])
def test_light_bridge_carries_a_heavy_load(m, kind, mass):
    world = m.world(drag=1)
    bridge = pliant.Rope(world, m(-2, 0), m(2, 0), length=m(4.2), segments=30, pin="both")
    load = {
        "crate": lambda: pliant.Rigid.box(world, m(0, -0.3), m(0.5, 0.5), mass=mass),
        "ball": lambda: world.add_particle(m(0, -0.3), radius=m(0.25), mass=mass),
        "blob": lambda: pliant.Blob(world, m(0, -0.3), m(0.25), mass=mass),
    }[kind]()
    assert record(world, 480, lambda: bridge.links.strains.max()).max() < 0.02
    assert world.touching(load) == [bridge]
    assert bridge.links[0].tension > 0.5 * mass * m(G)
    assert top_speed(world) < m(0.05)


def test_ropes_catch_on_each_other(m):
    world = m.world(drag=1)
    line = pliant.Rope(world, m(-1, 0), m(1, 0), length=m(2.3), pin="both")
    dropped = pliant.Rope(world, m(-0.5, -0.5), m(0.5, -0.5))
    world.step(300)
    assert world.touching(line) == [dropped]


def test_cloth_is_pushed_aside_by_a_ball(m):
    world = m.world()
    cloth = pliant.Cloth(world, (0, 0), m(1, 1), columns=8, rows=8, pin="top")
    ball = world.add_particle(m(-0.5, 0.6), velocity=m(8, 0), radius=m(0.03), mass=0.3)
    world.step(20)
    assert ball.velocity[0] < m(4)
    assert cloth.center[0] > m(0.55)
