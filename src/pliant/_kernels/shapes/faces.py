"""Eyes and a mouth, which squash with their body, look about and blink.

A face is laid out in units of its size, and carried by the map z -> a z + b conj(z) that best takes
the body's shape at rest to its shape now, weighted toward where the face is.
"""

from math import floor, inf, pi, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import TINY, clamp, direction, dot, norm, normalize, rotate, vmax, vmin
from pliant._kernels.shapes.colors import BLUSH, PUPIL, WHITE, faded
from pliant._kernels.shapes.outlines import conjugate, measure_ring
from pliant._kernels.shapes.output import add_point, add_polygon, add_shape, set_edge
from pliant._kernels.shapes.view import body_of, in_sight, kind_of, look_of, project, turned
from pliant._layout.drawing import Drawing
from pliant._layout.looks import BLOB, Look
from pliant._layout.rows import NONE, Vec
from pliant._layout.shapes import STROKE
from pliant._layout.state import State

SIDES = 20
BLINK_PERIOD, BLINK = 3.7, 0.09
"""Seconds: between blinks, and for the lids to close."""
WINCE = 0.17
"""The squash at which it shuts its eyes."""


@inline
def _size_of(d: Drawing, s: State, b: int, half: Vec) -> float:
    """In pixels: the radius of a disc like it, unless it is slender."""
    body = body_of(d, b)
    if body.first_outline == NONE:
        return max(2.0 * d.particles[body.first_particle].radius, 0.6 * min(half.x, half.y))
    _, area, length = measure_ring(d, s, d.outlines[body.first_outline].members)
    return min(sqrt(abs(area) / pi), 2.6 * abs(area) / (length + TINY))


@kernel
def _fit(d: Drawing, s: State, b: int, look: Look) -> Vec:
    """Sets `face`, and returns the body's velocity in sizes a second."""
    face, low, high, first = d.face, vec(inf, inf), vec(-inf, -inf), body_of(d, b).first_particle
    p, velocity = first, vec(0.0, 0.0)
    while p != NONE:
        rest = turned(d, s.particles[p].rest_position) * d.viewport.scale
        low, high, velocity = vmin(low, rest), vmax(high, rest), velocity + s.particles[p].velocity
        p = d.particle_index[p].next
    half, floats = (high - low) * 0.5, kind_of(d, b) == BLOB
    at = low + half + (vec(0.0, 0.0) if floats else look.eyes_at * half)
    weight = spread = TINY
    now = then = a = skew = lean = vec(0.0, 0.0)
    origin, p = d.particles[first].position, first
    while p != NONE:
        q = turned(d, s.particles[p].rest_position) * d.viewport.scale - at
        z = d.particles[p].position - origin
        w = 1.0 / (1.0 + 8.0 * dot(q, q) / (dot(half, half) + TINY)) ** 2
        weight, now, then, spread = weight + w, now + z * w, then + q * w, spread + dot(q, q) * w
        a, skew = a + rotate(z, conjugate(q)) * w, skew + rotate(z, q) * w
        lean, p = lean + rotate(q, q) * w, d.particle_index[p].next
    now, then = now / weight, then / weight
    spread = max(spread - dot(then, then) * weight, TINY)
    a = (a - rotate(now, conjugate(then)) * weight) / spread
    skew -= rotate(now, then) * weight + rotate(a, lean - rotate(then, then) * weight)
    turn, stretch = normalize(a)
    way, squash = normalize(skew / (spread * stretch))
    face.center, face.size = origin + now - rotate(a, then), _size_of(d, s, b, half)
    # A ball has no top, so its face stays nearly level as it rolls.
    tilt = direction(0.25 * turn.y) if floats else turn
    face.a, face.b = tilt, rotate(rotate(way, turn), conjugate(tilt)) * min(squash, 0.4)
    if floats:
        face.center += _on_face(d, look.eyes_at) - face.center
    face.size *= look.eyes
    return turned(d, velocity) * (d.viewport.scale / (body_of(d, b).particles * face.size + TINY))


@kernel
def _on_face(d: Drawing, z: Vec) -> Vec:
    return d.face.center + (rotate(z, d.face.a) + rotate(conjugate(z), d.face.b)) * d.face.size


