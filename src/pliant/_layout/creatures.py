"""The tables and working memory of creatures, and of streamers."""

from typing import Annotated

from pliant._layout.broad_phase import Aabb
from pliant._layout.contact_scratch import ContactEvent
from pliant._layout.rows import NONE, Long, Ref, Row, Rows, Vec
from pliant._layout.span import Span
from pliant._layout.tables import BodyPart, BodyRef, ParticleRef

CreatureRef = Annotated[int, Ref("creatures")]
PartRef = Annotated[int, Ref("follower_parts")]

SEEK, ROAM, PATROL = range(3)

NEEDS_SOLVER = -1
"""The creatures have chosen their moves, and the rest of the step is the solver's."""

BECKON_SECONDS = 2.0
"""For which a call overrides a creature's goal."""
GATHERING = 0.4
"""In spacings: how near several that are no flock come to a call, so as not to pile up."""
MOST_INNER_SHORTENING = 0.9
"""At the bend limit, the inner side of the outline loses at most this share of each bone."""
GIRTHS = 0.1, 10.0
"""The least and the greatest."""


class Creature(Row):
    body: Annotated[int, Ref("bodies", vital=True)]
    scale: float  # its size when it was made
    girth: float = 1.0  # its width, as a multiple of its preset's
    full_girth: float = 1.0  # what `girth` is on its way to
    speed: float
    turn_rate: float
    turn_radius: float
    agility: float  # how fast it takes up a new speed, per second
    grip: float  # 1 if its body keeps to the track of its head, 0 if it is dragged
    stride: float  # distance covered in a cycle
    beat: float  # cycles a second at rest
    pulse: float  # the share of its speed that it loses between strokes
    poise: float  # the share of its sway that it keeps at rest
    duty: float  # the share of a cycle for which a foot is down
    pauses: float  # the share of its wandering for which it stands still
    spacing: float  # that it keeps from others
    seed: Long
    flock: int = NONE
    mode: int
    target: Vec
    directed: bool  # it roams by `direction`, in place of wandering
    direction: Vec
    home: Vec
    leash: float  # how far from home it wanders; 0 for anywhere in the bounds
    waypoint: int
    loops: bool
    lure: float  # seconds for which it will go to its target, whatever its mode
    heading: Vec
    swings_wide: bool  # it goes straight on until its target is outside its turning circle
    pace: float  # its present speed
    drift: Vec  # a velocity that it was given, which dies away
    crowd: Vec  # the steering that flocking adds
    haste: float  # the share by which its neighbours speed it up
    cycle: float
    last_cycle: float
    vigor: float  # from 0 at rest to 1 under way


class Vertebra(Row):
    """A joint of a spine. A creature's are adjacent rows, head first."""

    owner: Annotated[int, Ref("creatures", vital=True)]
    particle: ParticleRef
    guide: Vec  # where it would be with no sway
    shown: Vec
    bone: float  # to the joint before
    full: float  # what `bone` is growing to
    tuck: float  # how much of the bone lies along the guide, on average
    bend: float  # the tangent of half its limit, at a girth of 1
    radius: float
    sway: float
    lag: Vec  # of its sway behind the cycle, as a direction


class Leg(Row):
    """Places are from its joint of the spine, with +x toward the head."""

    owner: CreatureRef
    joint: int
    hip: Vec
    rest: Vec  # of the foot
    upper: float
    lower: float
    knee: float  # the sign of the turn at the knee
    phase: float  # when in the cycle it lifts
    mark: Vec  # `rest` in the world, with no sway
    travel: Vec  # of the mark, in this step
    foot: Vec
    previous: Vec
    start: Vec  # of this swing
    swing: float  # how far through it
    planted: bool = True


class RoutePoint(Row):
    owner: CreatureRef
    position: Vec


class Pursuit(Row):
    """A creature, a follower or a walker, and the thing or the point that it chases or flees."""

    creature: CreatureRef = NONE
    follower: Annotated[int, Ref("followers")] = NONE
    walker: Annotated[int, Ref("walkers")] = NONE
    particle: ParticleRef = NONE
    body: BodyRef = NONE
    part: PartRef = NONE
    point: Vec
    fear: float  # the distance within which it flees; 0 if it gives chase


class Mount(Row):
    """Carries the root of a rope: on a creature, a particle or a part, or else at `place`."""

    rope: Annotated[int, Ref("bodies", vital=True)]
    root: ParticleRef
    creature: CreatureRef = NONE
    joint: int
    particle: ParticleRef = NONE
    part: PartRef = NONE
    place: Vec
    facing: Vec
    offset: Vec
    way: Vec  # in which the rope leaves its root
    length: float
    jump: float  # a jerk greater than this in one step is a teleport
    posture: float  # the angular frequency with which it returns to `way`
    drag: float
    weight: float  # the share of gravity that it feels
    flutter: float
    phase: float
    move: Vec  # of the root, in the last step
    jolt: Vec  # the change in that
    shift: Vec  # of the whole rope, in this step
    jumps: bool  # the next move is a teleport, however short


class MountedParticle(Row):
    """A free particle of a mounted rope."""

    mount: Annotated[int, Ref("mounts")]
    particle: ParticleRef
    along: float  # as a share of the rope's length
    loose: bool  # cut off from the root


class Sprite(BodyPart):
    """Keeps, as its style, a picture that its creature's preset names."""


class CreatureTouch(Row):
    """A creature's touch with a later creature, an obstacle or the bounds."""

    a: Long
    b: Long
    creature: CreatureRef
    other: CreatureRef = NONE
    obstacle: Annotated[int, Ref("obstacles")] = NONE


class CreatureTables(Row):
    creatures: Rows[Creature]
    vertebrae: Rows[Vertebra]
    legs: Rows[Leg]
    route_points: Rows[RoutePoint]
    pursuits: Rows[Pursuit]
    mounts: Rows[Mount]
    mounted_particles: Rows[MountedParticle]
    sprites: Rows[Sprite]
    creature_touches: Rows[CreatureTouch]


class CreatureScratch(Row):
    """A creature's working values for one step."""

    spine: Span
    legs: Span
    route: Span
    touches: Span
    box: Aabb
    layer: Long
    mask: Long
    held: int  # the joint that is grabbed, or NONE
    grab_target: Vec
    fear: Vec  # away from what it flees, and longer the nearer that is
    near_walls: bool  # whether any wall or bound is near
    travel: float
    cell_x: Long
    cell_y: Long
    next: int  # in its bucket of the grid
    flock: int  # among `flocks`
    mates: float
    mates_heading: Vec
    mates_offset: Vec


class ObstacleEdge(Row):
    """An edge of an obstacle, where it will be after this step."""

    a: Vec
    b: Vec
    radius: float
    obstacle: int


class ObstacleEdges(Row):
    """The rows of `posed_edges` that belong to one obstacle."""

    edges: Span
    box: Aabb


class BodyCenter(Row):
    moment: Vec
    mass: float


class Flock(Row):
    name: int
    count: float
    total: Vec  # of its members' places


class CreatureBuffers(Row):
    creature_scratch: Rows[CreatureScratch]
    posed_edges: Rows[ObstacleEdge]
    obstacle_edges: Rows[ObstacleEdges]
    near_edges: Rows[int]
    near_obstacles: Rows[int]
    centers: Rows[BodyCenter]
    flocks: Rows[Flock]
    buckets: Rows[int]
    next_creature_touches: Rows[CreatureTouch]
    creature_events: Rows[ContactEvent]
