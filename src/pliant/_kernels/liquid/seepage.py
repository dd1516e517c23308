"""Pressure in gaps that are too narrow for a particle, or a crate on the floor could not float.

A body's outline has one pressure in all such gaps. It is the one that brings the liquid's force F
nearest to Archimedes' force B. With N the sum of the gaps' lengths times their inward normals,

    pressure = N . (B - F) / |N|^2

It is kept between 0 and a little more than the pressure at the mouths of the gaps.

In a gap of a few layers the particles jam, so a body that is under water and has stalled
above a surface is also given what F lacks of B.
"""

from math import ceil, inf, sqrt

from pliant._compiler.lang import append, indices, inline, kernel, overflowed, resize, vec
from pliant._kernels.liquid.coupling import mass_of, push_back
from pliant._kernels.liquid.near import is_moved
from pliant._kernels.maths import TINY, clamp, closest_t, dot, norm, normalize, perp, vmax, vmin
from pliant._kernels.rigid.pose import place_bodies
from pliant._kernels.spans import empty, extend
from pliant._layout.liquid_scratch import LiquidCollider, NearParticle, Seal, WallTouch, WetOutline
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

SEALED, JAMMED = 1.8, 7.0
"""The widest gaps of the two kinds."""
MOUTH = 3.5
"""How near to a sealed gap a particle must be for its pressure to count."""
MOST_GAIN, MOST_SUCTION = 1.5, 0.3
"""The limits of a gap's pressure, against the most that is found outside it."""
STALLED = 0.3
"""In sqrt(gravity spacing): the speed at which a body is no longer stalled."""
MOST_SAMPLES = 64
"""Along one edge. Otherwise they are a spacing apart."""


@inline
def _outward(collider: LiquidCollider) -> Vec:
    return normalize(perp(collider.b - collider.a))[0] * collider.outside


@inline
def _outline_of(s: State, touch: WallTouch) -> int:
    is_wet = is_moved(s, touch) and touch.slope > 0.0
    return s.liquid_colliders[touch.collider].outline if is_wet else NONE


@inline
def _list_beside(s: State, k: int) -> int:
    """The other colliders that come near an outline's box. Returns how many there are."""
    low, high, count = vec(inf, inf), vec(-inf, -inf), 0
    for c in indices(s.wet_outlines[k].edges):
        edge = s.liquid_colliders[c]
        reach = vec(1.0, 1.0) * (edge.radius + JAMMED)
        low = vmin(low, vmin(edge.a, edge.b) - reach)
        high = vmax(high, vmax(edge.a, edge.b) + reach)
    for c in range(len(s.liquid_colliders)):
        other = s.liquid_colliders[c]
        apart = vmax(vmin(other.a, other.b) - high, low - vmax(other.a, other.b))
        if max(apart.x, apart.y) < other.radius and other.outline != k and other.mask != 0:
            s.colliders_beside[count], count = c, count + 1
    return count


@inline
def _gap_from(s: State, point: Vec, way: Vec, beside: int) -> float:
    least = inf
    for k in range(beside):
        other = s.liquid_colliders[s.colliders_beside[k]]
        edge = other.b - other.a
        toward = other.a + edge * closest_t(point - other.a, edge) - point
        if dot(toward, way) > 0.0 and 4.0 * dot(toward, way) ** 2 > dot(toward, toward):
            least = min(least, norm(toward) - other.radius)
    return least


@inline
def _place_of(s: State, seal: Seal) -> Vec:
    collider = s.liquid_colliders[seal.collider]
    return collider.a + (collider.b - collider.a) * seal.t + seal.normal * collider.radius


@inline
def _list_seals(s: State, k: int) -> None:
    beside, down = _list_beside(s, k), normalize(s.liquid.gravity)[0]
    moment, total = vec(0.0, 0.0), TINY
    for c in indices(s.wet_outlines[k].edges):
        collider = s.liquid_colliders[c]
        edge, way = collider.b - collider.a, _outward(collider)
        count = ceil(clamp(norm(edge), 1.0, MOST_SAMPLES)) if beside else 0
        for sample in range(count):
            t, length = (sample + 0.5) / count, norm(edge) / count
            gap = _gap_from(s, collider.a + edge * t, way, beside) - collider.radius
            jams = dot(way, down) > 0.5
            if gap < (JAMMED if jams else SEALED):
                seal = s.seals[append(s.seals)]
                seal.collider, seal.t, seal.normal = c, t, way
                seal.sealed = length * clamp(2.0 * (SEALED - gap), 0.0, 1.0)
                seal.jammed = (length - seal.sealed) * min(JAMMED - gap, 1.0) * jams
                moment, total = moment + _place_of(s, seal) * seal.sealed, total + seal.sealed
    s.wet_outlines[k].middle = moment / total


@kernel
def find_seals(s: State) -> bool:
    """Of the outlines that are wet. False if there must be more room first."""
    resize(s.seals, 0)
    if not resize(s.wet_outlines, len(s.outlines)) & resize(
        s.colliders_beside, len(s.liquid_colliders)
    ):
        return False
    for k in range(len(s.wet_outlines)):
        s.wet_outlines[k].is_wet = False
        empty(s.wet_outlines[k].edges)
    for c in range(len(s.liquid_colliders)):
        if s.liquid_colliders[c].outline != NONE:
            extend(s.wet_outlines[s.liquid_colliders[c].outline].edges, c)
    for row in range(len(s.near_particles)):
        for touch in (s.near_particles[row].nearest, s.near_particles[row].second):
            if _outline_of(s, touch) != NONE:
                s.wet_outlines[_outline_of(s, touch)].is_wet = True
    for k in range(len(s.wet_outlines)):
        s.wet_outlines[k].seals.first = len(s.seals)
        if s.wet_outlines[k].is_wet:
            _list_seals(s, k)
        s.wet_outlines[k].seals.end = len(s.seals)
    return not overflowed(s.seals)


