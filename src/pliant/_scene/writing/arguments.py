"""Brings a table's keys up to date, and leaves alone those that still mean the right thing."""

from collections.abc import Callable
from typing import Any

from pliant._errors import PliantError
from pliant._scene.diagnostics import Mistakes
from pliant._scene.kinds.selection import Values
from pliant._scene.references import Resolver
from pliant._scene.scene_tables import SceneTable
from pliant._scene.signatures import signature_of
from pliant._world.handles.handle import Handles
from pliant._world.style import parse_style

_INVALID = object()


def _meaning(call: Callable[..., Any], resolver: Resolver, key: str, value: Any) -> Any:
    signature = signature_of(call)
    if value is None:
        return signature.defaults.get(key)
    try:
        clean = signature.clean(SceneTable("", {key: value}, Mistakes("")))
        found = signature.find(resolver, key, clean[key])
        return parse_style(found) if key == "style" else found
    except (PliantError, KeyError):
        return _INVALID


def _same(one: Any, other: Any) -> bool:
    one, other = (list(v) if isinstance(v, tuple | Handles) else v for v in (one, other))
    return bool(one == other)


def revised(
    call: Callable[..., Any], resolver: Resolver, values: Values, changes: Values
) -> Values:
    """A change to None, or to the default of a key that is not there, leaves the key out."""
    signature, result = signature_of(call), dict(values)
    for key in [key for key in values if key not in changes and signature.forms[key].find]:
        if _meaning(call, resolver, key, values[key]) is _INVALID:
            del result[key]  # what it referred to is gone
    for key, value in changes.items():
        if key not in signature.forms or value == values.get(key):
            continue
        missing = key not in values and key in signature.required
        if missing or not _same(
            *(_meaning(call, resolver, key, v) for v in (values.get(key), value))
        ):
            result[key] = value
    return {key: value for key, value in result.items() if value is not None}
