"""The markings of the creature whose joints are in `spine`."""

from math import pi, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import direction, norm, rotate
from pliant._kernels.shapes.colors import ALPHA, RGB, WHITE, either, faded, shaded
from pliant._kernels.shapes.curves import (
    find_forwards,
    profile_at,
    rounds_for,
    set_point,
    unit,
)
from pliant._kernels.shapes.output import add_point, add_polygon, set_edge
from pliant._kernels.shapes.ribbons import add_ribbon_stretch
from pliant._kernels.shapes.strips import add_strip, add_strip_stretch
from pliant._layout.drawing import Drawing, Pose
from pliant._layout.looks import GLOW_PART, RING_PART, STRIPE_PART, Part
from pliant._layout.rows import NONE, Vec

EDGE_SHADE = -0.55
RIPPLE = 0.7
"""Radians by which each segment's fins flap later than those before."""


@kernel
def part_color(part: Part, creature: int) -> int:
    """It fades when its creature does. Only a colour of its own tints a picture."""
    color = creature
    if part.texture != NONE:
        color = either(part.color, WHITE)
    elif part.color != NONE:
        color = faded(part.color & RGB | creature & ALPHA, (part.color >> 48) / (WHITE >> 48))
    return faded(shaded(color, part.shade), part.opacity)


@kernel
def frame_at(d: Drawing, pose: Pose, part: Part, place: float) -> tuple[Vec, Vec, float]:
    """The origin of a part at a place on the spine, its +x, and its unit of length."""
    joint = min(int(place), pose.joints - 2)
    a, b, share = d.spine[joint], d.spine[joint + 1], place - joint
    scale = 2.0 * (a.radius + (b.radius - a.radius) * share) if part.fit else pose.size
    way = unit(a.way + (b.way - a.way) * share)
    return a.position + (b.position - a.position) * share, way * scale, scale


@inline
def fattening(pose: Pose, part: Part) -> Vec:
    """The factors on its lengths along the spine and across it. One that fits has the latter."""
    girth = 1.0 + pose.fatness
    return vec(1.0 / girth, 1.0) if part.fit else vec(1.0, girth)


@kernel
def add_stripe(d: Drawing, pose: Pose, part: Part, side: float, first: int, end: int) -> None:
    """Round its places from `first` to before `end`."""
    count, fill = part.places.end - part.places.first, part_color(part, pose.color)
    stretch = fattening(pose, part)
    offset = part.offset * stretch * vec(1.0, side * d.viewport.flip)
    for k in range(count):
        origin, arm, scale = frame_at(d, pose, part, d.numbers[part.places.first + k])
        radius = profile_at(d, part.widths, k / (count - 1)) * scale * stretch.y / 2.0
        set_point(d.path[k], origin + rotate(offset, arm), radius)
    if part.texture == NONE:
        find_forwards(d.path, count)
        edge = shaded(fill, EDGE_SHADE)
        add_ribbon_stretch(d, d.path, count, first, end, fill, edge, part.edge * pose.size)
    elif end > 1:
        last = count if end == count else end - 1
        add_strip_stretch(d, count, max(first - 1, 0), last, part.texture, fill)


@kernel
def place_of(d: Drawing, pose: Pose, part: Part, k: int) -> float:
    """In joints. While bones open, repeats keep their spacing, or they would jump up the body."""
    place, foremost = d.numbers[part.places.first + k], d.numbers[part.places.end - 1]
    if not pose.is_opening or part.shape == STRIPE_PART or place == foremost:
        return place
    low, high = min(int(foremost), pose.joints - 2), pose.joints - 1
    a, b = d.spine[low], d.spine[low + 1]
    bones = a.bones + (b.bones - a.bones) * (foremost - low) + place - foremost
    while low + 1 < high:
        middle = (low + high) >> 1
        low, high = (middle, high) if d.spine[middle].bones <= bones else (low, middle)
    return low + (bones - d.spine[low].bones) / (d.spine[high].bones - d.spine[low].bones)


@inline
def last_place(d: Drawing, part: Part) -> float:
    """Beyond it, a repeat waits until there is room for it."""
    first = part.places.first
    return 2.0 * d.numbers[first] - d.numbers[min(first + 1, part.places.end - 1)]


