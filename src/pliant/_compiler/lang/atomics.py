"""Fields that several threads use at once. Each of these orders the reads and writes round it."""

from collections.abc import Callable
from typing import Any

from llvmlite import binding
from numba import types

from pliant._compiler.lang.memory import long_field
from pliant._compiler.lang.spin_wait import PAUSE, define_pause
from pliant._compiler.lang.values import RowType, primitive


def reader(name: str) -> Callable[[Any], int]:
    """A kernel function that reads this `Long` field of a row."""

    @primitive(lambda row: types.int64, RowType)
    def read(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        field = long_field(builder, args[0], signature.args[0].hint, name)
        return builder.load_atomic(field, "acquire", 8)

    return read  # type: ignore[no-any-return]


def adder(name: str) -> Callable[[Any, int], int]:
    """One that adds to it, and returns what it was."""

    @primitive(lambda row, amount: types.int64(row, types.int64), RowType, types.Integer)
    def add(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        field = long_field(builder, args[0], signature.args[0].hint, name)
        return builder.atomic_rmw("add", field, args[1], "acq_rel")

    return add  # type: ignore[no-any-return]


def claimer(name: str) -> Callable[[Any, int], bool]:
    """One that adds 1 to it if it still has the value given, and says whether it did."""

    @primitive(lambda row, seen: types.boolean(row, types.int64), RowType, types.Integer)
    def claim(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        field, seen = long_field(builder, args[0], signature.args[0].hint, name), args[1]
        outcome = builder.cmpxchg(
            field, seen, builder.add(seen, seen.type(1)), "acq_rel", "acquire"
        )
        return builder.extract_value(outcome, 1)

    return claim  # type: ignore[no-any-return]


@primitive(lambda: types.none)
def _pause(context: Any, builder: Any, signature: Any, args: Any) -> None:
    """Its linkage lets a library for another target define it otherwise."""
    function = builder.module.globals.get(PAUSE)
    if function is None:
        function = define_pause(builder.module, binding.get_process_triple())
        function.linkage = "linkonce_odr"
    builder.call(function, [])


pause: Callable[[], None] = _pause
"""Tell the processor that this thread is only waiting."""
