"""Creatures, from their presets: legs, the parts under the body, the body, and the rest.

One that lies over itself is drawn in stretches, from the tail to the head. Each has all those
layers, so that it covers all of the stretches before it.
"""

from math import inf, pi, sqrt

from pliant._compiler.lang import indices, inline, kernel
from pliant._kernels.maths import norm, vmax, vmin
from pliant._kernels.shapes.coils import (
    cut_before,
    extent_of,
    joints_before,
    places_behind,
    shortest_loop,
    unfinished_end,
)
from pliant._kernels.shapes.colors import WHITE, either, faded, shaded
from pliant._kernels.shapes.creature_parts import EDGE_SHADE, add_repeats, add_stripe
from pliant._kernels.shapes.curves import find_forwards, set_point
from pliant._kernels.shapes.legs import add_legs
from pliant._kernels.shapes.ribbons import add_ribbon_stretch
from pliant._kernels.shapes.strips import add_strip_stretch
from pliant._kernels.shapes.view import body_of, in_pixels, in_sight, look_of
from pliant._layout.drawing import Drawing, DrawnCreature, Pose
from pliant._layout.looks import STRIPE_PART, TOE, Anatomy, Look, Part
from pliant._layout.rows import NONE
from pliant._layout.state import State

STRETCHES_A_LOOP = 3.0
"""So that none meets itself, even with the legs ahead of it and the markings behind."""


@kernel
def color_creatures(d: Drawing, s: State) -> None:
    """Each has its style's colour, its preset's, or else one from the palette."""
    for k in range(len(d.creature_looks)):
        i, anatomy = d.creature_looks[k].creature, d.anatomies[d.creature_looks[k].anatomy]
        default = either(anatomy.color, body_of(d, s.creatures[i].body).color)
        d.creatures[i].color = either(look_of(d, s.creatures[i].body).color, default)


@kernel
def add_hide(d: Drawing, pose: Pose, look: Look, first: int, end: int) -> None:
    """A picture that stands for the body and its parts, from nose to tail."""
    nose, tail, count = d.spine[0], d.spine[pose.joints - 1], pose.joints + 2
    half = (pose.size * (1.0 + pose.fatness) + nose.radius + tail.radius) * look.aspect / 2.0
    set_point(d.path[0], nose.position + nose.way * nose.radius, half)
    for k in range(pose.joints):
        set_point(d.path[k + 1], d.spine[k].position, half)
    set_point(d.path[count - 1], tail.position - tail.way * tail.radius, half)
    last = count if end == pose.joints else end
    add_strip_stretch(d, count, first, last, look.texture, either(look.color, WHITE))


@kernel
def add_part(d: Drawing, pose: Pose, part: Part, first: int, end: int) -> None:
    """At its places from `first` to before `end`, counted from the tail."""
    count = part.places.end - part.places.first
    if part.shape == STRIPE_PART and d.numbers[part.places.first] < d.numbers[part.places.end - 1]:
        first, end = count - end, count - first
    for mirrored in range(1 + part.mirror if first < end else 0):
        if part.shape == STRIPE_PART:
            add_stripe(d, pose, part, 1.0 - 2.0 * mirrored, first, end)
        else:
            add_repeats(d, pose, part, 1.0 - 2.0 * mirrored, first, end)


@kernel
def add_parts(d: Drawing, pose: Pose, anatomy: Anatomy, under: bool) -> None:
    for k in indices(anatomy.parts):
        part = d.parts[k]
        if part.under == under:
            add_part(d, pose, part, 0, part.places.end - part.places.first)


@kernel
def add_parts_between(
    d: Drawing, pose: Pose, anatomy: Anatomy, under: bool, front: float, back: float
) -> None:
    """Those that go with the stretch between two cuts, which are distances from the head.

    A part under the body is drawn before any of the body covers it. One over it waits until all
    that it lies on has been drawn, the parts before it included.
    """
    for k in indices(anatomy.parts):
        part = d.parts[k]
        if part.under == under:
            extent = extent_of(d, pose, part)
            first = places_behind(d, pose, part, back - extent if under else back + extent)
            end = places_behind(d, pose, part, front - extent if under else front + extent)
            add_part(d, pose, part, first, end)
            if not under:
                back = max(back, unfinished_end(d, pose, part, first) + extent)
                front = max(front, unfinished_end(d, pose, part, end) + extent)


