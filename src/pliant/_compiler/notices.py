"""Tells the user what the compiler is doing."""

import sys
from functools import cache


@cache
def say_once(message: str) -> None:
    if sys.stderr is not None:  # a windowed program on Windows has none
        print(f"pliant: {message}", file=sys.stderr, flush=True)
