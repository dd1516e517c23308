"""Turns arguments into clean values, or raises an error that names the argument and its value."""

import reprlib
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import partial
from math import inf
from numbers import Real
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pliant._errors import BadTypeError, BadValueError

T = TypeVar("T")
A = TypeVar("A", bound=NDArray[Any])
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]

LARGEST = 1e100
"""Past this, a square or a product of two values would overflow."""
_PLAIN = (float, int)
_FLOAT = np.dtype(np.float64)


class _TwoNumbers(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> float: ...


Point: TypeAlias = _TwoNumbers | Floats
Points: TypeAlias = Sequence[Point] | Floats
Numbers: TypeAlias = ArrayLike
Box: TypeAlias = tuple[float, float, float, float]


def show(value: object) -> str:
    """A value, short enough for a message."""
    if isinstance(value, np.ndarray | np.generic):
        value = value[:8].tolist() if value.ndim else value.item()  # type: ignore[index]
    return reprlib.repr(value)


def suggestion(word: str, known: Collection[str]) -> str:
    """The end of a message about a word that is not among those known."""
    close = get_close_matches(word, known, n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def frozen(values: ArrayLike) -> Floats:
    """A read-only copy."""
    return read_only(np.array(values, dtype=np.float64))


def read_only(array: A) -> A:
    """The array itself, which must be one that nothing else writes to."""
    array.flags.writeable = False
    return array


def extremes(array: NDArray[Any]) -> tuple[Any, Any]:
    """The least and the greatest, or NaN. On a short array, `min` takes four times as long."""
    return (array.item(array.argmin()), array.item(array.argmax())) if array.size else (inf, -inf)


def _floats(name: str, value: Any, wanted: str) -> Floats:
    try:
        array = np.asarray(value)
        if array.dtype is _FLOAT:
            return array
        if array.dtype == object and all(isinstance(item, Real) for item in array.flat):
            array = array.astype(np.float64)
    except OverflowError:
        raise BadValueError(f"{name} is too large: {show(value)}") from None
    except (ValueError, TypeError):
        raise BadValueError(f"{name} must be {wanted}, not {show(value)}") from None
    if array.dtype.kind not in "fiu":
        raise BadTypeError(f"{name} must be {wanted}, not {show(value)}")
    return array.astype(np.float64, copy=False)


def _require(name: str, array: Floats, good: Any, wanted: str) -> None:
    if not good.all():
        place = np.argwhere(~good)[0]
        where = f"{name}[{', '.join(map(str, place))}]" if array.ndim else name
        raise BadValueError(f"{where} must be {wanted}, not {array[tuple(place)]:g}")


def _in_range(
    name: str, array: Floats, low: float, high: float, positive: bool, infinite: bool
) -> None:
    least, most = extremes(array)
    usual = (1 / LARGEST if positive else -LARGEST) < least and most < LARGEST
    if usual and low <= least and most <= high:
        return
    if infinite:
        _require(name, array, ~np.isnan(array), "a number")
    else:
        _require(name, array, np.isfinite(array), "finite")
    _require(name, array, np.isinf(array) | (abs(array) <= LARGEST), f"within ±{LARGEST:g}")
    if positive:
        _require(name, array, array > 0, "greater than 0")
        _require(name, array, array >= 1 / LARGEST, f"at least {1 / LARGEST:g}")
    _require(name, array, array >= low, f"at least {low:g}")
    _require(name, array, array <= high, f"at most {high:g}")


def number(
    name: str,
    value: Any,
    low: float = -inf,
    high: float = inf,
    *,
    positive: bool = False,
    infinite: bool = False,
) -> float:
    if isinstance(value, float) or type(value) is int:
        usual = (1 / LARGEST if positive else -LARGEST) < value < LARGEST
        if (usual or (infinite and value == inf)) and low <= value <= high:
            return float(value)
    array = _floats(name, value, "a number")
    if array.ndim:
        raise BadTypeError(f"{name} must be one number, not {show(value)}")
    _in_range(name, array, low, high, positive, infinite)
    return float(array)


not_negative = partial(number, low=0)
above_zero = partial(number, positive=True)


def numbers(
    name: str,
    value: Any,
    count: int,
    low: float = -inf,
    high: float = inf,
    *,
    positive: bool = False,
    infinite: bool = False,
) -> Floats | float:
    """One number for all, or one for each of `count` things."""
    if isinstance(value, (float, int)):
        return number(name, value, low, high, positive=positive, infinite=infinite)
    array = _floats(name, value, "a number, or a list of them")
    _one_or_each(name, array, count)
    _in_range(name, array, low, high, positive, infinite)
    return array


def _one_or_each(name: str, array: NDArray[Any], count: int) -> None:
    if array.shape not in ((), (1,), (count,)):
        each = f", or {count} of them" if count != 1 else ""
        raise BadValueError(f"{name} must be one value{each}; its shape is {array.shape}")


def whole(name: str, value: Any, low: int, high: float = inf) -> int:
    if type(value) is int and low <= value <= high:
        return value
    exact = number(name, value, low, high)
    if not exact.is_integer():
        raise BadValueError(f"{name} must be a whole number, not {show(value)}")
    if int(exact) > high:  # as a float, a large bound was rounded up
        raise BadValueError(f"{name} must be at most {high}, not {show(value)}")
    return int(exact)


def flags(name: str, value: Any, count: int) -> NDArray[np.bool_]:
    if type(value) is bool:
        return np.array(value)
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    bits = array.dtype.kind in "iu" and np.isin(array, (0, 1)).all()
    if array.size and array.dtype.kind != "b" and not bits:
        raise BadTypeError(f"{name} must be True or False, not {show(value)}")
    _one_or_each(name, array, count)
    return array.astype(bool)


def flag(name: str, value: Any) -> bool:
    return value if type(value) is bool else bool(flags(name, value, 1).all())


def vector(name: str, value: Any, size: int, wanted: str) -> Floats:
    array = _floats(name, value, wanted)
    if array.shape != (size,):
        raise BadValueError(f"{name} must be {wanted}, not {show(value)}")
    for item in array.tolist():
        if not abs(item) <= LARGEST:
            raise BadValueError(f"{name} must be finite (within ±{LARGEST:g}), not {show(value)}")
    return array


def point(name: str, value: Any) -> Floats:
    return vector(name, value, 2, "two numbers, (x, y)")


def xy(name: str, value: Any) -> tuple[float, float]:
    """A point as two floats, which for the usual kinds of value needs no array."""
    pair = value.tolist() if type(value) is np.ndarray else value
    if type(pair) in (tuple, list) and len(pair) == 2:
        x, y = pair
        plain = isinstance(x, _PLAIN) and isinstance(y, _PLAIN) and type(x) is not bool
        if plain and -LARGEST <= x <= LARGEST and -LARGEST <= y <= LARGEST:
            return x, y
    x, y = point(name, value).tolist()
    return x, y


def box(name: str, value: Any, *, any_corners: bool = False) -> Box:
    """With `any_corners` it may be flat, or given from any corner, as a mouse would drag it."""
    wanted = "(min_x, min_y, max_x, max_y)"
    x0, y0, x1, y1 = vector(name, value, 4, wanted).tolist()
    if not any_corners and min(x1 - x0, y1 - y0) < 1 / LARGEST:
        wanted += ", each minimum below its maximum"
        raise BadValueError(f"{name} must be {wanted}, not {show(value)}")
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def unit_vector(name: str, value: Any) -> Floats:
    way = point(name, value)
    if not way.any():
        raise BadValueError(f"{name} must be a direction, but it is zero")
    way = way / abs(way).max()
    return way / np.sqrt((way * way).sum())  # type: ignore[no-any-return]


def points(name: str, value: Any, count: int | None = None) -> Floats:
    """An (n, 2) array. Given a count, a single point stands for all of them."""
    array = _floats(name, value, "a list of (x, y) points")
    if array.shape == (0,):
        array = array.reshape(0, 2)
    shapes = [(*array.shape[:1], 2)] if count is None else [(2,), (1, 2), (count, 2)]
    if array.shape not in shapes or (count is None and array.ndim != 2):
        rows = "n" if count is None else count
        raise BadValueError(f"{name} must have the shape ({rows}, 2), not {array.shape}")
    _in_range(name, array, -inf, inf, positive=False, infinite=False)
    if count is None or array.shape == (count, 2):
        return array
    return array.reshape(1, 2).repeat(count, axis=0)


def point_pairs(name: str, value: Any, other_name: str, other: Any) -> tuple[Floats, Floats]:
    """Two (n, 2) arrays. A single point stands for as many as the other list has."""
    first, second = (
        _floats(each, given, "a list of (x, y) points")
        for each, given in ((name, value), (other_name, other))
    )
    counts = [len(array) for array in (first, second) if array.ndim and array.shape != (2,)]
    count = next((count for count in counts if count != 1), 1)
    return points(name, first, count), points(other_name, second, count)


def indices(name: str, value: Any, width: int | None, count: int, low: int = 0) -> Ints:
    """Indices below `count`, as a flat list or in rows of `width`."""
    shape = () if width is None else (width,)
    if type(value) is np.ndarray and value.dtype.kind == "i" and value.ndim:
        least, most = extremes(value)
        if value.shape[1:] == shape and low <= least and most < count:
            return value.astype(np.intp, order="F")  # callers take it apart by columns
    array = _floats(name, value, "a list of indices")
    if array.shape == (0,):
        array = array.reshape(0, *shape)
    if array.ndim != len(shape) + 1 or array.shape[1:] != shape:
        wanted = f"(m, {width})" if width else "(m,)"
        raise BadValueError(f"{name} must have the shape {wanted}, not {array.shape}")
    _require(name, array, array == np.floor(array), "a whole number")
    _require(name, array, (array >= low) & (array < count), f"an index from {low} to {count - 1}")
    return array.astype(np.intp)


def choice(name: str, value: Any, options: Collection[T]) -> T:
    for option in options:
        if isinstance(value, type(option)) and value == option:
            return option
    hint = suggestion(str(value), [str(option) for option in options])
    listed = ", ".join(map(repr, options))
    raise BadValueError(f"{name} must be one of {listed}, not {show(value)}{hint}")


def instance(name: str, value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise BadTypeError(f"{name} must be a {kind.__name__}, not {show(value)}")
    return value
