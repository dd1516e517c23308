"""The tables that hold a world's state. A step reads them first and writes them last.

Rows with an `id` have handles. Ids only ever rise and rows keep their order, so a handle finds
its row by bisection, and a removed id never comes back.
"""

from math import inf
from typing import Annotated, get_args

from pliant._layout.rows import NONE, ColumnRow, Long, Ref, Row, Rows, Vec, fields_of, refs_of

ParticleRef = Annotated[int, Ref("particles")]
BodyRef = Annotated[int, Ref("bodies")]

DEFAULT_FRICTION = -1.0
"""Stands for the world's friction, which yields to any value given outright."""

ALL_LAYERS = 2**32 - 1
BOUNDS = -1
"""Stands for the bounds where an id is expected."""

PIN_WEIGHT = 1e6
"""How many times its mass a pin counts for when a shape is fitted."""
LEAST_DISC_CORNERS, REGULAR = 24, 1e-6
"""A rigid polygon of so many corners, regular to this share of its radius, is taken for a disc."""

SOLID_SIDE = 0.25
"""A one-way obstacle is solid where the cosine between its normal and `one_way` is above this."""

WIND, ATTRACTOR = range(2)
HINGE, WELD, SLIDER, WHEEL_JOINT = range(4)


class Settings(Row):
    gravity: Vec
    low: Vec  # corners of the bounds
    high: Vec
    dt: float
    drag: float
    drag_factor: float  # the share of its velocity that drag leaves a particle in a substep
    friction: float
    steps: Long  # taken so far
    creature_steps: Long  # steps that the creatures have taken; they go first
    accumulator: float  # seconds that `advance` has yet to run
    interpolation_alpha: (
        float  # how far drawing has got from the previous positions to the present ones
    )
    next_id: Long
    substeps: int
    bounded: bool
    second_order: bool
    sleep: bool


class Entity(Row):
    id: Long
    style: int  # index into the store's list of styles


class Body(Entity):
    meets_itself: bool = True
    steered: bool  # a creature, which minds obstacles and other creatures for itself
    hold: float  # hertz, of the pull to where its bones put it
    hold_damping: float  # as a ratio


class BodyPart(Entity):
    body: BodyRef = NONE


class Constraint(BodyPart):
    """Ties the particles that it refers to, which must differ, into one group and island."""


class Particle(BodyPart, ColumnRow):
    position: Vec
    velocity: Vec
    bdf_velocity_offset: (
        Vec  # BDF2's history (see `IntegratorState`), less what outside forces account for
    )
    bdf_delta_v: Vec
    previous: Vec  # position a step ago, for drawing
    target: Vec  # where a pin will be after the next step
    force: Vec  # acts over the next step
    banked_force: Vec  # the same, already weighed by the frame time given to `advance`
    rest_position: Vec  # place in its body's rest shape
    mass: float
    radius: float
    friction: float = DEFAULT_FRICTION
    restitution: float
    stickiness: float  # the most force with which a touch resists being pulled apart
    gravity_scale: float = 1.0
    drag: float  # per second, besides the world's
    layer: Long = 1
    mask: Long = ALL_LAYERS
    color: Long = NONE  # 0xRRGGBBAA, which is drawn in place of its style's
    allowed_overlap: (
        Vec  # overlap that it was put down with, against (movers, obstacles); it dwindles
    )
    friction_drift: Vec  # how far its contact has slipped where friction should have held it
    sleep_position: Vec  # where it last came to rest
    sleep_time: float  # seconds since then; 0 also wakes it
    island: Annotated[int, Ref("particles", weak=True)] = NONE  # leads those it sleeps with
    first_order_substeps: int  # first-order substeps still to take
    strained_steps: int  # in a row, in which even the direct solver left its mesh stretched
    pinned: bool
    teleported: bool = True  # added, teleported or relinked since the last step
    may_overlap: bool  # may be inside something
    asleep: bool
    overloaded: bool  # its mesh bears more than the sweeps can
    anchor: bool  # massless, and stands for a point of a body
    drops_through: bool  # one-way obstacles


