"""What the host tells the drawing kernels about styles, presets and pictures.

These tables change only with the world's topology or its styles. In them, a colour, a length or a
flag that is left to the default is `NONE`.
"""

from pliant._layout.rows import Long, Row, Rows, Vec
from pliant._layout.shapes import Rgba
from pliant._layout.span import Span

DISC, SQUARE, RING, DIAMOND, TRIANGLE, CHEVRON, NO_SHAPE, GLEAM, FIN, JAW, CAP = range(11)
"""A style's shapes, and then the other fixed figures."""
PLAIN_BODY, BLOB, JELLY, RIGID, ROPE = range(5)
SOLID_PART, RING_PART, GLOW_PART, STRIPE_PART = range(4)
SPECKLES = 251
MOST_ROUNDS = 3
"""Of corner cutting."""
TOE = 1.5
"""The length of a toe, in widths of the foot."""
FAN = 0.16
"""How far apart the tips of a streamer's outermost locks lie, as a share of their length."""


class Look(Row):
    """A style."""

    color: Rgba
    edge: Rgba
    edge_width: float
    width: float
    size: float
    force_scale: float
    aspect: float  # its picture's height over its width
    eyes: float
    smile: float  # below -1 if it has no mouth
    eyes_at: Vec
    shape: int
    by_mass: int
    by_force: int
    visible: int
    texture: int
    repeating_texture: int


class BodyLook(Row):
    kind: int
    color: Rgba  # unless its style has one
    markings: int  # a row of `marking_sets`
    frame: int  # where its picture's top left, top right and bottom left are among `forms`


class Patch(Row):
    """A marking on a rigid body."""

    form: Span
    shade: float  # how much lighter than the body it is; or darker, if negative


class MarkingSet(Row):
    """Its forms are in the frame in which one particle is (0, 0) and another is (1, 0)."""

    patches: Span
    origin: Long  # the ids of those two
    unit: Long


class SkinPoint(Row):
    uv: Vec
    rest: Vec  # on an obstacle: from its position, at angle 0


class RimPoint(Row):
    """`hem` and `normal` are in terms of the sides to `one` and `other`, so they deform."""

    point: int
    after: int  # the next along its ring, counting among the skin's rim
    one: int  # the other two corners of a triangle there
    other: int
    hem: Vec  # from the rim to the border of the picture
    normal: Vec  # a unit further out


class Skin(Row):
    """A picture on the mesh of a body or an obstacle. Its indices count among its `points`."""

    particles: Span  # of `particle_ids`: those that carry it
    points: Span
    corners: Span
    rim: Span
    pieces: int  # on a blob, the points to each particle, which its centre follows; otherwise 0
    texture: int
    cutout: bool  # its picture has a soft edge of its own


class SkinnedBody(Row):
    body: int
    skin: int


class ObstacleLook(Row):
    rounded: Span  # of `forms`: a solid's outline grown by its radius, if it has one
    skin: int


class Part(Row):
    """A marking or a pair of limbs of an animal. Its preset's keys have the same names."""

    shape: int
    color: Rgba
    shade: float
    opacity: float
    texture: int
    places: Span  # of `numbers`: where it is on the spine, in joints; for legs, which they are
    widths: Span  # of `numbers`: a profile along it
    form: int  # of `figures`: it, and then it after each round of smoothing; NONE for an ellipse
    bend: float  # the greatest second difference of its form
    size: Vec
    offset: Vec
    turn: Vec
    throb: Vec
    flap: float
    edge: float
    rise: float
    knee: float  # how far along a straight leg its knee is
    shift: Vec  # a walker's `offset`, which turns round with it
    depth: float
    toe: float
    toes: int
    mirror: bool
    under: bool
    fit: bool


class Anatomy(Row):
    """A preset, laid out on a spine of some length."""

    parts: Span
    legs: Span  # of `parts`
    color: Rgba
    opacity: float
    edge: float
    reach: float  # in sizes: no less than the furthest from its spine that any of it is drawn


class CreatureLook(Row):
    creature: int
    anatomy: int


class StreamerLook(Row):
    mount: int
    widths: Span  # of `numbers`
    color: Rgba
    shade: float
    opacity: float
    edge: float
    reach: float  # in lengths
    locks: int
    flat: bool


class SceneryPiece(Row):
    """A shape, a picture or one colour of a gradient."""

    form: Span  # of a picture: its corners, in the order of reading
    left: float  # how far it reaches along x
    right: float
    radius: float
    color: Rgba
    texture: int
    closed: bool


class SceneryLook(Row):
    id: Long
    pieces: Span
    left: float  # of those, from its position
    right: float
    # The rest are for shadows, and have the names of the arguments of `add_shadows`.
    color: Rgba
    softness: float
    offset: Vec
    floor: float
    slant: Vec
    on_floor: bool


class Looks(Row):
    looks: Rows[Look]  # one for each of the store's styles
    # These are written anew after an edit.
    body_looks: Rows[BodyLook]  # the first is for what has no body
    skinned_bodies: Rows[SkinnedBody]  # this and the next two are in the order of drawing
    creature_looks: Rows[CreatureLook]
    streamer_looks: Rows[StreamerLook]
    walker_looks: Rows[int]  # the anatomy of each walker
    obstacle_looks: Rows[ObstacleLook]
    follower_colors: Rows[Rgba]
    scenery_looks: Rows[SceneryLook]
    # These are only added to, and are shared by the things that look alike.
    figures: Rows[Span]  # of `forms`, from `DISC` to `CAP`, and then parts'
    speckles: Rows[float]  # from 0 to 1: how much darker a grain is
    forms: Rows[Vec]
    numbers: Rows[float]
    patches: Rows[Patch]
    marking_sets: Rows[MarkingSet]
    skins: Rows[Skin]
    skin_points: Rows[SkinPoint]
    skin_corners: Rows[int]
    rim_points: Rows[RimPoint]
    particle_ids: Rows[Long]
    anatomies: Rows[Anatomy]
    parts: Rows[Part]
    scenery_pieces: Rows[SceneryPiece]
