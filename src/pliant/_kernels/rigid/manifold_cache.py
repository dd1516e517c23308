"""Warm starting: each old force goes to the nearest new point of the same two things.

The forces are kept in a table, so that a rewind is exact and a pile wakes as it went to sleep.
"""

from math import inf

from pliant._compiler.lang import append, inline, kernel, resize, vec
from pliant._kernels.collision.aabb import NEAR
from pliant._kernels.collision.obstacles import step_moves
from pliant._kernels.maths import cross, dot
from pliant._kernels.rigid.solids import is_body
from pliant._layout.rigid_scratch import ManifoldState
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import Manifold

SAME_NORMAL = 0.9
SAME_LEVER = 0.25
"""As a share of the body's reach."""


@inline
def copy_manifold(source: Manifold, into: Manifold) -> None:
    into.particle, into.other, into.obstacle = source.particle, source.other, source.obstacle
    into.normal, into.levers = source.normal, source.levers
    into.forces, into.friction_force = source.forces, source.friction_force


@kernel
def load_manifolds(s: State) -> None:
    if resize(s.kept_manifolds, len(s.manifolds)):
        for k in range(len(s.manifolds)):
            copy_manifold(s.manifolds[k], s.kept_manifolds[k])


@kernel
def index_kept(s: State) -> bool:
    """List the rows of each particle. False if there is no room."""
    if not resize(s.next_kept, len(s.kept_manifolds)):
        return False
    for k in range(len(s.kept_manifolds)):
        s.first_kept[s.kept_manifolds[k].particle] = NONE
    for k in range(len(s.kept_manifolds)):
        p = s.kept_manifolds[k].particle
        s.next_kept[k], s.first_kept[p] = s.first_kept[p], k
    return True


@inline
def _first_member(s: State, k: int) -> int:
    return s.shape_members[s.shape_states[s.rigids[k].shape].members.first].particle


@inline
def _center_of(s: State, frame: int) -> Vec:
    if is_body(s, frame):
        return s.rigids[frame].center
    if frame == len(s.travels) - 1:
        return vec(0.0, 0.0)
    obstacle = s.obstacles[frame - len(s.rigids)]
    return obstacle.position + step_moves(s, obstacle)[0] * s.progress


@inline
def _find_levers(s: State, m: ManifoldState) -> None:
    kept, normal, on_body = m.kept, m.kept.normal, is_body(s, m.b)
    kept.particle, kept.other = _first_member(s, m.a), _first_member(s, m.b) if on_body else NONE
    kept.obstacle = NONE if on_body or m.q == NONE else m.b - len(s.rigids)
    kept.forces, kept.friction_force = vec(0.0, 0.0), 0.0
    own, other = s.rigids[m.a].center, _center_of(s, m.b)
    kept.levers = vec(cross(m.point0 - own, normal), cross(m.point1 - own, normal))
    m.other_levers = vec(cross(m.point0 - other, normal), cross(m.point1 - other, normal))
    deepest = m.point0 if m.gaps.x <= m.gaps.y else m.point1
    m.tangent_lever = dot(deepest - own, normal)
    m.other_tangent_lever = dot(deepest - other, normal) - min(m.gaps.x, m.gaps.y)


@inline
def _hand_on(s: State, first: int, old: Manifold, lever: float, force: float, share: float) -> bool:
    body = s.rigids[s.manifold_states[first].a]
    best, second, least = NONE, False, SAME_LEVER * body.reach if body.reach > 0.0 else inf
    for k in range(first, len(s.manifold_states) if force > 0.0 else 0):
        m = s.manifold_states[k]
        alike = dot(m.kept.normal, old.normal)
        for i in range(m.count if alike > SAME_NORMAL else 0):
            apart = abs((m.kept.levers.y if i == 1 else m.kept.levers.x) - lever)
            apart += (1.0 - alike) * body.skin
            if apart < least:
                best, second, least = k, i == 1, apart
    if best != NONE:
        new = s.manifold_states[best].kept
        new.forces += vec(0.0, force) if second else vec(force, 0.0)
        new.friction_force += old.friction_force * share
    return best != NONE


@kernel
def finish_manifolds(s: State, first: int) -> None:
    """Give the manifolds from `first` on, which are of the same two things, levers and forces."""
    if first >= len(s.manifold_states):
        return
    for k in range(first, len(s.manifold_states)):
        _find_levers(s, s.manifold_states[k])
    key = s.manifold_states[first].kept
    k = s.first_kept[key.particle]
    if not 0 <= k < len(s.kept_manifolds) or s.kept_manifolds[k].particle != key.particle:
        return  # what an earlier step left there
    while k != NONE:
        old, k = s.kept_manifolds[k], s.next_kept[k]
        if old.other == key.other and old.obstacle == key.obstacle:
            forces, total = old.forces, old.forces.x + old.forces.y
            taken = _hand_on(s, first, old, old.levers.x, forces.x, forces.x / total)
            taken |= _hand_on(s, first, old, old.levers.y, forces.y, forces.y / total)
            old.forces = vec(0.0, 0.0) if taken else forces


@kernel
def keep_sleepers(s: State) -> None:
    """Their manifolds are not looked for, and are carried along with no points."""
    for k in range(len(s.kept_manifolds) if s.contact_totals.any_sleeper else 0):
        old = s.kept_manifolds[k]
        if s.points[old.particle].asleep and (old.other == NONE or s.points[old.other].asleep):
            m = s.manifold_states[append(s.manifold_states)]
            copy_manifold(old, m.kept)
            m.count, m.impulse = 0, 0.0


@inline
def _retire(s: State, m: ManifoldState, near: bool) -> None:
    """Keep its forces, and note its touch."""
    if m.kept.forces.x + m.kept.forces.y > 0.0:
        copy_manifold(m.kept, s.kept_manifolds[append(s.kept_manifolds)])
    if m.impulse > 0.0 or near:
        touch = s.manifold_touches[append(s.manifold_touches)]
        touch.p, touch.q, touch.impulse, touch.normal = m.p, m.q, m.impulse, m.kept.normal
        touch.point = m.point0 if m.kept.forces.x >= m.kept.forces.y else m.point1
    m.count, m.impulse, m.kept.forces = 0, 0.0, vec(0.0, 0.0)


@kernel
def drop_stale(s: State) -> None:
    """The rest have their gaps carried on to the predicted poses, as new ones will have."""
    resize(s.kept_manifolds, 0)
    for k in range(len(s.manifold_states)):
        m = s.manifold_states[k]
        if m.count > 0 and (s.stale[m.a] or s.stale[m.b]):
            _retire(s, m, False)
        elif m.count > 0:
            opened = dot(m.kept.normal, s.travels[m.a] - s.travels[m.b])
            turned = m.kept.levers * s.turns[m.a].x - m.other_levers * s.turns[m.b].x
            m.gaps += vec(opened, opened) + turned


@kernel
def keep_all(s: State) -> None:
    resize(s.kept_manifolds, 0)
    for k in range(len(s.manifold_states)):
        m = s.manifold_states[k]
        _retire(s, m, m.count > 0 and min(m.gaps.x, m.gaps.y) <= NEAR * m.thickness)
