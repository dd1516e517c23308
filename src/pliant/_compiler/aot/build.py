"""Builds libraries, for any target from any machine."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from pliant._compiler.aot import linkers
from pliant._compiler.aot.library import CODE, PREFIX, installed_library
from pliant._compiler.aot.objects import object_files
from pliant._compiler.aot.stamp import stamp
from pliant._compiler.aot.targets import WEB, Target
from pliant._compiler.cache import cache_folder
from pliant._compiler.entry_points import HOMES, NOT_IN_PAGES
from pliant._compiler.notices import say_once
from pliant._compiler.sources import sources_digest
from pliant._compiler.toolchain import GET_THE_TOOLS, NUMBA_SERIES, has_numba
from pliant._errors import PliantError


def entries_of(target: Target) -> list[str]:
    return [name for name in HOMES if target != WEB or name not in NOT_IN_PAGES]


def web_library() -> Path:
    """The installed one if it is up to date, and otherwise one in the cache."""
    path = installed_library(WEB) or cache_folder("web") / f"{sources_digest()}.wasm"
    if not path.exists():
        if has_numba():
            say_once("compiling the kernels for web pages; later pages are written at once")
        build_libraries({WEB: path})
    return path


def build_libraries(paths: Mapping[Target, Path]) -> None:
    """All that can be checked is checked before the wait. An older library stays until the end."""
    if not has_numba():
        names = ", ".join(target.name for target in paths)
        raise PliantError(
            f"no kernels for {names} that fit this pliant were installed with it, and Numba "
            f"{NUMBA_SERIES} is not here to compile them. {GET_THE_TOOLS}"
        )
    from pliant._compiler.aot.machine_code import stamp_code

    compilers = {target: linkers.c_compiler(target) for target in paths}
    with tempfile.TemporaryDirectory() as spare:
        for target, path in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if compiler := compilers[target]:
                Path(spare, "trial.c").write_text("int trial;\n", "ascii")
                linkers.link_with_c([Path(spare, "trial.c")], Path(spare, path.name), compiler)
        try:
            cache = cache_folder("objects")
        except PliantError:
            cache = Path(spare)
        # Taken first, so that an edit during the wait leaves a library that is out of date.
        stamps = {target: stamp(target, entries_of(target)) for target in paths}
        objects = object_files({target: entries_of(target) for target in paths}, cache)
        for target, path in paths.items():
            with tempfile.TemporaryDirectory(prefix=".pliant-", dir=path.parent) as scratch:
                stamped, draft = Path(scratch, "stamp.o"), Path(scratch, path.name)
                stamped.write_bytes(stamp_code(stamps[target], target))
                _link([stamped, *objects[target]], draft, target, compilers[target])
                draft.replace(path)


def _link(objects: list[Path], library: Path, target: Target, compiler: list[str] | None) -> None:
    if compiler:
        linkers.link_with_c(objects, library, compiler)
    else:
        exports = [PREFIX + name + end for name in entries_of(target) for end in ("", CODE)]
        linkers.link_with_zig(objects, library, target, [f"{PREFIX}stamp", *exports])
