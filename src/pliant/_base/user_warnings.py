"""Warnings that point at the user's own line, however deep they arise."""

import warnings
from inspect import currentframe
from traceback import walk_stack
from types import FrameType


def warn_user(message: str) -> None:
    frames = enumerate(walk_stack(currentframe()))
    depth = next((number for number, (frame, _) in frames if _is_user_code(frame)), 0)
    warnings.warn(message, stacklevel=depth + 1)


def _is_user_code(frame: FrameType) -> bool:
    return not frame.f_globals.get("__name__", "").startswith("pliant.")
