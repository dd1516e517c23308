"""A range of rows."""

from pliant._kernels.layout.rows import Row


class Span(Row):
    first: int
    end: int
