"""Gathers a `Player` and every array that it points to into one block, with offsets."""

from ctypes import string_at
from functools import cache
from struct import Struct
from typing import Any, get_args, get_origin

import numpy as np

from pliant._layout.player import Allocation, Player, Stretch
from pliant._layout.rows import CACHE_LINE, Row, Rows, dtype_of, fields_of, offset_of
from pliant._layout.state import ROW_TYPES
from pliant._store.table import Array, allocated_rows, parts_of

_HEADER, _LONG = Struct("<4q"), Struct("<q")
_TABLES = {offset_of(Player, "state", name) for name in ROW_TYPES}
_LISTS = offset_of(Player, "stretches"), offset_of(Player, "allocations")


def gather(record: Array) -> bytes:
    return bytes(_Block(record).memory)


class _Block:
    def __init__(self, record: Array) -> None:
        self.memory = bytearray(_without_padding(Player, record.tobytes()))
        self._allocations: list[tuple[Any, ...]] = []
        self._stretches: list[tuple[int, int]] = []
        self._columns: dict[Any, tuple[int, int]] = {}  # each type's span of those
        self._visit(Player, 0)
        for row, header in zip((Stretch, Allocation), _LISTS, strict=True):
            self._list(row, header)
        self._put(Stretch, _LISTS[0], self._stretches)
        self._put(Allocation, _LISTS[1], self._allocations)
        _LONG.pack_into(self.memory, offset_of(Player, "free"), len(self.memory))

    def _visit(self, row: Any, start: int) -> None:
        for name, hint in fields_of(row).items() if _is_row(row) else ():
            at = start + offset_of(row, name)
            if get_origin(hint) is not Rows:
                self._visit(hint, at)
            elif at not in _LISTS:
                self._list(get_args(hint)[0], at)
                self._copy(get_args(hint)[0], at)

    def _list(self, row: Any, header: int) -> None:
        if row not in self._columns:
            first = len(self._stretches)
            self._stretches += [(offset, size) for _, offset, size in parts_of(row)]
            self._columns[row] = first, len(self._stretches)
        size = dtype_of(row).itemsize
        self._allocations.append((header, size, self._columns[row], header in _TABLES))

    def _put(self, row: type, header: int, rows: list[Any]) -> None:
        array = np.array(rows, dtype_of(row))
        _HEADER.pack_into(self.memory, header, array.ctypes.data, *[len(array)] * 3)
        self._copy(row, header)

    def _copy(self, row: Any, header: int) -> None:
        """A table of columns keeps its capacity, on which the offsets in tracks depend."""
        address, count, capacity, _ = _HEADER.unpack_from(self.memory, header)
        parts, size = parts_of(row), dtype_of(row).itemsize
        rows = capacity + 1 if len(parts) > 1 and count else allocated_rows(count + 1)
        start = len(self.memory) + -len(self.memory) % CACHE_LINE
        self.memory += bytes(start - len(self.memory) + rows * size + CACHE_LINE)
        for _, offset, width in parts if count else ():
            at, source = start + offset * rows, address + offset * (capacity + 1)
            part = string_at(source, count * width)
            self.memory[at : at + len(part)] = part if parts[1:] else _without_padding(row, part)
        _HEADER.pack_into(self.memory, header, start, count, rows - 1, count)
        if _is_row(row) and any(get_origin(hint) is Rows for hint in fields_of(row).values()):
            for i in range(count):
                self._visit(row, start + i * size)


def _without_padding(row: Any, rows: bytes) -> bytes:
    """What lies between fields is whatever this process last had there, and a page is public."""
    mask = _used_bytes(dtype_of(row))
    return (np.frombuffer(rows, np.uint8).reshape(-1, len(mask)) * mask).tobytes()


@cache
def _used_bytes(dtype: np.dtype[Any]) -> Array:
    mask = np.full(dtype.itemsize, dtype.fields is None)
    for field, offset, *_ in (dtype.fields or {}).values():
        mask[offset : offset + field.itemsize] = _used_bytes(field)
    return mask


def _is_row(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Row)
