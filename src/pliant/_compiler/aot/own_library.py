"""The library of `pliant compile`: one level for this platform, in any folder."""

import shutil
import tempfile
from pathlib import Path

from pliant._compiler.aot.build import build_libraries
from pliant._compiler.aot.library import FILE_NAME, installed_library
from pliant._compiler.aot.targets import cpu_levels, host_platform, targets_of
from pliant._errors import BadValueError


def make_library(folder: Path, cpu: str | None = None) -> Path:
    """By default for the most portable level. An installed library that fits is only copied."""
    levels, path = cpu_levels(), folder / FILE_NAME
    if cpu not in (None, *levels):
        raise BadValueError(f"the CPU level must be one of {', '.join(levels)}, not {cpu!r}")
    target = targets_of(host_platform())[levels.index(cpu or levels[0])]
    if installed := installed_library(target):
        folder.mkdir(parents=True, exist_ok=True)
        # A program that has the old one loaded would crash if it were written over.
        with tempfile.TemporaryDirectory(prefix=".pliant-", dir=folder) as scratch:
            Path(shutil.copy(installed, scratch)).replace(path)
    else:
        build_libraries({target: path})
    return path
