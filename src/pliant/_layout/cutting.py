"""What the kernel that cuts a jelly reads and writes.

It works on a copy of the jelly's mesh, as half-edges. Those of triangle t are 3t, 3t + 1 and
3t + 2, in order round it. Lengths in that copy are in units of the mesh's spacing.
"""

from pliant._layout.rows import Long, Row, Rows, Vec

NO_ROOM = -1
"""In place of a number of pieces: grow the arrays, and call again."""


class Vertex(Row):
    rest: Vec
    position: Vec  # in the world's units, as the velocity is
    velocity: Vec
    height: float  # from the knife's line, as it lies now
    along: float  # that line, from the knife's start
    fresh: bool  # the cut has made or doubled it
    near: bool  # a fresh vertex, or a neighbour of one
    mark: int  # for the pass in hand


class HalfEdge(Row):
    vertex: int  # where it starts; `NONE` if its triangle is gone
    twin: int  # the same edge the other way; `NONE` on the boundary
    piece: int


class Piece(Row):
    """Triangles that hold together."""

    area: float
    boundary: int  # the first of its half-edges that have no twin; `listed` links the rest
    rank: int  # by area, from 0 for the largest; `NONE` for a crumb, which is dropped
    vertices: int  # how many; then where its next row goes
    triangles: int
    flowed: bool  # its shape at rest is as it lies now


class NewParticle(Row):
    position: Vec
    velocity: Vec
    rest_position: Vec
    shape_rest: Vec  # its place in the shape that its triangles have at rest
    mass: float
    piece: int  # by rank, here and below


class NewTriangle(Row):
    ab: Vec
    ac: Vec
    a: int
    b: int
    c: int
    piece: int


class RingMember(Row):
    ring: int
    particle: int


class Cutting(Row):
    state: Long  # the address of the world's `State`
    body: Long
    start: Vec  # of the knife
    end: Vec
    spacing: float
    plastic: bool

    origin: Vec  # of the vertices' rest places
    momentum: Vec
    mass: float
    vertex_of: Rows[int]  # for each of the world's particles
    vertices: Rows[Vertex]
    edges: Rows[HalfEdge]
    seam: Rows[int]  # pairs of half-edges that were twins
    listed: Rows[int]  # half-edges or vertices, for the pass in hand
    pieces: Rows[Piece]

    density: float  # of the new triangles, in their shapes at rest
    particles: Rows[NewParticle]
    triangles: Rows[NewTriangle]
    rings: Rows[int]  # the piece of each
    ring_members: Rows[RingMember]
