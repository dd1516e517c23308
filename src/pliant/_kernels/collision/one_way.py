"""One-way obstacles, which each assembly either meets as solid or passes whole.

A step is first taken as if they were solid. If one has then pushed an assembly mostly from a side
that is not, a passage begins and the step is taken again. So the choice rests on the true contacts,
at any speed and in every solver. The two then ignore each other until they are wholly apart.
"""

from math import inf

from pliant._compiler.lang import append, inline, kernel, overflowed, resize, stage, vec
from pliant._compiler.lang.tables import copy_rows, reserve
from pliant._kernels.collision.boundaries import contains, crossing_point, ends, measure_boundary
from pliant._kernels.collision.filter import find_encounter, has_exception, layers_collide
from pliant._kernels.collision.obstacles import is_one_way, pose_at
from pliant._kernels.maths import closest_t, dot, norm, normalize, rotate, vmax, vmin, winding
from pliant._layout.contact_scratch import Boundary, Encounter
from pliant._layout.driver import RESIZED
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import SOLID_SIDE

MOST_RETAKES = 8
"""Of one step. What has still not been let through by then is stopped until the next."""
LAID_ON = 1e-6
"""Of its own size: how far past its skin a segment can be put down in the solid side, and stay."""


@kernel
def _encounter(s: State, p: int, obstacle: int) -> Encounter:
    k = find_encounter(s, p, obstacle)
    if k != NONE:
        return s.encounters[k]
    k = append(s.encounters)
    new, root = s.encounters[k], s.assemblies[s.assemblies[p].root]
    new.root, new.obstacle, new.balance = s.assemblies[p].root, obstacle, 0.0
    new.passing = new.touched = new.supported = new.drops = False
    if not overflowed(s.encounters):
        new.next, root.first_encounter = root.first_encounter, k
    return new


@kernel
def _solid_side(s: State, obstacle: int, progress: float) -> Vec:
    return rotate(s.obstacles[obstacle].one_way, pose_at(s, obstacle, progress)[1])


@inline
def _offset(point: Vec, a: Vec, b: Vec) -> Vec:
    """From the nearest point of a segment."""
    return point - a - (b - a) * closest_t(point - a, b - a)


@kernel
def _comes_within(s: State, boundary: Boundary, a: Vec, b: Vec, reach: float) -> bool:
    """Whether a segment crosses a boundary, is inside it, or is nearer than `reach`."""
    low, high = vmin(a, b), vmax(a, b)
    apart = vmax(boundary.box.low - high, low - boundary.box.high)
    if max(apart.x, apart.y) > reach:
        return False
    for e in range(boundary.edges.first, boundary.edges.end):
        (c, d), nearest = ends(s, e), inf
        apart = vmax(vmin(c, d) - high, low - vmax(c, d))
        if max(apart.x, apart.y) <= reach:
            for way in (_offset(a, c, d), _offset(b, c, d), _offset(c, a, b), _offset(d, a, b)):
                nearest = min(nearest, norm(way))
            if nearest < reach or crossing_point(a, b, c, d) >= 0.0:
                return True
    return contains(s, boundary, a)


@kernel
def _overlaps(s: State, root: int, obstacle: int, deeply: bool) -> bool:
    """Whether their skins overlap; or, if `deeply`, whether it lies across the obstacle itself."""
    own, k = s.obstacle_spans[obstacle].first, s.assemblies[root].first_segment
    lift, turns = _solid_side(s, obstacle, 0.0) if deeply else vec(0.0, 0.0), 0
    while k != NONE:
        segment, k = s.segments[k], s.segments[k].next
        p, q = segment.a, segment.b
        excepted = s.points[p].exception != NONE or s.points[q].exception != NONE
        if not layers_collide(s.points[p], s.points[own]) or (
            excepted and (has_exception(s, p, own) or has_exception(s, q, own))
        ):
            continue
        radius = min(s.radius[p], s.radius[q])
        shift = lift * (radius + LAID_ON * norm(s.x[q] - s.x[p]))
        reach = 0.0 if deeply else radius + s.radius[own]
        if _comes_within(s, s.boundaries[obstacle], s.x[p] + shift, s.x[q] + shift, reach):
            return True
        if segment.in_outline:
            inset = s.x[own] - lift * radius
            turns += winding(s.x[p] - inset, s.x[q] - inset)
    return turns != 0


