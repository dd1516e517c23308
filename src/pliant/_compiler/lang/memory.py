"""Reading and writing rows from kernels. `NUMBA_BOUNDSCHECK=1` checks every index."""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic

from pliant._compiler.lang.values import (
    POINTER,
    ColumnRowType,
    LanesType,
    PointerType,
    RowsType,
    RowType,
    primitive,
    type_of,
)
from pliant._layout.rows import (
    CACHE_LINE,
    WIDTH,
    Header,
    Long,
    Row,
    Rows,
    Single,
    dtype_of,
    fields_of,
)

T = TypeVar("T")
LONG = ir.IntType(64)


def _stored_as(context: Any, hint: Any) -> Any:
    kind = type_of(hint)
    if kind in (types.int64, types.boolean):
        return ir.IntType(8 * dtype_of(hint).itemsize)
    return ir.FloatType() if hint == Single else context.get_value_type(kind)


def _read(context: Any, builder: Any, address: Any, hint: Any) -> Any:
    kind = type_of(hint)
    if isinstance(kind, PointerType):
        return address
    slot = builder.bitcast(address, _stored_as(context, hint).as_pointer())
    value = builder.load(slot, align=dtype_of(hint).alignment)
    if kind == types.boolean:
        return builder.icmp_unsigned("!=", value, value.type(0))
    if hint == Single:
        return builder.fpext(value, ir.DoubleType())
    return builder.sext(value, LONG) if kind == types.int64 else value


def _write(context: Any, builder: Any, address: Any, hint: Any, value: Any) -> None:
    stored = _stored_as(context, hint)
    if isinstance(stored, ir.IntType):
        value = (builder.zext if stored.width > value.type.width else builder.trunc)(value, stored)
    elif hint == Single:
        value = builder.fptrunc(value, stored)
    builder.store(value, builder.bitcast(address, stored.as_pointer()), dtype_of(hint).alignment)


def field_address(builder: Any, address: Any, row: type, name: str) -> Any:
    fields: Any = dtype_of(row).fields
    dtype, offset = fields[name]
    if address.type == POINTER:
        return builder.gep(address, [LONG(offset)], inbounds=True)
    first, allocated, index = (builder.extract_value(address, part) for part in range(3))
    column = builder.gep(first, [builder.mul(allocated, LONG(offset))], inbounds=True)
    return builder.gep(column, [builder.mul(index, LONG(dtype.itemsize))], inbounds=True)


def long_field(builder: Any, address: Any, row: type, name: str) -> Any:
    return builder.bitcast(field_address(builder, address, row, name), LONG.as_pointer())


def read_header(context: Any, builder: Any, rows: Any, name: str) -> Any:
    return _read(context, builder, field_address(builder, rows, Header, name), Long)


def _load_invariant(builder: Any, slot: Any) -> Any:
    """Only Python moves an array, so LLVM may lift a load of its place or size out of loops."""
    value = builder.load(slot, align=8)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def first_row(builder: Any, rows: Any) -> Any:
    return _load_invariant(builder, builder.bitcast(rows, POINTER.as_pointer()))


def _column_row(builder: Any, rows: Any, index: Any) -> Any:
    capacity = _load_invariant(builder, long_field(builder, rows, Header, "capacity"))
    parts = first_row(builder, rows), builder.add(capacity, LONG(1)), index
    return cgutils.make_anonymous_struct(builder, parts)


def element(context: Any, builder: Any, kind: Any, rows: Any, index: Any) -> Any:
    """The address of `rows[index]`."""
    in_place = not isinstance(kind, RowsType)
    if config.BOUNDSCHECK:
        count = LONG(WIDTH) if in_place else read_header(context, builder, rows, "count")
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, count)):
            where = f"index outside {kind}, in {builder.module.name.partition('$')[0]}"
            context.call_conv.return_user_exc(builder, IndexError, (where,))
    if isinstance(type_of(kind.hint), ColumnRowType):
        return _column_row(builder, rows, index)
    if not in_place:
        rows = first_row(builder, rows)
    offset = builder.mul(index, LONG(dtype_of(kind.hint).itemsize))
    return builder.gep(rows, [offset], inbounds=True)


@templates.infer_getattr
class _RowFields(templates.AttributeTemplate):  # type: ignore[misc]
    key = RowType

    def generic_resolve(self, row: RowType, name: str) -> Any:
        fields = fields_of(row.hint)
        return type_of(fields[name]) if name in fields else None


def get_field(context: Any, builder: Any, kind: Any, row: Any, name: str) -> Any:
    hint = fields_of(kind.hint)[name]
    return _read(context, builder, field_address(builder, row, kind.hint, name), hint)


def write_field(context: Any, builder: Any, kind: Any, row: Any, name: str, value: Any) -> None:
    hint = fields_of(kind.hint)[name]
    _write(context, builder, field_address(builder, row, kind.hint, name), hint, value)


def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    write_field(context, builder, signature.args[0], args[0], name, args[1])


