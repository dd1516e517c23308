"""Finds where the creature in `spine` lies over itself, and what belongs to each stretch of it.

Places along it are given by their distance from the head, in pixels.
"""

from math import inf, sqrt

from pliant._compiler.lang import indices, inline, kernel
from pliant._kernels.maths import norm
from pliant._kernels.shapes.creature_parts import place_of
from pliant._layout.drawing import Drawing, Pose
from pliant._layout.looks import STRIPE_PART, Part
from pliant._layout.rows import NONE

BEND_MARGIN = 1.25
"""On the inside of a bend, a marking lies beside more of the spine than its own length."""


@kernel
def shortest_loop(d: Drawing, pose: Pose, room: float) -> float:
    """The least length of spine that comes back to within `room` of itself, or infinity.

    Half a circle is pi / 2 times as long as it is wide, so a shorter length than that is no loop.
    A joint that is some way clear shows that those within that length of it are clear too.
    """
    shortest, near, longest_bone = inf, 0, 0.0
    for i in range(1, pose.joints):
        longest_bone = max(longest_bone, d.spine[i].u - d.spine[i - 1].u)
    room += 0.5 * longest_bone  # bones may cross between their joints
    for i in range(pose.joints):
        start = d.spine[i]
        while near < pose.joints and d.spine[near].u <= start.u + 2.0 * room:
            near += 1
        j = near
        while j < pose.joints and d.spine[j].u - start.u < shortest:
            clear = norm(d.spine[j].position - start.position) - room
            if clear < 0.0:
                shortest = d.spine[j].u - start.u
            j += 1 + int(min(clear / longest_bone, float(pose.joints))) if clear > 0.0 else 1
    return shortest


@kernel
def joints_before(d: Drawing, pose: Pose, distance: float) -> int:
    low, high = 0, pose.joints
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if d.spine[middle].u < distance else (low, middle)
    return low


@inline
def cut_before(d: Drawing, pose: Pose, joint: int) -> float:
    """Half way along the bone ahead of it. The ends are no cuts, and so lie beyond everything."""
    if joint == 0 or joint == pose.joints:
        return inf if joint else -inf
    return 0.5 * (d.spine[joint - 1].u + d.spine[joint].u)


@kernel
def distance_of(d: Drawing, pose: Pose, part: Part, k: int) -> float:
    """Of one of a part's places, counted from the tail."""
    if d.numbers[part.places.first] < d.numbers[part.places.end - 1]:
        k = part.places.end - part.places.first - 1 - k
    place = place_of(d, pose, part, k)
    joint = min(int(place), pose.joints - 2)
    return d.spine[joint].u + (d.spine[joint + 1].u - d.spine[joint].u) * (place - joint)


@kernel
def places_behind(d: Drawing, pose: Pose, part: Part, distance: float) -> int:
    low, high = 0, part.places.end - part.places.first
    while low < high:
        middle = (low + high) >> 1
        is_behind = distance_of(d, pose, part, middle) >= distance
        low, high = (middle + 1, high) if is_behind else (low, middle)
    return low


@inline
def unfinished_end(d: Drawing, pose: Pose, part: Part, drawn: int) -> float:
    """The hindmost of its places that are left when so many have been drawn."""
    return (
        distance_of(d, pose, part, drawn) if drawn < part.places.end - part.places.first else -inf
    )


@kernel
def extent_of(d: Drawing, pose: Pose, part: Part) -> float:
    """How far along the spine from a place the part may be drawn."""
    radius, scale = max(part.size.x, part.size.y) / 2.0, pose.size
    if part.fit:
        scale = 0.0
        for k in range(pose.joints):
            scale = max(scale, 2.0 * d.spine[k].radius / (1.0 + pose.fatness))
    if part.shape == STRIPE_PART:
        step = distance_of(d, pose, part, 0) - distance_of(d, pose, part, 1)
        return BEND_MARGIN * (abs(part.offset.x) * scale + step)
    if part.form != NONE:
        radius = 0.0
        for i in indices(d.figures[part.form]):
            radius = max(radius, norm(d.forms[i]))
    radius = radius * (1.0 + norm(part.throb)) * sqrt(max(1.0 + pose.fatness, 1.0))
    line = part.edge + d.numbers[part.widths.first]
    return BEND_MARGIN * (abs(part.offset.x) + radius + line) * scale + 1.0
