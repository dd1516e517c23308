"""Finds and opens the library. Nothing here needs Numba."""

import ctypes
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pliant._compiler.aot.stamp import is_current, unedited_entries
from pliant._compiler.aot.targets import Target, cpu_has, host_platform, targets_of
from pliant._compiler.toolchain import has_numba
from pliant._errors import PliantError

FILE_NAME = "pliant-kernels" + {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
BUILT_IN = Path(__file__).with_name(FILE_NAME)
"""Where `pliant compile` puts its library."""
INSTALLED = Path(__file__).with_name("libraries")
"""The folder of those that came with pliant, or that `make kernels` built in a checkout."""
PREFIX = "pliant_"
"""Of every symbol that the library exports."""
CODE = "_code"
"""Ends the name of the function that gives an entry point's address, for kernels to call it by."""
STAMP_MARK = b"pliant stamp: "
_OUT_OF_DATE = "it was compiled from another version of pliant"


class UnfitLibraryError(PliantError):
    """The library cannot be used, for the reason that is the message."""


def library_path() -> Path:
    """Where the library of `pliant compile` is looked for."""
    folder = os.environ.get("PLIANT_KERNELS_DIR")
    return Path(folder).expanduser().absolute() / FILE_NAME if folder else BUILT_IN


def libraries_to_try() -> list[Path]:
    """That of `pliant compile`, and then the best installed one that this processor runs."""
    own = library_path()
    usable = [INSTALLED / t.file_name for t in targets_of(host_platform()) if cpu_has(t.cpu)]
    best = [path for path in usable if path.exists()][-1:]
    return best if own == BUILT_IN and not own.exists() else [own, *best]


def installed_library(target: Target) -> Path | None:
    """If there is one, and it is up to date."""
    path = INSTALLED / target.file_name
    return path if is_up_to_date(path, target) else None


def is_up_to_date(path: Path, target: Target) -> bool:
    try:
        return is_current(read_stamp(path, target.platform))
    except UnfitLibraryError:
        return False


def read_stamp(path: Path, platform: str) -> dict[str, Any]:
    """It is read as plain bytes, since to load a library that does not fit can kill the process."""
    try:
        contents = path.read_bytes()
    except OSError as error:
        raise UnfitLibraryError(f"it cannot be read ({error.strerror})") from None
    try:
        stamp: dict[str, Any] = json.loads(contents.partition(STAMP_MARK)[2].partition(b"\0")[0])
    except ValueError:
        stamp = {}
    if not stamp or _is_cut_short(contents):
        raise UnfitLibraryError("it is damaged, or pliant did not make it")
    if stamp["platform"] != platform:
        raise UnfitLibraryError(f"it was compiled for {stamp['platform']}, and this is {platform}")
    return stamp


def current_stamp(path: Path) -> dict[str, Any]:
    """That of a library which was compiled from this pliant, for this platform."""
    stamp = read_stamp(path, host_platform())
    if not is_current(stamp):
        raise UnfitLibraryError(_OUT_OF_DATE)
    return stamp


def open_library(path: Path) -> dict[str, Callable[[int], int]]:
    """Its entry points by name. ctypes releases the GIL while they run.

    After an edit to a kernel, an installed library still gives those that the edit does not reach,
    if Numba is here to compile the rest.
    """
    stamp = read_stamp(path, host_platform())
    if is_current(stamp):
        names = list(stamp["entries"])
    elif path.parent == INSTALLED and has_numba():
        names = unedited_entries(stamp)
    else:
        raise UnfitLibraryError(_OUT_OF_DATE)
    if not cpu_has(stamp["cpu"]):
        raise UnfitLibraryError(f"it needs a processor of level {stamp['cpu']}, which this is not")
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        raise UnfitLibraryError(f"it cannot be loaded ({error})") from None
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
    entries: dict[str, Any] = {name: signature((PREFIX + name, library)) for name in names}
    for name, function in entries.items():
        function.code_address = ctypes.CFUNCTYPE(ctypes.c_int64)((PREFIX + name + CODE, library))
    return entries


def _is_cut_short(contents: bytes) -> bool:
    """Linux loads such a file without complaint. Its table of sections comes after the code."""
    is_elf = contents.startswith(b"\x7fELF\x02\x01")
    return is_elf and len(contents) <= int.from_bytes(contents[40:48], "little")
