"""Comparisons of wide vectors. Each gives an integer with a bit for each lane."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from pliant._compiler.lang.memory import LONG
from pliant._compiler.lang.values import (
    SimdType,
    primitive,
)
from pliant._compiler.lang.vectors import operand_types, spread
from pliant._layout.rows import WIDTH, Reals, Wide

Comparison = Callable[[Wide | Reals, Wide | Reals | float], int]


def _comparison(symbol: str) -> Any:
    @primitive(lambda *two: types.int64(*operand_types(two)), SimdType, types.Any)
    def compare(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        holds = builder.fcmp_ordered(symbol, args[0], spread(builder, args[1], signature.args[0]))
        return builder.zext(builder.bitcast(holds, ir.IntType(WIDTH)), LONG)

    return compare


@primitive(lambda bits: types.int64(types.int64), types.Integer)
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], ir.IntType(1)(0))


@primitive(lambda bits: types.int64(types.int64), types.Integer)
def _count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


at_most: Comparison = _comparison("<=")
"""A bit for each lane of the first that is no greater than the second."""
at_least: Comparison = _comparison(">=")
below: Comparison = _comparison("<")
above: Comparison = _comparison(">")
differs: Comparison = _comparison("!=")
count_bits: Callable[[int], int] = _count_bits
lowest_bit: Callable[[int], int] = _lowest_bit
"""The position of the lowest bit that is set."""
