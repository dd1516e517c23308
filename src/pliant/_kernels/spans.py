"""Builds a `Span` from rows that are met in order."""

from pliant._compiler.lang import inline
from pliant._layout.span import Span


@inline
def empty(span: Span) -> None:
    span.first = span.end = 0


@inline
def extend(span: Span, row: int) -> None:
    span.first, span.end = span.first if span.end else row, row + 1
