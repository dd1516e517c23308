"""A growable array that kernels reach through a header."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Container
from functools import cache, cached_property
from typing import Any, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from pliant._layout.rows import CACHE_LINE, NONE, ColumnRow, Rows, dtype_of, fields_of
from pliant._store.column_rows import ColumnRows

Array = NDArray[Any]
LEAST_CAPACITY = 7
FEW_ROWS = 256
PAGE = 4096


@cache
def blank_row(row: type) -> Array:
    """A row of defaults."""
    blank = np.zeros((), dtype_of(row))
    for name in fields_of(row):
        if hasattr(row, name):
            blank[name] = getattr(row, name)
    return blank


@cache
def parts_of(row: Any) -> list[tuple[str, int, int]]:
    """The name, offset and size of what lies together in memory: each column, or whole rows."""
    dtype: Any = dtype_of(row)
    if isinstance(row, type) and issubclass(row, ColumnRow):
        return [(name, offset, kind.itemsize) for name, (kind, offset) in dtype.fields.items()]
    return [("", 0, dtype.itemsize)]


def allocated_rows(least: int) -> int:
    """Columns start an odd number of cache lines apart, so as not to share the cache's sets."""
    return (least + 7) // 16 * 16 + 8


class Buffer:
    """Memory for one `Rows` field of the state. `header` is that field, as four integers.

    One spare row lies past the capacity. It takes what a kernel appends to a full array, so that
    the rows in use are still whole when the kernel runs again. Pages that are never written cost
    no memory, so zeros are not written where they already are.
    """

    def __init__(self, row: Any, header: Array) -> None:
        self.row = row
        self._header: Any = header.data  # a memoryview is used in half of an array's time
        self._allocate(LEAST_CAPACITY + 1)

    def _allocate(self, least: int) -> None:
        count = allocated_rows(least)
        self._raw = np.zeros(count * dtype_of(self.row).itemsize + CACHE_LINE, np.uint8)
        address = self._raw.ctypes.data
        self._start, self._count = -address % CACHE_LINE, count
        self._header[0], self._header[2] = address + self._start, count - 1
        # Python never looks at most buffers, so these are made when they are first used.
        for view in ("_parts", "_memory", "whole_columns"):
            vars(self).pop(view, None)

    @cached_property
    def _parts(self) -> list[tuple[Any, int]]:
        """The bytes of each part, and how many of them a row has."""
        octets, count = self._raw.data[self._start :], self._count
        return [
            (octets[count * at : count * (at + size)], size) for _, at, size in parts_of(self.row)
        ]

    @cached_property
    def _memory(self) -> Any:
        dtype, parts, count = dtype_of(self.row), parts_of(self.row), self._count
        if len(parts) == 1:
            return np.frombuffer(self._raw, dtype, count, self._start)
        columns = {
            name: np.frombuffer(self._raw, dtype[name], count, self._start + count * at)
            for name, at, _ in parts
        }
        return ColumnRows(dtype, columns, slice(0, count))

    @cached_property
    def whole_columns(self) -> dict[str, Array]:
        return {name: self._memory[name] for name in self._memory.dtype.names}

    def reserve(self, count: int) -> None:
        """Make room, keeping the rows in use."""
        if count > self._header[2]:
            old = self._used_parts() if self._header[1] else None
            self._allocate(max(count + 1, self._header[2] * 3 // 2))
            if old:
                self._fill(old, fresh=True)

    def _used_parts(self) -> list[Any]:
        count = self._header[1]
        return [octets[: count * size] for octets, size in self._parts]

    def _fill(self, parts: list[Any], fresh: bool) -> None:
        for (octets, _), part in zip(self._parts, parts, strict=True):
            if not fresh or len(part) < PAGE or np.frombuffer(part, np.uint8).any():
                octets[: len(part)] = part

    def resize(self, count: int) -> None:
        self.reserve(count)
        self._header[1] = self._header[3] = count

    def fill(self, rows: Array) -> None:
        self.resize(len(rows))
        self.contents[:] = rows

    def extend(self, count: int, **columns: Any) -> tuple[int, int]:
        """Add rows, whole as `values` or by their columns, and return their span."""
        self.resize((first := self._header[1]) + count)
        added = self.contents[first:]
        for name, values in columns.items():
            (added if name == "values" else added[name])[:] = values
        return first, first + count

    @property
    def is_full(self) -> bool:
        """Whether a kernel has asked for more room."""
        return self._header[3] > self._header[2]  # type: ignore[no-any-return]

    def grow_if_asked(self) -> None:
        """Give a kernel the room that it asked for, and some to spare. Its length becomes 0."""
        if self.is_full:
            wanted = self._header[3]
            self.reserve(wanted + wanted // 4)
            self._header[1] = self._header[3] = 0

    @property
    def nbytes(self) -> int:
        """Allocated, whether in use or not."""
        return self._raw.nbytes

    def first_bytes(self, count: int) -> bytes:
        return bytes(self._parts[0][0][:count])

    @property
    def contents(self) -> Array:
        """The rows in use, as a kernel left them."""
        return self._memory[: self._header[1]]  # type: ignore[no-any-return]


def buffers_of(record: type, memory: Array, but: Container[str] = ()) -> dict[str, Buffer]:
    """One for each `Rows` field that a type declares, in a row that has those fields."""
    return {
        name: Buffer(get_args(hint)[0], memory[name].view(np.int64))
        for name, hint in fields_of(record).items()
        if get_origin(hint) is Rows and name not in but
    }


def run_with_room(
    kernel: Callable[[int], int], address: int, full: int, buffers: Collection[Buffer]
) -> int:
    """Call an entry point, and grow what asks for room until its answer is not `full`."""
    while (answer := kernel(address)) == full:
        for buffer in buffers:
            buffer.grow_if_asked()
    return answer


class Table(Buffer):
    """A buffer that holds state. `rows` is a view of the rows in use."""

    def __init__(self, row: Any, header: Array) -> None:
        super().__init__(row, header)
        self.rows = self.contents
        blank = blank_row(row).tobytes()
        parts = enumerate(parts_of(row))
        self._blanks = [(k, name, blank[at : at + size]) for k, (name, at, size) in parts]
        self._nonzero_blanks = [each for each in self._blanks if any(each[2])]
        self._row_size = sum(len(blank) for _, _, blank in self._blanks)
        self._longest = 0  # past which the memory is all zeros

    def __len__(self) -> int:
        return self._header[1]  # type: ignore[no-any-return]

    def __getitem__(self, column: str) -> Array:
        return self.rows[column]

    def resize(self, count: int) -> None:
        if count > self._header[2]:
            # Doubled, since each move touches new pages, and those not yet used cost nothing.
            self.reserve(max(count, 2 * len(self)))
        self._header[1] = self._header[3] = count
        self.rows, self._longest = self._memory[:count], max(self._longest, count)

    def append(self, count: int, columns: dict[str, Any]) -> Array:
        """Add rows, with defaults for the columns not given, and return their indices."""
        first = self._header[1]
        end, fresh = first + count, first == self._longest
        self.resize(end)
        for part, name, blank in self._nonzero_blanks if fresh else self._blanks:
            if name in columns:
                continue
            octets, size = self._parts[part]
            if count > FEW_ROWS:
                np.frombuffer(octets, f"V{size}", count, first * size)[:] = np.void(blank)
            else:
                octets[first * size : end * size] = blank * count
        sparing, whole = fresh and count > FEW_ROWS and len(self._blanks) > 1, self.whole_columns
        for name, values in columns.items():
            if not sparing or np.any(values) or np.any(np.signbit(values)):
                whole[name][first:end] = values
        return np.arange(first, end)

    def splice(self, first: int, end: int, count: int, columns: dict[str, Any]) -> None:
        """Put new rows in place of a run, in a table of whole rows to which nothing refers."""
        length = len(self)
        self.append(count, columns)
        [(octets, size)] = self._parts
        added = bytes(octets[length * size : (length + count) * size])
        kept = first + count + length - end
        octets[(first + count) * size : kept * size] = octets[end * size : length * size]
        octets[first * size : (first + count) * size] = added
        self.resize(kept)

    def assign(self, source: Buffer) -> None:
        """Replace the contents with a copy of another buffer's."""
        fresh = self._longest == 0
        if fresh and not source._header[1]:
            return
        self.resize(source._header[1])
        self._fill(source._used_parts(), fresh)

    def grow_if_asked(self) -> None:
        """It keeps its rows."""
        if self.is_full:
            self.reserve(self._header[3] * 3 // 2)
            self.resize(len(self))

    def refresh(self) -> None:
        """After a kernel has changed its length."""
        if len(self.rows) != self._header[1]:
            self.resize(self._header[1])

    def dump(self) -> bytes:
        """Its memory, padding and all, so only for `undump` in this process."""
        return b"".join(self._used_parts()) if self._header[1] else b""

    def undump(self, dump: bytes) -> None:
        count, whole, at = len(dump) // self._row_size, memoryview(dump), 0
        if count != len(self):
            self.resize(count)
        for octets, size in self._parts:
            octets[: count * size] = whole[at : (at := at + count * size)]

    def find(self, identity: int) -> int | None:
        """The row that has this id."""
        ids = self.rows["id"]
        row = bisect_left(ids, identity)
        return row if row < len(ids) and ids[row] == identity else None

    def find_all(self, identities: Array) -> Array:
        """The row that has each of these ids, or `NONE`."""
        ids = self.rows["id"]
        if not len(ids):
            return np.full(len(identities), NONE)
        rows = np.minimum(ids.searchsorted(identities), len(ids) - 1)
        return np.where(ids[rows] == identities, rows, NONE)