@inline
def _is_at_mouth(s: State, seal: Seal, place: Vec, normal: Vec) -> bool:
    arm = place - _place_of(s, seal)
    return seal.sealed > 0.0 and dot(arm, arm) < MOUTH * MOUTH and dot(normal, seal.normal) > -0.5


@inline
def _note_touch(s: State, outline: WetOutline, near: NearParticle, touch: WallTouch) -> None:
    outline.force -= touch.normal * touch.push
    outline.level = min(outline.level, dot(near.start, normalize(s.liquid.gravity)[0]) - 0.5)
    if touch.push > outline.most_pressure:
        outline.most_pressure = touch.push
        outline.mass = mass_of(s, near, s.liquid_colliders[touch.collider])
    # The inside of a bucket faces the middle of the gap, and its outside faces away.
    if touch.push > outline.pressure and dot(touch.normal, near.start - outline.middle) > 0.0:
        for k in indices(outline.seals):
            if _is_at_mouth(s, s.seals[k], near.start, touch.normal):
                outline.pressure = touch.push
                break


@inline
def _velocity_of(s: State, outline: WetOutline) -> Vec:
    """In units of `STALLED`."""
    move, count = vec(0.0, 0.0), outline.edges.end - outline.edges.first
    for c in indices(outline.edges):
        move += s.liquid_colliders[c].next_a - s.liquid_colliders[c].a
    return move / (count * s.h * STALLED * sqrt(max(norm(s.liquid.gravity), 1.0)))


@inline
def _immersion(s: State, outline: WetOutline) -> float:
    """1 if it is under water, and 0 if it breaks the surface."""
    down, top = normalize(s.liquid.gravity)[0], inf
    for c in indices(outline.edges):
        top = min(top, dot(s.liquid_colliders[c].a, down) - s.liquid_colliders[c].radius)
    return clamp(2.0 * (top - outline.level) - 1.0, 0.0, 1.0)


@inline
def _area_under(s: State, outline: WetOutline) -> float:
    """Below its level, by the divergence theorem."""
    down, area = normalize(s.liquid.gravity)[0], 0.0
    for c in indices(outline.edges):
        edge = s.liquid_colliders[c]
        one, other = dot(edge.a, down) - outline.level, dot(edge.b, down) - outline.level
        deep, shallow = max(one, other), min(one, other)
        if deep > 0.0:
            length = norm(edge.b - edge.a) * deep / (deep - min(shallow, 0.0))
            depth = 0.5 * (deep + max(shallow, 0.0))
            area += length * (depth * dot(_outward(edge), down) + edge.radius)
    return area


@inline
def _share(wanted: Vec, inward: Vec, otherwise: float) -> float:
    """Where gaps on two sides cancel, it tends to `otherwise`."""
    return (dot(inward, wanted) + 0.01 * otherwise) / (dot(inward, inward) + 0.01)


@inline
def _press(s: State, outline: WetOutline) -> None:
    sealed = jammed = vec(0.0, 0.0)
    for k in indices(outline.seals):
        seal = s.seals[k]
        sealed, jammed = sealed - seal.normal * seal.sealed, jammed - seal.normal * seal.jammed
    wanted = s.liquid.gravity * (-_area_under(s, outline) * s.h * s.h) - outline.force
    pressure = clamp(_share(wanted, sealed, outline.pressure), 0.0, MOST_GAIN * outline.pressure)
    # A gap must open no faster than particles can get in, or the void would store energy.
    velocity = _velocity_of(s, outline)
    pressure *= clamp(2.0 - 2.0 * dot(velocity, normalize(sealed)[0]), 0.0, 1.0)
    stall = _immersion(s, outline) * max(1.0 - abs(dot(velocity, normalize(jammed)[0])), 0.0)
    relief = _share(wanted - sealed * pressure, jammed, 0.0) / outline.most_pressure
    relief = clamp(relief, -MOST_SUCTION, MOST_GAIN) * outline.most_pressure * stall
    for k in indices(outline.seals):
        seal = s.seals[k]
        move = seal.normal * (pressure * seal.sealed + relief * seal.jammed)
        push_back(s, s.liquid_colliders[seal.collider], seal.t, move, outline.mass)


@kernel
def seep(s: State) -> None:
    """After `warm_start`, whose pushes it reads."""
    for k in range(len(s.wet_outlines)):
        outline = s.wet_outlines[k]
        outline.force, outline.level = vec(0.0, 0.0), inf
        outline.pressure = outline.most_pressure = 0.0
    for row in range(len(s.near_particles)):
        near = s.near_particles[row]
        for touch in (near.nearest, near.second):
            if _outline_of(s, touch) != NONE:
                _note_touch(s, s.wet_outlines[_outline_of(s, touch)], near, touch)
    for k in range(len(s.wet_outlines)):
        outline = s.wet_outlines[k]
        if outline.most_pressure > 0.0 and outline.seals.end > outline.seals.first:
            _press(s, outline)
    place_bodies(s)
