"""The parts of the reference that are written from the code."""

import inspect
import json
from typing import Any

from typer.main import get_command

from pliant._cli.commands import app
from pliant._scene.controls import control
from pliant._scene.kinds import KINDS
from pliant._scene.reading import scene_options
from pliant._scene.signatures import signature_of
from pliant._world.world import World
from tools import surface


def api(name: str) -> str:
    """What has mkdocstrings document one class or function."""
    thing, options = surface.exported()[name], {}
    if inspect.isclass(thing):
        options = {"members": surface.members(thing), "inherited_members": True}
        options["merge_init_into_class"] = surface.is_made_by_users(thing)
    directive = f"::: {name}\n    options: {json.dumps(options)}\n"
    bases = surface.public_bases(thing) if inspect.isclass(thing) else []
    links = ", ".join(f"[`{base.__name__}`][pliant.{base.__name__}]" for base in bases)
    return directive + (f"\n`{thing.__name__}` also has the members of {links}.\n" if bases else "")


def scene_keys() -> str:
    calls: dict[str, Any] = {"[scene]": scene_options, "[world]": World}
    calls |= {f"[[{k}]]": kind.call for k, kind in KINDS.items()} | {"[[control]]": control}
    lines = []
    for heading, call in calls.items():
        lines += [f"## `{heading}`", ""]
        if name := _public_name(call):
            lines += [f"The arguments of [`{name}`][pliant.{name}].", ""]
        schema = signature_of(call)
        lines += ["| Key | Must be | Default |", "| --- | --- | --- |"]
        for key, form in schema.forms.items():
            default = _as_toml(schema.defaults[key]) if key in schema.defaults else "Required"
            lines.append(f"| `{key}` | {form.wanted} | {default} |")
        lines.append("")
    return "\n".join(lines)


def _public_name(call: object) -> str:
    name = str(getattr(call, "__qualname__", ""))
    if getattr(World, name.rpartition(".")[2], None) is call:
        return f"World.{name.rpartition('.')[2]}"
    return name if f"pliant.{name.partition('.')[0]}" in surface.exported() else ""


def _as_toml(value: object) -> str:
    if isinstance(value, float):
        return f"`{value:g}`"
    return "" if value is None else f"`{json.dumps(value)}`"


def commands() -> str:
    lines = []
    for name, command in get_command(app).commands.items():  # type: ignore[attr-defined]
        lines += [f"## `pliant {name}`", "", inspect.cleandoc(command.help), ""]
        if command.params:
            lines += ["| Argument | Meaning |", "| --- | --- |"]
        for each in command.params:
            flags = ", ".join(flag for flag in each.opts if flag.startswith("-"))
            usage = f"{flags} {each.metavar or ''}".strip()
            lines.append(f"| `{usage}` | {each.help or ''} |")
        lines.append("")
    return "\n".join(lines)
