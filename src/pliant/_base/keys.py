"""The names of the keyboard's keys, as `pygame.key.name` gives them."""

import string
from typing import Any

from pliant._base import check
from pliant._errors import BadValueError

NAMED_KEYS = (
    *("up", "down", "left", "right", "space", "return", "backspace", "delete", "insert"),
    *("home", "end", "page up", "page down"),
)
_SINGLE_KEYS = set(string.ascii_lowercase + string.digits + string.punctuation)
_ALIASES = {" ": "space", "spacebar": "space", "enter": "return"}


def parse_key(name: str, key: Any) -> str:
    key = check.instance(name, key, str).lower()
    key = _ALIASES.get(key, key)
    if key not in _SINGLE_KEYS and key not in NAMED_KEYS:
        wanted = f"a letter, a digit, a sign or one of {', '.join(NAMED_KEYS)}"
        hint = check.suggestion(key, NAMED_KEYS)
        raise BadValueError(f"{name} must be {wanted}, not {key!r}{hint}")
    return str(key)


def parse_key_pair(keys: Any) -> list[str]:
    if not isinstance(keys, list | tuple) or len(keys) != 2:
        raise BadValueError(f'keys must be two, such as ["left", "right"], not {check.show(keys)}')
    return [parse_key("keys", str(key) if type(key) is int else key) for key in keys]
