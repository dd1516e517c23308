"""Checks plain data from a file against the annotations of a `Record`.

Snapshots must load with NumPy alone, so this does not use pydantic, as scene files do.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import inf
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pliant._base import check
from pliant._errors import BadValueError
from pliant._layout.rows import fields_of


@dataclass(frozen=True)
class Within:
    """Annotates a number with its range, or a list with that of its length."""

    low: float
    high: float = inf


class Record:
    """Its annotations are its keys. One that has a value in the class may be left out."""


class ClosedRecord(Record):
    """It refuses other keys, which a `Record` ignores."""


R = TypeVar("R", bound=Record)
Parser = Callable[[Any], Any]
_NOUNS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class _InvalidError(Exception):
    def __init__(self, reason: str, *place: object) -> None:
        self.reason, self.place = reason, place


def validated(model: type[R], data: Any, name: str = "") -> R:
    return conforming(model, data, name)  # type: ignore[no-any-return]


def conforming(hint: Any, data: Any, name: str) -> Any:
    """The data, with a `Record` in place of each table that `hint` has one for."""
    try:
        return _parser(hint)(data)
    except _InvalidError as error:
        place = ".".join(str(part) for part in (name, *error.place) if part != "")
        raise BadValueError(f"{place} is not valid: {error.reason}") from None


@cache
def _parser(hint: Any) -> Parser:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is Any:
        return lambda value: value
    if hint in _NOUNS:
        return _scalar(hint)
    if origin is Annotated:
        return _bounded(_parser(arguments[0]), arguments[1])
    if origin in (Union, UnionType):
        return _any_of([_parser(each) for each in arguments if each is not NoneType], arguments)
    if origin is Literal:
        return _word(arguments)
    if origin is list:
        return _list(_parser(arguments[0]))
    if origin is tuple:
        return _tuple([_parser(each) for each in arguments])
    if origin is dict:
        return _dict(*map(_parser, arguments))
    return _record(hint)


def _refusal(wanted: str, value: Any) -> _InvalidError:
    return _InvalidError(f"it must be {wanted}, not {check.show(value)}")


def _at(key: object, parse: Parser, value: Any) -> Any:
    try:
        return parse(value)
    except _InvalidError as error:
        raise _InvalidError(error.reason, key, *error.place) from None


def _scalar(kind: type) -> Parser:
    kinds = (float, int) if kind is float else kind

    def parse(value: Any) -> Any:
        if type(value) is kind or (isinstance(value, kinds) and type(value) is not bool):
            return value
        raise _refusal(_NOUNS[kind], value)

    return parse


def _bounded(parse_plain: Parser, within: Within) -> Parser:
    low, high = within.low, within.high
    wanted = f"at least {low:g}" if high == inf else f"from {low:g} to {high:g}"
    wanted = f"{low:g}" if low == high else wanted

    def parse(value: Any) -> Any:
        is_list = type(value := parse_plain(value)) is list
        if low <= (len(value) if is_list else value) <= high:
            return value
        raise _refusal(f"{wanted} items long" if is_list else wanted, value)

    return parse


def _any_of(parsers: list[Parser], hints: tuple[Any, ...]) -> Parser:
    def parse(value: Any) -> Any:
        if value is None and NoneType in hints:
            return None
        errors = []
        for parse_one in parsers:
            try:
                return parse_one(value)
            except _InvalidError as error:
                errors.append(error)
        raise max(errors, key=lambda error: len(error.place))  # of the form that came closest

    return parse


def _word(words: tuple[str, ...]) -> Parser:
    def parse(value: Any) -> Any:
        if value in words:
            return value
        raise _refusal(f"one of {', '.join(map(repr, words))}", value)

    return parse


def _list(parse_item: Parser) -> Parser:
    def parse(value: Any) -> list[Any]:
        if not isinstance(value, (list, tuple)):
            raise _refusal("a list", value)
        return [_at(index, parse_item, item) for index, item in enumerate(value)]

    return parse


def _tuple(parsers: list[Parser]) -> Parser:
    def parse(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, (list, tuple)) or len(value) != len(parsers):
            raise _refusal(f"a list of {len(parsers)} items", value)
        return tuple(map(_at, range(len(value)), parsers, value))

    return parse


def _dict(parse_key: Parser, parse_item: Parser) -> Parser:
    def parse(value: Any) -> dict[Any, Any]:
        if not isinstance(value, dict):
            raise _refusal("a table", value)
        return {_at(key, parse_key, key): _at(key, parse_item, value[key]) for key in value}

    return parse


def _record(model: type) -> Parser:
    parsers = {key: _parser(hint) for key, hint in fields_of(model).items()}

    def parse(value: Any) -> Any:
        if not isinstance(value, dict):
            raise _refusal("a table", value)
        record = model()
        for key, parse_item in parsers.items():
            if key in value:
                setattr(record, key, _at(key, parse_item, value[key]))
            elif hasattr(model, key):
                setattr(record, key, getattr(model, key))
            else:
                raise _InvalidError("it is missing", key)
        if issubclass(model, ClosedRecord) and (others := value.keys() - parsers):
            raise _InvalidError("there is no such key", min(others))
        return record

    return parse