@inline
def _judge_suspects(s: State) -> None:
    """What has been put down across a one-way obstacle is passing it, and is not pushed out."""
    resize(s.found, 0)
    for p in range(len(s.particles)):
        s.assemblies[s.assemblies[p].root].suspect |= s.points[p].may_overlap
    for p in range(len(s.particles)):
        if s.assemblies[p].suspect:
            s.found[append(s.found)] = p
    for k in range(len(s.obstacles)):
        if is_one_way(s.obstacles[k]):
            measure_boundary(s, s.boundaries[k])
            everything = s.obstacles[k].teleported
            for i in range(len(s.particles) if everything else len(s.found)):
                root = i if everything else s.found[i]
                if s.assemblies[root].root == root:
                    across = _overlaps(s, root, k, True)
                    if across or find_encounter(s, root, k) != NONE:
                        _encounter(s, root, k).passing = across


@stage("neighbours")
def load_passages(s: State) -> None:
    resize(s.encounters, 0)
    if len(s.assemblies) == 0:
        return
    for p in range(len(s.particles)):
        s.assemblies[p].first_encounter, s.assemblies[p].suspect = NONE, False
    for i in range(len(s.passages)):
        if is_one_way(s.obstacles[s.passages[i].obstacle]):
            _encounter(s, s.passages[i].particle, s.passages[i].obstacle).passing = True
    if s.any_may_overlap:
        _judge_suspects(s)
    s.any_filter_exception |= len(s.encounters) > 0


@inline
def _drops_through(s: State, p: int) -> bool:
    """Whether the particle does, or any thing in its assembly: a car goes with its chassis."""
    drops, p = s.particles[p].drops_through, s.assemblies[p].root
    while p != NONE and not drops:
        drops, p = s.particles[p].drops_through, s.assemblies[p].next_thing
    return drops


@kernel
def _weigh(s: State, p: int, q: int, normal: Vec, impulse: float) -> None:
    """A contact between two points, with its normal toward `p`, if either is a one-way's."""
    obstacle, own = max(s.points[p].obstacle, s.points[q].obstacle), min(p, q)
    if obstacle != NONE and own < len(s.particles) and is_one_way(s.obstacles[obstacle]):
        cosine = dot(normal if own == p else -normal, _solid_side(s, obstacle, 1.0))
        encounter = _encounter(s, own, obstacle)
        encounter.balance += abs(impulse) * (cosine - SOLID_SIDE)
        encounter.supported |= cosine > SOLID_SIDE
        encounter.drops = encounter.drops or (impulse != 0.0 and _drops_through(s, own))


@inline
def _weigh_contacts(s: State) -> None:
    for k in range(len(s.pairs)):
        pair = s.pairs[k]
        if pair.fixed and (pair.near or pair.impulse != 0.0):
            away = normalize(_offset(s.x[pair.p], s.x[pair.a], s.x[pair.b]))[0]
            _weigh(s, pair.p, pair.a, away if pair.impulse == 0.0 else pair.normal, pair.impulse)
    for k in range(len(s.manifold_touches)):
        own = s.manifold_touches[k]
        if own.q != NONE:
            _weigh(s, own.p, own.q, own.normal, own.impulse)
    for k in range(len(s.touches)):
        touch = s.touches[k]
        found = NONE if touch.obstacle == NONE else find_encounter(s, touch.p, touch.obstacle)
        if found != NONE:
            s.encounters[found].touched = True


@stage("events")
def begin_passages(s: State) -> bool:
    """After the substeps. True if any has begun, so that they must be taken again.

    What already lay on the solid side, and still does, stays: a rope that is draped over a ledge
    does not fall through because its end has struck the underside.
    """
    if len(s.assemblies) == 0:
        return False
    _weigh_contacts(s)
    begun = False
    for k in range(len(s.encounters)):
        own = s.encounters[k]
        wrong_side = own.balance < 0.0 and not (own.touched and own.supported)
        if (wrong_side or own.drops) and not own.passing:
            own.passing = begun = True
        own.balance, own.supported, own.drops = 0.0, False, False
    return begun


@stage("events")
def list_passages(s: State) -> bool:
    """Those that go on after this step. False if there is no room."""
    resize(s.next_passages, 0)
    for k in range(len(s.encounters)):
        own = s.encounters[k]
        if own.passing:
            measure_boundary(s, s.boundaries[own.obstacle])
            p = own.root if _overlaps(s, own.root, own.obstacle, False) else NONE
            while p != NONE:
                passage = s.next_passages[append(s.next_passages)]
                passage.particle, passage.obstacle, p = p, own.obstacle, s.assemblies[p].next_thing
    return not overflowed(s.next_passages) and reserve(s.passages, len(s.next_passages))


@kernel
def commit_passages(s: State) -> None:
    if len(s.passages) + len(s.next_passages) > 0:
        s.driver.news |= RESIZED * (len(s.passages) != len(s.next_passages))
        copy_rows(s.next_passages, s.passages)
