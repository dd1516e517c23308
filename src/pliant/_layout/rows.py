"""The vocabulary in which tables are declared.

A `Row` subclass lists its fields as annotations. That one declaration gives the NumPy dtype, the
type that kernels see, the defaults of a new row, and the references that removal must follow.
"""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar, get_args, get_origin
from typing import get_type_hints as hints_of

import numpy as np

T = TypeVar("T")

WIDTH = 8
"""Lanes in a wide vector."""

ALL_LANES = (1 << WIDTH) - 1
CACHE_LINE = 64

NONE = -1
"""An index that refers to nothing."""

Long = Annotated[int, np.int64]
"""A 64-bit integer. A plain `int` field is stored in 32 bits."""
Single = Annotated[float, np.float32]
"""A float that is rounded to 32 bits when it is stored."""


class Vec:
    """A 2D vector, held in one SIMD register inside kernels and as two floats outside."""

    x: float
    y: float

    if TYPE_CHECKING:

        def __add__(self, other: "Vec") -> "Vec": ...
        def __sub__(self, other: "Vec") -> "Vec": ...
        def __mul__(self, other: "float | Vec") -> "Vec": ...  # by a Vec: axis by axis
        def __rmul__(self, other: float) -> "Vec": ...
        def __truediv__(self, other: float) -> "Vec": ...
        def __neg__(self) -> "Vec": ...


class Wide:
    """`WIDTH` floats worked on at once. Arithmetic with a float applies it to every lane."""

    if TYPE_CHECKING:

        def __add__(self, other: "Wide | float") -> "Wide": ...
        def __sub__(self, other: "Wide | float") -> "Wide": ...
        def __mul__(self, other: "Wide | float") -> "Wide": ...
        def __truediv__(self, other: "Wide | float") -> "Wide": ...
        def __rsub__(self, other: float) -> "Wide": ...
        def __rtruediv__(self, other: float) -> "Wide": ...
        def __neg__(self) -> "Wide": ...


class WideVec:
    """`WIDTH` vectors worked on at once: all their x, then all their y."""

    x: Wide
    y: Wide

    if TYPE_CHECKING:

        def __add__(self, other: "WideVec | Vec") -> "WideVec": ...
        def __sub__(self, other: "WideVec | Vec") -> "WideVec": ...
        def __mul__(self, other: Wide | float) -> "WideVec": ...
        def __neg__(self) -> "WideVec": ...


class Reals:
    """`WIDTH` floats in single precision, which fill one AVX register and not two."""

    if TYPE_CHECKING:

        def __add__(self, other: "Reals | float") -> "Reals": ...
        def __sub__(self, other: "Reals | float") -> "Reals": ...
        def __mul__(self, other: "Reals | float") -> "Reals": ...
        def __truediv__(self, other: "Reals | float") -> "Reals": ...
        def __rsub__(self, other: float) -> "Reals": ...


class Lanes(Generic[T]):
    """`WIDTH` values side by side within a row."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...


class Rows(Lanes[T]):
    """An array that Python owns. Kernels may change its length within its capacity."""

    if TYPE_CHECKING:

        def __len__(self) -> int: ...


class Row:
    """A record. Kernels hold rows by reference, so `s.links[i].length = 1` writes through."""


class WideRow(Row):
    """A row that is padded to whole cache lines, so that no wide load straddles two."""


class ColumnRow(Row):
    """A row of an array that is stored column by column, so that a loop pays for only the fields
    that it uses. A column starts at its field's offset times the number of rows allocated.
    """


class Header(Row):
    """What a `Rows` field holds. `wanted` above `capacity` asks Python for more room."""

    address: Long
    count: Long
    capacity: Long
    wanted: Long


@dataclass(frozen=True)
class Ref:
    """Marks an integer field as an index into another table, or `NONE`.

    When the row referred to is removed, this row goes with it, unless the reference is `weak`,
    which becomes `NONE`. A `vital` reference works the other way too: the row referred to cannot
    outlive this one.
    """

    table: str
    weak: bool = False
    vital: bool = False


@cache
def fields_of(row: type) -> dict[str, Any]:
    """A row's fields and their annotations, in memory order."""
    return hints_of(row, include_extras=True)


@cache
def refs_of(row: type) -> dict[str, Ref]:
    """The fields of a row that refer to other rows."""
    return {
        name: mark
        for name, hint in fields_of(row).items()
        for mark in getattr(hint, "__metadata__", ())
        if isinstance(mark, Ref)
    }


def offset_of(row: type, *names: str) -> int:
    """In bytes, of a field, or of a field of that field."""
    fields: Any = dtype_of(row).fields
    inner = offset_of(fields_of(row)[names[0]], *names[1:]) if names[1:] else 0
    return int(fields[names[0]][1]) + inner


@cache
def dtype_of(hint: Any) -> np.dtype[Any]:
    """How a value with this annotation lies in memory."""
    origin = get_origin(hint)
    if origin is Annotated:
        return (
            np.dtype(get_args(hint)[1]) if hint in (Long, Single) else dtype_of(get_args(hint)[0])
        )
    if origin is Rows:
        return dtype_of(Header)
    if origin is Lanes:
        return np.dtype((dtype_of(get_args(hint)[0]), (WIDTH,)))
    if issubclass(hint, Row):
        members = [(name, dtype_of(field)) for name, field in fields_of(hint).items()]
        packed: Any = np.dtype(members, align=True)
        if not issubclass(hint, WideRow):
            return packed  # type: ignore[no-any-return]
        formats, offsets = zip(*packed.fields.values(), strict=True)
        size = -(-packed.itemsize // CACHE_LINE) * CACHE_LINE
        layout: Any = {
            "names": packed.names,
            "formats": formats,
            "offsets": offsets,
            "itemsize": size,
        }
        return np.dtype(layout, align=True)  # type: ignore[no-any-return]
    if hint in (Wide, WideVec):
        return np.dtype(("f8", (WIDTH if hint is Wide else 2 * WIDTH,)))
    plain: dict[type, Any] = {int: "i4", float: "f8", bool: "?", Vec: ("f8", (2,))}
    return np.dtype(plain[hint])  # type: ignore[no-any-return]
