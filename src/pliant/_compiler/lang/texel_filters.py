"""Fetches a texel for each of a block of pixels, or filters the four round each."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from pliant._compiler.lang.memory import LONG, element
from pliant._compiler.lang.pixel_colors import (
    COLORS,
    Colors,
    fixed,
    lerp,
    to_channels,
    unpacked,
)
from pliant._compiler.lang.pixel_vectors import INTS, broadcast, declare, slot_of
from pliant._compiler.lang.values import REALS
from pliant._compiler.lang.vectors import INT, shuffle
from pliant._layout.rows import WIDTH, Reals, Rows


@declare(types.none, None, types.int64, types.int64, REALS, REALS)
def _locate(context: Any, b: Any, signature: Any, args: Any) -> None:
    x, y = (b.fptosi(values, INTS) for values in args[3:])
    indices = b.add(b.mul(y, broadcast(b, INTS, args[2])), x)
    b.store(indices, slot_of(context, b, signature, args, INTS), align=4)


def _fetch(context: Any, b: Any, signature: Any, args: Any, offset: Any, item: Any) -> Any:
    """The `item` that starts so far past each located texel."""
    items, located = ir.VectorType(item, WIDTH)(None), slot_of(context, b, signature, args, INTS)
    for lane in range(WIDTH):
        index = b.zext(b.load(b.gep(b.bitcast(located, INT.as_pointer()), [INT(lane)])), LONG)
        texel = element(context, b, signature.args[2], args[2], b.add(index, offset))
        items = b.insert_element(
            items, b.load(b.bitcast(texel, item.as_pointer()), align=4), INT(lane)
        )
    return items


@declare(COLORS, None, types.int64, None)
def _sample_nearest(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return unpacked(b, _fetch(context, b, signature, args, LONG(0), INT))


@declare(COLORS, None, types.int64, None, types.int64, REALS, REALS)
def _sample_bilinear(context: Any, b: Any, signature: Any, args: Any) -> Any:
    (across, down), rows = (to_channels(b, fixed(b, shares)) for shares in args[4:]), []
    for offset in (LONG(0), args[3]):
        pairs = _fetch(context, b, signature, args, offset, LONG)
        pairs = b.bitcast(pairs, ir.VectorType(INT, 2 * WIDTH))
        left, right = (
            unpacked(b, shuffle(b, pairs, pairs, range(k, 2 * WIDTH, 2))) for k in (0, 1)
        )
        rows.append(lerp(b, left, right, across))
    return lerp(b, rows[0], rows[1], down)


locate: Callable[[Rows[int], int, int, Reals, Reals], None] = _locate
"""(located, at, pitch, x, y): store the index of the texel that holds each place."""
sample_nearest: Callable[[Rows[int], int, Rows[int]], Colors] = _sample_nearest
"""(located, at, texels)."""
sample_bilinear: Callable[[Rows[int], int, Rows[int], int, Reals, Reals], Colors] = _sample_bilinear
"""(located, at, texels, pitch, u, v): lerp(lerp(c00, c10, u), lerp(c01, c11, u), v)."""
