"""A JSON Schema for editors, from the same signatures that the loader reads."""

import inspect
from collections.abc import Callable
from math import isinf
from typing import Any

from pliant._base.libraries import pydantic
from pliant._scene.actions import ACTIONS
from pliant._scene.controls import control
from pliant._scene.file_format import FORMAT, SCHEMA
from pliant._scene.key_bindings import key_heading
from pliant._scene.kinds import KINDS
from pliant._scene.overrides import STATE_TABLES
from pliant._scene.reading import scene_options
from pliant._scene.signatures import signature_of
from pliant._world.style import Style
from pliant._world.world import World

Json = dict[str, Any]


def json_schema() -> Json:
    """It describes the clean spelling. The loader forgives more, and checks ranges too."""
    state = {
        "type": "object",
        "propertyNames": {"enum": list(map(SCHEMA.saved_table, STATE_TABLES))},
    }
    clock = _object({"time": {"type": "number", "minimum": 0}})
    tables = {
        name: _table(kind.call, state={"$ref": "#/$defs/state"}) for name, kind in KINDS.items()
    }
    style = _table(Style)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A pliant scene",
        **_object(
            {
                "$schema": {"type": "string"},
                "format": {"type": "integer", "minimum": 1, "maximum": FORMAT},
                "scene": _table(scene_options),
                "world": _table(World, state=clock),
                **{kind: {"type": "array", "items": table} for kind, table in tables.items()},
                "key": {"type": "array", "items": {"anyOf": list(map(_key, ACTIONS))}},
                "control": {"type": "array", "items": _table(control)},
            }
        ),
        "$defs": {"state": state, "style": {"anyOf": [style["properties"]["color"], style]}},
    }


def _object(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _table(call: Callable[..., Any], **more: Json) -> Json:
    signature = signature_of(call)
    properties: Json = {}
    for key, form in signature.forms.items():
        if key == "style":
            properties[key] = {"$ref": "#/$defs/style"}
            continue
        shape = _or_infinity(pydantic.TypeAdapter(form.type).json_schema())
        properties[key] = {"description": form.wanted.capitalize(), **shape}
        default = signature.defaults.get(key)
        if isinstance(default, bool | int | float | str | tuple):
            endless = isinstance(default, float) and isinf(default)
            properties[key]["default"] = str(default) if endless else default
    summary = (inspect.getdoc(call) or "").partition("\n")[0]
    return {"description": summary, **_object(properties | more), "required": signature.required}


def _or_infinity(shape: Any) -> Any:
    if shape == {"type": "number"}:
        return {"anyOf": [shape, {"enum": ["inf", "-inf"]}]}
    if isinstance(shape, dict):
        return {key: _or_infinity(value) for key, value in shape.items()}
    return list(map(_or_infinity, shape)) if isinstance(shape, list) else shape


def _key(action: str) -> Json:
    heading = _table(key_heading, action={"const": action})
    table = _table(ACTIONS[action], **heading["properties"])
    return table | {"required": heading["required"] + table["required"]}
