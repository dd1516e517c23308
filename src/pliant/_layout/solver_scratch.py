"""The solver's working memory. All of it follows from the tables, so none of it is saved."""

from pliant._layout.plan import PlanTotals
from pliant._layout.rows import ColumnRow, Lanes, Long, Row, Rows, Vec, Wide, WideRow, WideVec
from pliant._layout.scheduler import Worker
from pliant._layout.span import Span

PINNED = 0
"""The group of the particles that the solver does not move."""
BLOCK = 256
"""Particles are shared out among threads in blocks of at most this many."""


class IntegratorState(Row):
    """A particle's integrator state."""

    velocity: Vec
    mean_velocity: Vec  # mean velocity over the last substep
    delta_v: Vec  # change of velocity over the last substep
    acceleration: Vec  # from outside forces, constant over the step
    mass: float


class EnergySums(Row):
    """Over groups that are limited as one. Velocities are times h, and energies doubled."""

    momentum: Vec
    mass: float
    energy: float
    allowed: float


class IntegratorGroup(ColumnRow):
    """Particles so stiffly joined that they must all use the same integrator."""

    h2: float  # square of the effective substep: force * h2 / mass is a displacement
    first_order_substeps: int  # first-order substeps still to take
    first_range: int
    leader: int  # the first of those whose energy is limited together with its own
    sums: EnergySums
    first_order: bool
    can_impact: bool  # holds a direct system or a limit, which can stop it dead
    has_slack_mesh: bool  # holds slack links in a mesh, some of which are always snapping taut
    swept: bool  # has links in batches, whose weights depend on `h2`
    tethered: bool  # linked to a pin
    teleported: bool
    had_friction: bool  # in this step
    held: bool  # by a grab that keeps still
    driven: bool  # by a motor
    inexact: bool  # its solve did not converge in this substep


class MeshChoice(ColumnRow):
    """Which solver the loops of links and the triangles of an integrator group go to."""

    loops: int  # twice the number of independent loops of links
    triangles: int
    stiffness: float  # the triangles' mean k h^2 / m
    load: float  # the worst in this step, as a share of what the sweeps bear
    mass: float
    mesh_points: int  # that lie on loops of links
    lightest: float  # of those
    carried: float  # the mass that is tied to the mesh or touches it
    stiff_links: bool
    slack_links: bool
    odd_corners: bool  # a triangle has a corner that is no plain particle
    strained: bool  # in this step, though it was solved directly
    beyond_direct: bool  # it has been so for too long
    tethered: bool
    tears: bool  # before it has stretched far
    too_dense: bool  # for the direct solver to pay
    overloaded: bool
    direct_links: bool
    direct_triangles: bool
    driven: bool  # by a grab or a moving pin
    can_go_direct: bool  # its links, if it is overloaded
    watch_links: bool  # they are swept unless it is overloaded
    watch_triangles: bool


class ParticleRange(Span, ColumnRow):
    """Consecutive particles of one group, within one block."""

    group: int
    next: int  # of the same group
    rigid: int  # the body that places them, or `NONE`
    first_order_substeps: int
    teleported: bool
    energy: float  # twice the kinetic, at the start of the step
    jolt: float  # sum of m |change of delta_v|^2
    smooth: float  # the same sum for smooth motion, to compare with


class LinkBatch(ColumnRow):
    """Links with no moving particle in common, one in each vector lane."""

    a: Lanes[int]
    b: Lanes[int]
    links: Lanes[int]
    length: Lanes[float]
    tension: Lanes[float]
    total: Lanes[float]  # tension, summed over the substeps; at the end, as it is reported
    weights: int
    count: int
    driven: bool  # a link's compliance changes from substep to substep


class LinkWeights(WideRow):
    """The rest of a batch. A mesh's batches mostly share these, which so stay in the cache."""

    mobility_a: Lanes[float]
    mobility_b: Lanes[float]
    compliance: Lanes[float]
    gain: Lanes[float]  # tension added for each unit of excess length
    floor: Lanes[float]  # the least tension: 0 if slack, else minus infinity


class Contact(Row):
    """Keeps particle `p` `distance` along `normal` from the point `t` of the way from a to b.

    Against the bounds, a and b are the spare particle, which lies at the origin.
    """

    p: int
    a: int
    b: int
    pair: int  # `NONE` against the bounds
    normal: Vec
    t: float
    distance: float
    friction: float
    adhesion: float  # the most that it can pull, as a multiplier
    depenetration_depth: float  # left out of the friction limit
    surface_motion: float  # along the tangent in this substep, as of a conveyor
    inv_mass_normal: float
    inv_mass_tangent: float
    normal_lambda: float  # the multipliers so far, as mass times distance
    tangent_lambda: float
    rigid: bool  # whether a rigid body is on either side


class AreaState(Row):
    """An area constraint."""

    members: Span
    group: int  # of those that move
    pressure: float


