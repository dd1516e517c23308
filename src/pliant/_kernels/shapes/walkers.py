"""Walkers: the far limbs, the parts under the body, the body, the other parts and the near limbs.

As one turns round, its parts are moved as if it turned about its `up`, by their depths.
"""

from math import inf, pi, sqrt

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._kernels.maths import norm, perp, vmax, vmin
from pliant._kernels.shapes.colors import WHITE, either, faded, shaded
from pliant._kernels.shapes.creature_parts import EDGE_SHADE, add_repeats, add_stripe
from pliant._kernels.shapes.curves import add_spline, pieces_for, set_point, unit
from pliant._kernels.shapes.output import add_shape
from pliant._kernels.shapes.strips import add_strip
from pliant._kernels.shapes.view import body_of, in_pixels, in_sight, look_of, turned
from pliant._kernels.shapes.walker_limbs import FILL, INNER_EDGE, OUTER_EDGE, add_limbs
from pliant._kernels.spans import empty, extend
from pliant._layout.drawing import Drawing, DrawnWalker
from pliant._layout.looks import STRIPE_PART, Anatomy, Look, Part
from pliant._layout.rows import NONE
from pliant._layout.shapes import STROKE
from pliant._layout.state import State

YAW = 0.88
"""The sine of its angle from facing the viewer, so that some of its far side shows."""


@kernel
def index_walkers(d: Drawing, s: State) -> None:
    for k in range(len(s.walkers)):
        empty(d.walkers[k].joints)
        empty(d.walkers[k].limbs)
    for j in range(len(s.walker_joints)):
        extend(d.walkers[s.walker_joints[j].owner].joints, j)
    for i in range(len(s.limbs)):
        extend(d.walkers[s.limbs[i].owner].limbs, i)


@inline
def _lay_frames(d: Drawing, s: State, drawn: DrawnWalker, part: Part, depth: float) -> None:
    """Put in `spine` the frames that a part is drawn in, already moved by its offset.

    Each turns from its `up` as much as the bones beside it have turned from their pose.
    """
    for j in indices(drawn.joints):
        one, other = max(j - 1, drawn.joints.first), min(j + 1, drawn.joints.end - 1)
        first, second, joint = s.walker_joints[one], s.walker_joints[other], s.walker_joints[j]
        shown, sign = YAW * joint.spread, 1.0 if joint.spread > 0.0 else -1.0
        ahead = part.shift.x * joint.spread - depth * sign * sqrt(1.0 - shown * shown)
        chord = d.particles[first.particle].position - d.particles[second.particle].position
        chord, posed = turned(d, chord), (first.pose - second.pose) * vec(joint.spread, 1.0)
        fitted = (chord * posed.y - perp(chord) * posed.x) / d.pose.size
        up = unit(fitted + joint.up * (0.3 * norm(first.pose - second.pose) ** 2))
        point, own = d.spine[j - drawn.joints.first], d.particles[joint.particle]
        scale = 2.0 * own.radius if part.fit else d.pose.size
        shift = turned(d, perp(up) * ahead + up * part.shift.y) * scale
        set_point(point, own.position + shift, own.radius)
        point.way = turned(d, perp(up)) * sign


@inline
def _side_at(d: Drawing, s: State, drawn: DrawnWalker, part: Part, repeat: int) -> float:
    """The top of a picture is up, so one is drawn with its +y the other way."""
    joint = s.walker_joints[drawn.joints.first + int(d.numbers[part.places.first + repeat] + 0.5)]
    side = -1.0 if joint.spread > 0.0 else 1.0
    return side if part.texture == NONE else -side * d.viewport.flip


@kernel
def _add_parts(d: Drawing, s: State, drawn: DrawnWalker, anatomy: Anatomy, under: bool) -> None:
    for k in indices(anatomy.parts):
        part = d.parts[k]
        for far in range(part.mirror if part.under == under else -1, -1, -1):
            _lay_frames(d, s, drawn, part, -part.depth if far else part.depth)
            count = part.places.end - part.places.first
            if part.shape == STRIPE_PART:
                add_stripe(d, d.pose, part, _side_at(d, s, drawn, part, 0), 0, count)
                continue
            for i in range(count):  # each may face its own way
                add_repeats(d, d.pose, part, _side_at(d, s, drawn, part, i), i, i + 1)


