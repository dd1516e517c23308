"""Rays, swept discs, points and boxes, against Shapely and closed forms."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely

import pliant


def figures(world):
    """Each thing's core as Shapely's geometry, and the radius round it."""
    found = {}
    for obstacle in world.obstacles:
        points = obstacle.points
        kind = shapely.LineString if len(points) > 1 else shapely.Point
        found[obstacle] = (shapely.Polygon if obstacle.closed else kind)(points), obstacle.radius
    for body in world.bodies:
        points = body.positions[:-1] if isinstance(body, pliant.Rigid) else body.positions
        kind = shapely.LineString if isinstance(body, pliant.Rope) else shapely.Polygon
        found[body] = kind(points), body.particles.radii.max()
    for particle in world.particles:
        if particle.body is None:
            found[particle] = shapely.Point(particle.position), particle.radius
    return found


def clutter(rng, unit, origin):
    world = pliant.World(gravity=(0, 0))

    def somewhere():
        return origin + rng.uniform(0, 600, 2) * unit

    for _ in range(12):
        pliant.Rigid.box(world, somewhere(), rng.uniform(10, 60, 2) * unit, angle=rng.uniform(0, 3))
        pliant.Blob(world, somewhere(), rng.uniform(8, 30) * unit)
        world.add_particles([somewhere() for _ in range(8)], radius=rng.uniform(1, 9, 8) * unit)
    for _ in range(3):
        pliant.Rope(world, somewhere(), somewhere(), segments=90, radius=unit)
        world.add_obstacle([somewhere()], radius=12 * unit)
        world.add_obstacle([somewhere() for _ in range(3)], closed=False, radius=2 * unit)
        turns = np.linspace(0, 2 * np.pi, 150, endpoint=False)
        star = (30 + 15 * np.sin(7 * turns)) * np.array([np.cos(turns), np.sin(turns)])
        world.add_obstacle(somewhere() + star.T * unit).angle = rng.uniform(0, 6)
    return world, somewhere


SCALES = [(1, 0), (0.01, 0), (1, 1e6)]


@pytest.mark.parametrize(("unit", "origin"), SCALES)
def test_points_and_boxes_find_what_shapely_finds(unit, origin):
    rng = np.random.default_rng(0)
    world, somewhere = clutter(rng, unit, origin)
    things = figures(world)
    cores, radii = map(np.array, zip(*things.values(), strict=True))
    found = 0
    for _ in range(200):
        place, reach = somewhere(), rng.choice([0, 15]) * unit
        box = [*place, *(place + rng.uniform(-60, 60, 2) * unit)]
        for answer, gaps in (
            (
                world.query_point(place, radius=reach),
                shapely.distance(cores, shapely.Point(place)) - reach,
            ),
            (world.query_box(box), shapely.distance(cores, shapely.box(*box))),
        ):
            assert set(answer) == {
                it for it, near in zip(things, gaps <= radii, strict=True) if near
            }
            assert answer == sorted(answer, key=lambda thing: thing._id)
            found += len(answer)
    assert found > 200


@pytest.mark.parametrize("radius", [0, 7])
@pytest.mark.parametrize(("unit", "origin"), SCALES)
def test_a_ray_stops_where_it_first_comes_within_reach_of_anything(unit, origin, radius):
    rng, radius = np.random.default_rng(1), radius * unit
    world, somewhere = clutter(rng, unit, origin)
    things = figures(world)
    cores, radii = map(np.array, zip(*things.values(), strict=True))
    starts, ends = (np.array([somewhere() for _ in range(300)]) for _ in range(2))
    hits, checked = world.raycasts(starts, ends, radius=radius), 0
    for k, (start, end) in enumerate(zip(starts, ends, strict=True)):
        single = world.raycast(start, end, radius=radius)
        assert (single.thing if single else None) is hits.things[k]
        assert (single.distance if single else np.inf) == hits.distances[k]
        if (shapely.distance(cores, shapely.Point(start)) <= radii + radius).any():
            continue
        way, length = (end - start) / np.hypot(*(end - start)), np.hypot(*(end - start))
        stop = start + way * min(hits.distances[k], length)
        path = shapely.LineString([start, stop - 1e-4 * unit * way])
        assert (shapely.distance(cores, path) > radii + radius).all()
        if single:
            core, skin = things[single.thing]
            assert core.distance(shapely.Point(single.point)) == pytest.approx(
                skin, abs=1e-6 * unit
            )
            assert single.point + single.normal * radius == pytest.approx(
                stop, abs=1e-6 * unit, rel=0
            )
            outside = shapely.Point(single.point + 1e-3 * unit * single.normal)
            assert core.distance(outside) == pytest.approx(skin + 1e-3 * unit, abs=1e-5 * unit)
            checked += 1
    assert checked > 100


def test_no_ray_slips_between_two_edges():
    world, turns = pliant.World(), np.linspace(0, 2 * np.pi, 1000)
    corners = 100 * np.column_stack([np.cos(turns), np.sin(turns)])
    ring = world.add_obstacle(corners, closed=False)
    assert world.raycasts((1, 2), (1, 2) + 2 * (ring.points[1:-1] - (1, 2))).hit.all()


def test_a_disc_that_starts_on_the_floor_slides_along_it_and_does_not_sink():
    world = pliant.World()
    floor, wall = (world.add_obstacle(line) for line in ([(0, 0), (99, 0)], [(80, 0), (80, -50)]))
    for depth in (0, 1):
        start = np.array([20, depth - 5])
        along, down, up = (
            world.raycast(start, start + move, radius=5) for move in [(99, 0), (9, 9), (0, -9)]
        )
        assert (along.thing, along.distance, up) == (wall, pytest.approx(55), None)
        assert (down.thing, down.distance, down.normal.tolist()) == (floor, 0, [0, -1])
        assert down.point == pytest.approx([20, 0])


def test_a_batch_has_read_only_arrays_with_a_row_for_each_ray():
    world = pliant.World()
    ball, near = (
        world.add_particle((50, 0), radius=10),
        world.add_particle((20, 0), radius=5, layer=2),
    )
    hits = world.raycasts((0, 0), [(100, 0), (0, 100), (0, 0)], mask=1)
    assert (len(hits), hits.things, hits.hit.tolist()) == (
        3,
        [ball, None, None],
        [True, False, False],
    )
    assert hits.distances.tolist() == [40, np.inf, np.inf]
    assert hits.points.tolist() == [[40, 0], [0, 100], [0, 0]]
    assert hits.normals.tolist() == [[-1, 0], [0, 0], [0, 0]]
    single = world.raycast((0, 0), (100, 0))
    assert single.thing is near
    for array in (hits.hit, hits.points, hits.normals, hits.distances, single.point, single.normal):
        assert not array.flags.writeable
    assert len(world.raycasts([], [])) == len(world.raycasts((0, 0), [])) == 0
    assert not pliant.World().raycasts((0, 0), (1, 1)).hit.any()


def test_a_batch_names_the_things_that_it_met_even_once_they_are_removed():
    world = pliant.World()
    things = [pliant.Rigid.box(world, (50, 0), (10, 10)), world.add_particle((0, 50), radius=5)]
    hits = world.raycasts((0, 0), [(100, 0), (0, 100)])
    for thing in things:
        thing.remove()
    assert hits.things == things


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda w: w.raycasts([(0, 0)] * 3, [(1, 1)] * 4), r"ends must have the shape \(3, 2\)"),
        (lambda w: w.raycasts([(0, np.nan)], (1, 1)), "starts.* must be finite"),
        (lambda w: w.raycasts("left", (1, 1)), "starts must be"),
        (lambda w: w.raycasts(3, (1, 1)), "starts must have the shape"),
        (lambda w: w.raycast((0, 0), (1, 1), radius=-1), "radius must be at least 0"),
        (lambda w: w.raycast((0, np.inf), (1, 1)), "start must be finite"),
        (lambda w: w.raycast((0, 0), (1, "2")), "end must be two numbers"),
        (lambda w: w.query_point((True, False)), "point must be two numbers"),
        (lambda w: w.query_point((10**400, 0)), "point is too large"),
    ],
)
def test_wrong_arguments_are_named(ask, cause):
    with pytest.raises(pliant.PliantError, match=cause):
        ask(pliant.World())


def test_queries_are_right_straight_after_every_kind_of_edit():
    world = pliant.World(gravity=(0, 0))

    def reach():
        hit = world.raycast((0, 0), (1000, 0), mask=1)
        return hit and pytest.approx(hit.distance)

    assert reach() is None
    wall = world.add_obstacle([(900, -50), (900, 50)])
    assert reach() == 900
    wall.position = 800, 0
    assert reach() == 800
    wall.angle = np.pi / 2
    wall.radius = 1
    assert reach() == 749
    wall.angle = 0
    assert reach() == 799
    ball, start = world.add_particle((700, 0), radius=10), world.snapshot()
    assert reach() == 690
    ball.position = 600, 0
    assert reach() == 590
    ball.radius = 20
    assert reach() == 580
    ball.velocity = -60, 0
    world.step()
    assert reach() == 579
    ball.layer = 2
    assert reach() == 799
    world.restore(start)
    assert reach() == 690
    a, b, c = world.add_particles([(500, -9), (500, 9), (300, 9)], radius=1)
    bar = world.add_link(a, b, solid=True)
    assert reach() == 499
    bar.b = c
    assert world.raycast((0, 0), (1000, 0)).distance < 400
    world.cut((400, -20), (400, 20))
    assert reach() == 690
    ball.remove()
    assert reach() == 799
    assert world.copy().raycast((0, 0), (1000, 0)).distance == 799
    assert pickle.loads(pickle.dumps(world)).raycast((0, 0), (1000, 0)).distance == 799


def test_a_ray_follows_a_creature_and_its_growth():
    world = pliant.World(gravity=(0, 0))
    snake = pliant.Creature(world, (0, 0), preset="snake")
    snake.target = 900, 0
    for _ in range(3):
        world.step(40)
        snake.segments += 5
        for x, y in snake.spine[[0, -1]]:
            assert world.query_point((x, y)) == [snake]
        assert world.query_point(snake.spine[0] + (60, 0)) == []


def test_answers_do_not_depend_on_what_was_asked_before_or_at_once():
    world = pliant.World()
    places = np.random.default_rng(2).integers(0, 12, (400, 2)) * 10.0  # many coincide
    balls = world.add_particles(places, radius=2)

    def ask(y):
        return world.raycast((-9, y), (200, y)).thing

    first = [ask(y) for y in range(0, 120, 10)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, [*range(0, 120, 10)] * 200)) == first * 200
    assert first[0] is balls[int(np.lexsort((np.arange(400), *places.T))[0])]


def test_centers_and_angles_are_those_of_the_bodies():
    world, _ = clutter(np.random.default_rng(3), 1, 0)
    for k, body in enumerate(world.bodies):
        if not isinstance(body, pliant.Rope):
            body.angle = k
    world.bodies[3].remove()
    world.bodies[0].mass = 7
    bodies = world.bodies
    assert world.centers == pytest.approx(np.array([body.center for body in bodies]))
    assert world.angles == pytest.approx([getattr(body, "angle", 0) for body in bodies])
    bodies[-1].particles.remove()
    assert np.isnan([*world.centers[-1], world.angles[-1]]).all()
    assert (pliant.World().centers.shape, pliant.World().angles.shape) == ((0, 2), (0,))


def test_contacts_say_which_things_each_row_is_between():
    world = pliant.World(bounds=(0, 0, 400, 100), sleep=False)
    ledge = world.add_obstacle([(200, 50), (300, 50)])
    crate = pliant.Rigid.box(world, (250, 40), (20, 20), mass=5)
    low, high = world.add_particles([(50, 90), (50, 70)], radius=10, mass=[1, 2])
    world.step(30)
    contacts = world.contacts
    crate.remove()
    pairs = zip(contacts.a, contacts.b, strict=True)
    weights = dict(zip(pairs, contacts.impulses / (980 * world.dt), strict=True))
    assert weights == pytest.approx({(crate, ledge): 5, (low, high): 2, (low, None): 3}, rel=0.02)
    assert contacts.normals == pytest.approx(
        np.array([(0, -1 if b is high else 1) for b in contacts.b])
    )
    assert world.contacts.a == [low, low]
    assert len(pickle.loads(pickle.dumps(contacts))) == 3
