"""The tables that hold a world's state. A step reads them first and writes them last.

Rows with an `id` have handles. Ids only ever rise and rows keep their order, so a handle finds
its row by bisection, and a removed id never comes back.
"""

from math import inf
from typing import Annotated

from pliant._kernels.layout.rows import NONE, Long, Ref, Row, Rows, Vec

ParticleRef = Annotated[int, Ref("particles")]
BodyRef = Annotated[int, Ref("bodies")]

DEFAULT_FRICTION = -1.0
"""Stands for the world's friction, which yields to any value given outright."""

WIND, ATTRACTOR = range(2)


class Settings(Row):
    gravity: Vec
    low: Vec  # corners of the bounds
    high: Vec
    dt: float
    drag: float
    kept: float  # the share of its velocity that drag leaves a particle in a substep
    friction: float
    steps: Long  # taken so far
    banked: float  # seconds that `advance` has yet to run
    blend: float  # how far drawing has got from the previous positions to the present ones
    next_id: Long
    substeps: int
    bounded: bool
    second_order: bool


class Thing(Row):
    id: Long
    style: int  # index into the store's list of styles


class Body(Thing):
    pass


class Part(Thing):
    body: BodyRef = NONE


class Particle(Part):
    position: Vec
    velocity: Vec
    lag: Vec  # BDF2's history (see `Motion`), less what outside forces account for
    surge: Vec
    previous: Vec  # position a step ago, for drawing
    target: Vec  # where a pin will be after the next step
    force: Vec  # acts over the next step
    banked_force: Vec  # the same, already weighed by the frame time given to `advance`
    home: Vec  # place in its body's rest shape
    mass: float
    radius: float
    friction: float = DEFAULT_FRICTION
    restitution: float
    rough: int  # first-order substeps still to take
    pinned: bool
    fresh: bool = True  # added, teleported or relinked since the last step


class Link(Part):
    a: ParticleRef
    b: ParticleRef
    length: float
    next_length: float  # what `length` is on its way to
    reel_speed: float = inf  # how fast; if infinite, it takes one step
    stiffness: float = inf
    damping: float
    break_force: float = inf
    tension: float  # as reported: the mean over the step if rigid, else `pull`
    pull: float  # tension in the last substep
    slack: bool
    broken: bool
    driven: bool  # its length has been changed, and may be again


class Bend(Part):
    a: ParticleRef
    b: ParticleRef
    c: ParticleRef
    angle: float  # the turn from ab to bc at rest
    stiffness: float
    damping: float
    low: float = -inf
    high: float = inf


class Area(Part):
    rest: float
    goal: float  # what `rest` is on its way to
    stiffness: float = inf


class AreaMember(Row):
    owner: Annotated[int, Ref("areas", vital=True)]
    particle: ParticleRef


class Shape(Part):
    frequency: float
    damping: float
    scales: bool


class ShapeMember(Row):
    owner: Annotated[int, Ref("shapes")]
    particle: ParticleRef
    rest: Vec


class Outline(Part):
    """A closed boundary of a body, with the body to its left (toward +y when heading +x)."""


class OutlineMember(Row):
    owner: Annotated[int, Ref("outlines", vital=True)]
    particle: ParticleRef


class Face(Row):
    """A triangle of a body's surface."""

    body: BodyRef
    a: ParticleRef
    b: ParticleRef
    c: ParticleRef


class Grab(Thing):
    start: Vec  # where the hand was at the start of the step
    target: Vec
    offset: Vec  # from the hand to the point held
    acceleration: float  # the most that the hand can give to all that hangs from the point held


class GrabMember(Row):
    owner: Annotated[int, Ref("grabs", vital=True)]
    particle: ParticleRef
    weight: float


class Field(Thing):
    kind: int
    vector: Vec  # a wind's velocity, or an attractor's position
    strength: float  # a wind's drag, or an attractor's acceleration at its radius
    size: float  # a wind's eddies, or an attractor's radius
    gust: float


class Force(Thing):
    """Stands for a Python function, which the world keeps."""


class Follower(Thing):
    target: Vec
    ease: float
    share: float  # `ease` for one tick
    offset: float
    dead_zone: float
    period: float  # of a lap of the path; 0 when the target is set from outside
    ticks: int  # in a step


class FollowerPart(Thing):
    owner: Annotated[int, Ref("followers")]
    leader: Annotated[int, Ref("follower_parts", weak=True)]
    position: Vec
    previous: Vec
    facing: Vec


class Waypoint(Row):
    owner: Annotated[int, Ref("followers")]
    position: Vec


class Tables(Row):
    bodies: Rows[Body]
    particles: Rows[Particle]
    links: Rows[Link]
    bends: Rows[Bend]
    areas: Rows[Area]
    area_members: Rows[AreaMember]
    shapes: Rows[Shape]
    shape_members: Rows[ShapeMember]
    outlines: Rows[Outline]
    outline_members: Rows[OutlineMember]
    faces: Rows[Face]
    grabs: Rows[Grab]
    grab_members: Rows[GrabMember]
    fields: Rows[Field]
    forces: Rows[Force]
    followers: Rows[Follower]
    follower_parts: Rows[FollowerPart]
    waypoints: Rows[Waypoint]
