"""The kinds that make loose particles, and points of bodies and obstacles."""

from math import prod

from pliant._base.check import Point, instance
from pliant._bodies.rope import Rope
from pliant._scene.kinds.kind import Kind
from pliant._scene.kinds.selection import Selection, Values
from pliant._world.actions.grains import lattice_size
from pliant._world.objects.anchors import host_body
from pliant._world.objects.body import Body
from pliant._world.objects.falling import FALLING
from pliant._world.objects.obstacles import Obstacle
from pliant._world.objects.particles import Particle
from pliant._world.world import World


def point(
    world: World, body: Body | Obstacle, at: Point, *, pinned: bool = False, name: str | None = None
) -> Particle:
    """`Body.point` or `Obstacle.point`, as a table."""
    host = body if isinstance(body, Obstacle) else instance("body", body, Body)
    particle = host.point(at, name=name)
    particle.pinned |= pinned
    return particle


point.__qualname__ = Body.point.__qualname__


def _read_particle(particle: Selection) -> Values:
    return particle.columns("position", "velocity", "mass", "pinned", *FALLING) | particle.surface()


def _read_particles(particles: Selection) -> Values:
    return {
        "positions": particles.rows["position"].tolist(),
        **particles.columns("mass", "pinned", *FALLING, velocities="velocity"),
        **particles.surface(),
        **particles.colors(),
    }


def _carrier(particle: Selection) -> int | None:
    """The row of the obstacle that it is a point of."""
    rows = particle.owned.get("carried_pins", particle.heads[:0])
    obstacles = particle.scope.store["carried_pins"]["obstacle"][rows]
    return int(obstacles[0]) if len(obstacles) else None


def _is_point(particle: Selection) -> bool:
    """`Rope.point` would not make an anchor like it."""
    if not particle.row["anchor"]:
        return _carrier(particle) is not None
    scope = particle.scope
    return not isinstance(scope.handle("bodies", host_body(scope, particle.heads[0])), Rope)


def _read_point(anchor: Selection) -> Values:
    if (obstacle := _carrier(anchor)) is not None:
        return {"body": anchor.reference("obstacles", obstacle)} | anchor.columns(at="position")
    body = anchor.reference("bodies", host_body(anchor.scope, anchor.heads[0]))
    return {"body": body} | anchor.columns("pinned", at="position")


def _is_loose(particle: Selection) -> bool:
    return not particle.row["anchor"] and _carrier(particle) is None


PARTICLE = Kind(World.add_particle, "particles", _read_particle, fits=_is_loose)
PARTICLES = Kind(World.add_particles, "particles", _read_particles, many=True)
GRAINS = Kind(
    World.add_grains,
    particles=lambda keys: int(prod(lattice_size(keys["outline"], keys["radius"]))),
)
POINT = Kind(point, "particles", _read_point, fits=_is_point)
