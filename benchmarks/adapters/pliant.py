"""The scenes in pliant, through its public API and with its default integrator."""

import numpy as np

import pliant
from benchmarks.adapters.substeps import Substeps
from benchmarks.model import (
    FRAME,
    FRICTION,
    GRAVITY,
    Blobs,
    Box,
    Grains,
    Network,
    Scene,
    Simulation,
)

SETTINGS = {
    "heavy-rope": Substeps(1),
    "many-ropes": Substeps(1),
    "cloth": Substeps(5),
    "blob-pile": Substeps(3),
    "grains": Substeps(6),
}


def network_world(network: Network, setting: Substeps) -> tuple[pliant.World, pliant.Particles]:
    """A world of linked particles; their radius is 0, so they do not collide."""
    world = pliant.World(gravity=(0, GRAVITY), dt=FRAME, substeps=setting.count)
    particles = world.add_particles(
        network.positions, velocities=network.velocities, mass=network.masses, pinned=network.pinned
    )
    world.add_links(network.links)
    return world, particles


def _boxed_world(box: Box, setting: Substeps) -> pliant.World:
    return pliant.World(
        gravity=(0, GRAVITY),
        bounds=box,
        dt=FRAME,
        substeps=setting.count,
        friction=FRICTION,
        sleep=False,
    )


def build(scene: Scene, setting: Substeps) -> Simulation:
    match scene.setup:
        case Network() as network:
            world, _ = network_world(network, setting)
        case Grains(positions, radius, box):
            world = _boxed_world(box, setting)
            world.add_particles(positions, radius=radius)
        case Blobs(centers, radius, points, box):
            world = _boxed_world(box, setting)
            blobs = [pliant.Blob(world, at, radius, points=points, mass=points) for at in centers]
            return Simulation(world.step, lambda: np.concatenate([blob.outline for blob in blobs]))
    return Simulation(world.step, lambda: world.positions)
