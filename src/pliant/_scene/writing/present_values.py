"""The arguments that describe a thing as it is now."""

import json
from contextlib import suppress
from typing import Any

import numpy as np

from pliant._base.colors import hex_of
from pliant._errors import BadValueError, PliantError
from pliant._scene.kinds import Kind
from pliant._scene.kinds.selection import Selection, Values
from pliant._scene.signatures import signature_of
from pliant._scene.writing.diff import ROUNDING
from pliant._world.handles.constructor_args import ARGUMENTS
from pliant._world.handles.properties import settable_names
from pliant._world.world import World

_MOTION = ("spin", "angle", "heading")
"""These properties change in every step, so they are left to the state."""


def of_world(world: World) -> Values:
    keys = ("dt", "substeps", "drag", "friction", "integrator", "threads", "sleep")
    places = {"gravity": world.gravity.tolist(), "bounds": world.bounds and list(world.bounds)}
    return places | {key: getattr(world, key) for key in keys} | {"y_up": world._y_up}


def arguments(kind: Kind, selection: Selection) -> Values:
    """Every argument, for a thing that no scene file made."""
    if kind.read:
        return kind.read(selection)
    try:
        recorded = dict(json.loads(selection.notes[ARGUMENTS]))
    except (KeyError, ValueError, TypeError, RecursionError):
        raise BadValueError("its constructor's arguments are not known") from None
    for key, value in recorded.items():
        match value:
            case {"thing": [str(), int()] as address}:
                recorded[key] = None
                with suppress(BadValueError):
                    recorded[key] = selection.reference_at(address)
    return recorded


def references(kind: Kind, selection: Selection) -> Values:
    """The arguments that refer to things, or none if one of them cannot be named."""
    forms = signature_of(kind.call).forms
    with suppress(PliantError):
        values = kind.read(selection) if kind.read else {}
        return {key: value for key, value in values.items() if key in forms and forms[key].find}
    return {}


def changes(kind: Kind, now: Selection, made: Selection) -> Values:
    """The arguments to update, where the thing `now` differs from what its keys have `made`."""
    new, old = _comparable(kind, now), _comparable(kind, made)
    changed = {key: value for key, value in new.items() if not _close(value, old.get(key, value))}
    # `read` gives arguments that depend on each other, such as `values` and `relative`.
    return new if changed and kind.read else changed


def _comparable(kind: Kind, selection: Selection) -> Values:
    forms = signature_of(kind.call).forms
    keys = {key for key, form in forms.items() if not form.find}
    if kind.read:
        with suppress(PliantError):
            return {key: value for key, value in kind.read(selection).items() if key in keys}
        return {}
    thing, values = selection.thing, Values()
    for key in sorted(keys.intersection(settable_names(thing)).difference(_MOTION)):
        with suppress(PliantError):
            if isinstance(value := getattr(thing, key), int | float):
                values[key] = value
            elif key == "color" and isinstance(value, tuple):
                values[key] = hex_of(value)
    return values


def _close(one: Any, other: Any) -> bool:
    if one == other:
        return True
    if not all(isinstance(value, int | float | list) for value in (one, other)):
        return False
    return np.shape(one) == np.shape(other) and bool(np.allclose(one, other, ROUNDING, atol=0))