@kernel
def detail_for(d: Drawing, pose: Pose, part: Part, first: int, end: int) -> float:
    """The power of two nearest to its largest scale, so that a zoom seldom changes its form."""
    scale, detail = pose.size * max(1.0 + pose.fatness, 1.0), 1.0
    if part.fit:
        scale = 0.0
        for k in range(part.places.first + first, part.places.first + end):
            scale = max(scale, frame_at(d, pose, part, d.numbers[k])[2])
    while detail * sqrt(2.0) < min(scale, 1e12):
        detail *= 2.0
    return detail


@kernel
def add_glow(d: Drawing, first: int, color: int) -> None:
    """Within the ring from vertex `first` on."""
    v, spot, reach = d.out.vertices, vec(0.0, 0.0), 1e300
    for i in range(first, len(v)):
        spot += v[i].position / float(len(v) - first)
    for i in range(first, len(v)):
        reach = min(reach, norm(v[i].position - spot))
    glow = add_polygon(d, 0)
    glow.light, glow.spot, glow.reach = color, spot, reach


@inline
def axes_at(pose: Pose, part: Part, behind: float) -> tuple[Vec, Vec]:
    """Where its form's x and y go, as it throbs and flaps."""
    turn, swell = part.turn, vec(1.0, 1.0)
    if part.flap != 0.0 or part.throb.x != 0.0 or part.throb.y != 0.0:
        phase = pose.phase - RIPPLE * behind
        swell += part.throb * direction(phase - 0.6).x
        turn = rotate(turn, direction(part.flap * direction(phase).y))
    return turn * swell.x, vec(-turn.y, turn.x) * swell.y


@kernel
def add_marking(d: Drawing, pose: Pose, part: Part, side: float) -> None:
    add_repeats(d, pose, part, side, 0, part.places.end - part.places.first)


@kernel
def add_repeats(d: Drawing, pose: Pose, part: Part, side: float, first: int, end: int) -> None:
    """A marking at some of its places. Those in pairs, such as eyes, fatten in proportion."""
    fill, detail = part_color(part, pose.color), detail_for(d, pose, part, first, end)
    corners = int(min(max(5.0 * sqrt(max(part.size.x, part.size.y) * detail), 8.0), 64.0))
    step, mirror = direction(2 * pi / corners), vec(1.0, side * d.viewport.flip)
    stretch = fattening(pose, part)
    offset = part.offset * stretch * mirror
    stretch = mirror * sqrt(stretch.x * stretch.y) if part.mirror else mirror * stretch
    for k in range(first, end):
        place = place_of(d, pose, part, k)
        if place > last_place(d, part):
            continue
        origin, arm, scale = frame_at(d, pose, part, min(place, pose.joints - 1.0))
        behind = d.numbers[part.places.first + k] - d.numbers[part.places.end - 1]
        x, y = axes_at(pose, part, behind)
        x, y = rotate(x * stretch, arm), rotate(y * stretch, arm)
        origin, start = origin + rotate(offset, arm), len(d.out.vertices)
        if part.texture != NONE:
            radius = side * norm(y) * part.size.y / 2.0
            set_point(d.path[0], origin + x * (part.size.x / 2.0), radius)
            set_point(d.path[1], origin - x * (part.size.x / 2.0), radius)
            add_strip(d, 2, part.texture, fill)
            continue
        if part.form != NONE:
            form = d.figures[part.form + rounds_for(part.bend * detail)]
            for i in range(form.first, form.end):
                add_point(d, origin + x * d.forms[i].x + y * d.forms[i].y, 0.0)
        else:
            x, y, around = x * part.size.x, y * part.size.y, vec(0.5, 0.0)
            for _ in range(corners):
                add_point(d, origin + x * around.x + y * around.y, 0.0)
                around = rotate(around, step)
        if part.shape == GLOW_PART:
            add_glow(d, start, fill)
        elif part.shape == RING_PART:
            set_edge(add_polygon(d, faded(fill, 0.14)), fill, d.numbers[part.widths.first] * scale)
        else:
            set_edge(add_polygon(d, fill), shaded(fill, EDGE_SHADE), part.edge * scale)
