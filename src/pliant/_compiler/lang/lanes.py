"""Moves wide vectors between registers and rows."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from pliant._compiler.lang.memory import LONG, element
from pliant._compiler.lang.values import (
    REALS,
    VEC,
    WIDE,
    WIDE_VEC,
    LanesType,
    RowsType,
    SimdType,
    primitive,
)
from pliant._compiler.lang.vectors import INT, shuffle
from pliant._layout.rows import WIDTH, Lanes, Reals, Rows, Single, Vec, Wide, WideVec

_PAIRS = ((0, 2), (1, 3), (4, 6), (5, 7))
"""Lanes whose points share a register, so that no shuffle crosses its 128-bit halves."""


@primitive(lambda lanes: REALS if lanes.hint == Single else WIDE, LanesType)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(builder.bitcast(args[0], signature.return_type.llvm.as_pointer()), align=4)


@primitive(lambda lanes, value: types.none, LanesType, SimdType)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> None:
    builder.store(args[1], builder.bitcast(args[0], WIDE.llvm.as_pointer()), align=8)


def _slots(
    context: Any, builder: Any, signature: Any, args: Any, item: Any = VEC.llvm
) -> list[Any]:
    """The addresses of the items that a set of lanes indexes."""
    indices = builder.bitcast(args[1], INT.as_pointer())
    loaded = [builder.load(builder.gep(indices, [INT(lane)])) for lane in range(WIDTH)]
    addresses = [
        element(context, builder, signature.args[0], args[0], builder.sext(index, LONG))
        for index in loaded
    ]
    return [builder.bitcast(address, item.as_pointer()) for address in addresses]


@primitive(lambda rows, lanes: WIDE, RowsType, LanesType)
def _pick(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    picked = WIDE.llvm(None)
    for lane, slot in enumerate(_slots(context, builder, signature, args, ir.DoubleType())):
        picked = builder.insert_element(picked, builder.load(slot), INT(lane))
    return picked


@primitive(lambda rows, lanes: WIDE_VEC, RowsType, LanesType)
def _gather(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    parts = [builder.load(slot, align=8) for slot in _slots(context, builder, signature, args)]
    while len(parts) > 2:
        joined = range(2 * parts[0].type.count)
        parts = [shuffle(builder, parts[i], parts[i + 1], joined) for i in range(0, len(parts), 2)]
    x, y = (shuffle(builder, parts[0], parts[1], range(axis, 2 * WIDTH, 2)) for axis in (0, 1))
    return shuffle(builder, x, y, range(2 * WIDTH))


@primitive(lambda rows, lanes, points: types.none, RowsType, LanesType, SimdType)
def _scatter(context: Any, builder: Any, signature: Any, args: Any) -> None:
    for lane, slot in reversed(list(enumerate(_slots(context, builder, signature, args)))):
        builder.store(shuffle(builder, args[2], args[2], [lane, WIDTH + lane]), slot, align=8)


def _load_pairs(builder: Any, slots: list[Any]) -> list[Any]:
    points = [builder.load(slot, align=8) for slot in slots]
    return [shuffle(builder, points[i], points[j], range(4)) for i, j in _PAIRS]


@primitive(lambda rows, starts, ends: WIDE_VEC, RowsType, LanesType, LanesType)
def _gather_gaps(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    starts, ends = (
        _load_pairs(builder, _slots(context, builder, signature, (args[0], lanes)))
        for lanes in args[1:]
    )
    gaps = list(map(builder.fsub, ends, starts))
    halves = [
        shuffle(builder, gaps[k], gaps[k + 1], [axis, 4 + axis, 2 + axis, 6 + axis])
        for axis in (0, 1)
        for k in (0, 2)
    ]
    x, y = (shuffle(builder, halves[k], halves[k + 1], range(WIDTH)) for k in (0, 2))
    return shuffle(builder, x, y, range(2 * WIDTH))


@primitive(lambda rows, lanes, moves: types.none, RowsType, LanesType, SimdType)
def _scatter_add(context: Any, builder: Any, signature: Any, args: Any) -> None:
    slots, moved = _slots(context, builder, signature, args), {}
    for (i, j), pair in zip(_PAIRS, _load_pairs(builder, slots), strict=True):
        both = builder.fadd(pair, shuffle(builder, args[2], args[2], [i, WIDTH + i, j, WIDTH + j]))
        moved[i], moved[j] = (shuffle(builder, both, both, half) for half in ([0, 1], [2, 3]))
    for lane in reversed(range(WIDTH)):
        builder.store(moved[lane], slots[lane], align=8)


load: Callable[[Lanes[float]], Wide] = _load
load_singles: Callable[[Lanes[Single]], Reals] = _load
store: Callable[[Lanes[float], Wide], None] = _store
pick: Callable[[Rows[float], Lanes[int]], Wide] = _pick
gather: Callable[[Rows[Vec], Lanes[int]], WideVec] = _gather
scatter: Callable[[Rows[Vec], Lanes[int], WideVec], None] = _scatter
"""The first lane is written last, so an idle lane may repeat its indices and do no harm."""
gather_gaps: Callable[[Rows[Vec], Lanes[int], Lanes[int]], WideVec] = _gather_gaps
"""(rows, starts, ends): `gather` of the ends less that of the starts, in half the shuffles."""
scatter_add: Callable[[Rows[Vec], Lanes[int], WideVec], None] = _scatter_add
"""Move the points. Of lanes that have one index, only the first counts."""
