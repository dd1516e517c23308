"""Runs pytest on a wheel under Wine and under ARM emulation, from an x86-64 Debian machine.

Each platform gets a Python from conda-forge, and its packages from PyPI, in `build/platforms`.
"""

import argparse
import os
import shlex
import shutil
import struct
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

HOME = Path(__file__).parents[1] / "build" / "platforms"
PYTHON = "3.11"  # later ones need a workaround for WMI under Wine 8
ARM_LIBC = Path("/usr/aarch64-linux-gnu")
NEEDS = "micromamba, and Debian's wine, wine64, qemu-user-static and libc6-arm64-cross"
NOT_UNDER_WINE = (
    # Dask waits for ever for Windows's coarse clock to tick, since Wine's is a fine one.
    "tests/cli/test_cli_sweep.py::test_on_a_dask_cluster",
    "tests/cli/test_cli_sweep.py::test_a_scheduler_that_is_not_there",
    # It fails: as NumPy builds this crowd there, two bodies stay overlapped, on any platform.
    "tests/engine/test_overlaps.py::test_crowd_of_every_kind_parts[pixels-2]",
)

Launcher = tuple[list[str], dict[str, str]]
"""The command that starts a platform's Python, and the variables that it needs."""


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def _run_through_pipe(command: list[str], environment: dict[str, str]) -> int:
    """Under Wine, Python does not start if its output is a file."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment, **streams) as child:
        while output := os.read(child.stdout.fileno(), 4096):
            os.write(sys.stdout.fileno(), output)
    return child.returncode


def _python_for(platform: str) -> Path:
    prefix = HOME / platform
    if not (made := prefix / "made").exists():
        shutil.rmtree(prefix, ignore_errors=True)
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", prefix]
        command = [*create, "--platform", platform, "--channel", "conda-forge", f"python={PYTHON}"]
        subprocess.run(command, env=os.environ | {"CONDA_OVERRIDE_GLIBC": "2.36"}, check=True)
        made.touch()
    return prefix


def _install(wheel: Path, folder: Path, tags: Sequence[str], *others: str) -> None:
    """Its bytecode is compiled here, which is many times quicker, if the two Pythons agree."""
    shutil.rmtree(folder, ignore_errors=True)
    options = ["--quiet", "--only-binary=:all:", "--python-version", PYTHON, "--target", folder]
    options += [f"--platform={tag}" for tag in tags]
    _run(sys.executable, "-m", "pip", "install", *options, f"{wheel}[test-wheel]", *others)


def windows(wheel: Path) -> Launcher:
    prefix = _python_for("win-64")
    # pip picks the dependencies by this machine's system, so it misses those for Windows alone.
    _install(wheel, prefix / "Lib" / "site-packages", ["win_amd64"], "colorama", "tzdata")
    # Extensions in Rust take random bytes from a library that Wine 8 lacks. This one forwards.
    forward = "-export:ProcessPrng=advapi32.SystemFunction036"
    link = [sys.executable, "-m", "ziglang", "lld-link", "-dll", "-noentry", "-machine:x64"]
    (empty := prefix / "empty.obj").write_bytes(struct.pack("<H18x", 0x8664))  # a bare COFF header
    _run(*link, forward, empty, f"-out:{prefix / 'bcryptprimitives.dll'}")
    return ["wine", str(prefix / "python.exe")], {
        "WINEPREFIX": str(HOME / "wine"),
        "WINEPATH": str(prefix / "Library" / "bin"),
        "WINEDEBUG": "-all",
        "PYTEST_ADDOPTS": shlex.join(f"--deselect={test}" for test in NOT_UNDER_WINE),
        # Wine's own C runtime lacks functions that NumPy calls. The others would ask to download.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
    }


def arm(wheel: Path) -> Launcher:
    prefix = _python_for("linux-aarch64")
    tags = [f"manylinux_2_{minor}_aarch64" for minor in range(17, 37)] + ["manylinux2014_aarch64"]
    _install(wheel, prefix / "lib" / f"python{PYTHON}" / "site-packages", tags)
    # Python takes this script for itself, so the processes that it starts are emulated too.
    script = prefix / "bin" / "python-emulated"
    emulator = shlex.join(["qemu-aarch64-static", "-cpu", "cortex-a72", "-L", str(ARM_LIBC)])
    python = shlex.quote(str(prefix / "bin" / f"python{PYTHON}"))
    script.write_text(f'#!/bin/sh\nexec {emulator} -0 "$0" {python} "$@"\n', "utf-8")
    script.chmod(0o755)
    return [str(script)], {"PYTEST_PLUGINS": "tools.work_limit"}


PLATFORMS = {"windows": (windows, "wine"), "arm": (arm, "qemu-aarch64-static")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to pytest.")
    parser.add_argument("wheel", type=Path)
    parser.add_argument("--only", choices=PLATFORMS)
    given, arguments = parser.parse_known_args()
    chosen = {name: each for name, each in PLATFORMS.items() if given.only in (None, name)}
    for program in ["micromamba", *(program for _, program in chosen.values())]:
        if not shutil.which(program):
            raise SystemExit(f"{program} was not found. This needs {NEEDS}.")
    # Nothing of this machine's Python, kernels or processor may reach the other.
    ours = ("PYTHON", "PLIANT_", "NUMBA_", "OPENBLAS_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    failed = []
    for name, (set_up, _) in chosen.items():
        print(f"\n== {name}", flush=True)
        python, variables = set_up(given.wheel.absolute())
        command = [*python, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
        if _run_through_pipe(command, environment | variables):
            failed.append(name)
    if failed:
        raise SystemExit(f"Tests failed for {' and '.join(failed)}")


if __name__ == "__main__":
    main()
