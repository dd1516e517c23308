"""The liquid solver's working memory. Lengths are in spacings, from the solver's own origin."""

from pliant._layout.contact_scratch import ContactEvent
from pliant._layout.rows import Long, Row, Rows, Single, Vec
from pliant._layout.span import Span

WAKE, LOAD, PREPARE, SOLVE, CONFINE, COMMIT, SLEEP = range(7)
"""The stages for which the step calls the liquid's entry point."""


class Quad(Row):
    """Four numbers of a particle, which are fetched in one load."""

    x: Single
    y: Single
    z: Single
    w: Single


class LiquidCollider(Row):
    """A capsule near the liquid. `p` and `q` index the solver's points; the bounds have none."""

    p: int
    q: int
    outline: int  # the body's outline that it is an edge of, or NONE
    a: Vec  # at the start of the substep
    b: Vec
    next_a: Vec  # and at its end
    next_b: Vec
    radius: float
    outside: float  # of a closed ring's edge, the sign of cross(b - a, x - a) outside; otherwise 0
    solid_side: Vec  # of a one-way obstacle, or 0
    surface_speed: float
    wall_share: float  # of the density that a flat wall stands for
    layer: Long
    mask: Long
    can_move: bool


class NearCollider(Row):
    collider: int
    next: int  # of the same particle


class WallTouch(Row):
    """A surface that a particle is at or near, at the start of the substep."""

    collider: int
    t: float
    normal: Vec
    gap: float  # from the contact distance
    push: float  # the move that it gives the particle in this substep
    slope: float  # of the density that it stands for


class NearParticle(Row):
    """One that may meet a collider before the lists are made again."""

    particle: int
    first: int  # of `near_colliders`
    start: Vec
    nearest: WallTouch
    second: WallTouch  # the nearest that faces another way


class Seal(Row):
    """A piece of an outline that faces another surface across a narrow gap."""

    collider: int
    t: float
    normal: Vec
    sealed: float  # its length, in so far as no particle can get in
    jammed: float  # and in so far as a few layers can


class WetOutline(Row):
    edges: Span  # of `liquid_colliders`
    seals: Span
    is_wet: bool
    middle: Vec  # of its sealed gaps
    force: Vec  # the liquid's, as the sum of its particles' moves
    level: float  # of the highest particle on it, along gravity
    pressure: float  # the most at the mouth of a seal, as a move for each length
    most_pressure: float  # anywhere
    mass: float  # of the particle that has that


class LiquidSolver(Row):
    stage: int
    is_awake: bool
    is_still: bool
    is_full: bool
    is_mixed: bool  # the liquids differ
    is_dyed: bool  # the particles' colours do
    any_sensor: bool
    any_outside: bool  # `liquid_outside` is in use
    any_mover: bool
    count: int
    substep: int
    room: int  # for each particle's neighbours
    wanted_room: int  # for the next step
    spacing: float
    origin: Vec
    low: Vec  # the box round it, in the world
    high: Vec
    gravity: Vec
    damping: float  # the share of its velocity that a substep leaves
    corner: Vec  # of the grid
    columns: int
    rows: int
    ahead: float  # seconds to the middle of the substeps that the lists serve


class LiquidScratch(Row):
    # For each particle, in the order of the grid's cells:
    liquid_rows: Rows[int]  # in the table
    liquid_motion: Rows[Quad]  # position and velocity
    liquid_matter: Rows[Quad]  # inverse mass, viscosity, cohesion, and the most speed
    liquid_outside: Rows[Quad]  # acceleration besides gravity; and `push`
    liquid_walls: Rows[Quad]  # the gradient of the walls' density, and that density
    liquid_pressures: Rows[Quad]  # predicted position, pressure, and inverse mass
    liquid_changes: Rows[Quad]  # of velocity, |grad density|^2 and density; or a new colour
    liquid_spare: Rows[Quad]
    liquid_xs: Rows[Single]  # in the middle of the substeps that the lists serve
    liquid_ys: Rows[Single]
    liquid_cells: Rows[int]
    liquid_order: Rows[int]
    liquid_near: Rows[int]  # its row of `near_particles`, or NONE
    neighbours_of: Rows[int]
    neighbour_pulls: Rows[Single]  # |grad W| / r, for each step along a batch's lists
    neighbour_counts: Rows[int]  # the most of each batch
    cell_starts: Rows[int]
    lane_lists: Rows[int]  # for each mask, the numbers of its bits
    liquid_colliders: Rows[LiquidCollider]
    near_colliders: Rows[NearCollider]
    near_particles: Rows[NearParticle]
    seals: Rows[Seal]
    wet_outlines: Rows[WetOutline]
    colliders_beside: Rows[int]
    liquid_events: Rows[ContactEvent]
    liquid_counts: Rows[int]  # of each liquid's particles
    wet: Rows[bool]  # for each of the world's particles
    liquid: LiquidSolver
