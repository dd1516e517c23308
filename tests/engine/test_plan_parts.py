"""An edit keeps the parts of the plan that come before it, and that changes no bit."""

import numpy as np
import pytest

import pliant
from pliant._layout.plan import LEAST_PART

CELL, COLUMNS, FLOOR = 110, 70, 200


def place(column, height=45):
    return np.array([CELL * (column + 0.5), FLOOR - height])


def hinged_pair(world, at):
    first, second = (pliant.Rigid.box(world, at - (x, 0), (30, 10)) for x in (-16, 16))
    world.add_hinge(first, second, at=at, break_force=3000)
    world.add_link(first.point(at - (20, 0)), world.add_particle(at - (20, 30), pinned=True))


def bent_ring(world, at):
    corners = at + 20 * np.array([(0, 0), (1, 0), (2, 1), (1, 2), (0, 1)])
    ring = world.add_particles(corners, radius=2)
    for i in range(5):
        world.add_spring(ring[i - 1], ring[i], stiffness=50)
        world.add_bend(ring[i - 2], ring[i - 1], ring[i], stiffness=1000)


MAKERS = [
    lambda world, at: pliant.Blob(world, at, 30, points=40),
    lambda world, at: pliant.Rigid.wheel(world, at, 20),
    lambda world, at: pliant.Rope(world, at - (50, 0), at - (-50, 0), segments=30, pin="start"),
    lambda world, at: pliant.Cloth(world, at - 40, (80, 80), columns=5, rows=5),
    lambda world, at: pliant.Jelly(
        world, at - [(-30, -30), (30, -30), (30, 30), (-30, 30)], spacing=12
    ),
    lambda world, at: world.add_particles(at + 9 * np.indices((6, 6)).T.reshape(-1, 2), radius=4),
    hinged_pair,
    bent_ring,
]


def any_of(rng, things):
    return things[rng.integers(len(things))]


def cut(world, rng):
    middle = any_of(rng, world.particles).position
    world.cut(middle - (70, 3), middle - (-70, -8))


def link_neighbours(world, rng):
    a = any_of(rng, world.particles)
    b = world.particles[np.argsort(np.hypot(*(world.positions - a.position).T))[40]]
    world.add_spring(a, b, stiffness=5, break_force=30)


EDITS = [
    lambda world, rng: any_of(rng, MAKERS)(world, place(rng.integers(COLUMNS), 120)),
    lambda world, rng: any_of(rng, world.bodies).remove(),
    lambda world, rng: any_of(rng, world.particles).remove(),
    lambda world, rng: any_of(rng, world.links).remove(),
    lambda world, rng: setattr(any_of(rng, world.bodies), "mass", 3),
    lambda world, rng: setattr(any_of(rng, world.bodies), "friction", rng.random()),
    lambda world, rng: setattr(any_of(rng, world.particles), "mass", 2),
    lambda world, rng: setattr(any_of(rng, world.links), "length", 6),
    lambda world, rng: world.grab(any_of(rng, world.particles).position),
    lambda world, rng: world.add_obstacle([(x := rng.uniform(0, 7000), 100), (x + 30, 110)]),
    lambda world, rng: world.restore(world.snapshot()),
    lambda world, rng: setattr(any_of(rng, world.particles), "pinned", True),
    cut,
    link_neighbours,
]


def kept_parts(world):
    return world._scope.store.state["driver"]["kept_parts"].item()


def planned_parts(world):
    return len(world._scope.store.work["parts"].contents)


@pytest.mark.parametrize("seed", range(2))
def test_a_plan_that_is_kept_in_part_gives_the_bits_of_a_new_one(seed):
    rng, world = np.random.default_rng(seed), pliant.World(bounds=(0, 0, COLUMNS * CELL, FLOOR))
    world.substeps = 4
    for column in range(COLUMNS):
        any_of(rng, MAKERS)(world, place(column))
    kept = []
    for _ in range(40):
        for _ in range(rng.integers(1, 3)):
            any_of(rng, EDITS)(world, rng)
        kept.append(kept_parts(world))
        afresh = world.copy()
        for _ in range(3):
            world.step()
            afresh._scope.store.changed()
            afresh.step()
            assert world.state_hash() == afresh.state_hash()
    assert sum(count > 1 for count in kept) >= 10


def row_of_blobs(count=100):
    world = pliant.World(bounds=(0, 0, 100 * count, 100))
    for i in range(count):
        pliant.Blob(world, (50 + 100 * i, 69), 30, points=32)
    world.step()
    return world


def test_a_spawn_plans_only_the_last_part_again():
    world = row_of_blobs()
    assert planned_parts(world) == 2 + 3200 // LEAST_PART
    inverse_masses = world._stepper._solver.buffers["w"]
    before = inverse_masses.contents[0]
    world._scope.store["particles"]["mass"][0] *= 2  # a new plan of its part would see this
    pliant.Blob(world, (100, 20), 10)
    world.step()
    assert inverse_masses.contents[0] == before
    world.particles[1].mass *= 2
    world.step()
    assert inverse_masses.contents[0] == before / 2


@pytest.mark.parametrize(
    "edit",
    [
        lambda world: world.bodies[70].remove(),
        lambda world: world.cut((7050, 0), (7050, 69)),
        lambda world: setattr(world.bodies[70], "mass", 2),
    ],
)
def test_an_edit_keeps_the_parts_before_its_own(edit):
    world = row_of_blobs()
    edit(world)
    assert kept_parts(world) == 1 + 70 * 32 // LEAST_PART


def test_a_later_link_joins_the_parts_from_its_first_particle_on():
    world = row_of_blobs()
    world.add_spring(world.particles[LEAST_PART], world.particles[3 * LEAST_PART], stiffness=1)
    world.step()
    assert planned_parts(world) == 4  # with the obstacles' part, and an empty last one
