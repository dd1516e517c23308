"""Links object files into a library. Zig's package on PyPI has a linker for every target."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from pliant._compiler.aot.targets import Target, host_platform
from pliant._compiler.toolchain import GET_THE_TOOLS, has_zig
from pliant._errors import PliantError

COMPILERS = ("cc", "gcc", "clang")
_ZIG = (sys.executable, "-m", "ziglang")
_FROM_NTDLL = ("memcpy", "memmove", "memset", "__chkstk")
"""All that the kernels need of Windows. With no C runtime, there is none to build or to install."""
_WEB_STACK = 1 << 20


def link_with_zig(
    objects: Sequence[Path], library: Path, target: Target, exports: Sequence[str]
) -> None:
    """Other files may be left beside the library."""
    output, exported = ["-o", str(library)], [f"--export={symbol}" for symbol in exports]
    match target.system:
        case "linux":  # `memcpy` and its kin are left to the process, so any C library serves
            command = ["ld.lld", "-shared", "-s", *output]
        case "macos":
            version = (target.triple or "").partition("macosx")[2]
            command = ["cc", "-target", f"{target.machine}-macos.{version}", "-shared", "-s"]
            command += [f"-Wl,-install_name,@rpath/{library.name}", *output]
            command += ["-Wl,-headerpad_max_install_names"]  # room for PyInstaller to edit it
        case "windows":
            command = ["lld-link", "-dll", "-noentry", "-nodefaultlib", "-brepro"]
            command += [f"-out:{library}", str(_import_library(library.parent, target))]
        case "pyodide":
            command = ["wasm-ld", "-shared", "--experimental-pic", "-s", *exported, *output]
        case _:  # an undefined symbol is an error here, so the module imports nothing
            command = ["wasm-ld", "--no-entry", "-s", "--stack-first", "--compress-relocations"]
            command += ["-z", f"stack-size={_WEB_STACK}", "--export=__heap_base"]
            command += [*exported, *output]
    _run([*_ZIG, *command, *map(str, objects)], library, f"Zig, for {target.name},")


def c_compiler(target: Target) -> list[str] | None:
    """The command that is to link for this target, or None if Zig is."""
    chosen = os.environ.get("CC", "").strip()
    if has_zig() and target.triple and not (chosen and target.platform == host_platform()):
        return None
    if target.platform != host_platform():
        raise PliantError(f"linking for {target.name} needs Zig. {GET_THE_TOOLS}")
    # A path may hold spaces, and a command such as `zig cc` does.
    commands = [[chosen], chosen.split()] if chosen else [[name] for name in COMPILERS]
    for command in commands:
        if shutil.which(command[0]):
            return command
    missing = f"CC is {chosen!r}, which was not found" if chosen else "none is on the PATH"
    raise PliantError(
        f"compiling ahead of time needs a C compiler, and {missing}. Install gcc or clang, name "
        "one in CC, or leave CC unset and install the ziglang package"
    )


def link_with_c(sources: Sequence[Path], library: Path, compiler: Sequence[str]) -> None:
    command = [*compiler, "-shared", "-o", str(library), *map(str, sources)]
    _run(command, library, f"the C compiler {' '.join(compiler)!r}")


def _import_library(folder: Path, target: Target) -> Path:
    definition, imports = folder / "ntdll.def", folder / "ntdll.lib"
    definition.write_text("\n".join(["LIBRARY ntdll.dll", "EXPORTS", *_FROM_NTDLL]), "ascii")
    machine = {"x86_64": "i386:x86-64", "aarch64": "arm64"}[target.machine]
    command = [*_ZIG, "dlltool", "-m", machine, "-d", str(definition), "-l", str(imports)]
    _run(command, imports, f"Zig, for {target.name},")
    return imports


def _run(command: list[str], result: Path, linker: str) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode or not result.exists():
        said = (done.stderr + done.stdout).strip() or f"it ended with status {done.returncode}"
        raise PliantError(f"{linker} could not link a library: {said}")