class ShapeState(Row):
    """A shape constraint."""

    members: Span
    group: int
    center: Vec  # of the rest shape
    mass: float
    inertia: float
    inverted: float  # how many of its triangles are inside out, in this substep
    flattened: int  # and how many are at their flattest
    inverted_substeps: int  # for how many substeps of this step some have been
    rigid: int  # its row of `rigids`, or `NONE`
    joints: int  # that can turn it
    overlaps: bool  # with itself
    moves: bool


class GrabState(Row):
    """A grab."""

    members: Span
    goal: Vec
    mass: float  # of everything that hangs from the point held
    stiffness: float
    in_system: bool


class Impact(Row):
    """A contact with restitution that may close in this substep."""

    contact: Contact
    restitution: float


class Claim(Row):
    """The last round of impacts that a particle or its rigid body was in, and their restitution."""

    restitution: float
    round: int


class Depenetration(Row):
    """The speed at which a contact with an allowed overlap should part, after the substep."""

    contact: Contact
    speed: float
    sideways: float  # the speed across the normal, if that too is to be kept
    whole: bool


class TriangleBatch(WideRow):
    """Triangles with no moving particle in common, one in each vector lane."""

    a: Lanes[int]
    b: Lanes[int]
    c: Lanes[int]
    triangles: Lanes[int]
    ab_x: Lanes[float]  # at rest
    ab_y: Lanes[float]
    ac_x: Lanes[float]
    ac_y: Lanes[float]
    shear_compliance: Lanes[float]
    bulk_compliance: Lanes[float]
    mobility_a: Lanes[float]
    mobility_b: Lanes[float]
    mobility_c: Lanes[float]
    shear: WideVec  # the multipliers
    pressure: Wide
    count: int


class AnchorState(Row):
    """An anchor of a soft body, or any pinned point of a rigid one."""

    members: Span
    rigid: int
    row: int  # of two that pin it in a direct system, or `NONE`
    arm: Vec  # if it is on a rigid body
    force: Vec  # of a pin on its swept body, in this substep
    particle: int
    inv_mass: float
    followed: Vec  # where its body last put it


class ConstraintEdge(Row):
    """Two particles of one constraint."""

    p: int
    q: int


class Vertex(ColumnRow):
    """A particle's place in the link graph, while planning."""

    edges: Span
    degree: int
    colors: Long  # a bit for each stage that its springs are in
    stage: int  # the first that its next rigid link can go in
    root: int  # its parent in the union-find forest
    peeled: bool
    in_area: bool
    overloaded: bool
    direct: bool
    valence: int  # its direct links to other moving particles
    component: int


class SolverScratch(Row):
    x: Rows[Vec]  # positions being solved: particles, obstacles' points, and one spare row
    start: Rows[Vec]  # and where they were at the start of the substep
    w: Rows[float]  # inverse masses
    radius: Rows[float]
    motion: Rows[IntegratorState]
    group_of: Rows[int]
    rigid_of: Rows[int]  # the rigid body that moves it
    shape_of: Rows[int]  # the soft shape that it is in
    wall_push: Rows[Vec]  # from the bounds, summed over the step
    groups: Rows[IntegratorGroup]
    mesh_choices: Rows[MeshChoice]  # for each group
    watched_links: Rows[int]
    ranges: Rows[ParticleRange]
    blocks: Rows[Span]  # of ranges
    link_batches: Rows[LinkBatch]
    link_weights: Rows[LinkWeights]
    weights_users: Rows[int]  # for each of those, its first batch
    patches: Rows[Span]  # of batches; no two of them share a particle
    area_states: Rows[AreaState]
    shape_states: Rows[ShapeState]
    triangle_batches: Rows[TriangleBatch]
    meshes: Rows[Span]  # of those; no two of them share a group
    triangle_stages: Rows[int]
    stage_slots: Rows[int]  # the next free lane of each stage
    anchors: Rows[AnchorState]
    grab_states: Rows[GrabState]
    paths: Rows[Span]
    impacts: Rows[Impact]
    claims: Rows[Claim]
    depenetrations: Rows[Depenetration]
    driven_links: Rows[int]  # links whose length or damping needs attention in each substep
    lane_of: Rows[int]
    constraint_edges: Rows[ConstraintEdge]
    vertices: Rows[Vertex]
    edges: Rows[int]
    uses: Rows[int]  # for each particle, a count of the constraints of some kind that it is in
    least_group: Rows[int]  # of the triangles from this one on
    workers: Rows[Worker]
    body_spans: Rows[Span]  # of particles, from each body's first to its last
    totals: PlanTotals
    earliest: int  # the first particle that the rows being cut into parts refer to
    h: float
    progress: float  # the share of the step done by the end of this substep
    fastest_impact: float  # in this substep
    round: int  # of impacts, counted through the step
    first_round: int  # of this substep
    stale_masses: bool
    any_teleported: bool  # some particle is fresh, and may break a constraint
    any_restitution: bool
    any_drag: bool  # some particle has its own
    any_snapping: bool  # some swept link is about to break
    any_inexact: bool  # some group's solve did not converge in this substep
    backward: bool  # the way that a sweep is going
    only_crushed: bool  # which shapes are being damped
    prestabilizing: bool
    may_retry: bool
    culprit: int  # the point that has diverged, or that is crowded
