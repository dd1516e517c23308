"""Plain data as text that is pleasant to read: short things on a line, long lists wrapped."""

import json
import re
from collections.abc import Callable
from math import isfinite
from typing import Any

from pliant._base.libraries import tomlkit

WIDTH = 100


def _number(value: float) -> str:
    text = repr(value)
    return text.removesuffix(".0") if text != "-0.0" else text


def _wrapped(items: list[str], indent: str) -> str:
    lines, line = [], indent
    for item in items:
        if len(line) + len(item) + 1 > WIDTH and line != indent:
            lines.append(line.rstrip())
            line = indent
        line += item + ", "
    return "\n".join([*lines, line[:-2]])


def _list(items: list[Any], show: Callable[[Any], str], indent: str, room: int) -> str:
    shown = list(map(show, items))
    if sum(map(len, shown)) + 2 * len(shown) <= room:
        return f"[{', '.join(shown)}]"
    return f"[\n{_wrapped(shown, indent + '  ')}\n{indent}]"


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else tomlkit.string(key).as_string()


def toml_value(value: Any, room: int | None = None) -> str:
    """Without `room`, it is all on one line."""
    if isinstance(value, float):
        return _number(value)
    if isinstance(value, (list, tuple)):
        return _list(list(value), toml_value, "", 2**62 if room is None else room)
    if isinstance(value, dict):
        pairs = [f"{toml_key(k)} = {toml_value(v)}" for k, v in value.items() if v is not None]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    return str(value) if type(value) is int else tomlkit.item(value).as_string()


def toml_lines(values: dict[str, Any], prefix: str = "") -> str:
    keys = {prefix + toml_key(key): value for key, value in values.items()}
    return "".join(f"{k} = {toml_value(v, WIDTH - len(k) - 3)}\n" for k, v in keys.items())


def json_value(value: Any, indent: str | None = None) -> str:
    """Without `indent`, it is all on one line. JSON has no infinity, so that is a word."""
    inner = None if indent is None else indent + "  "
    if isinstance(value, dict):
        pairs = [f"{json_value(key)}: {json_value(item, inner)}" for key, item in value.items()]
        if inner is None or not pairs:
            return f"{{{', '.join(pairs)}}}"
        return f"{{\n{inner}" + f",\n{inner}".join(pairs) + f"\n{indent}}}"
    if isinstance(value, list | tuple):
        if indent is not None and value and isinstance(value[0], dict):
            return f"[{', '.join(json_value(item, indent) for item in value)}]"
        room = 2**62 if indent is None else WIDTH - len(indent) - 20
        return _list(list(value), json_value, indent or "", room)
    if isinstance(value, float):
        return _number(value) if isfinite(value) else f'"{value}"'
    return json.dumps(value, ensure_ascii=False, default=str)
