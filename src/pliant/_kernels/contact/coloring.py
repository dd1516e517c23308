"""Colouring of pairs. No two of one colour share a point, so they fill vector lanes, and
threads can sweep them at once.

While colouring, each span's `end` counts its pairs. Once placed, a span is that colour's batches.
"""

from pliant._kernels.lang import inline, kernel, lowest_bit
from pliant._kernels.layout.rows import NONE, WIDTH, Rows
from pliant._kernels.layout.span import Span
from pliant._kernels.layout.state import State

COLORS = 62


@kernel
def clear_colors(s: State, spans: Rows[Span]) -> None:
    for p in range(len(s.colors)):
        s.colors[p] = 0
    for color in range(COLORS):
        spans[color].end = 0


@inline
def choose_first_color(s: State, spans: Rows[Span], p: int, q: int) -> int:
    """The first that is free, which gives the fewest; `NONE` at a hub that has them all."""
    color = lowest_bit(~(s.colors[p] | s.colors[q]))
    if color >= COLORS:
        return NONE
    s.colors[p] |= 1 << color
    s.colors[q] |= 1 << color
    spans[color].end += 1
    return color


@inline
def choose_later_color(s: State, spans: Rows[Span], p: int, a: int, b: int) -> int:
    """The colour after those of the earlier pairs that it touches, so that the result is that of
    sweeping them in order. Then an idle pair that comes or goes changes nothing, where it could
    keep a soft pile trembling. Here `colors` holds each point's next colour."""
    color = max(s.colors[p], max(s.colors[a], s.colors[b]))
    if color >= COLORS:
        return NONE
    s.colors[p] = s.colors[a] = s.colors[b] = color + 1
    spans[color].end += 1
    return color


@kernel
def place_colors(s: State, spans: Rows[Span]) -> int:
    """Returns the number of batches, and leaves each colour's next free slot in `tally`."""
    used = 0
    for color in range(COLORS):
        span, s.tally[color] = spans[color], used * WIDTH
        span.first, span.end = used, used + (span.end + WIDTH - 1) // WIDTH
        used = span.end
    return used


@inline
def take_slot(s: State, color: int) -> int:
    s.tally[color] += 1
    return s.tally[color] - 1


@inline
def count_colors(spans: Rows[Span]) -> int:
    """Those in use, which are the first."""
    count = 0
    while count < COLORS and spans[count].end > spans[count].first:
        count += 1
    return count
