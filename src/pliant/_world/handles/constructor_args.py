"""Records the arguments of each built-in constructor, so that a saved scene can repeat the call."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np

ARGUMENTS = "recipe"
"""The key in a thing's notes of its constructor's arguments, as JSON. Snapshots hold these keys."""
MAKER = "maker"
"""The key of the address of the thing whose constructor made this body."""

_NOT_RECORDED = ("world", "name", "style")


def recording_arguments(make: Callable[..., None]) -> Callable[..., None]:
    """Wraps an `__init__` whose first argument is the world."""
    names = make.__code__.co_varnames[1 : make.__code__.co_argcount]

    @wraps(make)
    def recording(self: Any, *args: Any, **kwargs: Any) -> None:
        make(self, *args, **kwargs)
        given = dict(zip(names, args, strict=False)) | kwargs
        notes = self._scope.store.notes
        with suppress(TypeError, ValueError):  # then it is saved row by row
            notes.setdefault(self._id, {})[ARGUMENTS] = recorded(given)
        for later in reversed(self._scope.store["bodies"]["id"].data):
            if later <= self._id:
                break
            notes.setdefault(later, {})[MAKER] = [self._table, self._id]

    return recording


def recorded(given: Mapping[str, Any]) -> str:
    """Arguments as text, which costs a snapshot less than lists would."""
    return _as_json({k: v for k, v in given.items() if k not in _NOT_RECORDED and v is not None})


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if hasattr(value, "_id"):
        return {"thing": [value._table, value._id]}
    return dict(value) if isinstance(value, Mapping) else list(value)


_as_json = json.JSONEncoder(default=_plain).encode
