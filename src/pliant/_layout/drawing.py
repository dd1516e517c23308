"""The record that `build_shapes` is given: a world, a view of it, and working memory."""

from pliant._layout.looks import Look, Looks
from pliant._layout.rows import Long, Row, Rows, Single, Vec
from pliant._layout.shapes import Rgba, ShapeList
from pliant._layout.span import Span

BACKDROP, OBSTACLES, THINGS = 1, 2, 4
"""The layers that can be asked for."""
NOMINAL_DIAGONAL = 1000
"""Pixels across the picture for which the default look's sizes are given."""
HIDDEN, SPINDLE, BAND, LINE, SPRING = range(5)
"""How a link is drawn."""


class DrawnWalker(Row):
    joints: Span
    limbs: Span


class DrawnParticle(Row):
    position: Vec  # in pixels, like all that is drawn
    radius: float
    color: Rgba  # in the sheet in hand
    facing: float  # the sum over its faces there
    vertex: int
    is_bead: bool  # drawn whatever its thickness
    pinned: bool
    body: int


class ParticleIndex(Row):
    next: int  # of its body
    first_side: int  # of those of which it is the lower end
    faces: int  # in the sheet in hand
    host: int  # the body that an anchor is on
    turns: bool  # it is the anchor of a hinge
    rides: bool  # it is the anchor of a joint to another body


class DrawnBody(Row):
    """`first_` fields start lists that go on by the `next` of each row."""

    style: int
    color: Rgba
    gauge: float  # half the thickness of its lines: the radius of its thinnest particle
    girth: float  # of a closed body: twice its area over its perimeter
    winding: float  # the sign of its outer ring's area
    first_particle: int
    first_link: int
    first_face: int
    first_outline: int
    particles: int
    sheet_points: Span
    sides: Span
    is_above: bool  # it is drawn over the body that it is joined to
    is_wheel: bool
    has_details: bool  # it is in the tier in hand, in sight, and wears no picture


class DrawnLink(Row):
    link: int
    role: int
    color: Rgba
    is_pending: bool  # its colour waits for the forces in all the links that cannot break


class DrawnFace(Row):
    next: int
    upright: bool  # it is not turned over
    rest_area: float  # doubled and signed


class Side(Row):
    """Of one or two faces, or of an outline."""

    a: int
    b: int  # the greater
    one: int  # the faces on either hand; the same one twice at a border
    other: int
    next: int


class SheetPoint(Row):
    particle: int
    share: float  # one over the number of faces at it
    pleat: float  # the slope that the sheet would take there if gathered
    uv: Vec


class DrawnOutline(Row):
    members: Span
    next: int


class DrawnObstacle(Row):
    points: Span
    low: Vec  # the box round its points, at angle 0
    high: Vec


class DrawnCreature(Row):
    spine: Span
    legs: Span
    color: Rgba


class DrawnPart(Row):
    """Of a follower."""

    position: Vec
    way: Vec
    radius: float
    color: Rgba
    limb_color: Rgba
    role: int
    depth: int  # the parts ahead of it
    behind: int  # and in the longest line behind it
    heir: int  # the part that goes on with its limb


class Mark(Row):
    """A particle or a part that is to be drawn in its style's shape."""

    center: Vec
    way: Vec  # of its +x
    radius: float
    color: Rgba
    style: int
    inherited: int  # the style under that
    shape: int
    speckle: float
    nailed: bool  # it has the dark centre of a pin


class PathPoint(Row):
    position: Vec
    way: Vec  # forward along a line, or outward from a ring
    radius: float
    curved: float  # 0 at a corner, and otherwise 1
    u: float  # of a texture along it; on a spine, the distance from the head
    bones: float  # on a spine: those ahead of it, of which one that is opening counts in part


class Pose(Row):
    """Of the creature in hand."""

    joints: int
    size: float
    phase: float  # of its cycle, in radians
    color: Rgba
    # These two are zero except while a creature that has grown is in hand.
    fatness: float  # its girth, less 1
    is_opening: bool  # some new bones are still short


class DrawnLiquid(Row):
    """Liquids that mix and have the same edge are drawn as one layer, in the first one's row."""

    layer: int  # that row, or NONE if it is hidden
    count: int  # of its particles that are in the field
    color: Rgba  # their mean
    is_dyed: bool  # they differ in colour
    spot: Vec  # where it is lightest
    reach: float


class Splat(Row):
    """A particle of liquid that may be in sight. It is in the world's units."""

    position: Vec
    trail: Vec  # from there to the end of its streak
    weight: float  # in the field
    color: Rgba
    layer: int
    is_joined: bool  # its streak reaches the next particle of a jet


