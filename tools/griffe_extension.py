"""Tells mkdocstrings what only the running package knows, since it reads the source alone."""

import inspect
import re
from typing import Any

import griffe

from pliant._world.handles.columns import Column
from tools import surface

_EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)


class AsItRuns(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:  # an example would be taken for a quotation
            obj.docstring.value = _EXAMPLE.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)

    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        for path, thing in surface.exported().items():
            found = pkg.modules_collection[path]
            if inspect.isclass(thing):
                _describe_class(found.final_target, thing)
            elif callable(thing):
                _spell_out_options(found.final_target, thing)
            else:
                found.final_target.value = repr(thing)


def _describe_class(found: griffe.Class, kind: type) -> None:
    for name in surface.members(kind):
        member = found.all_members[name]
        member = member.final_target if member.is_alias else member
        if isinstance(member, griffe.Function):
            _spell_out_options(member, inspect.unwrap(getattr(kind, name), stop=_has_options))
        elif isinstance(member, griffe.Attribute):
            if isinstance(column := getattr(kind, name, None), Column):
                member.docstring = griffe.Docstring(column.__doc__)
            member.value = None
            member.labels = {"settable"} if surface.is_settable(kind, name) else set()


def _has_options(call: Any) -> bool:
    return "__signature__" in dir(call)


def _spell_out_options(found: griffe.Function, call: Any) -> None:
    """Put the keywords that `options_of` names in place of `**options`."""
    if "options" in found.parameters and _has_options(call):
        del found.parameters["options"]
        for each in inspect.signature(call).parameters.values():
            if each.name not in found.parameters:
                keyword = griffe.ParameterKind.keyword_only
                found.parameters.add(
                    griffe.Parameter(each.name, kind=keyword, default=repr(each.default))
                )
