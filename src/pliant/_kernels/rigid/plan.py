"""Makes a rigid body of each shape of infinite frequency, with its mass and its points."""

from math import inf, sqrt

from pliant._compiler.lang import append, indices, inline, kernel, resize, vec
from pliant._kernels.maths import TINY, dot, norm
from pliant._layout.plan import Part
from pliant._layout.rigid_scratch import RigidBody
from pliant._layout.rows import NONE, Vec
from pliant._layout.solver_scratch import AnchorState, ShapeState
from pliant._layout.state import State
from pliant._layout.tables import LEAST_DISC_CORNERS, REGULAR


@inline
def _is_stiff(s: State, shape: int) -> bool:
    return s.shapes[shape].frequency == inf and not s.shapes[shape].scales


@kernel
def _add_body(s: State, shape: int) -> None:
    k, members = append(s.rigids), s.shape_states[shape].members
    body, moment, awake = s.rigids[k], vec(0.0, 0.0), False
    s.shape_states[shape].rigid, body.shape, body.core = k, shape, NONE
    body.mass, body.inertia, body.reach, body.skin, body.points.end = 0.0, TINY, 0.0, inf, 0
    for i in range(members.first, members.end):
        particle = s.particles[s.shape_members[i].particle]
        body.mass += particle.mass
        moment += s.shape_members[i].rest * particle.mass
    for i in range(members.first, members.end):
        p, arm = s.shape_members[i].particle, s.shape_members[i].rest - moment / body.mass
        body.inertia += s.particles[p].mass * dot(arm, arm)
        body.reach, body.skin = max(body.reach, norm(arm)), min(body.skin, s.radius[p])
        s.frame_of[p], s.arms[p], s.shape_of[p] = k, arm, NONE
        if s.w[p] > 0.0:
            s.rigid_of[p], awake = k, True
    body.inv_mass = 1.0 / body.mass if awake else 0.0
    body.inv_inertia = 1.0 / body.inertia if awake and not s.shapes[shape].upright else 0.0


@kernel
def find_rigid_bodies(s: State, part: Part) -> None:
    """Shapes that share a particle are left to shape matching."""
    part.rigids.first = len(s.rigids)
    for i in indices(part.shape_members):
        s.uses[s.shape_members[i].particle] = 0
    for i in indices(part.shape_members):
        p = s.shape_members[i].particle
        s.uses[p] += _is_stiff(s, s.shape_members[i].owner) + s.particles[p].anchor
    for shape in indices(part.shapes):
        members = s.shape_states[shape].members
        rigid = _is_stiff(s, shape) and members.end > members.first
        for i in range(members.first, members.end if rigid else 0):
            rigid &= s.uses[s.shape_members[i].particle] == 1
        s.shape_states[shape].rigid = NONE
        if rigid:
            _add_body(s, shape)
    part.rigids.end = len(s.rigids)


@kernel
def _host_of(s: State, anchor: AnchorState) -> tuple[int, Vec]:
    """The rigid body that all its members are in, or `NONE`, and its arm there."""
    k, arm = s.frame_of[s.anchor_members[anchor.members.first].particle], vec(0.0, 0.0)
    for i in range(anchor.members.first, anchor.members.end):
        member = s.anchor_members[i]
        if k == NONE or s.frame_of[member.particle] != k or s.rigids[k].inv_mass == 0.0:
            return NONE, arm
        arm += s.arms[member.particle] * member.weight
    return k, arm


@inline
def _add_pin(s: State, p: int, k: int, arm: Vec) -> None:
    pin = s.anchors[append(s.anchors)]
    pin.particle, pin.rigid, pin.arm, pin.inv_mass = p, k, arm, 0.0
    pin.members.first = pin.members.end = 0


@kernel
def _adopt_anchors(s: State, part: Part) -> None:
    """An anchor of a rigid body is one of its points, or one of its pins."""
    kept = s.totals.anchors
    for i in range(s.totals.anchors, len(s.anchors)):
        anchor, into = s.anchors[i], s.anchors[kept]
        (k, arm), p = _host_of(s, anchor), anchor.particle
        if k != NONE and s.w[p] > 0.0:
            s.rigid_of[p], s.arms[p] = k, arm
            continue
        into.members.first, into.members.end = anchor.members.first, anchor.members.end
        into.particle, into.inv_mass, into.rigid, into.arm = p, anchor.inv_mass, k, arm
        kept += 1
    resize(s.anchors, kept)
    for i in indices(part.shape_members):
        p, k = s.shape_members[i].particle, s.shape_states[s.shape_members[i].owner].rigid
        if k != NONE and s.w[p] == 0.0 and s.rigids[k].inv_mass > 0.0:
            _add_pin(s, p, k, s.arms[p])


@kernel
def _disc_core(s: State, body: RigidBody, state: ShapeState) -> int:
    """The last member, if it is the centre of a regular polygon that the others outline."""
    first, last = state.members.first, state.members.end - 1
    core = s.shape_members[last].particle
    owner = s.particles[core].body
    if last - first < LEAST_DISC_CORNERS or body.skin == 0.0 or owner == NONE:
        return NONE
    side = norm(s.shape_members[last - 1].rest - s.shape_members[first].rest)
    error = norm(s.arms[core])
    for i in range(first, last):
        p, after = s.shape_members[i].particle, i + 1 if i + 1 < last else first
        error = max(error, abs(norm(s.arms[p]) - body.reach), abs(s.radius[p] - body.skin))
        error = max(error, abs(norm(s.shape_members[after].rest - s.shape_members[i].rest) - side))
        if s.uses[p] == 0:
            return NONE
    if error > REGULAR * body.reach:
        return NONE
    # The corners were drawn in by skin / cos(pi / n).
    s.radius[core] = body.reach + body.skin / sqrt(1.0 - (0.5 * side / body.reach) ** 2)
    body.reach = 0.0
    return core


@kernel
def list_rigid_points(s: State, part: Part) -> None:
    if part.rigids.first == part.rigids.end:
        return
    _adopt_anchors(s, part)
    for p in indices(part.particles):
        s.uses[p] = 0
        if s.rigid_of[p] != NONE:
            s.rigids[s.rigid_of[p]].points.end += 1
    for i in indices(part.outline_members):
        s.uses[s.outline_members[i].particle] = 1
    used = part.particles.first
    for k in indices(part.rigids):
        body = s.rigids[k]
        body.points.first, body.points.end, used = used, used, used + body.points.end
        body.core = _disc_core(s, body, s.shape_states[body.shape])
    for p in indices(part.particles):
        if s.rigid_of[p] != NONE:
            points = s.rigids[s.rigid_of[p]].points
            s.rigid_points[points.end].particle, s.rigid_points[points.end].arm = p, s.arms[p]
            points.end += 1
