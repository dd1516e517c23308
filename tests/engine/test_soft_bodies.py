"""Blobs and cloth, and that nothing depends on units or on place."""

import numpy as np
import pytest
from rigs import G, largest_move, metric, record

import pliant


def squash(radius=0.5, substeps=8, **blob):
    world = metric(
        bounds=(-9 * radius, -9 * radius, 9 * radius, 1.05 * radius),
        substeps=substeps,
        sleep=False,
        friction=0,
    )
    body = pliant.Blob(world, (0, 0), radius, **blob)
    world.step(int(500 * max(radius, 1) ** 0.5))
    return 1 - np.ptp(body.outline[:, 1]) / (2 * radius)


@pytest.mark.parametrize("firmness", [0, 0.5, 1])
def test_squash_does_not_depend_on_substeps(firmness):
    """To within what it matters whether the ring comes to rest on a point or on a side."""
    assert squash(firmness=firmness) == pytest.approx(
        squash(substeps=32, firmness=firmness), abs=0.004
    )


@pytest.mark.parametrize("change", [{"radius": 0.1}, {"radius": 8}, {"points": 64}, {"mass": 500}])
def test_squash_does_not_depend_on_size_resolution_or_mass(change):
    assert squash(**change) == pytest.approx(squash(), rel=0.1)


def test_firmness_runs_from_water_balloon_to_rubber_ball():
    balloon, default, ball = (squash(firmness=firmness) for firmness in (0, 0.5, 1))
    assert balloon > 0.2 > default > 0.05 > ball > 0


@pytest.mark.parametrize("firmness", [0, 0.5, 1])
def test_blob_keeps_its_spin_in_free_flight(firmness):
    world = pliant.World()
    blob = pliant.Blob(world, (0, 0), 40, velocity=(300, -500), spin=8, firmness=firmness)
    before = world.angular_momentum
    world.step(600)
    assert world.angular_momentum == pytest.approx(before, rel=0.01)
    assert blob.velocity == pytest.approx((300, 9300), rel=1e-6)


@pytest.mark.parametrize("speed", [500, 5000, 50000])
def test_thrown_blob_comes_to_rest_whole(speed):
    world = pliant.World(bounds=(0, 0, 800, 600), drag=0.5)
    blob = pliant.Blob(world, (400, 300), 40, velocity=(speed, speed / 3))
    area = blob.area
    world.step(1800)
    assert blob.area == pytest.approx(area, rel=0.01)
    assert largest_move(world, 30) < 0.02


def test_blob_rolls_down_a_slope():
    world = metric(gravity=(2, G), bounds=(-1, -1, 50, 0.52), friction=1)
    blob = pliant.Blob(world, (0, 0), 0.5, firmness=1, points=48)
    world.step(120)
    assert blob.velocity[0] == pytest.approx(1.85, abs=0.2)  # a hoop's 2, less its flexing
    assert blob.spin * 0.5 == pytest.approx(blob.velocity[0], rel=0.05)


def test_inflated_blob_swells_without_leaping():
    world = metric(bounds=(-5, -5, 5, 0.52))
    blob = pliant.Blob(world, (0, 0), 0.5)
    area = blob.area
    world.step(60)
    blob.inflation = 3
    assert record(world, 120, lambda: blob.center[1]).min() > -0.8
    assert blob.area == pytest.approx(3 * area, rel=0.01)


def test_blob_turned_inside_out_recovers():
    world = metric(gravity=(0, 0))
    blob = pliant.Blob(world, (0, 0), 0.5)
    area = blob.area
    blob.particles.positions = blob.positions * (-1, 1)
    assert blob.area == pytest.approx(-area)
    world.step(240)
    assert blob.area == pytest.approx(area, rel=0.01)
    assert np.linalg.norm(blob.outline - blob.center, axis=1) == pytest.approx(0.5, rel=0.02)


def test_cloth_hangs_without_stretching():
    world = pliant.World()
    cloth = pliant.Cloth(world, (0, 0), (300, 200), pin="top")
    world.step(120)
    assert cloth.links.strains.max() < 0.01
    top_threads = cloth.links[19 * 20 :: 19]
    assert record(world, 120, lambda: top_threads.tensions.sum()).mean() == pytest.approx(
        980 * 19 / 20, rel=0.02
    )


def test_overloaded_cloth_tears():
    world = metric()
    cloth = pliant.Cloth(world, (0, 0), (1, 1), pin="corners", break_force=2)
    world.step(120)
    assert {event.link for event in world.events} == {link for link in cloth.links if link.broken}
    assert cloth.center[1] > 5


def loaded_rope(world, at, scale):
    rope = pliant.Rope(world, at(0, -1), at(1, -1), pin="start")
    rope.particles[-1].mass = 50


def cloth(world, at, scale):
    pliant.Cloth(world, at(0, -1), (scale, scale), pin="corners").velocity = (scale, 0)


def blob(world, at, scale):
    pliant.Blob(world, at(0, 0), 0.2 * scale, velocity=(1.5 * scale, 0))


@pytest.mark.parametrize("build", [loaded_rope, cloth, blob])
@pytest.mark.parametrize(("scale", "shift"), [(100, 0), (0.01, 0), (1, 1e6)])
def test_motion_depends_on_neither_units_nor_place(build, scale, shift):
    def motion(scale, shift):
        def at(x, y):
            return (x * scale + shift, y * scale + shift)

        world = pliant.World(gravity=(0, G * scale), bounds=(*at(-2, -2), *at(2, 1)))
        build(world, at, scale)
        return (record(world, 60, lambda: world.positions) - shift) / scale

    assert abs(motion(scale, shift) - motion(1, 0)).max() < 1e-3


@pytest.mark.parametrize("inflation", [1, 2.25])
def test_a_blob_s_radius_is_that_of_its_ring(inflation):
    world = pliant.World(gravity=(0, 0))
    blob = pliant.Blob(world, (0, 0), 40, inflation=inflation)
    world.step(240)
    assert blob.radius == 40 * inflation**0.5
    assert np.hypot(*(blob.outline - blob.center).T) == pytest.approx(blob.radius, rel=0.02)