@kernel
def _add_arc(d: Drawing, center: Vec, radii: Vec, first: int, end: int, radius: float) -> None:
    """Corners of an ellipse, from +x toward +y."""
    for k in range(first, end):
        add_point(d, _on_face(d, center + direction(2.0 * pi * k / SIDES) * radii), radius)


@kernel
def _add_oval(d: Drawing, center: Vec, radii: Vec, color: int, edge: float) -> None:
    _add_arc(d, center, radii, 0, SIDES, 0.0)
    set_edge(add_polygon(d, color), faded(PUPIL, 0.75), edge * d.face.size)


@inline
def _gaze(d: Drawing, s: State, velocity: Vec, time: float) -> Vec:
    """At a hand, or where it is going, or else to and fro. It is at most a unit long."""
    idle = vec(clamp(3.0 * direction(0.9 * time).y, -0.6, 0.6), 0.1)
    gaze = idle / (1.0 + dot(velocity, velocity)) + velocity * 0.25
    for k in range(len(s.grabs)):
        gaze = (project(d, s.grabs[k].target) - d.face.center) / (d.face.size + TINY)
    return rotate(gaze, conjugate(d.face.a)) / max(norm(gaze), 1.0)


@inline
def _add_eye(d: Drawing, side: float, gaze: Vec, opening: float) -> None:
    center = vec(0.33 * side, -0.14) + gaze * 0.06
    if opening < 0.3:
        _add_arc(d, center + vec(0.0, 0.07), vec(0.17, 0.12), 11, SIDES, 0.04 * d.face.size)
        add_shape(d, STROKE, PUPIL)
        return
    lids, pupil = vec(1.0, opening), center + gaze * vec(0.08, 0.1 * opening)
    _add_oval(d, center, vec(0.22, 0.27) * lids, WHITE, 0.02)
    _add_oval(d, pupil, vec(0.135, 0.16) * lids, PUPIL, 0.0)
    _add_oval(d, pupil - vec(0.045, 0.06) * lids, vec(0.05, 0.05) * lids, WHITE, 0.0)


@inline
def _add_mouth(d: Drawing, smile: float, gaze: Vec, gape: float) -> None:
    center = vec(0.0, 0.3 - 0.05 * smile) + gaze * 0.05
    for side in (-1.0, 1.0):
        if smile > 0.5:
            _add_oval(d, center + vec(0.56 * side, -0.03), vec(0.13, 0.08), faded(BLUSH, 0.5), 0.0)
    if gape < 0.25:
        _add_arc(d, center, vec(0.2, 0.14 * smile), 1, SIDES // 2, 0.033 * d.face.size)
        add_shape(d, STROKE, PUPIL)
        return
    _add_arc(d, center, vec(0.2, 0.32 * gape), 0, SIDES // 2 + 1, 0.0)
    set_edge(add_polygon(d, PUPIL), PUPIL, 0.025 * d.face.size)
    _add_oval(d, center + vec(0.0, 0.23 * gape), vec(0.11, 0.08 * gape), BLUSH, 0.0)


@kernel
def add_faces(d: Drawing, s: State) -> None:
    for b in range(len(s.bodies)):
        look = look_of(d, b)
        if look.eyes <= 0.0 or look.visible == 0 or body_of(d, b).particles < 2:
            continue
        velocity = _fit(d, s, b, look)
        if d.face.size < 2.0 or not in_sight(d, d.face.center, d.face.center, 2.0 * d.face.size):
            continue
        time = (s.settings.steps - d.lag) * s.settings.dt + 1.0 + 1.618 * b
        phase = time - BLINK_PERIOD * floor(time / BLINK_PERIOD)
        opening = 0.0 if norm(d.face.b) > WINCE else min(abs(phase - BLINK) / BLINK, 1.0)
        gaze = _gaze(d, s, velocity, time)
        for side in (-1.0, 1.0):
            _add_eye(d, side, gaze, opening)
        if look.smile >= -1.0:
            _add_mouth(d, look.smile, gaze, min(0.14 * norm(velocity) + 3.0 * norm(d.face.b), 1.0))
