"""Moves `WIDTH` rows of four single-precision numbers between memory and four `Reals`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from pliant._compiler.lang.memory import LONG, element
from pliant._compiler.lang.pixel_vectors import FLOATS, INTS, broadcast, declare, slot_of
from pliant._compiler.lang.values import REALS
from pliant._compiler.lang.vectors import INT, shuffle
from pliant._layout.liquid_scratch import Quad
from pliant._layout.rows import WIDTH, Reals, Rows, Single

QUAD, FOUR_REALS = ir.VectorType(FLOATS.element, 4), types.UniTuple(REALS, 4)
FourReals = tuple[Reals, Reals, Reals, Reals]


def _transposed(b: Any, rows: list[Any]) -> list[Any]:
    """Of four vectors, each half by itself, so that no shuffle crosses 128 bits."""
    low, high = (
        [
            shuffle(b, rows[k], rows[k + 1], [i + at for i in (0, 8, 1, 9, 4, 12, 5, 13)])
            for k in (0, 2)
        ]
        for at in (0, 2)
    )
    return [
        shuffle(b, pair[0], pair[1], [i + at for i in (0, 1, 8, 9, 4, 5, 12, 13)])
        for pair in (low, high)
        for at in (0, 2)
    ]


def _quads_at(context: Any, b: Any, kind: Any, rows: Any, indices: list[Any]) -> list[Any]:
    return [b.bitcast(element(context, b, kind, rows, i), QUAD.as_pointer()) for i in indices]


def _load(context: Any, b: Any, slots: list[Any]) -> Any:
    quads = [b.load(slot, align=4) for slot in slots]
    pairs = [shuffle(b, quads[k], quads[k + 4], range(WIDTH)) for k in range(4)]
    return context.make_tuple(b, FOUR_REALS, _transposed(b, pairs))


def _run(context: Any, b: Any, signature: Any, args: Any) -> list[Any]:
    indices = [b.add(args[1], LONG(lane)) for lane in range(WIDTH)]
    return _quads_at(context, b, signature.args[0], args[0], indices)


@declare(FOUR_REALS, None, types.int64)
def _load_quads(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return _load(context, b, _run(context, b, signature, args))


@declare(FOUR_REALS, None, None, types.int64, types.int64)
def _gather_quads(context: Any, b: Any, signature: Any, args: Any) -> Any:
    rows, lists, first, stride = args
    places = [b.add(first, b.mul(stride, LONG(lane))) for lane in range(WIDTH)]
    slots = [element(context, b, signature.args[1], lists, place) for place in places]
    indices = [b.zext(b.load(b.bitcast(slot, INT.as_pointer())), LONG) for slot in slots]
    return _load(context, b, _quads_at(context, b, signature.args[0], rows, indices))


@declare(types.none, None, types.int64, REALS, REALS, REALS, REALS)
def _store_quads(context: Any, b: Any, signature: Any, args: Any) -> None:
    pairs = _transposed(b, list(args[2:]))
    for lane, slot in enumerate(_run(context, b, signature, args)):
        half = range(4, 8) if lane > 3 else range(4)
        b.store(shuffle(b, pairs[lane % 4], pairs[lane % 4], half), slot, align=4)


@declare(REALS, None, types.int64)
def _load_run(context: Any, b: Any, signature: Any, args: Any) -> Any:
    return b.load(slot_of(context, b, signature, args, FLOATS), align=4)


@declare(types.none, None, types.int64, REALS)
def _store_run(context: Any, b: Any, signature: Any, args: Any) -> None:
    b.store(args[2], slot_of(context, b, signature, args, FLOATS), align=4)


@declare(types.none, None, types.int64, None, types.int64, types.int64)
def _copy_plus(context: Any, b: Any, signature: Any, args: Any) -> None:
    source = b.bitcast(element(context, b, signature.args[2], *args[2:4]), INTS.as_pointer())
    moved = b.add(b.load(source, align=4), broadcast(b, INTS, args[4]))
    b.store(moved, slot_of(context, b, signature, args, INTS), align=4)


load_quads: Callable[[Rows[Quad], int], FourReals] = _load_quads
"""The x, y, z and w of the rows from an index on."""
gather_quads: Callable[[Rows[Quad], Rows[int], int, int], FourReals] = _gather_quads
"""(rows, lists, first, stride): of the row that `lists[first + lane * stride]` names."""
store_quads: Callable[[Rows[Quad], int, Reals, Reals, Reals, Reals], None] = _store_quads
load_run: Callable[[Rows[Single], int], Reals] = _load_run
store_run: Callable[[Rows[Single], int, Reals], None] = _store_run
copy_plus: Callable[[Rows[int], int, Rows[int], int, int], None] = _copy_plus
"""(into, at, source, first, number): copy `WIDTH` integers, and add a number to each."""
