"""`Lanes[int]` as a short list, worked on in one vector."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from pliant._compiler.lang.memory import LONG
from pliant._compiler.lang.values import LanesType, primitive
from pliant._compiler.lang.vectors import INT, shuffle
from pliant._layout.rows import WIDTH, Lanes

INTS = ir.VectorType(INT, WIDTH)
_takes_item = primitive(lambda lanes, item: types.int64(lanes, types.int64), LanesType, types.Any)


def _operands(builder: Any, args: Any) -> tuple[Any, Any, Any]:
    """The list's address, its items, and the given item in every lane."""
    address = builder.bitcast(args[0], INTS.as_pointer())
    first = builder.insert_element(INTS(None), builder.trunc(args[1], INT), INT(0))
    return address, builder.load(address, align=4), shuffle(builder, first, first, [0] * WIDTH)


@_takes_item
def _insert(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address, items, item = _operands(builder, args)
    shifted = shuffle(builder, items, item, [WIDTH, *range(WIDTH - 1)])
    later = builder.select(builder.icmp_signed(">", shifted, item), shifted, item)
    builder.store(builder.select(builder.icmp_signed("<", items, later), items, later), address, 4)
    return builder.sext(builder.extract_element(items, INT(WIDTH - 1)), LONG)


def _comparison(symbol: str) -> Any:
    @_takes_item
    def compare(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _, items, item = _operands(builder, args)
        holds = builder.icmp_signed(symbol, items, item)
        return builder.zext(builder.bitcast(holds, ir.IntType(WIDTH)), LONG)

    return compare


insert: Callable[[Lanes[int], int], int] = _insert
"""Put an item into a sorted list, whose greatest drops out. Returns what was in the last lane."""
matches: Callable[[Lanes[int], int], int] = _comparison("==")
"""A bit for each lane that holds this item."""
exceeds: Callable[[Lanes[int], int], int] = _comparison(">")