def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    return _read(context, builder, element(context, builder, kind, *args), kind.hint)


def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    kind = signature.args[0]
    _write(context, builder, element(context, builder, kind, *args[:2]), kind.hint, args[2])


def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return read_header(context, builder, args[0], "count")


def _type_container_call(function: Any, signature_of: Callable[[Any], Any]) -> None:
    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, kwargs: Any) -> Any:
            return signature_of(args[0]) if isinstance(args[0], LanesType) else None

    templates.infer_global(function)(Template)


lower_getattr_generic(RowType)(get_field)
lower_setattr_generic(RowType)(_set_field)
_type_container_call(operator.getitem, lambda rows: type_of(rows.hint)(rows, types.int64))
_type_container_call(
    operator.setitem, lambda rows: types.none(rows, types.int64, type_of(rows.hint))
)
_type_container_call(len, lambda rows: types.int64(rows))
lower_builtin(operator.getitem, LanesType, types.Integer)(_get_item)
lower_builtin(operator.setitem, LanesType, types.Integer, types.Any)(_set_item)
lower_builtin(len, RowsType)(_length)


def set_length(context: Any, builder: Any, rows: Any, wanted: Any) -> Any:
    """Set the length to `wanted`, or at most take in the spare row, and return it."""
    most = builder.add(read_header(context, builder, rows, "capacity"), LONG(1))
    count = builder.select(builder.icmp_signed("<", wanted, most), wanted, most)
    _write(context, builder, field_address(builder, rows, Header, "wanted"), Long, wanted)
    _write(context, builder, field_address(builder, rows, Header, "count"), Long, count)
    return count


@primitive(lambda rows, count: types.boolean(rows, types.int64), RowsType, types.Integer)
def _resize(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    set_length(context, builder, *args)
    return builder.icmp_signed("<=", args[1], read_header(context, builder, args[0], "capacity"))


@primitive(lambda rows: types.int64, RowsType)
def _append(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    wanted = builder.add(read_header(context, builder, args[0], "wanted"), LONG(1))
    return builder.sub(set_length(context, builder, args[0], wanted), LONG(1))


@primitive(lambda rows, index: types.none(rows, types.int64), RowsType, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> None:
    assert not isinstance(type_of(signature.args[0].hint), ColumnRowType)
    size, small = dtype_of(signature.args[0].hint).itemsize, ir.IntType(32)
    shape = ir.FunctionType(ir.VoidType(), [POINTER, small, small, small])
    fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    row = builder.gep(first_row(builder, args[0]), [builder.mul(args[1], LONG(size))])
    for offset in range(0, size, CACHE_LINE):
        builder.call(fetch, [builder.gep(row, [LONG(offset)]), small(0), small(3), small(1)])


prefetch: Callable[[Rows[Any], int], None] = _prefetch
"""Start bringing a row into the cache, for a world too large to stay there. Any index is safe."""


def row_at(row: type[T]) -> Callable[[int], T]:
    """A kernel function that turns an address into a row of this type."""

    @primitive(lambda address: RowType(row), types.Integer)
    def cast(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], POINTER)

    return cast  # type: ignore[no-any-return]


@primitive(lambda row: types.int64, RowType)
def _address_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ptrtoint(args[0], LONG)


@primitive(lambda *three: types.none(*[types.int64] * 3), *[types.Integer] * 3)
def _move_bytes(context: Any, builder: Any, signature: Any, args: Any) -> None:
    source, into = (builder.inttoptr(address, POINTER) for address in args[:2])
    cgutils.raw_memmove(builder, into, source, args[2], 1)


address_of: Callable[[Row], int] = _address_of
move_bytes: Callable[[int, int, int], None] = _move_bytes
"""(source, into, count), by address. The two may overlap."""


def scratch(row: type[T]) -> Callable[[], T]:
    """A kernel function that gives an unset row on its caller's stack: one for each thread."""
    hint: Any = row

    @primitive(lambda: RowType(row))
    def allocate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = ir.ArrayType(LONG, -(-dtype_of(hint).itemsize // 8))
        with builder.goto_entry_block():
            slot = builder.alloca(words)
            slot.align = CACHE_LINE
            return builder.bitcast(slot, POINTER)

    return allocate  # type: ignore[no-any-return]


resize: Callable[[Rows[Any], int], bool] = _resize
"""Set the length. False means no room: return `FULL`, and Python grows the array and retries."""

append: Callable[[Rows[Any]], int] = _append
"""Add a row and return its index. When full that is a spare row, and `overflowed` tells."""


@primitive(lambda rows: types.boolean, RowsType)
def _overflowed(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    wanted, capacity = (
        read_header(context, builder, args[0], name) for name in ("wanted", "capacity")
    )
    return builder.icmp_signed(">", wanted, capacity)


overflowed: Callable[[Rows[Any]], bool] = _overflowed


@primitive(lambda rows: types.int64, RowsType)
def _capacity(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return read_header(context, builder, args[0], "capacity")


capacity: Callable[[Rows[Any]], int] = _capacity
