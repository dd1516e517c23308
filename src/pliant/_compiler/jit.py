"""Compiles an entry point with Numba when it is first needed, and keeps it in the cache."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import Any

import numba
from numba.core import event

from pliant._compiler.cache import cache_folder
from pliant._compiler.entry_points import HOMES
from pliant._compiler.lang.declare import ENTRY_OPTIONS
from pliant._compiler.notices import say_once
from pliant._compiler.sources import digest_of, module_digest
from pliant._errors import PliantError


def compile_entry(name: str, meanwhile: Sequence[str] = ()) -> Any:
    """If it is not in the cache, a second process compiles those in `meanwhile` into there."""

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, happening: Any) -> None:
            if happening.data["dispatcher"] is dispatcher and is_cached:
                cleanup.enter_context(_compiling_aside(meanwhile))
            say_once("compiling kernels with Numba; later runs load them from a cache")

        def on_end(self, happening: Any) -> None:
            pass

    dispatcher = numba.jit(**ENTRY_OPTIONS)(getattr(import_module(HOMES[name]), name))
    is_cached = _enable_caching(dispatcher, HOMES[name])
    with event.install_listener("numba:compile", Announcer()), ExitStack() as cleanup:
        dispatcher.compile(numba.int64(numba.int64))
    dispatcher.disable_compile()
    [compiled] = dispatcher.overloads.values()
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    dispatcher.code_address = lambda: address
    return dispatcher


def _enable_caching(dispatcher: Any, module: str) -> bool:
    """In a folder for this very source, since Numba would not notice an edit to a callee."""
    key = f"{numba.__version__} {numba.config.BOUNDSCHECK} {module_digest(module)}"
    try:
        folder = cache_folder(digest_of([key.encode()]))
    except PliantError as error:
        say_once(str(error))
        return False
    # Numba reads this setting once, here, so the user's own functions are not affected.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR = theirs
    return True


@contextmanager
def _compiling_aside(names: Sequence[str]) -> Iterator[None]:
    """Numba uses one core. Whatever the second process fails at is compiled here later."""
    child = None
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    if names and is_python and (os.cpu_count() or 1) > 1:
        program = "import sys; sys.path[:] = sys.argv[1:]\n"
        program += f"from pliant._compiler.loader import entry; [*map(entry, {names})]"
        with suppress(OSError):
            child = Popen(
                [sys.executable, "-c", program, *map(str, sys.path)],
                stdin=DEVNULL,
                stdout=DEVNULL,
                stderr=DEVNULL,
            )
    try:
        yield
        if child:
            child.wait()
    finally:
        if child:
            child.kill()
            child.wait()