class FieldNode(Row):
    """A point of the grid on which liquids are splatted. Lengths on the grid are in cells."""

    color: Rgba
    fullness: Single  # 1 within a liquid
    own: Single  # the part of that from the layer in hand
    most: Single  # from any one layer
    second: Single
    wall_gap: Single  # to the nearest solid at which the liquid stops
    body_gap: Single  # to the nearest that it is drawn across
    wall: int  # those two, or NONE
    body: int
    layer: int  # that has the most here, or NONE in the air
    winding: int  # its change from the node before, for the outlines of bodies
    traced: int  # a bit for each of the four ways in which a contour has passed it


class FieldDye(Row):
    """Sums of the channels of colours, weighted as `own` is."""

    red: Single
    green: Single
    blue: Single
    alpha: Single


class FieldSolid(Row):
    """A capsule on the grid."""

    a: Vec
    b: Vec
    radius: float


class ContourPoint(Row):
    """Where a contour crosses from a node of its layer to another. It is on the grid."""

    position: Vec
    crossing: Vec  # before smoothing
    smoothed: Vec
    normal: Vec  # of the wall that it has been moved on to, or zero
    slack: float  # how far smoothing may move it
    before: int
    after: int
    ring: int
    node: int
    beyond: int  # the other node
    way: int  # from the one to the other
    is_inner: bool  # another layer lies beyond it
    is_bare: bool  # air does


class Contour(Row):
    points: Span
    layer: int
    outer: int  # the ring that it is a hole in, or itself
    next: int  # hole of that ring


class Field(Row):
    origin: Vec  # in cells: where its first node is in the world
    cell: float
    width: int
    height: int


class ShadowNode(Row):
    shade: Single
    winding: int  # its change from the node before
    vertex: int


class FacePose(Row):
    """The one in hand. A point z of it is drawn at `center + size (a z + b conj(z))`."""

    center: Vec
    size: float
    a: Vec
    b: Vec


class DrawingScratch(Row):
    # These follow from the tables, and are made again when `stale`.
    particle_index: Rows[ParticleIndex]
    next_links: Rows[int]  # of the same body
    links: Rows[DrawnLink]  # those that may be seen
    faces: Rows[DrawnFace]
    sides: Rows[Side]
    sheet_points: Rows[SheetPoint]
    outlines: Rows[DrawnOutline]
    curved: Rows[bool]  # for each member of an outline
    shape_members: Rows[Span]
    obstacles: Rows[DrawnObstacle]
    creatures: Rows[DrawnCreature]
    walkers: Rows[DrawnWalker]
    bodies: Rows[DrawnBody]  # the first is for what has no body
    # These are for one frame.
    particles: Rows[DrawnParticle]
    follower_parts: Rows[DrawnPart]
    marks: Rows[Mark]
    forces: Rows[float]
    roles: Rows[int]  # of the links of ropes that wear pictures
    path: Rows[PathPoint]  # this and the next have room for the longest line in the world
    spine: Rows[PathPoint]
    liquids: Rows[DrawnLiquid]
    splats: Rows[Splat]
    nodes: Rows[FieldNode]  # row by row
    dyes: Rows[FieldDye]  # for each node, if a layer is dyed
    crossings: Rows[int]  # four for each node: its contour points, where they are `traced`
    solids: Rows[FieldSolid]
    contour_points: Rows[ContourPoint]
    contours: Rows[Contour]
    shadow_nodes: Rows[ShadowNode]  # row by row


class Viewport(Row):
    center: Vec  # the point of the world at `middle`
    middle: Vec
    low: Vec  # the picture's corners; some of what is outside is left out
    high: Vec
    scale: float  # pixels in a unit of the world
    dot: float  # the size in pixels of the default look's finest detail
    flip: float  # -1 if +y is drawn upward, and otherwise 1
    background: Rgba  # or NONE
    beyond: Rgba  # the background outside the bounds
    ink: Rgba  # of links, springs and pins
    stone: Rgba  # of obstacles
    contrast: float  # 1 if lighter stands out from the background, -1 if darker; 0 if unknown
    layers: int


class Drawing(Looks, DrawingScratch):
    state: Long  # the address of the world's `State`, which is only read
    stale: bool  # the topology or the styles have changed since the last call
    viewport: Viewport
    out: ShapeList
    lag: float  # how far back toward the previous positions things are drawn
    merged: Look
    pose: Pose
    field: Field
    shadow_grid: Field  # in the picture, and not in the world
    face: FacePose
