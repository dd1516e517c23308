"""A number for each of a block of `WIDTH` pixels in a row, in single precision.

Edges are most of what a small shape has, and pixel by pixel their branches cannot be predicted.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pliant._compiler.lang.memory import LONG, element
from pliant._compiler.lang.values import REALS, primitive
from pliant._compiler.lang.vectors import INT, shuffle
from pliant._layout.rows import WIDTH, Lanes, Reals

INTS, FLOATS = ir.VectorType(INT, WIDTH), REALS.llvm


def filled(kind: Any, value: float) -> Any:
    return kind([value] * kind.count)


def broadcast(b: Any, kind: Any, value: Any) -> Any:
    """A 64-bit number in every lane. A vector is left as it is."""
    if value.type == kind:
        return value
    narrowed = (b.fptrunc if kind == FLOATS else b.trunc)(value, kind.element)
    first = b.insert_element(kind(None), narrowed, INT(0))
    return shuffle(b, first, first, [0] * WIDTH)


def declare(result: Any, *arguments: Any) -> Callable[[Any], Any]:
    """An argument that is None keeps the type that it has."""

    def signature(*given: Any) -> Any:
        return result(*(wanted or kind for wanted, kind in zip(arguments, given, strict=True)))

    return primitive(signature, *[types.Any] * len(arguments))


def _signature(*given: Any) -> Any:
    return REALS(*(REALS if kind == REALS else types.float64 for kind in given))


def _extreme(symbol: str) -> Any:
    @primitive(_signature, types.Any, types.Any)
    def choose(context: Any, b: Any, signature: Any, args: Any) -> Any:
        first, second = (broadcast(b, FLOATS, value) for value in args)
        return b.select(b.fcmp_ordered(symbol, first, second), first, second)

    return choose


def _intrinsic(name: str) -> Any:
    @declare(REALS, REALS)
    def call(context: Any, b: Any, signature: Any, args: Any) -> Any:
        shape, symbol = ir.FunctionType(FLOATS, [FLOATS]), f"llvm.{name}.v{WIDTH}f32"
        return b.call(cgutils.get_or_insert_function(b.module, shape, symbol), args)

    return call


@declare(REALS, types.float64)
def _reals(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return broadcast(b, FLOATS, args[0])


@declare(REALS, types.int64)
def _whole_reals(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return b.sitofp(broadcast(b, INTS, args[0]), FLOATS)


@declare(REALS)
def _lane_numbers(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return FLOATS([float(lane) for lane in range(WIDTH)])


def slot_of(context: Any, b: Any, signature: Any, args: Any, kind: Any) -> Any:
    """The address of a vector or a number, at the rows and the index that `args` start with."""
    rows, at = args[:2]
    last = b.add(at, LONG(getattr(kind, "count", 1) - 1))
    element(context, b, signature.args[0], rows, last)  # for its check
    return b.bitcast(element(context, b, signature.args[0], rows, at), kind.as_pointer())


@declare(REALS, None, types.int64)
def _load_reals(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return b.load(slot_of(context, b, signature, args, FLOATS), align=4)


@declare(REALS, None, types.int64)
def _spread_real(context: Any, b: Any, signature: Any, args: Any) -> Any:
    value = b.load(slot_of(context, b, signature, args, FLOATS.element))
    first = b.insert_element(FLOATS(None), value, INT(0))
    return shuffle(b, first, first, [0] * WIDTH)


@declare(types.none, None, types.int64, REALS)
def _store_reals(context: Any, b: Any, signature: Any, args: Any) -> None:
    b.store(args[2], slot_of(context, b, signature, args, FLOATS), align=4)


@declare(types.none, None, types.int64, types.float64)
def _store_real(context: Any, b: Any, signature: Any, args: Any) -> None:
    b.store(
        b.fptrunc(args[2], FLOATS.element), slot_of(context, b, signature, args, FLOATS.element)
    )


@declare(types.none, None, types.int64, REALS)
def _store_whole(context: Any, b: Any, signature: Any, args: Any) -> None:
    b.store(b.fptosi(args[2], INTS), slot_of(context, b, signature, args, INTS), align=4)


@declare(types.int64, REALS)
def _positive(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return b.zext(b.bitcast(b.fcmp_ordered(">", args[0], FLOATS(None)), ir.IntType(WIDTH)), LONG)


reals: Callable[[float], Reals] = _reals
whole_reals: Callable[[int], Reals] = _whole_reals
lane_numbers: Callable[[], Reals] = _lane_numbers
"""0, 1, 2 and so on."""
greater: Callable[[Reals, Reals | float], Reals] = _extreme(">")
"""Where the first is NaN, this is the second. So is `lesser`."""
lesser: Callable[[Reals, Reals | float], Reals] = _extreme("<")
sqrt_reals: Callable[[Reals], Reals] = _intrinsic("sqrt")
abs_reals: Callable[[Reals], Reals] = _intrinsic("fabs")
floor_reals: Callable[[Reals], Reals] = _intrinsic("floor")
positive: Callable[[Reals], int] = _positive
"""A bit for each lane that is above 0."""
load_reals: Callable[[Lanes[int], int], Reals] = _load_reals
"""From an index on. The rows serve as 32 bits of storage each, and zeroed ones hold 0.0."""
spread_real: Callable[[Lanes[int], int], Reals] = _spread_real
"""The one number at an index, in every lane."""
store_reals: Callable[[Lanes[int], int, Reals], None] = _store_reals
store_real: Callable[[Lanes[int], int, float], None] = _store_real
store_whole: Callable[[Lanes[int], int, Reals], None] = _store_whole
"""Rounded toward zero, as integers."""
