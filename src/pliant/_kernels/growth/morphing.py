"""Eases the shape at rest of a merged blob to the circle that its particles' `rest_position` has.

Each member's offset from its place there falls steadily to zero. The offsets also diffuse round the
ring, so that creases go first, as they do under surface tension.
"""

from math import tau

from pliant._compiler.lang import inline, kernel
from pliant._kernels.growth.factors import morph_share
from pliant._kernels.maths import TINY, norm
from pliant._layout.rows import Vec
from pliant._layout.state import State

DIFFUSION = 0.12
"""A ripple of m waves round the ring falls 1 + DIFFUSION m^2 times as fast as the steady rate."""


@inline
def _offset(s: State, i: int) -> Vec:
    return s.shape_members[i].rest - s.particles[s.shape_members[i].particle].rest_position


@inline
def _ease_shape(s: State, first: int, end: int, share: float) -> None:
    spread = min(DIFFUSION * share * ((end - first) / tau) ** 2, 1 / 3)
    behind, closing = _offset(s, end - 1), _offset(s, first)
    for i in range(first, end):
        own, ahead = _offset(s, i), _offset(s, i + 1) if i + 1 < end else closing
        left = (own + (behind + ahead - own * 2.0) * spread) * (1.0 - share)
        member, behind = s.shape_members[i], own
        member.rest = s.particles[member.particle].rest_position + left


@inline
def _fit_rim(s: State, first: int, end: int) -> None:
    """A link that waits, at no speed, is to its `next_length` as its side is to the circle's."""
    shift = first - s.shape_members[first].particle
    for i in range(len(s.links)):
        link = s.links[i]
        a, b = link.a + shift, link.b + shift
        if link.reel_speed == 0.0 and first <= min(a, b) and max(a, b) < end:
            side = norm(s.particles[link.b].rest_position - s.particles[link.a].rest_position)
            now = norm(s.shape_members[b].rest - s.shape_members[a].rest)
            link.length = link.next_length * ((now + TINY) / (side + TINY))


@kernel
def morph_rings(s: State) -> None:
    """From the tables alone, since a break in this step may have moved their rows."""
    first = 0
    for end in range(1, len(s.shape_members) + 1):
        owner = s.shape_members[first].owner
        if end == len(s.shape_members) or s.shape_members[end].owner != owner:
            body = s.shapes[owner].body
            if morph_share(s, body) > 0.0:
                _ease_shape(s, first, end, morph_share(s, body))
                _fit_rim(s, first, end)
            first = end
