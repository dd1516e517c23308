"""Lists the particles of liquid that may be in sight, each with the streak that it is drawn as."""

from pliant._compiler.lang import inline, kernel, resize, vec
from pliant._kernels.maths import TINY, clamp, cross, dot, norm, vmax, vmin
from pliant._kernels.shapes.view import between, turned
from pliant._layout.drawing import Drawing, Splat
from pliant._layout.liquids import AT_SURFACE
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

ALIKE = 0.02
"""Liquids whose densities differ by less than this share mix."""
WIDEST = 32_768.0
"""Pixels from the middle of a picture whose size is not known."""
MARGIN = 24.0
"""In cells: of the field beyond the picture."""
SHUTTER, LONGEST_STREAK = 0.03, 4.0
"""A drop's streak is the path of so many seconds, and of at most so many spacings."""
LONGEST_WAIT, LONGEST_JOIN = 0.16, 8.0
"""The same, for the gap between two particles of a jet."""
ROWS_SEARCHED = 24


@inline
def ramp(value: float, low: float, high: float) -> float:
    return clamp((value - low) / (high - low), 0.0, 1.0)


@kernel
def choose_layers(d: Drawing, s: State) -> None:
    for k in range(len(s.liquids)):
        look, layer = d.looks[s.liquids[k].style], k
        for j in range(k):
            other = d.looks[s.liquids[j].style]
            mixes = abs(s.liquids[j].density / s.liquids[k].density - 1.0) < ALIKE
            same = other.edge == look.edge and other.edge_width == look.edge_width
            if mixes and same and d.liquids[j].layer == j:
                layer = j
                break
        d.liquids[k].layer, d.liquids[k].count = layer if look.visible else NONE, 0


@kernel
def _next_in_jet(d: Drawing, s: State, i: int, position: Vec) -> Vec:
    """The way to the nearest particle on its path that was poured just after it, or else zero."""
    particle, spacing, found = s.liquid_particles[i], s.liquids[0].spacing, vec(0.0, 0.0)
    speed = norm(particle.velocity) + TINY
    way, nearest = particle.velocity / speed, min(speed * LONGEST_WAIT, LONGEST_JOIN * spacing)
    for j in range(i + 1, min(i + ROWS_SEARCHED, len(s.liquid_particles))):
        other = s.liquid_particles[j]
        arm = between(d, other.previous, other.position) - position
        behind = -dot(arm, way)
        if (
            0.7 * spacing < behind < nearest
            and abs(cross(arm, way)) < 0.8 * spacing + 0.12 * behind
        ):
            keeps_up = dot(other.velocity, way) > 0.9 * norm(other.velocity)
            if keeps_up and other.liquid == particle.liquid:
                found, nearest = arm, behind
    return found


@kernel
def _draw_out(d: Drawing, s: State, i: int, splat: Splat) -> None:
    """A jet's particles part as they fall, so each is joined to the next. A lone one is spray."""
    particle, spacing = s.liquid_particles[i], s.liquids[0].spacing
    thinness, speed = ramp(particle.exposure, 0.4, 0.7), norm(particle.velocity) + TINY
    length = min(speed * SHUTTER / spacing, LONGEST_STREAK) * thinness
    splat.trail = particle.velocity * (-length * spacing / speed)
    join = _next_in_jet(d, s, i, splat.position)
    if norm(join) > 1.6 * spacing:
        splat.trail, splat.is_joined, length = join, True, norm(join) / spacing
        thinness = max(thinness, ramp(length, 1.6, 3.0))
    splat.weight = max((1.0 + 0.7 * thinness) / (1.0 + 0.3 * length), 0.8)
    splat.weight *= 1.0 - ramp(particle.exposure, 0.9, 0.99)


@kernel
def list_splats(d: Drawing, s: State) -> None:
    view, count = d.viewport, 0
    low = turned(d, vmax(view.low - view.middle, vec(-WIDEST, -WIDEST))) / view.scale
    high = turned(d, vmin(view.high - view.middle, vec(WIDEST, WIDEST))) / view.scale
    middle = view.center + (low + high) * 0.5
    half = vmax(high - low, low - high) * 0.5 + vec(MARGIN, MARGIN) * d.field.cell
    for i in range(len(s.liquid_particles)):
        particle = s.liquid_particles[i]
        position = between(d, particle.previous, particle.position)
        layer, arm = d.liquids[particle.liquid].layer, position - middle
        if layer != NONE and abs(arm.x) < half.x and abs(arm.y) < half.y:
            splat, count = d.splats[count], count + 1
            splat.position, splat.color, splat.layer = position, particle.color, layer
            splat.trail, splat.weight, splat.is_joined = vec(0.0, 0.0), 1.0, False
            if particle.exposure > AT_SURFACE:
                _draw_out(d, s, i, splat)
    resize(d.splats, count)
