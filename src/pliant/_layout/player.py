"""A world with all that a web page needs to play it, in one block of memory.

The host copies the block to any address, and then only writes a `request` and calls `play`, until
that answers `DONE`. The kernels allocate from the memory that follows the block.
"""

from pliant._layout.canvas import Canvas
from pliant._layout.drawing import Drawing
from pliant._layout.hand import Hand
from pliant._layout.rows import Lanes, Long, Row, Rows, Vec
from pliant._layout.schema import Field, TableRow
from pliant._layout.span import Span
from pliant._layout.state import State

COMMANDS = (
    *("start", "step", "advance", "draw", "positions", "time"),
    *("press", "move", "release", "cut", "beckon", "key", "slide", "share"),
)
"""The first number of a request. Its answer is written over the others.

| Command | Takes | Answers |
| --- | --- | --- |
| start | | |
| step | how many | |
| advance | seconds | |
| draw | width, height | the address of the pixels |
| positions | | their address, and how many |
| time | | seconds |
| press | a pointer's number, x, y, reach | 1 if it holds something |
| move | a pointer's number, x, y | |
| release | a pointer's number | |
| cut | x, y, x, y | |
| beckon | x, y | |
| key | its number | |
| slide | a slider's number, a share of its range, 1 to go there at once | |
| share | a slider's number | the share of its range at which its value is, or soon will be |

Places and lengths are in the pixels of the last picture.
"""
START, STEP, ADVANCE, DRAW, POSITIONS, TIME = range(6)
PRESS, MOVE, RELEASE, CUT, BECKON, KEY, SLIDE, SHARE = range(6, 14)

AGAIN, NEEDS_MEMORY = 9, 10
"""Answers besides those of `_layout.state`. After the second, memory must reach `wanted_end`."""

HOSTED = ("drive", "build_shapes", "paint")
"""The entry points whose addresses the host gives, besides those that the driver calls."""
DRIVE, BUILD_SHAPES, PAINT = range(3)

POINTERS = 10
"""As many as there are fingers."""

RECORDED, PINNED, GRAB_TARGET, LINK_LENGTH, ROPE_LENGTH = range(5)
BODY_CENTER, BODY_VELOCITY, BODY_SPIN, BODY_ANGLE = range(5, 9)
"""How a property is set. All but the first depend on the world's state, and so have a kernel."""

CONSTANT, X_VALUE, Y_VALUE, SAMPLED = range(4)
"""How a cell follows from its property's value."""
FLOAT, INT, LONG, FLAG = range(4)

SET, ADD, CYCLE, SLICE, REEL, UNPIN, BREAK, REMOVE = range(8)
"""What an edit does."""


class Allocation(Row):
    """A `Rows` field anywhere in the block."""

    header: Long  # as an offset into the block, which its address is too until `start`
    row_size: int
    columns: Span  # of `stretches`: what lies together in memory
    is_table: bool  # it keeps its length when it grows


class Stretch(Row):
    offset: int
    size: int


class Cell(Row):
    """A value in a table, or among the settings, that a property's setter writes."""

    field: Field  # its table is `NONE` for the settings, and its offset then into the state
    target: int
    storage: int
    rule: int
    series: int  # its first row of `numbers`: one for each sample, or one in all if constant


class Property(Row):
    """A property of a thing, or of the world."""

    value: Vec  # as last set; a number is its x
    low: Vec  # beyond these, its setter refuses a value
    high: Vec
    cells: Span
    samples: Span  # of `numbers`: the rising values at which its cells were recorded
    sources: Span  # of `cells`: those that hold its very value, one for each axis; or none
    kind: int
    target: int
    replans: bool
    is_point: bool
    is_quantity: bool  # or else its values only number its samples
    is_idempotent: bool  # to set the value that it has changes nothing, and wakes nothing


class Edit(Row):
    """A step of what a key or a cue does."""

    a: Vec  # a value; the start of a cut; a rope's length, and the speed of its winch
    b: Vec  # the least and the most of a sum; the end of a cut; the force of a winch
    targets: Span
    kind: int
    property: int


class Cue(Row):
    id: Long
    step: Long  # that it comes before
    edits: Span
    target: int  # its row of `scripts`


class Slider(Row):
    low: Vec
    high: Vec
    share: float  # of the way from one to the other
    goal: float
    property: int


class TrackBinding(Row):
    """What a track must be told when rows move."""

    offset: Long  # as the track has it for row 0
    stride: int
    script: int  # these two are rows of `targets`
    owner: int
    property: int  # for a track that leaves the setting to its host


class Followed(Row):
    """A point of the thing that the camera follows."""

    position: Field
    target: int
    weight: float


class Pointer(Row):
    goal: Vec
    is_letting_go: bool  # once its grab has got there


class Framing(Row):
    center: Vec
    size: Vec  # of the part of the world that must be shown
    zoom: float
    previous: Vec  # the centre a step ago
    kept: float  # the share of its distance from the thing followed that is left after a step
    leash: float  # the most of that distance, as a share of the size


class Player(Row):
    request: Lanes[float]
    end: Long  # of the memory, which the host keeps up to date
    wanted_end: Long
    free: Long  # where the unused memory starts
    code: Lanes[Long]  # the address of each of `HOSTED`
    allocations: Rows[Allocation]
    stretches: Rows[Stretch]

    # The rows that all the rest refer to, which are renumbered or made `NONE` after a removal.
    # The first are the pointers' grabs.
    targets: Rows[TableRow]
    numbers: Rows[float]
    cells: Rows[Cell]
    properties: Rows[Property]
    edits: Rows[Edit]
    keys: Rows[Span]  # of `edits`
    cues: Rows[Cue]  # in the order that they happen
    sliders: Rows[Slider]
    bindings: Rows[TrackBinding]  # one for each track
    followed: Rows[Followed]
    pointers: Rows[Pointer]
    framing: Framing

    # How far the request in hand has got, since it starts again when an array has grown.
    next_cue: int
    edits_done: int
    steps_left: Long
    is_counted: bool
    is_in_cue: bool
    is_in_step: bool
    must_break: bool

    state: State
    drawing: Drawing
    canvas: Canvas
    hand: Hand
