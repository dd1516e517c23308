"""The keys that a table may have, read from the signature of the call that makes it."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from pliant._base import check
from pliant._base.libraries import pydantic
from pliant._errors import BadValueError, PliantError
from pliant._scene.diagnostics import FollowOnError
from pliant._scene.references import Resolver
from pliant._scene.scene_tables import SceneTable, normalize_keys
from pliant._scene.value_forms import form_of
from pliant._world.style import Style

_GIVEN_BY_THE_LOADER = ("self", "world", "press")


class Signature:
    def __init__(self, call: Callable[..., Any]) -> None:
        parameters = [
            parameter
            for parameter in inspect.signature(call).parameters.values()
            if parameter.name not in _GIVEN_BY_THE_LOADER
        ]
        self.forms = {parameter.name: form_of(parameter) for parameter in parameters}
        self.required = [each.name for each in parameters if each.default is each.empty]
        self.defaults = {p.name: p.default for p in parameters if p.name not in self.required}

    def clean(self, table: SceneTable) -> dict[str, Any]:
        """The values that have the right form. The others are noted as mistakes."""
        return self._clean(table.values, table.report, "")

    def resolved(self, resolver: Resolver, values: Mapping[str, Any]) -> dict[str, Any]:
        """The call's arguments. It raises an error at the first mistake."""
        clean = self._clean(values, _refuse, "")
        return {key: self.find(resolver, key, value) for key, value in clean.items()}

    def _clean(
        self, values: Mapping[str, Any], report: Callable[[str, str], None], prefix: str
    ) -> dict[str, Any]:
        clean, hints = {}, ""
        for key, value in values.items():
            if key not in self.forms:
                hint = check.suggestion(key, self.forms)
                hints += hint
                listed = f"; the keys are {', '.join(self.forms)}"
                report(f"unknown key {prefix + key!r}{hint or listed}", key)
            elif key == "style":
                clean[key] = _clean_style(value, lambda message, _: report(message, "style"))
            elif value is not None:
                form = self.forms[key]
                try:
                    clean[key] = form.validate(value)
                except pydantic.ValidationError:
                    report(f"{prefix}{key} must be {form.wanted}, not {check.show(value)}", key)
        for key in self.required:
            if key not in values and repr(key) not in hints:
                report(f"{key} is missing; it must be {self.forms[key].wanted}", "")
        return clean

    def find(self, resolver: Resolver, key: str, value: Any) -> Any:
        """The argument for a clean value: itself, or what it refers to."""
        find = self.forms[key].find
        return value if find is None else find(resolver, key, value)


signature_of = cache(Signature)


def _refuse(message: str, key: str) -> None:
    raise BadValueError(message)


def _clean_style(style: Any, report: Callable[[str, str], None]) -> dict[str, Any]:
    try:
        values = normalize_keys(style) if isinstance(style, dict) else {"color": style}
    except PliantError as error:
        report(f"style.{error}", "")
        return {}
    return signature_of(Style)._clean(values, report, "style.")


def try_call(
    table: SceneTable, call: Callable[..., Any], *leading: Any, resolver: Resolver | None = None
) -> Any:
    """Make the call with a table's values, and note every mistake. None if it cannot be made.

    A call stops at its first bad argument, so that one is left out and the call is tried again.
    """
    signature = signature_of(call)
    arguments = signature.clean(table)
    for key, value in list(arguments.items()) if resolver else []:
        try:
            arguments[key] = signature.find(resolver, key, value)  # type: ignore[arg-type]
        except (PliantError, FollowOnError) as error:
            del arguments[key]
            table.has_errors = True
            if isinstance(error, PliantError):
                table.report(str(error), key)
    # Without its `thing`, a call would act on the world, and find mistakes that are not there.
    needed = [*signature.required, *(["thing"] * (table.values.get("thing") is not None))]
    while all(key in arguments for key in needed):
        try:
            return call(*leading, **arguments)
        except PliantError as error:
            key = re.split(r"\W", str(error))[0]  # a message starts with its argument's name
            if not table.has_errors or re.match(rf"{key}\S* (must|is) ", str(error)):
                table.report(str(error), key)
            if arguments.pop(key, None) is None:
                break
    return None


def without_keys(table: SceneTable, *keys: str) -> SceneTable:
    """The same table, less some keys that have been dealt with."""
    return replace(table, values={k: v for k, v in table.values.items() if k not in keys})
