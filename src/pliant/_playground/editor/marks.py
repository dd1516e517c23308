"""What a tool shows over the scene, in the world's units. A window gives each role its look."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from pliant import Body, Bone, Cloth, Drain, Emitter, Follower, Link, Liquid, Obstacle, Particle
from pliant._playground.editor.viewport import Floats

Role: TypeAlias = Literal[
    "sketch", "selected", "hovered", "harm", "trail", "earlier", "weight", "push", "pull"
]


@dataclass(frozen=True)
class LineMark:
    points: Floats
    role: Role
    closed: bool = False


@dataclass(frozen=True)
class RingMark:
    center: Floats
    radius: float  # it is drawn a little outside this
    role: Role


@dataclass(frozen=True)
class KnobMark:
    """A dot that can be dragged."""

    center: Floats
    role: Role


@dataclass(frozen=True)
class ArrowMark:
    tail: Floats
    way: Floats
    role: Role


@dataclass(frozen=True)
class TextMark:
    center: Floats
    words: str
    role: Role


Mark: TypeAlias = LineMark | RingMark | KnobMark | ArrowMark | TextMark


def corners(corner: Floats, other: Floats) -> Floats:
    (left, top), (right, bottom) = np.minimum(corner, other), np.maximum(corner, other)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def marks_of(thing: Any, role: Role) -> list[Mark]:
    """What picks a thing out from the rest."""
    if thing is None or thing.removed:
        return []
    if isinstance(thing, Link):
        return [LineMark(thing.world.drawn_positions[[thing.a.index, thing.b.index]], role)]
    if isinstance(thing, Particle):
        return [RingMark(thing.world.drawn_positions[thing.index], thing.radius, role)]
    if isinstance(thing, Obstacle) and len(thing.points) > 1:
        return [LineMark(thing.points, role, thing.closed)]
    if isinstance(thing, Follower):
        return [LineMark(thing.drawn_positions, role)]
    if isinstance(thing, Bone):
        return [KnobMark(point, role) for point in thing.particles.positions[:200]]
    if isinstance(thing, Emitter):
        return [RingMark(thing.position, thing.width, role)]
    if isinstance(thing, Drain):
        return [_box(np.reshape(thing.box, (2, 2)), 0, role)]
    if isinstance(thing, Liquid):
        return [_box(thing.positions, thing.spacing / 2, role)] if thing.area else []
    if isinstance(thing, Body):
        return _body(thing, role) if len(thing.particles) else []
    return [RingMark(thing.position, getattr(thing, "radius", 0), role)]


def _body(body: Body, role: Role) -> list[Mark]:
    places = body.world.drawn_positions[body.particles.indices]
    if hasattr(type(body), "outline"):
        lag = (places - body.positions).mean(axis=0)  # it is drawn between two steps
        return [LineMark(body.outline + lag, role, closed=True)]  # type: ignore[attr-defined]
    broken = body.links.broken
    if isinstance(body, Cloth) and len(places) == body.rows * body.columns and not broken.any():
        grid = places.reshape(body.rows, body.columns, 2)
        hem = [grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]]
        return [LineMark(np.concatenate(hem), role, closed=True)]
    if len(broken) == len(places) - 1:  # a chain, which may have been cut
        return [LineMark(piece, role) for piece in np.split(places, np.flatnonzero(broken) + 1)]
    return [_box(places, 0, role)]


def _box(places: Floats, margin: float, role: Role) -> Mark:
    low, high = places.min(axis=0) - margin, places.max(axis=0) + margin
    return LineMark(corners(low, high), role, closed=True)
