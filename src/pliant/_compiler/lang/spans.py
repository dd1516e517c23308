"""Ranges of rows, and rows that record the lengths of arrays."""

from collections.abc import Callable, Iterator
from typing import Any, get_origin

from numba import types

from pliant._compiler.lang.declare import inline
from pliant._compiler.lang.memory import get_field, read_header, set_length, write_field
from pliant._compiler.lang.values import RowType, primitive
from pliant._layout.rows import Row, Rows, fields_of
from pliant._layout.span import Span

_takes_two_rows = primitive(lambda owner, lengths: types.none, RowType, RowType)


@inline
def indices(span: Span) -> range:
    return range(span.first, span.end)


def _arrays(context: Any, builder: Any, signature: Any, args: Any) -> Iterator[tuple[str, Any]]:
    owner, lengths = signature.args
    for name in fields_of(lengths.hint):
        if get_origin(fields_of(owner.hint).get(name)) is Rows:
            yield name, get_field(context, builder, owner, args[0], name)


@_takes_two_rows
def _save_lengths(context: Any, builder: Any, signature: Any, args: Any) -> None:
    for name, rows in _arrays(context, builder, signature, args):
        count = read_header(context, builder, rows, "count")
        write_field(context, builder, signature.args[1], args[1], name, count)


@_takes_two_rows
def _restore_lengths(context: Any, builder: Any, signature: Any, args: Any) -> None:
    for name, rows in _arrays(context, builder, signature, args):
        count = get_field(context, builder, signature.args[1], args[1], name)
        set_length(context, builder, rows, count)


save_lengths: Callable[[Row, Row], None] = _save_lengths
"""(owner, lengths): each field that is named as one of the owner's arrays takes its length."""
restore_lengths: Callable[[Row, Row], None] = _restore_lengths
"""And the other way."""
