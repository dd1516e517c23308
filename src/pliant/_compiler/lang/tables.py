"""Whole rows and arrays, and fields that are named when a kernel is declared."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils

from pliant._compiler.lang.memory import LONG, first_row, get_field, long_field
from pliant._compiler.lang.values import ColumnRowType, RowsType, RowType, primitive, type_of
from pliant._layout.rows import Header, Row, Rows, dtype_of, fields_of

T = TypeVar("T")


def _row_size(rows: Any) -> int:
    assert not isinstance(type_of(rows.hint), ColumnRowType)
    return dtype_of(rows.hint).itemsize


@primitive(lambda rows, count: types.boolean(rows, types.int64), RowsType, types.Integer)
def _reserve(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    capacity, wanted = (
        long_field(builder, args[0], Header, name) for name in ("capacity", "wanted")
    )
    fits = builder.icmp_signed("<=", args[1], builder.load(capacity))
    builder.store(builder.select(fits, builder.load(wanted), args[1]), wanted)
    return fits


@primitive(lambda source, into: types.none, RowsType, RowsType)
def _copy_rows(context: Any, builder: Any, signature: Any, args: Any) -> None:
    count = builder.load(long_field(builder, args[0], Header, "count"))
    source, into = (first_row(builder, rows) for rows in args)
    cgutils.raw_memcpy(builder, into, source, count, _row_size(signature.args[0]))
    for name in ("count", "wanted"):
        builder.store(count, long_field(builder, args[1], Header, name))


@primitive(lambda source, into: types.none, RowType, RowType)
def _copy_row(context: Any, builder: Any, signature: Any, args: Any) -> None:
    cgutils.raw_memcpy(builder, args[1], args[0], LONG(1), _row_size(signature.args[0]))


@primitive(lambda row: types.none, RowType)
def _clear_row(context: Any, builder: Any, signature: Any, args: Any) -> None:
    cgutils.memset(builder, args[0], LONG(_row_size(signature.args[0])), 0)


def getter(name: str) -> Callable[[Any], Any]:
    """A kernel function that gives the field of this name, of any row that has one."""

    @primitive(lambda row: type_of(fields_of(row.hint)[name]), RowType)
    def get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return get_field(context, builder, signature.args[0], args[0], name)

    return get  # type: ignore[no-any-return]


reserve: Callable[[Rows[Any], int], bool] = _reserve
"""As `resize`, but the length stays, as a table's must until it has room."""
copy_rows: Callable[[Rows[T], Rows[T]], None] = _copy_rows
"""(source, into): replace the contents of an array that has room."""
copy_row: Callable[[T, T], None] = _copy_row
"""(source, into)"""
clear_row: Callable[[Row], None] = _clear_row
"""Set every field to zero."""