@kernel
def _lay_path(d: Drawing, s: State, drawn: DrawnWalker, first: int, grow: float) -> None:
    for j in indices(drawn.joints):
        joint = d.particles[s.walker_joints[j].particle]
        set_point(d.path[first + j - drawn.joints.first], joint.position, joint.radius + grow)


@kernel
def _add_body(d: Drawing, s: State, drawn: DrawnWalker, grow: float, color: int) -> None:
    """As a stroke, which stays whole however its spine folds."""
    _lay_path(d, s, drawn, 0, grow)
    add_spline(d, d.pose.joints, False, max(pieces_for(d.path, d.pose.joints, False), 3), 1.0)
    add_shape(d, STROKE, color)


@inline
def _add_hide(d: Drawing, s: State, drawn: DrawnWalker, look: Look) -> None:
    """A picture that stands for the body and its parts, with the head on its right."""
    count, length = d.pose.joints + 2, 0.0
    _lay_path(d, s, drawn, 1, 0.0)
    for end, inner, before in ((0, 1, 2), (count - 1, count - 2, count - 3)):
        way = unit(d.path[inner].position - d.path[before].position)
        set_point(d.path[end], d.path[inner].position + way * d.path[inner].radius, 0.0)
        length += d.path[inner].radius
    for j in range(drawn.joints.first + 1, drawn.joints.end):
        length += norm(s.walker_joints[j].pose - s.walker_joints[j - 1].pose) * d.pose.size
    side = 1.0 if s.walker_joints[drawn.joints.first + 1].spread * d.viewport.flip > 0.0 else -1.0
    for k in range(count):
        d.path[k].radius = side * length * look.aspect / 2.0
    add_strip(d, count, look.texture, either(look.color, WHITE))


@inline
def _is_in_sight(d: Drawing, s: State, drawn: DrawnWalker) -> bool:
    """Nothing of it is taken to be more than three of its heights from its spine."""
    low, high = vec(inf, inf), vec(-inf, -inf)
    for j in indices(drawn.joints):
        position = d.particles[s.walker_joints[j].particle].position
        low, high = vmin(low, position), vmax(high, position)
    return in_sight(d, low, high, 3.0 * d.pose.size)


@inline
def _add_walker(d: Drawing, s: State, k: int) -> None:
    w, drawn, anatomy, pose = s.walkers[k], d.walkers[k], d.anatomies[d.walker_looks[k]], d.pose
    look = look_of(d, w.body)
    pose.joints, pose.size = drawn.joints.end - drawn.joints.first, w.size * d.viewport.scale
    pose.phase = 2 * pi * (w.cycle + (w.last_cycle - w.cycle) * d.lag)
    pose.color = either(look.color, either(anatomy.color, body_of(d, w.body).color))
    if not (look.visible and _is_in_sight(d, s, drawn)):
        return
    has_body = look.texture == NONE and anatomy.opacity > 0.0
    fill, edge = faded(pose.color, anatomy.opacity), anatomy.edge * pose.size
    add_limbs(d, s, drawn, anatomy, False, OUTER_EDGE)
    add_limbs(d, s, drawn, anatomy, False, FILL)
    if look.texture == NONE:
        _add_parts(d, s, drawn, anatomy, True)
    add_limbs(d, s, drawn, anatomy, True, OUTER_EDGE)
    if has_body:
        color = either(look.edge, shaded(fill, EDGE_SHADE))
        _add_body(d, s, drawn, in_pixels(d, look.edge_width, edge), color)
        _add_body(d, s, drawn, 0.0, fill)
    if look.texture == NONE:
        _add_parts(d, s, drawn, anatomy, False)
    else:
        _add_hide(d, s, drawn, look)
    add_limbs(d, s, drawn, anatomy, True, INNER_EDGE)
    add_limbs(d, s, drawn, anatomy, True, FILL)


@kernel
def add_walkers(d: Drawing, s: State) -> None:
    for k in range(len(d.walker_looks)):
        _add_walker(d, s, k)
