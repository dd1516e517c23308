"""Events, sensors, layers, queries, sleep, attachments and motors."""

import numpy as np
import pytest
import shapely
from rigs import G, period_of, record, top_speed

import pliant
from pliant._world.objects.obstacles import obstacle_points


def events_of(world, steps):
    events = []
    for _ in range(steps):
        world.step()
        events += world.events
    return events


def test_touch_begins_and_ends_once_with_its_point_normal_and_impulse(m):
    world = m.world(gravity=(0, 0))
    wall = world.add_obstacle(m([(1, -1), (1, 1)]))
    ball = world.add_particle(m(0, 0.3), velocity=m(4, 0), mass=2, radius=m(0.1), restitution=0.5)
    begin, end = events_of(world, 60)
    assert [(event.kind, event.a, event.b) for event in (begin, end)] == [
        ("begin", ball, wall),
        ("end", ball, wall),
    ]
    assert begin.point == pytest.approx(m(1, 0.3), abs=m(0.01))
    assert begin.normal == pytest.approx((1, 0))
    assert begin.impulse == pytest.approx(2 * m(4) * 1.5, rel=0.02)


def test_resting_touch_lasts_through_sleep(m):
    world = m.world(bounds=(-2, -2, 2, 0))
    crate = pliant.Rigid.box(world, m(0, -0.3), m(0.5, 0.5))
    assert [(event.kind, event.a, event.b) for event in events_of(world, 200)] == [
        ("begin", crate, None)
    ]
    assert crate.asleep
    assert world.touching(crate) == [None]
    crate.velocity = m(0, -3)
    assert [event.kind for event in events_of(world, 10)] == ["end"]


def test_both_bodies_can_be_removed_on_their_first_touch(m):
    world = m.world(gravity=(0, 0))
    pliant.Blob(world, m(-1, 0), m(0.3), velocity=m(3, 0))
    pliant.Jelly(world, m.box(0, -0.3, 0.6, 0.3))
    while not world.events:
        world.step()
    (event,) = world.events
    event.a.remove()
    event.b.remove()
    event.a.remove()
    third = pliant.Blob(world, event.point, m(0.3))
    assert events_of(world, 30) == []
    assert world.bodies == [third]
    with pytest.raises(pliant.PliantError, match="removed"):
        _ = event.a.center


@pytest.mark.parametrize("speed", [2, 900])
@pytest.mark.parametrize("points", [[(1, -1), (1.5, -1), (1.5, 1), (1, 1)], [(1, -1), (1, 1)]])
def test_sensor_notices_and_stops_nothing(m, points, speed):
    world = m.world(gravity=(0, 0))
    gate = world.add_obstacle(m(points), sensor=True)
    ball = world.add_particle((0, 0), velocity=m(speed, 0), radius=m(0.05))
    assert [(event.kind, event.b) for event in events_of(world, 60)] == [
        ("begin", gate),
        ("end", gate),
    ]
    assert ball.velocity == pytest.approx(m(speed, 0))


def test_layers_and_masks_choose_what_meets(m):
    world = m.world()
    world.add_obstacle(m([(-9, 0), (9, 0)]), layer=2)
    ghost = pliant.Blob(world, m(0, -0.5), m(0.3), mask=~2)
    solid = pliant.Blob(world, m(2, -0.5), m(0.3))
    world.step(200)
    assert ghost.center[1] > m(10)
    assert solid.center[1] < 0
    solid.mask = 1
    world.step(60)
    assert solid.center[1] > m(1)


