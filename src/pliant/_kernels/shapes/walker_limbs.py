"""The legs and arms of the walker in hand."""

from math import pi

from pliant._compiler.lang import indices, inline, kernel
from pliant._kernels.maths import direction, dot, norm, perp
from pliant._kernels.shapes.colors import shaded
from pliant._kernels.shapes.creature_parts import EDGE_SHADE, part_color
from pliant._kernels.shapes.curves import profile_at, set_point, unit
from pliant._kernels.shapes.legs import knee_of
from pliant._kernels.shapes.output import add_disc, add_point
from pliant._kernels.shapes.strips import add_strip
from pliant._kernels.shapes.view import between, turned
from pliant._layout.drawing import Drawing, DrawnWalker
from pliant._layout.looks import Anatomy, Part
from pliant._layout.rows import NONE
from pliant._layout.state import State
from pliant._layout.walkers import FREE, PLANTED, Limb, WalkerJoint

OUTER_EDGE, INNER_EDGE, FILL = range(3)
"""An inner edge goes over the body, and thins to nothing before it reaches the hip."""
FAR_SHADE = -0.25


@inline
def _pose_limb(d: Drawing, pair: Part, limb: Limb, joint: WalkerJoint) -> None:
    """Put its toe, ankle, knee and hip in `path`. The sole, and not the ankle, is at the foot."""
    size, hip = d.pose.size, d.particles[joint.particle].position
    sole = joint.up if limb.state == FREE else limb.normal
    up, forward = turned(d, sole), turned(d, perp(sole)) * joint.spread
    thin, thick = profile_at(d, pair.widths, 1.0) * size / 2.0, profile_at(d, pair.widths, 0.5)
    foot = hip + turned(d, between(d, limb.last_offset, limb.offset)) * d.viewport.scale
    ankle = foot + up * (thin * (pair.texture == NONE))
    sign = -limb.knee * joint.spread * d.viewport.flip
    knee = knee_of(hip, ankle, limb.upper * size, limb.lower * size, sign)
    normal = turned(d, limb.normal)
    sunk = dot(hip - knee, normal) + thick * size / 2.0 - limb.clearance * d.viewport.scale
    knee += normal * max(sunk, 0.0)
    toe, shin = forward, unit(ankle - knee)
    if limb.state != PLANTED:  # it hangs, and is level again by the time that it lands
        droop = 1.0 if limb.state == FREE else direction(pi * min(1.15 * limb.progress, 1.0)).y
        toe = unit(forward + (shin * 0.9 - up * 0.3) * droop) * max(norm(forward), 0.7 * droop)
        toe -= up * (min(dot(toe, up), 0.0) * (1.0 - droop))
    set_point(d.path[0], ankle + toe * (pair.toe * size), 0.85 * thin)
    for k in range(3):
        radius = profile_at(d, pair.widths, 1.0 - k / 2.0) * size / 2.0
        set_point(d.path[k + 1], ankle if k == 0 else knee if k == 1 else hip, radius)


@inline
def _add_picture(d: Drawing, pair: Part, spread: float, tint: int) -> None:
    """From the hip on its left to the foot on its right, with the front of the limb on top."""
    side = 1.0 if spread * d.viewport.flip > 0.0 else -1.0
    for k in range(3):
        set_point(d.path[k], d.path[k + 1].position, d.path[k + 1].radius * side)
    add_strip(d, 3, pair.texture, tint)


@inline
def _add_bones(d: Drawing, pair: Part, layer: int, edge: float, color: int) -> None:
    for bone in range(0 if pair.toe > 0.0 else 1, 3):
        inner, grow = d.path[bone + 1], 0.0 if layer == FILL else edge
        add_point(
            d,
            inner.position,
            inner.radius + (-0.5 * grow if layer == INNER_EDGE and bone == 2 else grow),
        )
        add_disc(d, d.path[bone].position, d.path[bone].radius + grow, color)


@kernel
def add_limbs(
    d: Drawing, s: State, drawn: DrawnWalker, anatomy: Anatomy, near: bool, layer: int
) -> None:
    for k in indices(anatomy.legs):
        pair, first = d.parts[k], drawn.limbs.first
        if layer != FILL and (anatomy.edge == 0.0 or pair.texture != NONE):
            continue
        shade = EDGE_SHADE if layer != FILL else 0.0 if near else FAR_SHADE
        color = shaded(part_color(pair, d.pose.color), shade)
        for i in range(first + pair.places.first + near, first + pair.places.end, 2):
            joint = s.walker_joints[drawn.joints.first + s.limbs[i].joint]
            _pose_limb(d, pair, s.limbs[i], joint)
            if pair.texture != NONE:
                _add_picture(d, pair, joint.spread, color)
            else:
                _add_bones(d, pair, layer, anatomy.edge * d.pose.size, color)
