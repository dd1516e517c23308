"""Keeps the tree up to date: made again after an edit, and refitted after a move.

No answer depends on the order of the things, so they are sorted only once the searches since the
last sort have cost about as much as a sort does.
"""

from math import inf

from pliant._compiler.lang import append, inline, kernel, resize, vec
from pliant._kernels.maths import vmax, vmin
from pliant._kernels.queries.capsules import list_capsules, place_capsules
from pliant._layout.queries import Boxes, Queries, Thing
from pliant._layout.rows import WIDTH, Vec
from pliant._layout.span import Span
from pliant._layout.state import State

NEAR = 0.05
"""Things touch across a gap of this share of their radii."""
SLOP = 1e-6
"""As a share of a length: what rounding and the solver may leave between things that touch."""
VISITS_TO_A_SORT = 4
"""For each thing."""


@inline
def _set_lane(boxes: Boxes, lane: int, low: Vec, high: Vec) -> None:
    boxes.low_x[lane], boxes.low_y[lane] = low.x, low.y
    boxes.high_x[lane], boxes.high_y[lane] = high.x, high.y


@inline
def _whole_box(boxes: Boxes) -> tuple[Vec, Vec]:
    low, high = vec(inf, inf), vec(-inf, -inf)
    for lane in range(WIDTH):
        low = vmin(low, vec(boxes.low_x[lane], boxes.low_y[lane]))
        high = vmax(high, vec(boxes.high_x[lane], boxes.high_y[lane]))
    return low, high


@kernel
def _add_nodes(q: Queries, nodes: Span, items: int) -> None:
    """A tree over so many items in a row, from the leaves up."""
    nodes.first, below, count = len(q.nodes), 0, items
    while count > 1 or (count == 1 and len(q.nodes) == nodes.first):
        level = len(q.nodes)
        for first in range(0, count, WIDTH):
            node = q.nodes[append(q.nodes)]
            node.first, node.count = below + first, min(count - first, WIDTH)
            node.leaf = level == nodes.first
            for lane in range(node.count, WIDTH):
                _set_lane(node.boxes, lane, vec(inf, inf), vec(-inf, -inf))
        below, count = level, len(q.nodes) - level
    nodes.end = len(q.nodes)


@inline
def _most_nodes(items: int) -> int:
    return items // (WIDTH - 1) + 10 * (items > WIDTH) + (items > 0)


@inline
def _runs(thing: Thing) -> int:
    """The items of a thing's tree are runs of `WIDTH` capsules. A single run needs no tree."""
    runs = (thing.capsules.end - thing.capsules.first + WIDTH - 1) // WIDTH
    return runs if runs > 1 else 0


@kernel
def _build(q: Queries) -> bool:
    most = _most_nodes(len(q.things))
    for t in range(len(q.things)):
        most += _most_nodes(_runs(q.things[t]))
    if not resize(q.nodes, most) & resize(q.order, len(q.things)):
        return False
    resize(q.nodes, 0)
    resize(q.order, 0)
    for t in range(len(q.things)):
        thing = q.things[t]
        _add_nodes(q, thing.nodes, _runs(thing))
        if thing.capsules.end > thing.capsules.first and t < len(q.things) - 1:
            q.order[append(q.order)] = t
    _add_nodes(q, q.top, len(q.order))
    return True


@inline
def run_of(thing: Thing, item: int) -> tuple[int, int]:
    first = thing.capsules.first + item * WIDTH
    return first, min(first + WIDTH, thing.capsules.end)


@kernel
def _box_of_run(q: Queries, thing: Thing, item: int) -> tuple[Vec, Vec]:
    """With room for the gap across which things touch."""
    (first, end), low, high, radius = run_of(thing, item), vec(inf, inf), vec(-inf, -inf), 0.0
    for k in range(first, end):
        capsule = q.capsules[k]
        low, high = vmin(low, vmin(capsule.a, capsule.b)), vmax(high, vmax(capsule.a, capsule.b))
        radius = max(radius, capsule.radius)
    room = (1.0 + NEAR) * radius + SLOP * (high.x - low.x + high.y - low.y)
    return low - vec(room, room), high + vec(room, room)


@kernel
def _fit_thing(q: Queries, thing: Thing) -> None:
    for n in range(thing.nodes.first, thing.nodes.end):
        node = q.nodes[n]
        for lane in range(node.count):
            child = node.first + lane
            low, high = (
                _box_of_run(q, thing, child) if node.leaf else _whole_box(q.nodes[child].boxes)
            )
            _set_lane(node.boxes, lane, low, high)
    if thing.nodes.end > thing.nodes.first:
        thing.low, thing.high = _whole_box(q.nodes[thing.nodes.end - 1].boxes)
    else:
        thing.low, thing.high = _box_of_run(q, thing, 0)


@kernel
def _fit_top(q: Queries) -> None:
    for n in range(q.top.first, q.top.end):
        node = q.nodes[n]
        for lane in range(node.count):
            if node.leaf:
                thing = q.things[q.order[node.first + lane]]
                low, high = thing.low, thing.high
            else:
                low, high = _whole_box(q.nodes[node.first + lane].boxes)
            _set_lane(node.boxes, lane, low, high)


@inline
def _middle(q: Queries, i: int) -> Vec:
    """Doubled."""
    return q.things[q.order[i]].low + q.things[q.order[i]].high


@inline
def _key(q: Queries, i: int, along_x: bool) -> float:
    return _middle(q, i).x if along_x else _middle(q, i).y


@kernel
def _split(q: Queries, first: int, end: int, at: int) -> None:
    """Hoare's selection, along the longer side: none before `at` lies beyond any after it."""
    low, high = vec(inf, inf), vec(-inf, -inf)
    for i in range(first, end):
        low, high = vmin(low, _middle(q, i)), vmax(high, _middle(q, i))
    along_x, last = high.x - low.x > high.y - low.y, end - 1
    while first < last:
        pivot, i, j = _key(q, first + 0x2545F491 % (last - first + 1), along_x), first, last
        while i <= j:
            while _key(q, i, along_x) < pivot:
                i += 1
            while _key(q, j, along_x) > pivot:
                j -= 1
            if i <= j:
                q.order[i], q.order[j], i, j = q.order[j], q.order[i], i + 1, j - 1
        first, last = i if j < at else first, j if at < i else last


@kernel
def sort_if_due(q: Queries) -> None:
    """Into the order of a k-d tree, so that every node holds things that lie together."""
    count, half = len(q.order), WIDTH
    if q.sorted or q.visits < VISITS_TO_A_SORT * count:
        return
    while 2 * half < count:
        half *= 2
    while half >= WIDTH:
        for first in range(0, count - half, 2 * half):
            _split(q, first, min(first + 2 * half, count), first + half)
        half //= 2
    _fit_top(q)
    q.sorted, q.visits = True, 0


@inline
def update_tree(q: Queries, s: State) -> bool:
    """False if some array needs more room first."""
    steps, edited = s.settings.steps + s.settings.creature_steps, q.edits != q.request.edits
    if edited:
        if not (list_capsules(q, s) and _build(q)):
            return False
        q.edits, q.visits = q.request.edits, 0
    if edited or q.moves != q.request.moves or q.steps != steps:
        for t in range(len(q.things) - 1):
            place_capsules(q, s, q.things[t])
            _fit_thing(q, q.things[t])
        _fit_top(q)
        q.moves, q.steps, q.sorted = q.request.moves, steps, False
    sort_if_due(q)
    return True
