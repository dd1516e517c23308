"""The world's bounds, with Coulomb friction and restitution."""

from math import sqrt

from pliant._kernels.lang import append, inline, kernel, resize, vec
from pliant._kernels.layout.rows import Vec
from pliant._kernels.layout.state import State
from pliant._kernels.layout.work import PINNED
from pliant._kernels.maths import clamp, dot, norm, perp
from pliant._kernels.solve.integrate import roughen


@inline
def inside_bounds(s: State, p: int, point: Vec) -> Vec:
    """The nearest place where the particle fits; the middle, if it is too big to."""
    low, high = s.settings.low, s.settings.high
    rx = min(s.radius[p], 0.5 * (high.x - low.x))
    ry = min(s.radius[p], 0.5 * (high.y - low.y))
    return vec(clamp(point.x, low.x + rx, high.x - rx), clamp(point.y, low.y + ry, high.y - ry))


@inline
def _friction(s: State, p: int) -> float:
    given = s.particles[p].friction
    return s.settings.friction if given < 0.0 else given


@kernel
def owe_bounce(s: State, p: int, normal: Vec) -> None:
    """Note an impact. One no faster than two substeps of falling is a resting contact."""
    m, restitution = s.motion[p], s.particles[p].restitution
    approach = -dot(m.velocity, normal)
    if restitution > 0.0 and approach > 2.0 * s.h * norm(m.acceleration):
        bounce = s.bounces[append(s.bounces)]
        bounce.particle, bounce.normal, bounce.speed = p, normal, restitution * approach


@kernel
def pay_bounces(s: State) -> None:
    for k in range(len(s.bounces)):
        bounce = s.bounces[k]
        m = s.motion[bounce.particle]
        m.drift += bounce.normal * max(bounce.speed - dot(m.drift, bounce.normal), 0.0)
        m.velocity = m.drift
    resize(s.bounces, 0)


@kernel
def prop_on_bounds(s: State) -> None:
    """Offer each strand the walls that its nodes could reach in this substep."""
    resize(s.props, 0)
    middle, half = (
        (s.settings.low + s.settings.high) * 0.5,
        (s.settings.high - s.settings.low) * 0.5,
    )
    for k in range(len(s.strands)):
        strand = s.strands[k]
        strand.props.first = len(s.props)
        reach2 = 0.0
        for i in range(strand.nodes.first, strand.nodes.end):
            p = s.nodes[i].particle
            reach2 = max(reach2, dot(s.x[p] - s.motion[p].start, s.x[p] - s.motion[p].start))
        reach = 2.0 * sqrt(reach2)
        for i in range(strand.nodes.first, strand.nodes.end):
            p = s.nodes[i].particle
            for axis in (vec(1.0, 0.0), vec(0.0, 1.0)):
                offset = dot(s.x[p] - middle, axis)
                depth = abs(offset) - max(dot(half, axis) - s.radius[p], 0.0)
                if depth > -reach:
                    prop = s.props[append(s.props)]
                    prop.node, prop.normal = i, -axis if offset > 0.0 else axis
                    prop.depth, prop.active, prop.force = depth, depth > 0.0, 0.0
                    prop.friction = _friction(s, p)
                    prop.slip = s.h * dot(s.motion[p].drift, perp(prop.normal))
        strand.props.end = len(s.props)


@kernel
def keep_in_bounds(s: State) -> None:
    for r in range(len(s.runs)):
        run = s.runs[r]
        if run.group == PINNED:
            continue
        for p in range(run.first, run.end):
            inside = inside_bounds(s, p, s.x[p])
            push = inside - s.x[p]
            if push.x != 0.0 or push.y != 0.0:
                roughen(s, p)
                slip, grip = inside - s.motion[p].start, _friction(s, p)
                held_x, held_y = grip * abs(push.y), grip * abs(push.x)
                held = vec(clamp(slip.x, -held_x, held_x), clamp(slip.y, -held_y, held_y))
                s.x[p] = inside_bounds(s, p, inside - held)
                for axis in (vec(push.x, 0.0), vec(0.0, push.y)):
                    if dot(axis, axis) > 0.0:
                        owe_bounce(s, p, axis / norm(axis))