def zoo(m):
    world = m.world()
    things = [
        world.add_obstacle(m([(0, 0), (2, 0), (2, 2), (1, 0.5), (0, 2)])),
        world.add_obstacle(m([(3, 0), (4, 1), (3, 2)]), closed=False, radius=m(0.1)),
        world.add_particle(m(5, 1), radius=m(0.4)),
        pliant.Rope(world, m(0, 3), m(5, 3.5)),
        pliant.Jelly(world, m.box(0, 4, 2, 6), holes=[m.box(0.5, 4.5, 1.5, 5.5)]),
        pliant.Blob(world, m(4, 5), m(0.8)),
    ]
    shapes = [
        shapely.Polygon(things[0].points),
        shapely.LineString(things[1].points),
        shapely.Point(things[2].position),
        shapely.LineString(things[3].positions),
        shapely.Polygon(things[4].outline, [m.box(0.5, 4.5, 1.5, 5.5)]),
        shapely.Polygon(things[5].outline),
    ]
    radii = [thing.radius for thing in things[:4]] + [t.particles.radii[0] for t in things[4:]]
    grown = [shape.buffer(radius, 64) for radius, shape in zip(radii, shapes, strict=True)]
    return world, dict(zip(things, grown, strict=True))


def test_queries_agree_with_shapely(m):
    (world, shapes), random = zoo(m), np.random.default_rng(3)
    for a, b in m(random.uniform(-0.5, 6.5, (150, 2, 2))):
        point, box = (
            shapely.Point(a),
            shapely.box(*np.minimum(a, a + b / 6), *np.maximum(a, a + b / 6)),
        )
        assert world.query_point(a) == [
            thing for thing in shapes if shapes[thing].intersects(point)
        ]
        assert world.query_box(box.bounds) == [
            thing for thing in shapes if shapes[thing].intersects(box)
        ]
        ray, hit = shapely.LineString([a, b]), world.raycast(a, b)
        met = {
            point.distance(shape.intersection(ray)): thing
            for thing, shape in shapes.items()
            if shape.intersects(ray) and not shape.intersects(point)
        }
        assert (hit is None) == (not met)
        if hit:
            assert (hit.thing, hit.distance) == (
                met[min(met)],
                pytest.approx(min(met), abs=m(2e-3)),
            )
            assert hit.normal @ (b - a) < 0


def sleeping_pile(m):
    world = m.world(bounds=(-3, -9, 3, 1))
    shelf = world.add_obstacle(m.box(-1, 0, 1, 0.1), name="shelf")
    pliant.Rigid.box(world, m(0, -0.15), m(1.5, 0.3), name="plank")
    pliant.Jelly(world, m.box(-0.3, -0.81, 0.3, -0.31), name="top")
    pliant.Blob(world, m(2.5, 0.7), m(0.25), name="far")
    world.step(420)
    assert all(body.asleep for body in world.bodies)
    return world, shelf


WAKERS = {
    "support removed": lambda world, m: world["plank"].remove(),
    "shelf removed": lambda world, m: world["shelf"].remove(),
    "shelf moved": lambda world, m: world["shelf"].move_to(m(0, 0.3)),
    "shelf teleported": lambda world, m: setattr(world["shelf"], "position", m(-9, 0)),
    "support teleported": lambda world, m: setattr(world["plank"], "center", m(-2, -2)),
    "support kicked": lambda world, m: world["plank"].apply_impulse(m(0, -6)),
    "pushed": lambda world, m: world["top"].apply_force(m(0, -200)),
    "grabbed": lambda world, m: world.grab(world["top"].center).move_to(m(0, -2)),
    "struck": lambda world, m: world.add_particle(m(-1, -0.6), velocity=m(9, 0), radius=m(0.1)),
    "swept": lambda world, m: world.add_obstacle([m(-1, -0.6)], radius=m(0.1), velocity=m(6, 0)),
    "softened": lambda world, m: setattr(world["top"], "softness", 0.5),
    "blasted": lambda world, m: world.blast(m(0, -0.3), radius=m(1), speed=m(5)),
    "pulled": lambda world, m: world.add_spring(
        world.add_particle(m(0, -3), pinned=True), world["top"].particles[0], stiffness=20, length=0
    ),
}


