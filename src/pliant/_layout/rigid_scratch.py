"""Working memory for rigid bodies, their contact manifolds, and joints."""

from pliant._layout.broad_phase import Aabb
from pliant._layout.rows import Lanes, Row, Rows, Vec, Wide, WideRow
from pliant._layout.solver_scratch import IntegratorState
from pliant._layout.span import Span
from pliant._layout.tables import Manifold


class RigidBody(Row):
    """A position and an angle. Its moves in a substep are in `travels` and `turns`."""

    center: Vec  # of mass, and `facing`, as its points were last placed
    facing: Vec  # the cosine and sine of its turn from the rest shape
    placed_travel: Vec  # the moves that those two hold
    placed_turn: float
    start: Vec  # its centre and facing at the start of the substep
    start_facing: Vec
    inv_mass: float  # these two are 0 if it cannot move
    inv_inertia: float
    mass: float
    inertia: float
    linear: IntegratorState
    angular: IntegratorState  # in the x of each vector
    extra_travel: Vec  # these two count toward its velocity, and not its position
    extra_turn: float
    reach: float  # how far a turn of one radian moves its surface; 0 for a disc
    skin: float  # the least radius of its particles
    margin: float  # how far it may move before its manifolds could lack a point
    drift: Vec  # these two from where its manifolds were made to where the gaps were last taken
    drift_turn: float
    points: Span  # of `rigid_points`: its members and anchors that are not pinned
    shape: int
    group: int
    range: int  # the first of its ranges of particles
    core: int  # the particle at its centre if it is a disc, or `NONE`
    island: int  # its parent in a union-find forest
    direct: bool  # its contacts go into a matrix, and not into manifolds


class RigidPoint(Row):
    arm: Vec  # from the centre of mass, in the rest shape
    particle: int


class RigidIsland(Aabb):
    """Bodies that may touch in this step, at the row of the first of them."""

    lightest: float
    heaviest: float
    smallest: float  # radius of gyration
    count: int  # of those that no link or joint has made direct
    wants_direct: bool


class Solid(Row):
    """Consecutive colliders of one rigid body, or one collider of an obstacle."""

    box: Aabb  # of its path through this substep, with its margin
    fat_box: Aabb  # for which its candidates were listed
    colliders: Span
    frame: int
    first_candidate: int  # of a sorted list


class SweptBox(Aabb):
    """A solid's fat box, with the axis of the sweep as x."""

    solid: int
    moves: bool


class Candidate(Row):
    """An earlier solid whose fat box meets this one's."""

    solid: int
    next: int


class ManifoldPoint(Row):
    """A contact on its way into a manifold."""

    point: Vec
    normal: Vec
    gap: float
    curvature_gap: float
    distance: float
    p: int
    q: int
    on_face: bool


class ManifoldState(Row):
    """One or two points at which frame `a` presses on frame `b`. Each `Vec` has a number for each.

    A lever is cross(arm, direction), and `normal` points toward `a`.
    """

    kept: Manifold
    other_levers: Vec
    gaps: Vec
    point0: Vec  # on the surface of `a`
    point1: Vec
    tangent_lever: float
    other_tangent_lever: float
    curvature_gap: float  # by how much the true gap at the start exceeds the linearised one
    impulse: float  # so far
    thickness: float  # of the two skins
    friction: float
    surface_motion: float  # of `b` along the tangent in a substep, if it is a conveyor
    a: int
    b: int
    p: int  # a point of each, or `NONE` for the bounds
    q: int
    count: int  # of its points; 0 for a sleeper's, or one that has been dropped
    on_face: bool  # its normal is an edge's, and not that between two corners


