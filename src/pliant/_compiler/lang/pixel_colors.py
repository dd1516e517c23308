"""A premultiplied colour for each of a block of `WIDTH` pixels, with 16 bits to a channel.

Bytes 0 and 2 of every pixel come first, and then bytes 1 and 3, so a mask and a shift unpack them.
A share is rounded to 7 bits, which keeps its product with a channel clear of the sign bit.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from pliant._compiler.lang.pixel_vectors import FLOATS, INTS, broadcast, declare, filled, slot_of
from pliant._compiler.lang.values import REALS
from pliant._compiler.lang.vectors import shuffle
from pliant._layout.rows import WIDTH, Reals, Rows

BITS = 7
WHOLE = 1 << BITS
CHANNELS, HALF = (ir.VectorType(ir.IntType(16), count * WIDTH) for count in (4, 2))


class _ColorsType(types.Type):  # type: ignore[misc]
    pass


COLORS = _ColorsType("Colors")
register_model(_ColorsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, CHANNELS))


class Colors:
    numba_type = COLORS


def _joined(b: Any, even: Any, odd: Any) -> Any:
    return shuffle(b, b.bitcast(even, HALF), b.bitcast(odd, HALF), range(4 * WIDTH))


def unpacked(b: Any, pixels: Any) -> Any:
    words = b.bitcast(pixels, HALF)
    return _joined(b, b.and_(words, filled(HALF, 255)), b.lshr(words, filled(HALF, 8)))


def packed(b: Any, colors: Any) -> Any:
    even, odd = (shuffle(b, colors, colors, range(k, k + 2 * WIDTH)) for k in (0, 2 * WIDTH))
    return b.bitcast(b.or_(even, b.shl(odd, filled(HALF, 8))), INTS)


def fixed(b: Any, values: Any) -> Any:
    scaled = b.fmul(values, filled(FLOATS, float(WHOLE)))
    return b.fptosi(b.fadd(scaled, filled(FLOATS, 0.5)), INTS)


def to_channels(b: Any, numbers: Any) -> Any:
    words = b.bitcast(numbers, HALF)
    return shuffle(b, words, words, [word & ~1 for word in range(2 * WIDTH)] * 2)


def lerp(b: Any, first: Any, second: Any, shares: Any) -> Any:
    change = b.add(b.mul(b.sub(second, first), shares), filled(CHANNELS, WHOLE // 2))
    return b.add(first, b.ashr(change, filled(CHANNELS, BITS)))


@declare(COLORS, types.int64)
def _solid(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return unpacked(b, broadcast(b, INTS, args[0]))


@declare(COLORS, COLORS, COLORS, REALS)
def _mix(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return lerp(b, args[0], args[1], to_channels(b, fixed(b, args[2])))


@declare(COLORS, COLORS, REALS, COLORS, REALS, COLORS)
def _mix_three(context: Any, b: Any, signature: Any, args: Any) -> Any:
    inner, outer = (to_channels(b, fixed(b, shares)) for shares in args[1::2])
    shares = inner, b.sub(outer, inner), b.sub(filled(CHANNELS, WHOLE), outer)
    total = filled(CHANNELS, WHOLE // 2)
    for colors, share in zip(args[::2], shares, strict=True):
        total = b.add(total, b.mul(colors, share))
    return b.lshr(total, filled(CHANNELS, BITS))


@declare(COLORS, COLORS, COLORS)
def _multiply(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return b.lshr(b.mul(args[0], b.add(args[1], filled(CHANNELS, 1))), filled(CHANNELS, 8))


def negative_lanes(b: Any, numbers: Any) -> Any:
    """All ones where a number is below 0.

    With a shift of 31, LLVM would see a mask and use masked stores, which are slow on AMD's chips.
    """
    return b.ashr(numbers, filled(INTS, 30))


@declare(COLORS, COLORS, types.int64)
def _keep_first(context: Any, b: Any, signature: Any, args: Any) -> Any:
    kept = negative_lanes(b, b.sub(INTS(list(range(WIDTH))), broadcast(b, INTS, args[1])))
    return b.and_(args[0], _joined(b, kept, kept))


@declare(COLORS, None, types.int64)
def _load_colors(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return unpacked(b, b.load(slot_of(context, b, signature, args, INTS), align=4))


@declare(types.boolean, None, types.int64)
def _all_opaque(context: Any, b: Any, signature: Any, args: Any) -> Any:
    pixels = b.load(slot_of(context, b, signature, args, INTS), align=4)
    bits = b.bitcast(b.icmp_unsigned("<", pixels, filled(INTS, 0xFF << 24)), ir.IntType(WIDTH))
    return b.icmp_unsigned("==", bits, bits.type(0))


@declare(types.none, None, types.int64, COLORS)
def _put(context: Any, b: Any, signature: Any, args: Any) -> None:
    b.store(packed(b, args[2]), slot_of(context, b, signature, args, INTS), align=4)


@declare(types.none, None, types.int64, COLORS)
def _over_opaque(context: Any, b: Any, signature: Any, args: Any) -> None:
    slot, colors, eight = slot_of(context, b, signature, args, INTS), args[2], filled(CHANNELS, 8)
    alphas = shuffle(b, colors, colors, [word | 1 for word in range(2 * WIDTH, 4 * WIDTH)] * 2)
    through = b.mul(unpacked(b, b.load(slot, align=4)), b.xor(alphas, filled(CHANNELS, 255)))
    through = b.add(through, filled(CHANNELS, 128))
    through = b.lshr(b.add(through, b.lshr(through, eight)), eight)  # divided by 255, exactly
    b.store(packed(b, b.add(colors, through)), slot, align=4)


@declare(types.none, None, types.int64, COLORS)
def _over_translucent(context: Any, b: Any, signature: Any, args: Any) -> None:
    def channel(pixels: Any, shift: int) -> Any:
        return b.sitofp(b.and_(b.lshr(pixels, filled(INTS, shift)), filled(INTS, 255)), FLOATS)

    def placed(values: Any, shift: int) -> Any:
        values = b.select(b.fcmp_ordered("<", values, full), values, full)
        return b.shl(b.fptosi(b.fadd(values, filled(FLOATS, 0.5)), INTS), filled(INTS, shift))

    slot, full = slot_of(context, b, signature, args, INTS), filled(FLOATS, 255.0)
    over, under = packed(b, args[2]), b.load(slot, align=4)
    alpha = channel(over, 24)
    through = b.fdiv(b.fmul(channel(under, 24), b.fsub(full, alpha)), full)
    total = b.fadd(alpha, through)
    mixed = placed(total, 24)
    for shift in (0, 8, 16):
        light = b.fadd(b.fmul(channel(over, shift), full), b.fmul(channel(under, shift), through))
        mixed = b.or_(mixed, placed(b.fdiv(light, total), shift))
    b.store(b.select(b.fcmp_ordered(">", alpha, FLOATS(None)), mixed, under), slot, align=4)


solid: Callable[[int], Colors] = _solid
"""One premultiplied pixel, throughout."""
mix: Callable[[Colors, Colors, Reals], Colors] = _mix
"""(first, second, share of the second). A share must be from 0 to 1."""
mix_three: Callable[[Colors, Reals, Colors, Reals, Colors], Colors] = _mix_three
"""(a, s, b, t, c): a s + b (t - s) + c (1 - t), where 0 <= s <= t <= 1."""
multiply: Callable[[Colors, Colors], Colors] = _multiply
keep_first: Callable[[Colors, int], Colors] = _keep_first
"""With all but so many pixels made clear."""
all_opaque: Callable[[Rows[int], int], bool] = _all_opaque
put: Callable[[Rows[int], int, Colors], None] = _put
"""(pixels, at, colors): replace a block."""
load_colors: Callable[[Rows[int], int], Colors] = _load_colors
over_opaque: Callable[[Rows[int], int, Colors], None] = _over_opaque
"""Porter and Duff's "over": result = source + destination (1 - source alpha)."""
over_translucent: Callable[[Rows[int], int, Colors], None] = _over_translucent
"""The same on pixels that are not premultiplied, so what shows through is weighed by its alpha."""