@pytest.mark.parametrize("waker", WAKERS)
def test_pile_wakes_when_something_bears_on_it(m, waker):
    world, _ = sleeping_pile(m)
    before = world["top"].center
    WAKERS[waker](world, m)
    moved = record(world, 15, lambda: np.linalg.norm(world["top"].center - before))
    assert moved.max() > m(0.02)
    assert world["far"].asleep


def test_pin_and_obstacle_come_to_a_stop_in_a_world_that_sleeps():
    world = pliant.World()
    pin, post = world.add_particle((0, 0), pinned=True), world.add_obstacle([(50, 0)], radius=5)
    for move in (lambda: pin.move_to((10, 0)), lambda: post.move_to((70, 0), 1)):
        world.step(3)
        move()
        world.advance(1 / 60)
        world.advance(1.5 / 60)
        world.advance(0.5 / 60)
        assert (*pin.velocity, *world.drawn_positions[0]) == (0, 0, 10, 0)
    assert obstacle_points(world._scope, blend=0.5).tolist() == [[70, 0]]


def test_everything_wakes_for_a_change_of_gravity_and_sleep_can_be_off(m):
    world, _ = sleeping_pile(m)
    world.gravity = m(0, -G)
    world.step(10)
    assert all(body.velocity[1] < m(-1) for body in world.bodies)
    world, _ = sleeping_pile(m)
    world.sleep = False
    world.step(120)
    assert not any(body.asleep for body in world.bodies)
    assert top_speed(world) < m(0.01)


