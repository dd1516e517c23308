"""Hands out the entry points: those of a library, or else compiled now by Numba."""

import gc
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from pliant._compiler.aot.library import UnfitLibraryError, libraries_to_try, open_library
from pliant._compiler.aot.targets import host_platform
from pliant._compiler.notices import say_once
from pliant._compiler.toolchain import GET_THE_TOOLS, NUMBA_SERIES, has_numba
from pliant._errors import PliantError

Entry = Callable[[int], int]
"""From the address of a `State`, `Queries`, `Cutting`, `Drawing` or `Canvas` to a status."""

_ASK_FOR_NUMBA = ("PLIANT_JIT", "NUMBA_BOUNDSCHECK")
_lock = threading.Lock()
_loaded: dict[str, Entry] = {}


def entry(name: str, meanwhile: Sequence[str] = ()) -> Entry:
    """The entry point of that name. It releases the GIL while it runs.

    If it must be compiled, a second process compiles those in `meanwhile` into the cache.
    """
    if name not in _loaded:
        with _lock:
            if name not in _loaded:
                _loaded[name] = _prebuilt().get(name) or _compile(name, meanwhile)
    return _loaded[name]


def code_address(name: str, meanwhile: Sequence[str] = ()) -> int:
    """Of an entry point, for kernels to call it by."""
    function: Any = entry(name, meanwhile)
    return int(function.code_address())


def is_prebuilt() -> bool:
    """Whether entry points come from a library: an installed one, or that of `pliant compile`."""
    return bool(_prebuilt())


def web_module() -> bytes:
    """The kernels as WebAssembly: the installed module, or else one that is built into the cache.

    It imports nothing. It exports `memory`, which can grow; `__heap_base`, from where that is the
    host's to use; and `pliant_NAME(i64) -> i64` and `pliant_NAME_code() -> i64` for each entry
    point. The second gives what `call_entry` takes.
    """
    from pliant._compiler.aot.build import web_library

    return web_library().read_bytes()


@cache
def _prebuilt() -> dict[str, Entry]:
    if any(os.environ.get(name, "") not in ("", "0") for name in _ASK_FOR_NUMBA) and has_numba():
        return {}
    entries: dict[str, Entry] = {}
    troubles, instead = [], "Numba"
    for path in libraries_to_try():
        try:
            entries, instead = open_library(path), str(path)
            break
        except UnfitLibraryError as reason:
            troubles.append(f"cannot use {path}, since {reason}")
    trouble = "; ".join(troubles) or f"no kernels for {host_platform()} were installed with pliant"
    if not (entries or has_numba()):
        raise PliantError(
            f"{trouble}; and Numba {NUMBA_SERIES} is not here to take its place. {GET_THE_TOOLS}"
        )
    if troubles:
        say_once(f"{trouble}; using {instead} instead. `pliant compile` makes it anew")
    return entries


def _compile(name: str, meanwhile: Sequence[str]) -> Entry:
    with collector_paused():
        from pliant._compiler.jit import compile_entry

        missing = [each for each in meanwhile if each not in _loaded | _prebuilt()]
        return compile_entry(name, missing)  # type: ignore[no-any-return]


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes very many objects that live on, which it would scan again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
