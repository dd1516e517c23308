"""Finding, naming, moving and removing things, whatever their kind."""

from math import hypot
from typing import Any

import numpy as np

from pliant import (
    Attractor,
    Body,
    Bone,
    Cloth,
    Drain,
    Emitter,
    Follower,
    Joint,
    Link,
    Liquid,
    Obstacle,
    Particle,
    World,
)
from pliant._playground.editor.viewport import GRAVITY, Box, Floats

CANDIDATES = 12
"""So many of the nearest particles or links are looked at one by one."""


def distance(a: Floats, b: Floats) -> Floats:
    return np.hypot(*np.transpose(np.subtract(a, b)))  # type: ignore[no-any-return]


def kind_of(thing: Any) -> str:
    if isinstance(thing, Link):
        return "muscle" if thing.amplitude else "link" if thing.stiffness == np.inf else "spring"
    if isinstance(thing, Particle):
        return "pin" if thing.pinned else "particle"
    return {"Rigid": "rigid body", "Emitter": "tap", "WheelJoint": "axle"}.get(
        name := type(thing).__name__, name.lower()
    )


def _is_seen(thing: Any) -> bool:
    return thing.style is None or thing.style.visible is not False


def _nearest(gaps: Floats, reach: float) -> list[int]:
    near = np.flatnonzero(gaps <= reach)
    return near[np.argsort(gaps[near])[:CANDIDATES]].tolist()  # type: ignore[no-any-return]


def particle_at(world: World, point: Floats, reach: float) -> Particle | None:
    """A loose particle, or a pin that holds a body. Other particles stand for their bodies."""
    particles = world.particles
    for index in _nearest(distance(world.positions, point) - particles.radii, reach):
        particle = particles[index]
        if (particle.body or particle.host) is None:
            return particle
        if particle.pinned and particle.body not in world.creatures and not bone_of(particle):
            return particle
    return None


def whole_of(particle: Particle) -> Any:
    """The body that it is a part or a point of, or else itself."""
    return particle.host or particle.body or particle


def weight_of(mass: float, world: World, unit: float) -> float:
    """Under the usual gravity, if the world has none."""
    return mass * (hypot(*world.gravity) or GRAVITY * unit)


def bone_of(particle: Particle) -> Bone | None:
    bones = getattr(particle.body, "bones", {}).values()
    return next((bone for bone in bones if particle.index in bone.particles.indices), None)


def is_ground(thing: Any, home: Box) -> bool:
    """An obstacle that reaches far beyond the scene, which is only selected by a click."""
    width = float(np.ptp(thing.points[:, 0])) if isinstance(thing, Obstacle) else 0
    return width > 10 * (home[2] - home[0])


def link_at(world: World, point: Floats, reach: float) -> Link | None:
    links = world.links
    a, b = world.positions[links.pairs.T]
    squares = np.maximum(((b - a) ** 2).sum(axis=1), 1e-300)
    shares = np.clip(((point - a) * (b - a)).sum(axis=1) / squares, 0, 1)
    gaps = np.where(links.broken, np.inf, distance(a + (b - a) * shares[:, None], point))
    near = (links[index] for index in _nearest(gaps, reach))
    return next((link for link in near if link.body is None and _is_seen(link)), None)


def fittings(world: World) -> list[Emitter | Drain]:
    return [each for liquid in world.liquids for each in (*liquid.emitters, *liquid.drains)]


def _solids_within(world: World, point: Floats, radius: float) -> list[Any]:
    return [
        each for each in world.query_point(point, radius=radius) if not isinstance(each, Liquid)
    ]


def _liquid_at(world: World, point: Floats) -> Drain | Liquid | None:
    """A drain comes before the liquid that runs into it."""
    for drain in fittings(world):
        if isinstance(drain, Drain) and (abs(point - drain.position) <= drain.size / 2).all():
            return drain
    return next((each for each in world.query_point(point) if isinstance(each, Liquid)), None)


def solids_at(world: World, point: Floats, reach: float) -> list[Any]:
    """The bodies and obstacles there, the uppermost first."""
    found = _solids_within(world, point, 0) or _solids_within(world, point, reach)
    bodies = [thing for thing in found if isinstance(thing, Body)]
    for cloth in (body for body in world.bodies if isinstance(body, Cloth) and not bodies):
        mesh = cloth.links.lengths.max(initial=0)
        if distance(cloth.positions, point).min(initial=np.inf) < 0.75 * mesh:
            bodies.append(cloth)
    return [*bodies[::-1], *(thing for thing in found[::-1] if isinstance(thing, Obstacle))]


