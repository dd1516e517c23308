"""Attributes of a handle that are columns of its row."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np

from pliant._base import check
from pliant._world.handles.handle import Handle

T = TypeVar("T")


class Column(Generic[T]):
    """A handle's attribute that is a column of its row. It is read-only without `parse`."""

    def __init__(
        self, doc: str, parse: Callable[[str, Any], Any] | None = None, column: str = ""
    ) -> None:
        self.__doc__, self._parse, self.column = doc, parse, column

    @property
    def settable(self) -> bool:
        return self._parse is not None

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, self.column = name, self.column or name

    @overload
    def __get__(self, handle: None, owner: type) -> Self: ...
    @overload
    def __get__(self, handle: Handle, owner: type) -> T: ...
    def __get__(self, handle: Handle | None, owner: type) -> Any:
        if handle is None:
            return self
        value = handle._record[self.column]
        return check.frozen(value) if value.ndim else value.item()

    def __set__(self, handle: Handle, value: Any) -> None:
        if self._parse is None:
            raise AttributeError(f"{type(handle).__name__}.{self._name} is read-only")
        record, parsed = handle._record, self._parse(self._name, value)
        if np.any(record[self.column] != parsed):
            record[self.column] = parsed
            self._changed(handle)
            handle._wake()

    def _changed(self, handle: Handle) -> None:
        handle._scope.store.replan(handle._table, handle._row)


class LiveColumn(Column[T]):
    """A column that the solver reads afresh in each step, so that a change costs nothing."""

    def _changed(self, handle: Handle) -> None:
        pass
