"""How an argument of each type is written in a file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from inspect import Parameter
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pliant._base.check import Numbers, Point, Points
from pliant._base.colors import Color
from pliant._base.libraries import pydantic
from pliant._scene.references import Resolver, fold
from pliant._world.handles.handle import Handle
from pliant._world.objects.particles import Particle

_adapter = cache(pydantic.TypeAdapter)


@dataclass(frozen=True)
class Form:
    """Only the form of a value is checked here. The call checks its range."""

    type: Any
    wanted: str
    find: Callable[[Resolver, str, Any], Any] | None = None  # for a value that refers to things

    @cached_property
    def validate(self) -> Callable[[Any], Any]:
        return _adapter(self.type).validate_python


def _no_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("true and false are not numbers")
    return value


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _as_choice(value: Any) -> Any:
    return (fold(value) or value) if isinstance(value, str) else _as_text(value)


def _list_of(item: Any, size: int) -> Any:
    return Annotated[list[item], pydantic.Field(min_length=size, max_length=size)]


_Number = Annotated[float, pydantic.BeforeValidator(_no_flag)]
_Whole = Annotated[int, pydantic.BeforeValidator(_no_flag)]
_Point = _list_of(_Number, 2)
_Reference = _Whole | str

_TEXT = Form(Annotated[str, pydantic.BeforeValidator(_as_text)], "text")
_CHOICE = Form(Annotated[str, pydantic.BeforeValidator(_as_choice)], "text")
_BOX = Form(_list_of(_Number, 4), "four numbers, [min_x, min_y, max_x, max_y]")
_COLOR = Form(str | list[_Number], "a colour: a name, a hex string, or a list of numbers")
_ONE = 'such as "bob" or "line[-1]"'
_ANYTHING = Form(Any, "a value")


def _several(what: str) -> Form:
    wanted = f"a name, {_ONE}, or a list of them"
    return Form(_Reference | list[_Reference], wanted, partial(Resolver.all_of, what=what))


def _index_rows(what: str, size: int) -> Form:
    rows = GenericAlias(list, _list_of(_Reference, size))
    return Form(rows, f"a list of {what} of particles", Resolver.index_rows)


# Arguments whose annotations are too loose to go by.
_BY_NAME = {
    "name": _TEXT,
    "title": _TEXT,
    "text": _TEXT,
    "description": _TEXT,
    "label": _TEXT,
    "kind": _TEXT,
    "base": _TEXT,
    "bounds": _BOX,
    "view": _BOX,
    "region": _BOX,
    "box": _BOX,
    "color": _COLOR,
    "ease": Form(str | list[str], "a name, or a list of them"),
    "keys": Form(_list_of(_Reference, 2), 'two keys, such as ["left", "right"]'),
    "leaders": Form(list[_Whole], "a list of whole numbers"),
    "colors": Form(str | list[_Number] | list[str | list[_Number]], "a colour, or a list of them"),
    "pairs": _index_rows("pairs", 2),
    "triples": _index_rows("triples", 3),
    "particles": _several("particles"),
    "links": _several("links"),
}

_BY_TYPE: list[tuple[Any, Form]] = [
    (float, Form(_Number, "a number")),
    (int, Form(_Whole, "a whole number")),
    (bool, Form(bool, "true or false")),
    (str, _CHOICE),
    (Point, Form(_Point, "two numbers, [x, y]")),
    (Points, Form(list[_Point], "a list of [x, y] points")),  # type: ignore[valid-type]
    (Points | Point, Form(_Point | list[_Point], "two numbers, or a list of such pairs")),  # type: ignore[valid-type]
    (Numbers, Form(_Number | list[_Number], "a number, or a list of them")),
    (float | Point, Form(_Number | _Point, "a number, or two")),
    (tuple[float, float], Form(_Point, "two numbers, [low, high]")),
    (
        tuple[float, float] | tuple[Point, Point],
        Form(_Point | _list_of(_Point, 2), "two numbers, [low, high], or two points"),
    ),
    (Color, _COLOR),
    (Particle, Form(_Reference, f"a particle, {_ONE}", Resolver.particle)),
]


def _members(annotation: Any) -> list[Any]:
    """The alternatives of a union. None is left out: a file omits the key instead."""
    union = get_origin(annotation) in (Union, UnionType)
    return [one for one in (get_args(annotation) if union else [annotation]) if one is not NoneType]


def form_of(parameter: Parameter) -> Form:
    """A value of a type that is not known here goes to the call as it is, to be checked there."""
    members = _members(parameter.annotation)
    if parameter.name in _BY_NAME and members not in ([int], [float], [bool]):
        return _BY_NAME[parameter.name]
    for annotation, form in _BY_TYPE:
        if set(members) == set(_members(annotation)):
            return form
    if any(isinstance(member, type) and issubclass(member, Handle) for member in members):
        if all(isinstance(member, type) and issubclass(member, Handle) for member in members):
            return Form(_Reference, f"a name, {_ONE}", Resolver.thing)
        return Form(Any, "a value", _thing_if_text)
    return _ANYTHING


def _thing_if_text(resolver: Resolver, key: str, value: Any) -> Any:
    return resolver.thing(key, value) if isinstance(value, str) else value
