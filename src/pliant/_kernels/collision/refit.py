"""Enlarges the AABB of a point that leaves it in mid-step, refits the tree, and adds the new pairs.

So no pair is ever missed, however fast things move. A pair exists just when `may_collide` holds,
so the new ones are those for which it holds now and did not before.
"""

from pliant._compiler.lang import inline, kernel, overflowed, parallel_for, stage
from pliant._compiler.lang.tables import copy_row
from pliant._kernels.collision.aabb import box_of, may_collide, path_box, prepare_query
from pliant._kernels.collision.bvh import find_colliders, refit
from pliant._kernels.collision.pairs import add_pair, list_near, new_query
from pliant._kernels.maths import vmax, vmin
from pliant._kernels.rigid.backstop import list_unbatched
from pliant._layout.broad_phase import OWNS_A, OWNS_B, Collider
from pliant._layout.contact_scratch import SOFT_OUTLINE
from pliant._layout.rows import WIDTH
from pliant._layout.scheduler import FEW_ROWS
from pliant._layout.state import State


@kernel
def _check_boxes(s: State, first: int, end: int) -> None:
    excused = 0 if s.final else SOFT_OUTLINE
    for p in range(first, end):
        box = s.aabbs[p]
        room = vmin(s.x[p] - box.low, box.high - s.x[p])
        if (min(room.x, room.y) < 0.0) & (s.traits[p] & excused == 0) and s.points[p].owned:
            s.left_aabb[p] = s.any_left_aabb = True
            to_come = min((1.0 - s.progress) * s.settings.substeps, 4.0)
            low, high = path_box(s, p, (s.x[p] - s.start[p]) * to_come)
            box.low, box.high = vmin(box.low, low), vmax(box.high, high)


@inline
def _add_scalar_pair(s: State, p: int, collider: Collider) -> None:
    if add_pair(s, p, collider.a, collider.b, collider.owns) and not overflowed(s.pairs):
        list_unbatched(s, len(s.pairs) - 1)


@kernel
def _enlarge_collider(s: State, collider: Collider) -> None:
    low, high = box_of(s, collider)
    find_colliders(s, low, high, s.points[collider.a].filter_group)
    number, bit = collider.slot // WIDTH, 1 << collider.slot % WIDTH
    count = 0
    for f in range(len(s.found)):
        other = s.colliders[s.found[f]]
        for p, end in ((other.a, OWNS_A), (other.b, OWNS_B)):
            if other.owns & end and not may_collide(s, p, s.queries[p], number) & bit:
                s.new_neighbours[count], count = p, count + 1
    refit(s, collider)
    for k in range(count):
        if may_collide(s, s.new_neighbours[k], s.queries[s.new_neighbours[k]], number) & bit:
            _add_scalar_pair(s, s.new_neighbours[k], collider)


@kernel
def _enlarge_query(s: State, p: int) -> None:
    old = new_query()
    copy_row(s.queries[p], old)
    prepare_query(s, p)
    list_near(s, p, old, True)
    for f in range(len(s.found)):
        _add_scalar_pair(s, p, s.colliders[s.found[f]])


@stage("neighbours")
def enlarge_aabbs(s: State, final: bool) -> None:
    """A new box has room for the point to go on at its present velocity.

    Under load, a soft outline bulges in every substep until its contacts push it back, so it is
    judged only at its `final` place.
    """
    s.final, s.any_left_aabb = final, False
    parallel_for(s, _check_boxes, len(s.x) - 1 if s.has_tree else 0, FEW_ROWS)
    if s.any_left_aabb:
        for k in range(len(s.colliders)):
            if s.left_aabb[s.colliders[k].a] | s.left_aabb[s.colliders[k].b]:
                _enlarge_collider(s, s.colliders[k])
        for p in range(len(s.x) - 1):
            if s.left_aabb[p]:
                s.left_aabb[p] = False
                _enlarge_query(s, p)
