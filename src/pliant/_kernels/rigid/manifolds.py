"""The narrow phase for solids: their contacts, gathered into manifolds of one or two points.

Each corner is measured against each edge near it, by the swept test, so an outline may be concave.
A contact counts only if its normal lies in the normal cones of the corners that it joins. Contacts
of two bodies with one normal share a manifold, which keeps the outermost two.
"""

from math import inf

from pliant._compiler.lang import append, inline, kernel, scratch, stage, vec
from pliant._kernels.collision.filter import radius_between
from pliant._kernels.collision.narrow_phase import measure
from pliant._kernels.collision.pairs import set_allowance
from pliant._kernels.contact.bounds import nearer_wall
from pliant._kernels.contact.setup import mix_friction
from pliant._kernels.maths import cross, dot, norm, vmax, vmin
from pliant._kernels.rigid.manifold_cache import finish_manifolds
from pliant._kernels.rigid.solids import is_body, margin_of, meets
from pliant._layout.broad_phase import OWNS_A, OWNS_B, Aabb
from pliant._layout.pairs import Pair
from pliant._layout.rigid_scratch import ManifoldPoint, ManifoldState, Solid
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

PARALLEL = 0.02
"""The angle within which two normals, or two faces, are taken for parallel."""
LEANING = 0.15
"""A side may lean so much against a face, and its higher corner still count: it may rock down."""
SAME_PLACE, IN_LINE = 0.25, 0.02
"""Shares of the thickness: along the surface, and by which a point between two may lie deeper."""
DEEP = 0.7
"""The share of its thickness that a manifold may sink."""

new_pair, new_point, new_box = scratch(Pair), scratch(ManifoldPoint), scratch(Aabb)


@inline
def thickness_between(s: State, a: int, b: int, distance: float) -> float:
    """Of the skins of two frames. That of a disc is much less than its radius."""
    for frame in (a, b):
        if is_body(s, frame):
            distance = min(distance, 2.0 * s.rigids[frame].skin)
    return distance


@inline
def _in_cone(s: State, p: int, away: Vec, tolerance: float) -> bool:
    """Whether neither edge at this corner leans further than that against the direction."""
    inside = True
    for q in (s.points[p].before, s.points[p].after):
        edge = s.x[q] - s.x[p]
        lean = min(dot(edge, away), 0.0)
        inside &= lean * lean <= tolerance * tolerance * dot(edge, edge)
    return inside


@inline
def _is_redundant(first: Vec, middle: Vec, last: Vec, thickness: float) -> bool:
    """Of three points in order, each as its place along the surface and its gap."""
    share = (middle.x - first.x) / (last.x - first.x)
    return middle.y >= first.y + (last.y - first.y) * share - IN_LINE * thickness


@inline
def _slot_for(m: ManifoldState, new: ManifoldPoint) -> int:
    """Which point it replaces or becomes; 2 if it is not needed, and `NONE` if it does not fit."""
    normal, tolerance = m.kept.normal, SAME_PLACE * m.thickness
    own = vec(cross(new.point - m.point0, normal), new.gap)
    first, last = vec(0.0, m.gaps.x), vec(cross(m.point1 - m.point0, normal), m.gaps.y)
    if abs(own.x) <= tolerance:
        return 0 if own.y < first.y else 2
    if m.count == 1:
        return 1
    if abs(own.x - last.x) <= tolerance:
        return 1 if own.y < last.y else 2
    if own.x * last.x < 0.0:
        return 0 if _is_redundant(own, first, last, m.thickness) else NONE
    if abs(own.x) > abs(last.x):
        return 1 if _is_redundant(first, last, own, m.thickness) else NONE
    return 2 if _is_redundant(first, own, last, m.thickness) else NONE


@kernel
def _add_point(s: State, first: int, new: ManifoldPoint) -> None:
    """To one of the manifolds from `first` on, or to a new one."""
    for k in range(first, len(s.manifold_states)):
        m = s.manifold_states[k]
        aligned = dot(m.kept.normal, new.normal) > 1.0 - 0.5 * PARALLEL * PARALLEL
        slot = _slot_for(m, new) if aligned else NONE
        if slot == NONE:
            continue
        if (new.on_face and not m.on_face) or (slot == 0 and m.count == 1 and not m.on_face):
            m.kept.normal, m.on_face = new.normal, new.on_face
        if slot == 0:
            m.point0, m.gaps = new.point, vec(new.gap, m.gaps.y)
        elif slot == 1:
            m.point1, m.gaps, m.count = new.point, vec(m.gaps.x, new.gap), 2
        m.curvature_gap = min(m.curvature_gap, new.curvature_gap)
        return
    m = s.manifold_states[append(s.manifold_states)]
    m.a, m.p, m.q, m.count, m.on_face = s.frame_of[new.p], new.p, new.q, 1, new.on_face
    m.b = len(s.travels) - 1 if new.q == NONE else s.frame_of[new.q]
    m.kept.normal, m.curvature_gap = new.normal, new.curvature_gap
    m.point0, m.point1, m.gaps = new.point, new.point, vec(new.gap, new.gap)
    m.thickness, m.impulse = thickness_between(s, m.a, m.b, new.distance), 0.0
    m.friction = mix_friction(s, s.friction[new.p], -1.0 if new.q == NONE else s.friction[new.q])
    obstacle = NONE if new.q == NONE else s.points[new.q].obstacle
    m.surface_motion = 0.0 if obstacle == NONE else s.obstacles[obstacle].surface_speed * s.h


