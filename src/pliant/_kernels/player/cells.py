"""Replays what a property's setter was seen to write, at the values at which it was recorded."""

from math import inf

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._compiler.lang.memory import address_of, row_at
from pliant._kernels.topology.parts import replan_from
from pliant._layout import player as k
from pliant._layout.player import Cell, Player, Property
from pliant._layout.rows import NONE, Header, Long, Row, Vec
from pliant._layout.schema import Field


class _Float(Row):
    value: float


class _Int(Row):
    value: int


class _Long(Row):
    value: Long


class _Flag(Row):
    value: bool


_header_at, _float_at, _int_at = row_at(Header), row_at(_Float), row_at(_Int)
_long_at, _flag_at = row_at(_Long), row_at(_Flag)


@kernel
def _address(p: Player, field: Field, target: int) -> int:
    """0 if its row is gone."""
    if field.table == NONE:
        return address_of(p.state) + field.offset
    header = _header_at(address_of(p.state) + p.state.schemas[field.table].header)
    row, start = p.targets[target].row, header.address + field.column * (header.capacity + 1)
    return 0 if row == NONE else start + field.offset + row * field.stride


@kernel
def read_point(p: Player, field: Field, target: int) -> Vec:
    address = _address(p, field, target)
    return vec(_float_at(address).value, _float_at(address + 8).value)


@kernel
def recorded_value(p: Player, q: Property) -> Vec:
    """A step or a motion may have changed it, if a cell holds it."""
    x, y = q.value.x, q.value.y
    for c in indices(q.sources):
        cell = p.cells[c]
        address = _address(p, cell.field, cell.target)
        if address != 0:
            x = _float_at(address).value if cell.rule == k.X_VALUE else x
            y = _float_at(address).value if cell.rule == k.Y_VALUE else y
    return vec(x, y)


@kernel
def _result(p: Player, q: Property, cell: Cell, value: Vec) -> float:
    """Between two samples it is interpolated, or else the one that is finite."""
    if cell.rule != k.SAMPLED:
        plain = value.x if cell.rule == k.X_VALUE else value.y
        return p.numbers[cell.series] if cell.rule == k.CONSTANT else plain
    i = q.samples.first
    while i + 2 < q.samples.end and p.numbers[i + 1] <= value.x:
        i += 1
    first = cell.series + i - q.samples.first
    before, after = p.numbers[first], p.numbers[first + 1]
    if value.x == p.numbers[i] or value.x == p.numbers[i + 1]:
        return before if value.x == p.numbers[i] else after
    if not abs(after - before) < inf:
        return before if abs(before) < inf else after
    return before + (after - before) * (value.x - p.numbers[i]) / (p.numbers[i + 1] - p.numbers[i])


@inline
def _write(p: Player, q: Property, cell: Cell, address: int, old: Vec, new: Vec) -> None:
    result = _result(p, q, cell, new)
    if cell.storage == k.FLOAT:
        # Another property may have scaled it since, as a body's mass does its stiffness.
        scaled = q.is_quantity and cell.rule == k.SAMPLED
        ratio = _float_at(address).value / _result(p, q, cell, old) if scaled else 1.0
        _float_at(address).value = result * ratio if 0.0 < ratio < inf else result
    elif cell.storage == k.INT:
        _int_at(address).value = int(result)
    elif cell.storage == k.LONG:
        _long_at(address).value = int(result)
    else:
        _flag_at(address).value = result != 0.0


@kernel
def set_recorded(p: Player, q: Property, value: Vec) -> None:
    old = recorded_value(p, q)
    if q.is_idempotent and old.x == value.x and old.y == value.y:
        return
    for c in indices(q.cells):
        address = _address(p, p.cells[c].field, p.cells[c].target)
        if address != 0:
            _write(p, q, p.cells[c], address, old, value)
    q.value, p.drawing.stale = value, True
    if q.replans:
        replan_from(p.state, NONE)
