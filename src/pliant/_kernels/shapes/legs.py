"""The legs of the creature whose joints are in `spine`."""

from math import pi, sqrt

from pliant._compiler.lang import inline, kernel
from pliant._kernels.maths import clamp, direction, normalize, perp, rotate
from pliant._kernels.shapes.colors import shaded
from pliant._kernels.shapes.creature_parts import EDGE_SHADE, part_color
from pliant._kernels.shapes.curves import profile_at, set_point, unit
from pliant._kernels.shapes.output import add_disc, add_point
from pliant._kernels.shapes.strips import add_strip
from pliant._kernels.shapes.view import between, project, turned
from pliant._layout.creatures import Leg
from pliant._layout.drawing import Drawing, Pose
from pliant._layout.looks import TOE, Part
from pliant._layout.rows import NONE, Vec
from pliant._layout.span import Span
from pliant._layout.state import State


@inline
def knee_of(hip: Vec, foot: Vec, upper: float, lower: float, sign: float) -> Vec:
    """By the law of cosines. `sign` is that of the turn at the knee, so a knee cannot flip."""
    way, span = normalize(foot - hip)
    span = clamp(span, abs(upper - lower) + 1e-12 * upper, upper + lower)
    along = (span + (upper - lower) * (upper + lower) / span) / 2.0
    return hip + way * along - perp(way) * (sign * sqrt(max(upper * upper - along * along, 0.0)))


@kernel
def pose_leg(d: Drawing, pose: Pose, pair: Part, leg: Leg) -> None:
    """Put its foot, knee and hip in `path`."""
    joint, scale = d.spine[min(leg.joint, pose.joints - 1)], d.viewport.scale
    hip = joint.position + rotate(turned(d, leg.hip), joint.way) * scale
    foot = project(d, between(d, leg.previous, leg.foot))
    knee = knee_of(hip, foot, leg.upper * scale, leg.lower * scale, leg.knee * d.viewport.flip)
    knee += (hip + (foot - hip) * pair.knee - knee) * pair.rise
    for k in range(3):
        radius = profile_at(d, pair.widths, 1.0 - k / 2.0) * pose.size / 2.0
        set_point(d.path[k], foot if k == 0 else knee if k == 1 else hip, radius)
    d.path[0].way = joint.way


@kernel
def add_leg(d: Drawing, pair: Part, leg: Leg, grow: float, color: int) -> None:
    """Toes point along the shin and somewhat forward, and close up in the air."""
    foot, knee = d.path[0], d.path[1]
    for k in range(2):
        add_point(d, d.path[k + 1].position, d.path[k + 1].radius + grow)
        add_disc(d, d.path[k].position, d.path[k].radius + grow, color)
    if pair.toes:
        splay = 0.75 if leg.planted else 0.75 - 0.4 * direction(pi * leg.swing).y
        way, step = unit(unit(foot.position - knee.position) + foot.way * 0.7), direction(splay)
        toe = rotate(way, direction(-splay * (pair.toes - 1) / 2.0)) * (2.0 * TOE * foot.radius)
        for _ in range(pair.toes):
            add_point(d, foot.position, 0.55 * foot.radius + grow)
            add_disc(d, foot.position + toe, 0.42 * foot.radius + grow, color)
            toe = rotate(toe, step)


@kernel
def add_legs(
    d: Drawing, s: State, pose: Pose, pair: Part, legs: Span, first: int, end: int, edge: float
) -> None:
    """Those on some joints. Every edge comes first, so that none is drawn across a knee."""
    fill = part_color(pair, pose.color)
    for is_fill in range(0 if edge > 0.0 and pair.texture == NONE else 1, 2):
        for i in range(legs.first + pair.places.first, min(legs.first + pair.places.end, legs.end)):
            if not first <= s.legs[i].joint < end:
                continue
            pose_leg(d, pose, pair, s.legs[i])
            if pair.texture != NONE:
                for k in range(3 if s.legs[i].rest.y < 0.0 else 0):
                    d.path[k].radius = -d.path[k].radius
                add_strip(d, 3, pair.texture, fill)
            elif is_fill:
                add_leg(d, pair, s.legs[i], 0.0, fill)
            else:
                add_leg(d, pair, s.legs[i], 0.7 * edge * pose.size, shaded(fill, EDGE_SHADE))
