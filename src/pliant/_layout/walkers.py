"""The tables and working memory of walkers.

A length that is not a place in the world is a share of the walker's size. In a joint's frame, +y is
its `up`, and +x is `perp(up)` times its `spread`.
"""

from math import inf
from typing import Annotated

from pliant._layout.rows import NONE, Long, Ref, Row, Rows, Vec
from pliant._layout.span import Span
from pliant._layout.tables import ParticleRef

IDLE, SEEKING, STEERED = range(3)
NO_JUMP, CROUCHING, PUSHING, FLYING = range(4)
FREE, SWINGING, PLANTED = range(3)

WEIGHTLESS_TIME = 0.3
"""Seconds: a walker's unit of time where there is no gravity to give one."""


class Walker(Row):
    body: Annotated[int, Ref("bodies", vital=True)]
    size: float
    speed: float  # in the world's units, as is the next
    jump_height: float
    # Its preset's keys of these names:
    sweep: float
    swing: float
    lift: float
    step: float
    lean: float
    agility: float
    strength: float
    toughness: float
    turn: float
    curl: float
    climbs: bool
    # What it has been told:
    mode: int
    target: Vec
    direction: Vec
    wants_jump: bool
    # What it has chosen:
    heading: float = 1.0  # the sign of the way that it goes, or last went
    pace: float  # the speed that it tries for, along +x at a facing of 1
    detour: float = inf  # a climber keeps its heading until its target is nearer than this
    detour_target: Vec
    jump: int
    jump_time: float  # seconds in that phase
    rise: float  # how much higher this jump is to take it, in the world's units
    leap: float  # its speed along the ground in this jump; 0 for its pace
    # How it stands:
    up: Vec  # against gravity
    facing: float = 1.0  # from -1 to 1, as it turns round
    turns_to: float = -1.0  # the facing that this turn, or the next, began toward
    tilt: float  # of its frames, on a slope
    stoop: float  # how far its upper body leans toward +x at a facing of 1
    tone: float = 1.0  # from 0 when limp to 1 when up
    stun: float  # seconds for which it has still to lie
    airtime: float  # seconds since a foot was down
    cycle: float
    last_cycle: float
    vigor: float  # from 0 at rest to 1 at a run
    stepping: bool
    velocity: Vec  # at the start of the last step
    ground_velocity: Vec


class WalkerJoint(Row):
    """A walker's are adjacent rows, head first, and so are their particles."""

    owner: Annotated[int, Ref("walkers", vital=True)]
    particle: ParticleRef
    pose: Vec  # at rest: ahead of the centre of mass, and above the ground
    firmness: float  # the angular frequency of its bone's servo, times the walker's unit of time
    has_legs: bool
    spread: float  # how much of its bone's length shows, as it turns: signed, as `facing` is
    turning: float  # its speed along `perp(up)` from that, less that of the centre of mass
    up: Vec
    bone: Vec  # what the servo last aimed for: from this joint to the one before


class Limb(Row):
    """A leg, or an arm. A walker's are adjacent rows."""

    owner: Annotated[int, Ref("walkers")]
    joint: int
    rest: Vec  # of its end, from its joint
    upper: float
    lower: float
    knee: float  # 1 if it bends forward, and otherwise -1
    phases: Vec  # when in the cycle it lifts, at a walk and at a run
    is_leg: bool
    state: int
    progress: float  # through its swing; when planted, the swings' worth of time since then
    offset: Vec  # of its end from its joint, in the world
    last_offset: Vec
    offset_velocity: Vec
    start: Vec  # of its swing
    goal: Vec
    normal: Vec  # of the ground there
    clearance: float = inf  # of its joint above that ground, which its knee is kept out of


class WalkerTables(Row):
    walkers: Rows[Walker]
    walker_joints: Rows[WalkerJoint]
    limbs: Rows[Limb]


class Ground(Row):
    """A capsule near the walker in hand. Bounds have neither particles nor an obstacle."""

    a: Vec
    b: Vec
    radius: float
    p: int
    q: int
    obstacle: int
    solid_side: Vec  # of a one-way obstacle, or 0


class GroundHit(Row):
    point: Vec
    normal: Vec
    distance: float
    ground: int


class Foothold(Row):
    """A planted foot, for one step: at `arm` from the point `t` of the edge from p to q."""

    p: int
    q: int
    t: float
    arm: Vec  # in that edge's frame; with no edge, its place in the world after the step
    velocity: Vec


class WalkerScratch(Row):
    """A walker's working values for one step."""

    joints: Span
    limbs: Span
    particles: Span
    first_hip: int  # the first and the last of its joints that have legs
    last_hip: int
    layer: Long
    mask: Long
    size: float
    gravity: float  # never 0
    weight: Vec  # its mass times the gravity that it feels
    unit_time: float  # sqrt(size / gravity)
    unit_speed: float
    mass: float
    center: Vec
    velocity: Vec
    is_held: bool
    swing_time: float
    stance_time: float


class Servo(Row):
    """A spring-damper of limited force, between some particles' centre and a point of an edge.

    Each pair of numbers is along `axis`, and then along `perp(axis)`.
    """

    particles: Span
    a: int = NONE  # with none, it pushes against the world
    b: int = NONE
    t: float
    axis: Vec
    error: Vec  # the move that it wants, at the start of the step
    velocity: Vec  # of that goal
    force: Vec  # that it gives when there is no error
    stiffness: Vec
    damping: Vec
    low: Vec
    high: Vec
    most_kick: float  # the speed that `force` may give a loose edge in one substep


class WalkerBuffers(Row):
    walker_scratch: Rows[WalkerScratch]
    footholds: Rows[Foothold]  # for each limb
    grounds: Rows[Ground]
    servos: Rows[Servo]
