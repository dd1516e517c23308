"""What the step's driver keeps between calls, and what it tells its host."""

from pliant._layout.growth import GrowthScratch
from pliant._layout.plan import Part
from pliant._layout.rows import Lanes, Long, Row, Rows, Vec
from pliant._layout.schema import RemovalScratch
from pliant._layout.span import Span

CALLED = (
    *("plan", "plan_contacts", "step", "step_with_contacts"),
    *("step_creatures", "play_motions", "break_parts", "step_liquids"),
)
"""The entry points that the driver calls. They are compiled apart, each when it is first needed."""
PLAN, PLAN_CONTACTS, STEP, STEP_WITH_CONTACTS, STEP_CREATURES, PLAY_MOTIONS, BREAK_PARTS = range(7)
STEP_LIQUIDS = 7

MOTIONS, GROWING, CREATURES, KEEPING_CREATURES, SOLVING, KEEPING, BREAKING, FINISHED = range(8)
"""The phases of a step. A call that needs something of the host goes on from its phase."""

STATUS = 15
"""The bits of an answer that hold a status of `_layout.state`. The rest are news."""
RESIZED, CREATURE_EVENTS, CONTACT_EVENTS, NEW_PLAN, BROKE, LIQUID_EVENTS = (
    16 << bit for bit in range(6)
)

EASES = ("smooth", "linear", "spline", "step")
SMOOTH, LINEAR, SPLINE, JUMP = range(4)
BY_HOST, PINS, GLIDE, TURN, NUMBER, POINT, LENGTH, CREATURE_TARGET, FOLLOWER_TARGET = range(9)
WALKER_TARGET, GROWTH, TURN_PINS, SHIFT_PINS = range(9, 13)
"""What a track sets."""


class Driver(Row):
    code: Lanes[Long]  # the address of each of `CALLED`, or 0
    first_id: Long  # the tracks to play have ids from this one
    end_id: Long  # to before this, since a cue comes between those made before and after it
    wanted: int  # which of those is missing
    phase: int
    attempts: int  # at this step, each ended by a break
    news: int
    outcome: int  # of the last attempt
    kept_parts: int  # of `parts`, how many still fit the tables
    contact_parts: int  # and how many have been planned for contacts too
    planned: bool
    with_contacts: bool
    any_by_host: bool  # a track has a value for the host to set


class Keyframe(Row):
    time: float
    value: Vec  # a number is its x
    slope: Vec  # as it leaves this keyframe
    arrival: Vec  # and as it comes to the next
    ease: int  # between the two


class Track(Row):
    """A motion, as the kernels play it."""

    id: Long
    keyframes: Span
    particles: Span  # the pins that it moves, or what a change wakes
    first_step: Long
    end_step: Long
    low: float  # a spline overshoots, which could take a length or a mass out of its range
    high: float
    amplitude: Vec  # of a sine that is added, from the first keyframe on
    frequency: float
    phase: float
    value: Vec  # in this step
    header: Long  # of the table that a number or a point is in, as an offset into the state
    offset: Long  # of that value, from the table's start; from the state's, if `header` is `NONE`
    kind: int
    row: int
    loops: bool
    playing: bool  # in this step
    wakes_all: bool
    replans: bool


class TrackParticle(Row):
    particle: int
    offset: Vec  # of a pin from their centre, before any turn


class Cut(Row):
    """A link that has just broken, in the list of its lower end."""

    other: int
    next: int


class DriverScratch(RemovalScratch, GrowthScratch):
    tracks: Rows[Track]
    keyframes: Rows[Keyframe]
    track_particles: Rows[TrackParticle]
    snapped: Rows[int]  # links to break
    snapped_joints: Rows[int]
    cuts: Rows[Cut]
    first_cut: Rows[int]  # for each particle
    burst: Rows[bool]  # for each body, whether a link of it has just broken
    parts: Rows[Part]
    driver: Driver