@kernel
def leg_reach(d: Drawing, s: State, pose: Pose, anatomy: Anatomy, drawn: DrawnCreature) -> float:
    """The furthest that any leg is drawn from its joint."""
    length = width = 0.0
    for i in indices(drawn.legs):
        length = max(length, norm(s.legs[i].hip) + s.legs[i].upper + s.legs[i].lower)
    for k in indices(anatomy.legs):
        for i in indices(d.parts[k].widths):
            width = max(width, d.numbers[i])
    return length * d.viewport.scale + TOE * width * pose.size


@kernel
def add_stretch(
    d: Drawing, s: State, i: int, anatomy: Anatomy, first: int, end: int, legs_reach: float
) -> None:
    """Round the joints from `first` to before `end`."""
    pose, look = d.pose, look_of(d, s.creatures[i].body)
    is_whole = end - first == pose.joints
    front, back = cut_before(d, pose, first), cut_before(d, pose, end)
    ahead = joints_before(d, pose, front - legs_reach)
    behind = joints_before(d, pose, back - legs_reach)
    for k in indices(anatomy.legs):
        add_legs(d, s, pose, d.parts[k], d.creatures[i].legs, ahead, behind, anatomy.edge)
    if look.texture != NONE:
        add_hide(d, pose, look, first, end)
        return
    if is_whole:
        add_parts(d, pose, anatomy, True)
    else:
        add_parts_between(d, pose, anatomy, True, front, back)
    if anatomy.opacity > 0.0:
        fill = faded(pose.color, anatomy.opacity)
        edge = either(look.edge, shaded(fill, EDGE_SHADE))
        width = in_pixels(d, look.edge_width, anatomy.edge * pose.size * sqrt(1.0 + pose.fatness))
        add_ribbon_stretch(d, d.spine, pose.joints, first, end, fill, edge, width)
    if is_whole:
        add_parts(d, pose, anatomy, False)
    else:
        add_parts_between(d, pose, anatomy, False, front, back)


@inline
def measure_spine(d: Drawing, s: State, pose: Pose, drawn: DrawnCreature) -> None:
    d.spine[0].u = d.spine[0].bones = 0.0
    for k in range(1, pose.joints):
        joint, point, before = s.vertebrae[drawn.spine.first + k], d.spine[k], d.spine[k - 1]
        point.u = before.u + joint.bone * d.viewport.scale
        point.bones = before.bones + joint.bone / joint.full
        pose.is_opening |= joint.bone < joint.full


@kernel
def add_creature(d: Drawing, s: State, i: int, anatomy: Anatomy) -> None:
    creature, drawn, pose = s.creatures[i], d.creatures[i], d.pose
    look = look_of(d, creature.body)
    pose.joints, pose.size = drawn.spine.end - drawn.spine.first, creature.scale * d.viewport.scale
    pose.phase = 2 * pi * (creature.cycle + (creature.last_cycle - creature.cycle) * d.lag)
    pose.color, widest = drawn.color, 0.0
    low = high = d.particles[s.vertebrae[drawn.spine.first].particle].position
    for k in range(pose.joints):
        joint = d.particles[s.vertebrae[drawn.spine.first + k].particle]
        set_point(d.spine[k], joint.position, joint.radius)
        low, high = vmin(low, joint.position), vmax(high, joint.position)
        widest = max(widest, joint.radius)
    edge = in_pixels(d, look.edge_width, anatomy.edge * pose.size)
    reach = anatomy.reach * pose.size * max(creature.girth, 1.0) + edge
    if not in_sight(d, low, high, reach if look.texture == NONE else inf):
        return
    pose.fatness, pose.is_opening = creature.girth - 1.0, False
    find_forwards(d.spine, pose.joints)
    measure_spine(d, s, pose, drawn)
    legs_reach = leg_reach(d, s, pose, anatomy, drawn)
    if look.texture != NONE:
        widest = max(widest, pose.size * creature.girth * look.aspect / 2.0)
    length = shortest_loop(d, pose, widest + edge + max(widest, legs_reach)) / STRETCHES_A_LOOP
    end = pose.joints
    while end > 0:
        first = min(joints_before(d, pose, d.spine[end - 1].u - length), end - 1)
        add_stretch(d, s, i, anatomy, first, end, legs_reach)
        end = first
    pose.fatness, pose.is_opening = 0.0, False


@kernel
def add_creatures(d: Drawing, s: State) -> None:
    for k in range(len(d.creature_looks)):
        i = d.creature_looks[k].creature
        if look_of(d, s.creatures[i].body).visible:
            add_creature(d, s, i, d.anatomies[d.creature_looks[k].anatomy])
