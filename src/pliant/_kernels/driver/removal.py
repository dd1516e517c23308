"""Removes the rows in `doomed`, and all that depends on them. The rest keep their order."""

from pliant._compiler.lang import append, indices, inline, kernel, resize
from pliant._compiler.lang.memory import address_of, move_bytes, row_at
from pliant._compiler.lang.tables import reserve
from pliant._layout.rows import NONE, Header, Long, Row
from pliant._layout.schema import Field, Reference, TableSchema
from pliant._layout.span import Span
from pliant._layout.state import TABLE_NUMBERS, State


class _Index(Row):
    value: int


class _Id(Row):
    value: Long


_header_at, _span_at, _index_at, _id_at = row_at(Header), row_at(Span), row_at(_Index), row_at(_Id)
LINKS = TABLE_NUMBERS["links"]


@inline
def _header(s: State, table: int) -> Header:
    return _header_at(address_of(s) + s.schemas[table].header)


@inline
def _start(s: State, field: Field) -> int:
    header = _header(s, field.table)
    return header.address + field.offset + field.column * (header.capacity + 1)


@inline
def _is_lost(s: State, schema: TableSchema, row: int) -> bool:
    return s.new_rows[schema.first + row] == NONE


@kernel
def _mark(s: State, table: int, row: int) -> None:
    schema = s.schemas[table]
    if schema.lost.end == 0:
        for i in range(schema.first, schema.first + _header(s, table).count):
            s.new_rows[i] = 0
        schema.lost.first = row
    if not _is_lost(s, schema, row):
        s.new_rows[schema.first + row], schema.pending = NONE, True
        schema.lost.first, schema.lost.end = (
            min(schema.lost.first, row),
            max(schema.lost.end, row + 1),
        )


@kernel
def _mark_referrers(s: State, reference: Reference) -> None:
    target, stride = s.schemas[reference.target], reference.field.stride
    start = _start(s, reference.field)
    first, end = target.lost.first, target.lost.end
    for i in range(_header(s, reference.field.table).count):
        row = _index_at(start + i * stride).value
        if (row >= first) & (row < end) and _is_lost(s, target, row):
            _mark(s, reference.field.table, i)


@kernel
def _visit_targets(s: State, reference: Reference, waking: bool) -> None:
    """Of the rows that go: mark them too, or wake them."""
    schema, start = s.schemas[reference.field.table], _start(s, reference.field)
    for i in indices(schema.lost):
        row = _index_at(start + i * reference.field.stride).value
        if row != NONE and _is_lost(s, schema, i):
            if not waking:
                _mark(s, reference.target, row)
            else:
                s.particles[row].sleep_time = 0.0
                if reference.field.table == LINKS:  # what it held under strain is not flung
                    s.particles[row].teleported = True


@inline
def _follow_references(s: State) -> None:
    table = 0
    while table < len(s.schemas):
        if not s.schemas[table].pending:
            table += 1
            continue
        s.schemas[table].pending = False
        for k in range(len(s.references)):
            reference = s.references[k]
            if reference.target == table and not reference.weak:
                _mark_referrers(s, reference)
            if reference.field.table == table and reference.vital:
                _visit_targets(s, reference, False)
        table = 0


@kernel
def _number_rows(s: State, table: int) -> None:
    """From the first that goes. Its part of the plan is dropped, and the ids are listed."""
    schema, driver = s.schemas[table], s.driver
    kept, ids = schema.lost.first, _start(s, schema.ids)
    while schema.span != NONE and driver.kept_parts > 0:
        if _span_at(address_of(s.parts[driver.kept_parts - 1]) + schema.span).end <= kept:
            break
        driver.kept_parts -= 1
    for i in indices(schema.lost):
        if not _is_lost(s, schema, i):
            s.new_rows[schema.first + i], kept = kept, kept + 1
        elif schema.has_ids:
            s.removed_ids[append(s.removed_ids)] = _id_at(ids + i * schema.ids.stride).value
    first, lost = schema.first, schema.lost.end - kept
    for i in range(schema.lost.end, _header(s, table).count):
        s.new_rows[first + i] = i - lost


@kernel
def _renumber(s: State, reference: Reference) -> None:
    target, stride = s.schemas[reference.target], reference.field.stride
    start = _start(s, reference.field)
    first, least = target.first, target.lost.first
    for i in range(_header(s, reference.field.table).count):
        index = _index_at(start + i * stride)
        if index.value >= least:
            index.value = s.new_rows[first + index.value]


@kernel
def _close_gaps(s: State, table: int) -> None:
    schema, header = s.schemas[table], _header(s, table)
    kept = first = schema.lost.first
    while first < header.count:
        end = header.count if first >= schema.lost.end else first
        while end < header.count and not _is_lost(s, schema, end):
            end += 1
        for k in range(schema.stretches.first, schema.stretches.end if end > first else 0):
            start, stride = _start(s, s.stretches[k]), s.stretches[k].stride
            move_bytes(start + first * stride, start + kept * stride, (end - first) * stride)
        kept, first = kept + end - first, end + 1
    header.count = header.wanted = kept


@kernel
def reserve_removal(s: State) -> bool:
    """False if some array needs more room first."""
    total = 0
    for table in range(len(s.schemas)):
        schema = s.schemas[table]
        schema.first, schema.lost.first, schema.lost.end, schema.pending = total, 0, 0, False
        total += _header(s, table).count
    return resize(s.new_rows, total) & reserve(s.removed_ids, total)


@kernel
def remove_doomed(s: State) -> None:
    """After `reserve_removal`. The ids that went are left in `removed_ids`."""
    resize(s.removed_ids, 0)
    for k in range(len(s.doomed)):
        _mark(s, s.doomed[k].table, s.doomed[k].row)
    resize(s.doomed, 0)
    _follow_references(s)
    for k in range(len(s.references)):
        if s.references[k].wakes:
            _visit_targets(s, s.references[k], True)
    for table in range(len(s.schemas)):
        if s.schemas[table].lost.end > 0:
            _number_rows(s, table)
    for k in range(len(s.references)):
        if s.schemas[s.references[k].target].lost.end > 0:
            _renumber(s, s.references[k])
    for table in range(len(s.schemas)):
        if s.schemas[table].lost.end > 0:
            _close_gaps(s, table)