class Link(BodyPart, ColumnRow):
    a: ParticleRef
    b: ParticleRef
    length: float
    next_length: float  # what `length` is on its way to
    reel_speed: float = inf  # how fast; if infinite, it takes one step
    reel_force: float = inf  # the tension at which that stalls
    stiffness: float = inf
    damping: float
    break_force: float = inf
    crush_force: float = inf
    tension: float  # as reported: the mean over the step if rigid, else `last_tension`
    last_tension: float  # tension in the last substep
    amplitude: float  # of a muscle's rhythm, as a share of its length
    frequency: float
    phase: float
    color: Long = NONE  # as a particle's
    solid: bool  # collides along its length
    slack: bool
    broken: bool
    driven: bool  # its length has been changed, and may be again


class Bend(Constraint):
    a: ParticleRef
    b: ParticleRef
    c: ParticleRef
    angle: float  # the turn from ab to bc at rest
    stiffness: float
    damping: float
    low: float = -inf
    high: float = inf


class Area(BodyPart):
    rest: float
    goal: float  # what `rest` is on its way to
    stiffness: float = inf
    boost: float  # the share by which it aims high, to make up for what contacts squeeze out


class AreaMember(Row):
    owner: Annotated[int, Ref("areas", vital=True)]
    particle: ParticleRef


class Shape(BodyPart):
    """One of infinite frequency is a rigid body, whose members hold its pose and motion."""

    frequency: float
    damping: float
    upright_angle: float  # from the rest shape, at which a soft body is kept
    scales: bool
    upright: bool


class ShapeMember(Row):
    owner: Annotated[int, Ref("shapes")]
    particle: ParticleRef
    rest: Vec


class Outline(BodyPart):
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


class Triangle(Constraint):
    """A piece of elastic material."""

    a: ParticleRef
    b: ParticleRef
    c: ParticleRef
    ab: Vec  # at rest
    ac: Vec
    shear: float  # moduli, as force per length
    bulk: float
    yields: float = inf  # the shear strain past which it flows
    flow: float  # how fast, per second
    give: float = 1.0  # its softness over that of its jelly


class AnchorMember(Row):
    owner: Annotated[int, Ref("particles", vital=True)]
    particle: ParticleRef
    weight: float


class Joint(Entity):
    """Between an anchor of each of two bodies, or one and an obstacle or the world.

    A hinge or a weld holds its point by a link of no length, or else by pinning its anchor. The
    spring and the limits are on a hinge's angle, and otherwise along the axis.
    """

    kind: int = HINGE
    a: Annotated[int, Ref("particles", vital=True)]
    b: Annotated[int, Ref("particles", vital=True)] = NONE
    link: Annotated[int, Ref("links", vital=True)] = NONE
    obstacle: Annotated[int, Ref("obstacles")] = NONE
    shape_a: Annotated[int, Ref("shapes", weak=True)] = NONE
    shape_b: Annotated[int, Ref("shapes", weak=True)] = NONE
    origin: Vec  # its point in the frame of the obstacle or the world
    axis: Vec  # in the frame of side b
    reference: float  # the turn of a against b when it was made
    angle: float  # and since then, with whole turns counted
    rate: float  # of the coordinate that its spring is on, over the last substep
    speed: float
    strength: float  # the most torque or thrust that its motor can give; 0 if it has none
    lag: float  # of the motor behind its target
    low: float = -inf
    high: float = inf
    stiffness: float
    damping: float
    break_force: float = inf
    force: Vec  # on a, as the mean over the last step
    last_force: Vec  # and in its last substep
    broken: bool


class CollisionException(Row):
    """A particle that passes through something, because a link or a joint holds it inside."""

    link: Annotated[int, Ref("links")] = NONE
    joint: Annotated[int, Ref("joints")] = NONE
    particle: ParticleRef
    body: BodyRef = NONE
    loose: ParticleRef = NONE
    obstacle: Annotated[int, Ref("obstacles")] = NONE


class Obstacle(Entity):
    radius: float
    friction: float
    restitution: float
    stickiness: float
    layer: Long
    mask: Long
    position: Vec
    previous: Vec
    pending_move: Vec  # an extra move, over the next step
    velocity: Vec
    angle: float
    previous_angle: float
    pending_turn: float  # an extra turn, over the next step
    spin: float
    one_way: Vec  # the unit vector that its solid side faces at angle 0, or zero
    surface_speed: float  # along perp(outward normal), which is the way that a positive spin goes
    surface_travel: float  # how far its surface has run, for drawing
    closed: bool
    sensor: bool
    teleported: bool = True


