"""Rows that are stored column by column, as Python sees them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray


class ColumnRows:
    """It is indexed as a structured array is: by a column's name, a row, a slice or many rows.

    Choosing rows copies nothing. A column is read when it is asked for, and is a view unless the
    rows were chosen by an array.
    """

    __slots__ = ("_columns", "_index", "dtype")

    def __init__(self, dtype: np.dtype[Any], columns: dict[str, NDArray[Any]], index: Any) -> None:
        self.dtype, self._columns, self._index = dtype, columns, index

    def __len__(self) -> int:
        index = self._index
        return int(index.stop - index.start) if type(index) is slice else len(index)

    def __getitem__(self, key: Any) -> Any:
        if type(key) is str:
            if type(self._index) is np.ndarray:
                return self._columns[key].take(self._index, axis=0)
            return self._columns[key][self._index]
        return ColumnRows(self.dtype, self._columns, self._within(key))

    take = __getitem__

    def __setitem__(self, column: str, values: Any) -> None:
        self._columns[column][self._index] = values

    def __iter__(self) -> Iterator["ColumnRows"]:
        return map(self.__getitem__, range(len(self)))

    def copy(self) -> NDArray[Any]:
        """As a structured array, which later changes leave alone."""
        rows = np.zeros(len(self), self.dtype)
        for column in self._columns:
            rows[column] = self[column]
        return rows

    def _within(self, key: Any) -> Any:
        """An index into the whole columns."""
        index = self._index
        if type(index) is not slice:
            return index[key]
        rows = range(index.start, index.stop)
        if type(key) is int or isinstance(key, np.integer):
            return rows[key]
        if type(key) is slice and key.step is None:
            rows = rows[key]
            return slice(rows.start, rows.start + len(rows))
        if index.start == 0 and type(key) is np.ndarray and key.dtype.kind == "i":
            return key if not key.size or key.item(key.argmin()) >= 0 else key % len(rows)
        return np.arange(index.start, index.stop)[key]
