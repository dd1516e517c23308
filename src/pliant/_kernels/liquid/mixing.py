"""Colours diffuse between neighbours of one density, faster where the liquid is stirred."""

from pliant._compiler.lang import inline, kernel, parallel_for
from pliant._compiler.lang.pixel_vectors import abs_reals, greater, lesser, reals
from pliant._compiler.lang.quads import gather_quads, load_quads, store_quads
from pliant._kernels.liquid.density import weigh
from pliant._kernels.liquid.grid import list_start
from pliant._kernels.liquid.units import batches
from pliant._layout.rows import WIDTH
from pliant._layout.scheduler import FEW_BATCHES
from pliant._layout.state import State

DIFFUSION, STIRRING = 0.15, 0.12
"""The share of a difference that is lost in a second, and for each spacing that a pair slips."""
CHANNEL = 0xFFFF


@kernel
def _mix(s: State, first: int, end: int) -> None:
    room, dt = s.liquid.room, s.settings.dt
    for batch in range(first, end):
        at, start = WIDTH * batch, list_start(s, batch)
        x, y, u, v = load_quads(s.liquid_motion, at)
        red, green, blue, alpha = load_quads(s.liquid_spare, at)
        w = load_quads(s.liquid_matter, at)[0]
        r = g = b = a = reals(0.0)
        for k in range(start, start + s.neighbour_counts[batch]):
            dx, dy, du, dv = gather_quads(s.liquid_motion, s.neighbours_of, k, room)
            rate = (abs_reals(du - u) + abs_reals(dv - v)) * STIRRING + DIFFUSION
            share = weigh(dx - x, dy - y)[0] * lesser(rate * dt, 0.1)
            unlike = abs_reals(gather_quads(s.liquid_matter, s.neighbours_of, k, room)[0] - w) / w
            share = share * greater(1.0 - unlike * 50.0, 0.0)
            other = gather_quads(s.liquid_spare, s.neighbours_of, k, room)
            r, g = r + (other[0] - red) * share, g + (other[1] - green) * share
            b, a = b + (other[2] - blue) * share, a + (other[3] - alpha) * share
        store_quads(s.liquid_changes, at, red + r, green + g, blue + b, alpha + a)


@inline
def _channel(value: float) -> int:
    return int(min(max(value + 0.5, 0.0), 32640.0))


@kernel
def mix_colors(s: State) -> None:
    if not s.liquid.is_dyed:
        return
    for i in range(len(s.liquid_spare)):
        color = s.liquid_particles[s.liquid_rows[i]].color if i < s.liquid.count else 0
        quad = s.liquid_spare[i]
        quad.x, quad.y = float(color & CHANNEL), float(color >> 16 & CHANNEL)
        quad.z, quad.w = float(color >> 32 & CHANNEL), float(color >> 48)
    parallel_for(s, _mix, batches(s), FEW_BATCHES)
    for i in range(s.liquid.count):
        quad = s.liquid_changes[i]
        color = _channel(quad.x) | _channel(quad.y) << 16 | _channel(quad.z) << 32
        s.liquid_particles[s.liquid_rows[i]].color = color | _channel(quad.w) << 48
