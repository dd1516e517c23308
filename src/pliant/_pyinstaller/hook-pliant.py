"""Tells PyInstaller to pack the kernels compiled ahead of time, and to leave Numba out."""

import logging
from pathlib import Path
from typing import Any

from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files

from pliant._compiler.aot.library import (
    FILE_NAME,
    INSTALLED,
    UnfitLibraryError,
    current_stamp,
    installed_library,
    library_path,
)
from pliant._compiler.aot.own_library import make_library
from pliant._compiler.aot.targets import WEB, host_platform, targets_of
from pliant._errors import PliantError

log = logging.getLogger("PyInstaller.pliant")

_PACKED_BELOW = [f"**/{FILE_NAME}", f"**/{INSTALLED.name}"]
datas = collect_data_files("pliant", excludes=[*_PACKED_BELOW, "examples"])
datas += collect_data_files("font_source_sans_pro", includes=["**/*-Black.otf", "**/LICENSE*"])
hiddenimports = ["pliant.draw", "pliant._export", "pliant._scene"]
# A game that imports one of these packages itself still gets it.
excludedimports = ["numba", "llvmlite", "pliant._compiler.lang", "pliant._compiler.jit"]
excludedimports += ["pygame", "pyglet", "matplotlib", "manim"]


def _fits(path: Path) -> bool:
    try:
        current_stamp(path)
    except UnfitLibraryError as reason:
        if path.exists():
            log.warning("Not packing %s, since %s", path, reason)
        return False
    return True


def libraries() -> list[Path]:
    """That of `pliant compile`, or the installed ones, or else one that is kept with the build."""
    if _fits(library_path()):
        return [library_path()]
    installed = [installed_library(target) for target in targets_of(host_platform())]
    if installed[0]:  # without the most portable, the game would not start for some players
        return [path for path in installed if path]
    ours = Path(CONF["workpath"], "pliant", FILE_NAME)
    if _fits(ours):
        return [ours]
    log.info("Compiling pliant's kernels ahead of time")
    try:
        return [make_library(ours.parent)]
    except PliantError as error:
        raise SystemExit(f"pliant: {error}") from None


def hook(api: Any) -> None:
    for path in libraries():
        log.info("Packing %s, for processor level %s", path, current_stamp(path)["cpu"])
        folder = f"/{INSTALLED.name}" if path.parent == INSTALLED else ""
        api.add_binaries([(str(path), f"pliant/_compiler/aot{folder}")])
    if for_pages := installed_library(WEB):
        api.add_datas([(str(for_pages), f"pliant/_compiler/aot/{INSTALLED.name}")])
