"""Sorts the colliders along a Hilbert curve, large ones apart from small."""

from math import inf, sqrt

from pliant._compiler.lang import inline, kernel, parallel_for, vec
from pliant._kernels.collision.aabb import box_of
from pliant._kernels.maths import (
    TINY,
    vmin,
)
from pliant._layout.rows import WIDTH, Long, Rows, Vec
from pliant._layout.scheduler import FEW_ROWS
from pliant._layout.state import State

RADIX = 2048
"""The largest that the sort uses."""
INDEX_BITS = 30
"""A key holds a collider's index in its low bits, and above them its size and its place."""
CURVE_TABLE = 256
INDEX = (1 << INDEX_BITS) - 1
SAMPLES = 64


@kernel
def tabulate_curve(s: State) -> None:
    """From a pose and three bits each of y and x, to the next pose and six bits of the place.

    Each level picks a quadrant, and flips or transposes it so that the curve runs on unbroken.
    """
    for entry in range(CURVE_TABLE):
        flipped, transposed, place = entry >> 7, entry >> 6 & 1, 0
        for bit in (2, 1, 0):
            x, y = (entry >> bit ^ flipped) & 1, (entry >> (bit + 3) ^ flipped) & 1
            right, up = (y, x) if transposed else (x, y)
            place = place << 2 | (3 * right ^ up)
            flipped, transposed = flipped ^ (right & ~up), transposed ^ up ^ 1
        s.curve[entry] = flipped << 7 | transposed << 6 | place


@inline
def _place_on_curve(s: State, cell: Vec) -> int:
    """Cells beyond 15 bits wrap round, which costs only time."""
    x, y, place, entry = int(min(cell.x, 1e15)), int(min(cell.y, 1e15)), 0, 0
    for shift in range(12, -1, -3):
        entry = s.curve[entry & 0xC0 | (y >> shift & 7) << 3 | x >> shift & 7]
        place = place << 6 | entry & 0x3F
    return place


@kernel
def _make_keys(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        low, high = box_of(s, s.colliders[k])
        cell, size = ((low + high) * 0.5 - s.corner) * s.per_cell, (high - low) * s.per_cell
        largest = max(size.x, size.y)
        rank = (largest > 12.0) + (largest > 72.0) + (largest > 432.0)
        s.keys[k] = (rank << 30 | _place_on_curve(s, cell)) << INDEX_BITS | k


@kernel
def _sort_digit(s: State, keys: Rows[Long], into: Rows[Long], shift: int, radix: int) -> None:
    for digit in range(radix):
        s.tally[digit] = 0
    for k in range(len(s.colliders)):
        s.tally[(keys[k] >> shift) & (radix - 1)] += 1
    used = 0
    for digit in range(radix):
        s.tally[digit], used = used, used + s.tally[digit]
    for k in range(len(s.colliders)):
        digit = (keys[k] >> shift) & (radix - 1)
        into[s.tally[digit]] = keys[k]
        s.tally[digit] += 1


@kernel
def _choose_grid(s: State) -> None:
    corner, roots = vec(inf, inf), 0.0
    for p in range(len(s.x) - 1):
        corner = vmin(corner, s.aabbs[p].low)
    for sample in range(SAMPLES):
        low, high = box_of(s, s.colliders[sample * len(s.colliders) // SAMPLES])
        roots += sqrt(max(high.x - low.x, high.y - low.y))
    # A mean that a few giants hardly move.
    s.corner, s.per_cell = corner, 2.0 / ((roots / SAMPLES) ** 2 + TINY)


@kernel
def sort_colliders(s: State) -> None:
    """Leave them in order in the low bits of `keys`."""
    count = len(s.colliders)
    if count <= WIDTH * WIDTH:
        for k in range(count):
            s.keys[k] = k
        return
    _choose_grid(s)
    parallel_for(s, _make_keys, count, FEW_ROWS)
    used = 0
    for k in range(count):
        used |= s.keys[k]
    bits = 1
    while used >> (INDEX_BITS + bits) != 0:
        bits += 1
    digits = 2 if bits <= 22 else 4
    width = (bits + digits - 1) // digits
    for shift in range(INDEX_BITS, INDEX_BITS + digits * width, 2 * width):
        _sort_digit(s, s.keys, s.spare_keys, shift, 1 << width)
        _sort_digit(s, s.spare_keys, s.keys, shift + width, 1 << width)
