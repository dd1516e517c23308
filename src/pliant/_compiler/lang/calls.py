"""Calls an entry point that was compiled apart, by the address that the loader gives."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils

from pliant._compiler.lang.memory import LONG
from pliant._compiler.lang.values import RowType, primitive
from pliant._layout.rows import Row


@primitive(lambda code, state: types.int64(types.int64, state), types.Integer, RowType)
def _call_entry(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    convention, takes = context.call_conv, (types.int64,)
    code = builder.inttoptr(args[0], convention.get_function_type(types.int64, takes).as_pointer())
    address = builder.ptrtoint(args[1], LONG)
    status, result = convention.call_function(builder, code, types.int64, takes, [address])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


call_entry: Callable[[int, Row], int] = _call_entry