def thing_at(world: World, point: Floats, reach: float) -> Any:
    """Small things come before the large ones that they lie on."""
    for spot in (*(joint for joint in world.joints if not joint.broken), *world.fields):
        if isinstance(spot, Joint | Attractor) and distance(spot.position, point) <= reach:
            return spot
    for tap in fittings(world):
        if isinstance(tap, Emitter) and distance(tap.position, point) <= reach + tap.width:
            return tap
    if small := particle_at(world, point, reach / 2) or link_at(world, point, reach / 1.5):
        return small
    for follower in world.creatures:
        if isinstance(follower, Follower) and _nearest(distance(follower.positions, point), reach):
            return follower
    return next(iter(solids_at(world, point, reach)), None) or _liquid_at(world, point)


def things_in(world: World, corner: Floats, other: Floats) -> list[Any]:
    low, high = np.minimum(corner, other), np.maximum(corner, other)

    def is_within(thing: Any) -> bool:
        """An obstacle must be wholly, since a box round anything on the ground touches that."""
        points = thing.points if isinstance(thing, Obstacle) else low
        return bool((points.clip(low, high) == points).all())

    boxed = [
        each for each in fittings(world) if (each.position.clip(low, high) == each.position).all()
    ]
    return [*filter(is_within, world.query_box((*low, *high))), *boxed]


def selectable_in(world: World, corner: Floats, other: Floats, home: Box) -> list[Any]:
    return [thing for thing in things_in(world, corner, other) if not is_ground(thing, home)]


def assemblies(world: World, things: list[Any]) -> list[list[Any]]:
    """Each thing with all the bodies that joints tie it to, itself first."""
    pairs = [(j.a, j.b) for j in world.joints if isinstance(j.b, Body) and not j.broken]
    groups: list[list[Any]] = []
    seen: set[Any] = set()
    for thing in (each for each in things if each not in seen):
        groups.append(group := [thing])
        seen.add(thing)
        for member in group:
            joined = [b if a is member else a for a, b in pairs if member in (a, b)]
            group += [each for each in dict.fromkeys(joined) if each not in seen]
            seen.update(joined)
    return groups


def shift(things: list[Any], offset: Floats) -> None:
    """As one, and they are held still there."""
    bodies = [thing for thing in things if isinstance(thing, Body)]
    if bodies:
        bodies[0].world.transform(bodies, offset=offset)
    for thing in things:
        if isinstance(thing, Body):
            thing.velocity, thing.spin = (0, 0), 0
            continue
        thing.position = thing.position + offset
        if isinstance(thing, Particle):
            thing.velocity = (0, 0)
        elif isinstance(thing, Bone):  # or it would not be seen to move until the next step
            thing.particles.positions = thing.particles.positions + offset


def movers(world: World, things: list[Any]) -> list[Any]:
    """What must be put elsewhere for these things to move, each of it once."""
    found: list[Any] = []
    for thing in things:
        if isinstance(thing, Link):
            found += map(whole_of, (thing.a, thing.b))
        elif isinstance(thing, Body | Particle | Obstacle | Attractor | Emitter | Drain | Bone):
            found.append(thing)
    if bodies := {thing for thing in found if isinstance(thing, Body)}:
        found = [thing for thing in found if getattr(thing, "body", None) not in bodies]
        found = [thing for thing in found if getattr(thing, "host", None) not in bodies]
    return list(dict.fromkeys(found))


def place_of(thing: Any) -> Floats:
    return thing.center if isinstance(thing, Body) else thing.position


def remove(world: World, things: list[Any]) -> None:
    """A pin in a body is pulled out, and leaves the body whole."""
    for thing in things:
        if isinstance(thing, Particle) and not thing.removed and (thing.body or thing.host):
            thing.pinned = False
        else:
            thing.remove()
    remove_unused_points(world)


def remove_unused_points(world: World) -> None:
    """Remove the unseen points of bodies that nothing is fixed to any more."""
    linked = set(world.links.pairs.ravel().tolist())
    # A joint that slides has points too, which no link holds.
    sliding = {side for j in world.joints if hasattr(j, "axis") for side in (j.a, j.b)}
    free = [p for p in _points(world) if not (p.pinned or p.name or p.index in linked)]
    for point in (p for p in free if p.host not in sliding):
        point.remove()


def _points(world: World) -> list[Particle]:
    particles = world.particles
    return [each for each in particles[np.flatnonzero(particles.radii == 0)] if each.host]