@inline
def _note_bounce(s: State, frame: int, restitution: float, approach: float) -> None:
    """Impacts with restitution are found among the pairs."""
    if restitution > 0.0:
        s.needs_pairs |= approach > 2.0 * norm(s.rigids[frame].linear.acceleration) * s.h * s.h


@kernel
def _test_pair(s: State, first: int, pair: Pair, margin: float, own: int) -> None:
    """The manifold's side a is the frame `own`."""
    p, a, b = pair.p, pair.a, pair.b
    distance = radius_between(s, p, a, b)
    if s.any_allowance:
        pair.fixed = s.w[p] == 0.0 or s.w[a] + s.w[b] == 0.0
        set_allowance(s, pair)
        distance = distance if pair.allowed_overlap == 0.0 else NONE
    if distance < 0.0:
        return
    depth, normal, t = measure(s, pair, distance, margin)
    if depth == -inf:
        return
    new, on_face = new_point(), 0.0 < t < 1.0
    if depth < DEEP * distance and not (
        _in_cone(s, p, normal, LEANING if on_face else PARALLEL)
        and (on_face or _in_cone(s, a if t == 0.0 else b, -normal, 1e-9))
    ):
        return
    before = s.start[p] - s.start[a] - (s.start[b] - s.start[a]) * t
    new.gap, new.distance, new.on_face = -depth, distance, on_face
    new.curvature_gap = 0.0 if on_face else norm(before) - dot(normal, before)
    if s.frame_of[p] == own:
        new.p, new.q, new.normal, new.point = p, a, normal, s.x[p] - normal * s.radius[p]
    else:
        new.p, new.q, new.normal = a, p, -normal
        new.point = s.x[p] - normal * (s.radius[p] - depth)
    restitution = max(s.points[p].restitution, s.points[a].restitution)
    _note_bounce(s, own, restitution, dot(normal, before) - distance + depth)
    _add_point(s, first, new)


@inline
def _test_corners(s: State, first: int, corners: Solid, edges: Solid, own: int) -> None:
    """Of two discs the earlier finds the later, and it is a disc that finds an edge's end."""
    pair, path, near = new_pair(), new_box(), margin_of(s, corners.frame)
    margin = near + margin_of(s, edges.frame)
    for c in range(corners.colliders.first, corners.colliders.end):
        owner = s.colliders[c]
        for p, bit in ((owner.a, OWNS_A), (owner.b, OWNS_B)):
            if not owner.owns & bit:
                continue
            pad = vec(s.radius[p] + near, s.radius[p] + near)
            path.low, path.high = vmin(s.x[p], s.start[p]) - pad, vmax(s.x[p], s.start[p]) + pad
            if not meets(edges.box, path.low, path.high):
                continue
            for e in range(edges.colliders.first, edges.colliders.end):
                edge = s.colliders[e]
                if meets(s.edge_boxes[e], path.low, path.high) and (
                    edge.a != edge.b or (owner.a == owner.b and edge.a > p)
                ):
                    pair.p, pair.a, pair.b, pair.owns = p, edge.a, edge.b, edge.owns
                    _test_pair(s, first, pair, margin, own)


@kernel
def _test_walls(s: State, solid: Solid) -> None:
    first, new = len(s.manifold_states), new_point()
    for c in range(solid.colliders.first, solid.colliders.end):
        for p, bit in ((s.colliders[c].a, OWNS_A), (s.colliders[c].b, OWNS_B)):
            for axis in range(2 if s.colliders[c].owns & bit else 0):
                normal, least = nearer_wall(s, p, vec(1.0 - axis, 0.0 + axis))
                new.gap = dot(normal, s.x[p]) - least
                if new.gap < s.rigids[solid.frame].margin:
                    new.p, new.q, new.normal, new.distance = p, NONE, normal, s.radius[p]
                    new.point = s.x[p] - normal * s.radius[p]
                    new.curvature_gap, new.on_face = 0.0, True
                    approach = dot(normal, s.start[p] - s.x[p])
                    _note_bounce(s, solid.frame, s.points[p].restitution, approach)
                    _add_point(s, first, new)
    finish_manifolds(s, first)


@inline
def is_direct(s: State, frame: int) -> bool:
    return is_body(s, frame) and s.rigids[frame].direct


@stage("neighbours")
def list_manifolds(s: State) -> None:
    """Add those of the stale frames, at the bodies' predicted poses."""
    for i in range(len(s.solids)):
        solid, first, frame = s.solids[i], len(s.manifold_states), NONE
        if not is_body(s, solid.frame) or s.rigids[solid.frame].direct:
            continue
        c = solid.first_candidate
        while c != NONE:
            other, c = s.solids[s.candidates[c].solid], s.candidates[c].next
            if other.frame != frame:
                finish_manifolds(s, first)
                first, frame = len(s.manifold_states), other.frame
            wanted = (s.stale[solid.frame] or s.stale[frame]) and not is_direct(s, frame)
            if wanted and meets(solid.box, other.box.low, other.box.high):
                for corners, edges in ((solid, other), (other, solid)):
                    _test_corners(s, first, corners, edges, solid.frame)
        finish_manifolds(s, first)
        room = vmin(solid.box.low - s.settings.low, s.settings.high - solid.box.high)
        if (
            s.settings.bounded
            and s.stale[solid.frame]
            and min(room.x, room.y) < 0.0
            and s.rigids[solid.frame].inv_mass > 0.0
        ):
            _test_walls(s, solid)
