"""The tables' own layout as data, so that one small kernel can remove rows from any of them."""

from pliant._layout.rows import Long, Row, Rows
from pliant._layout.span import Span


class Field(Row):
    """Row i's value lies at offset + column * (the rows allocated) + i * stride, in bytes."""

    table: int
    offset: int
    column: int
    stride: int


class Reference(Row):
    """A `Ref`."""

    field: Field
    target: int
    weak: bool
    vital: bool
    wakes: bool  # its particle, when the row goes


class TableSchema(Row):
    header: int  # as an offset into the state
    span: int  # as an offset into a part of the plan, or `NONE`
    stretches: Span  # what lies together in memory: each column, or whole rows
    ids: Field
    has_ids: bool
    first: int  # of its rows in `new_rows`. This and the rest change with each removal.
    lost: Span  # from the first row that goes to the last
    pending: bool  # what refers to those has yet to be looked for


class TableRow(Row):
    table: int
    row: int


class RemovalScratch(Row):
    schemas: Rows[TableSchema]
    stretches: Rows[Field]
    references: Rows[Reference]
    doomed: Rows[TableRow]
    new_rows: Rows[int]  # `NONE` for those that go
    removed_ids: Rows[Long]
