"""Random scenes under violent throws and grabs. `python tests/engine/soak.py 200` runs so many."""

import sys
from itertools import combinations

import numpy as np
import shapely

import pliant

SIZE = 8.0
"""Of the box, in metres. Each scene also draws its own unit."""


def star(random, center, radius):
    count = random.integers(4, 9)
    angles = (np.arange(count) + random.uniform(-0.25, 0.25, count)) * 2 * np.pi / count
    radii = radius * random.uniform(0.55, 1, count)
    return center + np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]


def build(random):
    """The walls are a thin polyline or the bounds. Each thing starts in a cell of its own."""
    unit = random.choice([1.0, 100.0])
    size, walled = SIZE * unit, random.random() < 0.5
    world = pliant.World(
        gravity=(0, random.choice([0, 9.81, 9.81, 9.81]) * unit),
        bounds=None if walled else (0, 0, size, size),
        friction=random.uniform(0, 1),
    )
    if walled:
        world.add_obstacle(np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * size, closed=False)
    for cell in random.permutation(25)[: random.integers(6, 18)]:
        at = (np.array(divmod(cell, 5)) + 0.5) * size / 5
        radius, mass = random.uniform(0.25, 0.7) * unit, 10 ** random.uniform(-0.7, 0.7)
        material = random.choice([None, None, "rubber", "slime", "clay"])
        match random.integers(9):
            case 0 | 1:
                pliant.Blob(
                    world, at, radius, points=random.integers(12, 33), mass=mass, material=material
                )
            case 2:
                pliant.Jelly(
                    world,
                    star(random, at, radius),
                    spacing=radius / 3,
                    mass=mass,
                    material=material,
                )
            case 3:
                pliant.Rigid(world, star(random, at, radius), mass=mass)
            case 4:
                ends = at - (radius, 0), at + np.array([radius, 0])
                pliant.Rope(
                    world, *ends, length=2.5 * radius, mass=mass, pin=random.choice([None, "start"])
                )
            case 5:
                offsets = np.array([(-1, -1), (1, -1), (0, 1)]) * radius / 2
                world.add_particles(
                    at + offsets, radius=radius * random.uniform(0.1, 0.4, 3), mass=mass
                )
            case 6:
                world.add_obstacle(star(random, at, radius))
            case 7:
                world.add_obstacle(star(random, at, radius)[: random.integers(1, 4)], closed=False)
            case 8:
                pliant.Cloth(
                    world, at - radius / 1.5, (radius, radius), columns=5, rows=5, mass=mass
                )
    return world, unit


def abuse(world, unit, random):
    """Yields after each step."""
    grab = None
    for step in range(300):
        if step < 200 and len(world.positions) and step % 20 == 0:
            if grab:
                grab.release()
            victim = world.particles[random.integers(len(world.positions))]
            grab = None if victim.pinned or random.random() < 0.5 else world.grab(victim.position)
            if not grab:
                (victim.body or victim).velocity = random.normal(0, 25, 2) * unit
        if grab and step % 7 == 0:
            grab.move_to(random.uniform(-0.5, 1.5, 2) * SIZE * unit)
        if grab and step == 200:
            grab = grab.release()
        world.step()
        yield


def faults(world, unit):
    positions = world.positions
    if not np.isfinite(positions).all():
        return ["not finite"]
    found = ["escaped"] if ((positions < 0) | (positions > SIZE * unit)).any() else []
    found += ["exploded"] if abs(world.velocities).max(initial=0) > 1000 * unit else []
    shapes = {}
    for body in world.bodies:
        if isinstance(body, pliant.Rope):
            shapes[body] = shapely.LineString(body.positions)
        elif not isinstance(body, pliant.Cloth):
            # A rigid body's outline is its very surface, which may touch.
            ring = body.positions[:-1] if isinstance(body, pliant.Rigid) else body.outline
            shapes[body] = shapely.Polygon(ring)
    found += [f"{body} crosses itself" for body, shape in shapes.items() if not shape.is_simple]
    found += [f"{body} is inside out" for body in shapes if getattr(body, "area", 1) <= 0]
    shapes |= {p: shapely.Point(p.position) for p in world.particles if p.body is None}
    for obstacle in world.obstacles:
        kind = shapely.Polygon if obstacle.closed else shapely.LineString
        shapes[obstacle] = (
            kind(obstacle.points) if len(obstacle.points) > 1 else shapely.Point(obstacle.points)
        )
    return found + [
        f"{a} is in {b}" for a, b in combinations(shapes, 2) if shapes[a].intersects(shapes[b])
    ]


def soak(seed, check_every=50):
    random = np.random.default_rng(seed)
    world, unit = build(random)
    for step, _ in enumerate(abuse(world, unit, random), 1):
        if step % check_every == 0 and (found := faults(world, unit)):
            return [f"seed {seed}, step {step}: {fault}" for fault in found]
    return []


if __name__ == "__main__":
    failures = [found for seed in range(int(sys.argv[1])) if (found := soak(seed, 10))]
    print(*(fault for found in failures for fault in found), sep="\n")
    print(f"{int(sys.argv[1]) - len(failures)} scenes clean, {len(failures)} not")
    sys.exit(bool(failures))