class ObstaclePoint(Row):
    owner: Annotated[int, Ref("obstacles")]
    offset: Vec  # from its position, at angle 0


class CarriedPin(Row):
    """A particle that moves with an obstacle while it is pinned."""

    owner: Annotated[int, Ref("particles", vital=True)]
    obstacle: Annotated[int, Ref("obstacles")]


class Passage(Row):
    """A particle of each thing that is partway through a one-way obstacle after the last step."""

    particle: ParticleRef
    obstacle: Annotated[int, Ref("obstacles")]


class Touch(Row):
    """Two things in contact after the last step, by id, and a particle or the obstacle of each."""

    a: Long
    b: Long
    p: ParticleRef
    q: ParticleRef
    obstacle: Annotated[int, Ref("obstacles")]


class CachedContact(Row):
    """A contact that the direct solver found pushing at the end of the last step."""

    particle: ParticleRef
    other: ParticleRef = NONE
    obstacle_point: Annotated[int, Ref("obstacle_points")] = NONE
    feature: int
    normal_force: float
    friction_force: float


class Manifold(Row):
    """The forces at one or two points of a rigid body, at the end of the last step."""

    particle: ParticleRef  # the first of that body's, and of the other's
    other: ParticleRef = NONE
    obstacle: Annotated[int, Ref("obstacles")] = NONE
    normal: Vec
    levers: Vec  # cross(arm, normal) for each point
    forces: Vec
    friction_force: float


class Grab(Entity):
    start: Vec  # where the hand was at the start of the step
    target: Vec
    offset: Vec  # from the hand to the point held
    acceleration: float  # the most that the hand can give to all that hangs from the point held
    liquid_reach: float  # within which it draws liquid along


class GrabMember(Row):
    owner: Annotated[int, Ref("grabs", vital=True)]
    particle: ParticleRef
    weight: float


class PendingMove(Row):
    """Names one thing whose `move_to` has been called since the last `step` or `advance`."""

    particle: Annotated[int, Ref("particles", weak=True)] = NONE
    rope: Annotated[int, Ref("bodies", weak=True)] = NONE
    obstacle: Annotated[int, Ref("obstacles", weak=True)] = NONE
    grab: Annotated[int, Ref("grabs", weak=True)] = NONE
    bone: Annotated[int, Ref("bones", weak=True)] = NONE


class ForceField(Entity):
    kind: int
    vector: Vec  # a wind's velocity, or an attractor's position
    strength: float  # a wind's drag, or an attractor's acceleration at its radius
    size: float  # a wind's eddies, or an attractor's radius
    gust: float
    mask: Long = ALL_LAYERS  # the layers that it acts on


class Force(Entity):
    """Stands for a Python function, which the world keeps."""


class Script(Entity):
    """Stands for a motion or a cue, whose data is in the store's notes."""


class Follower(Entity):
    target: Vec
    ease: float
    share: float  # `ease` for one tick
    offset: float
    dead_zone: float
    period: float  # of a lap of the path; 0 when the target is set from outside
    ticks: int  # in a step
    directed: bool  # its target is kept ahead of it, by `direction` and `speed`
    direction: Vec
    speed: float = 300.0


class FollowerPart(Entity):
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
    triangles: Rows[Triangle]
    anchor_members: Rows[AnchorMember]
    joints: Rows[Joint]
    collision_exceptions: Rows[CollisionException]
    obstacles: Rows[Obstacle]
    obstacle_points: Rows[ObstaclePoint]
    carried_pins: Rows[CarriedPin]
    passages: Rows[Passage]
    touches: Rows[Touch]
    contact_cache: Rows[CachedContact]
    manifolds: Rows[Manifold]
    grabs: Rows[Grab]
    grab_members: Rows[GrabMember]
    pending_moves: Rows[PendingMove]
    fields: Rows[ForceField]
    forces: Rows[Force]
    scripts: Rows[Script]
    followers: Rows[Follower]
    follower_parts: Rows[FollowerPart]
    waypoints: Rows[Waypoint]


CONSTRAINT_ENDS = {
    table: [column for column, ref in refs_of(row).items() if ref.table == "particles"]
    for table, hint in fields_of(Tables).items()
    for row in get_args(hint)
    if issubclass(row, Constraint)
}
"""The columns of each table of constraints that refer to particles."""