class ManifoldBatch(WideRow):
    """Manifolds with no moving body in common, one in each vector lane."""

    normal_x: Lanes[float]
    normal_y: Lanes[float]
    lever_a0: Lanes[float]
    lever_a1: Lanes[float]
    lever_b0: Lanes[float]
    lever_b1: Lanes[float]
    tangent_lever_a: Lanes[float]
    tangent_lever_b: Lanes[float]
    first_gap0: Lanes[float]  # where it was linearised
    first_gap1: Lanes[float]
    curvature_gap: Lanes[float]
    thickness: Lanes[float]
    friction: Lanes[float]
    surface_motion: Lanes[float]
    inv_mass_a: Lanes[float]
    inv_mass_b: Lanes[float]
    inv_inertia_a: Lanes[float]
    inv_inertia_b: Lanes[float]
    lambda0: Lanes[float]
    lambda1: Lanes[float]
    tangent_lambda: Lanes[float]
    gap0: Lanes[float]  # at the start of the substep
    gap1: Lanes[float]
    total: Lanes[float]  # both normal multipliers, summed over the substeps
    k00: Wide  # the inverse effective mass
    k01: Wide
    k11: Wide
    inverse00: Wide  # the first row of its inverse, with the leak
    inverse01: Wide
    mass0: Wide  # of each row alone
    mass1: Wide
    tangent_mass: Wide
    most_kept: Wide  # of the normal multipliers, for the next substep's warm start
    a: Lanes[int]
    b: Lanes[int]
    manifolds: Lanes[int]
    count: int
    pressed: int  # a bit for each lane


class ManifoldTouch(Row):
    """What a manifold did while it lasted, for the events."""

    point: Vec
    normal: Vec
    impulse: float
    p: int
    q: int


class JointSide(Row):
    """How one side of a joint turns."""

    facing: Vec  # unless it is a rigid body that moves
    center: Vec  # of a soft body
    share: float  # of its inertia, for this joint
    shape: int
    rigid: int
    node: int  # of its turn, or `NONE` if it cannot be turned


class JointState(Row):
    a: JointSide
    b: JointSide
    origin: Vec  # the point of side b, if that is an obstacle or the world
    force: Vec  # on side a, in the last substep
    total: Vec  # and summed over the step
    angle: float  # these two at the start of the substep
    offset: float  # along the axis
    rate: float  # of its sprung coordinate, over the last substep
    target: float  # of its motor
    size: float  # the length by which a turn is compared with a move
    pin: int  # the row of `anchors` that holds it to an obstacle or the world, or `NONE`
    mover: int  # any particle of it that has a node, or `NONE`
    component: int
    row: int  # the first of its rows
    used_rows: int  # a bit for each that is in the present linearisation


class RigidScratch(Row):
    """A frame is whatever a manifold can press on: each rigid body, each obstacle, the bounds."""

    rigids: Rows[RigidBody]
    rigid_points: Rows[RigidPoint]
    rigid_islands: Rows[RigidIsland]
    frame_of: Rows[int]  # for each point; unlike `rigid_of`, for a sleeper too
    arms: Rows[Vec]  # for each particle of a rigid body
    travels: Rows[Vec]  # of each frame, in this substep
    turns: Rows[Vec]  # the same in x, and in y the drift of its angle
    drifts: Rows[Vec]  # from the poses at which the gaps were taken to the start of the substep
    restless: Rows[bool]  # it may have moved far enough for a point to cross an edge
    stale: Rows[bool]  # its manifolds are being made again
    sunk: Rows[bool]  # one of its manifolds is deep in the skins
    next_batch: Rows[int]  # the first that its next manifold can go in
    solids: Rows[Solid]
    edge_boxes: Rows[Aabb]  # for each collider of a solid, as its `box`
    swept_boxes: Rows[SweptBox]
    candidates: Rows[Candidate]
    manifold_states: Rows[ManifoldState]
    manifold_batches: Rows[ManifoldBatch]
    manifold_touches: Rows[ManifoldTouch]
    manifold_pairs: Rows[int]  # the pairs that manifolds stand in for
    kept_manifolds: Rows[Manifold]
    first_kept: Rows[int]  # for each particle, its first row of those
    next_kept: Rows[int]
    joint_states: Rows[JointState]
    direct_joints: Rows[int]  # by component
    any_swept: bool  # a swept constraint may move a point of a rigid body
    only_solids: bool  # the world holds nothing but free rigid bodies and obstacles
    manifolds_only: bool  # this step has no pairs
    needs_pairs: bool  # but cannot do without them
    manifolds_changed: bool