@pytest.mark.parametrize("kind", ["blob", "grain"])
def test_poured_pile_comes_to_rest_and_sleeps(kind):
    world, random = pliant.World(bounds=(0, -999, 300, 300)), np.random.default_rng(0)
    for i in range(20 if kind == "blob" else 300):
        if kind == "blob":
            pliant.Blob(world, (40 + i % 4 * 70 + random.uniform(-4, 4), 250 - i // 4 * 70), 30)
        else:
            world.add_particle(
                (10 + i % 20 * 14 + random.uniform(0, 2), 290 - i // 20 * 14), radius=6
            )
    world.step(720)
    assert all(particle.asleep for particle in world.particles)


BODIES = {
    "crate": lambda world, m: pliant.Rigid.box(world, m(0.3, 1.2), m(1, 0.6), mass=50),
    "jelly": lambda world, m: pliant.Jelly(world, m.box(-0.2, 0.9, 0.8, 1.5), mass=50),
    "blob": lambda world, m: pliant.Blob(world, m(0.2, 1.2), m(0.45), mass=50),
    "cloth": lambda world, m: pliant.Cloth(
        world, m(-0.2, 0.9), m(1, 0.6), columns=6, rows=5, mass=50
    ),
    "rope": lambda world, m: pliant.Rope(world, m(-0.53, 1), m(1, 1), mass=50),
}


@pytest.mark.parametrize("kind", BODIES)
def test_body_hangs_from_any_point_on_a_light_rope(m, kind):
    world = m.world(drag=2)
    body = BODIES[kind](world, m)
    rope = pliant.Rope(
        world, (0, 0), m(0, 1), mass=0.01, pin="start", mask=-1 if kind != "rope" else 0
    )
    point = body.point(m(0, 1))
    assert point.position == pytest.approx(m(0, 1))
    world.add_link(rope.particles[-1], point, length=0)
    world.step(600)
    assert body.mass == pytest.approx(50)
    assert rope.links[0].tension == pytest.approx(50 * m(G), rel=0.01)
    assert point.position == pytest.approx(m(0, 1), abs=m(0.01))
    assert body.center[0] == pytest.approx(0, abs=m(0.02))
    body.remove()
    assert point.removed


def test_hinged_plank_swings_as_a_compound_pendulum(m):
    world = m.world()
    plank = pliant.Rigid.box(world, m(0, 1), m(0.1, 2), velocity=m(0.1, 0), spin=-0.1)
    hinge = world.add_hinge(plank, at=(0, 0))
    swings = record(world, 600, lambda: plank.angle)
    inertia = (4 + 0.01) / 12 + 1
    assert period_of(swings, world.dt) == pytest.approx(2 * np.pi * (inertia / G) ** 0.5, rel=0.01)
    assert swings[-150:].max() > 0.9 * swings.max()
    assert hinge.position == pytest.approx((0, 0))


def test_motor_gives_its_torque_until_it_reaches_its_speed(m):
    world = m.world(gravity=(0, 0))
    wheel = pliant.Rigid.wheel(world, (0, 0), m(1), mass=2)
    world.add_hinge(wheel, at=(0, 0), speed=3, torque=2 * m(1) ** 2)
    world.step(60)
    assert wheel.spin == pytest.approx(2, rel=0.02)
    world.step(60)
    assert wheel.spin == pytest.approx(3, rel=0.01)


@pytest.mark.parametrize("soft", [False, True])
def test_car_drives_at_the_speed_of_its_wheels(m, soft):
    world = m.world(bounds=(-5, -5, 99, 0), friction=1)
    chassis = pliant.Rigid.box(world, m(0, -0.5), m(2.2, 0.4), mass=4)
    for x in (-0.9, 0.9):
        at = m(x, -0.41)
        wheel = (
            pliant.Blob(world, at, m(0.4), material="rubber")
            if soft
            else pliant.Rigid.wheel(world, at, m(0.4))
        )
        world.add_hinge(wheel, chassis, at=at, speed=8, torque=4 * m(1) ** 2)
    world.step(240)
    assert chassis.velocity[0] == pytest.approx(m(3.2), rel=0.08)
    assert np.linalg.norm(wheel.center - chassis.center) == pytest.approx(m(0.9), rel=0.03)


def test_muscle_follows_its_rhythm(m):
    world = m.world()
    pin, weight = world.add_particles(m([(0, 0), (0, 1)]), pinned=[True, False])
    world.add_muscle(pin, weight, amplitude=0.2, frequency=0.5)
    lengths = record(world, 240, lambda: weight.position[1])
    assert lengths == pytest.approx(m(1 + 0.2 * np.sin(np.pi * np.arange(1, 241) / 60)), rel=1e-4)


def test_materials_feel_as_they_sound(m):
    def drop(material):
        world = m.world(bounds=(-9, -9, 9, 0))
        jelly = pliant.Jelly(world, m.box(0, -1.5, 0.5, -1), material=material)
        heights = record(world, 300, lambda: -jelly.outline[:, 1].max())
        return heights[30:].max() / m(1), np.ptp(jelly.outline[:, 1]) / m(0.5)

    rubber, jelly, slime, clay = map(drop, ["rubber", "jelly", "slime", "clay"])
    assert rubber[0] > jelly[0] > 0.1
    assert max(slime[0], clay[0]) < 0.1
    assert rubber[1] > jelly[1] > max(clay[1], slime[1])


@pytest.mark.parametrize(
    ("message", "outline"),
    [
        ("cross", [(0, 0), (2, 2), (2, 0), (0, 1)]),
        ("empty|three|3", []),
        ("area|line", [(0, 0), (1, 1), (2, 2)]),
    ],
)
@pytest.mark.parametrize("make", [pliant.Jelly, pliant.Rigid, pliant.World.add_obstacle])
def test_bad_outline_is_named(make, outline, message):
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match=f"{message}|at least one"):
        make(world, outline)
    assert (world.bodies, world.obstacles) == ([], [])


@pytest.mark.parametrize("make", [pliant.Jelly, pliant.Rigid])
def test_either_winding_and_a_closing_point_are_fine(make):
    square = [(0, 0), (2, 0), (2, 2), (0, 2)]
    for outline in (square, square[::-1], [*square, square[0]]):
        assert make(pliant.World(), outline).area == pytest.approx(4)
