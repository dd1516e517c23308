"""The systems and processors that the kernels can be compiled for."""

import os
import sys
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from pliant._errors import BadValueError

X86_LEVELS = {
    "x86-64-v2": {"X86_V2", "SSE42"},
    "x86-64-v3": {"X86_V3", "AVX2"},
    "x86-64-v4": {"X86_V4", "AVX512_SKX"},
}
"""Each level, and what the different releases of NumPy call it."""
_TRIPLES = {
    "linux x86_64": "x86_64-unknown-linux-gnu",
    "linux aarch64": "aarch64-unknown-linux-gnu",
    "windows x86_64": "x86_64-pc-windows-msvc",
    "windows aarch64": "aarch64-pc-windows-msvc",
    "macos x86_64": "x86_64-apple-macosx10.13",
    "macos aarch64": "arm64-apple-macosx11.0",
    "pyodide wasm32": "wasm32-unknown-emscripten",
    "web wasm32": "wasm32-unknown-emscripten",
}
_SYSTEMS = {"win32": "windows", "darwin": "macos", "emscripten": "pyodide"}
_MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}
# Pyodide loads every `.so` of a wheel that it installs, so only its own may be called that.
_SUFFIXES = {"windows": ".dll", "macos": ".dylib", "pyodide": ".so", "web": ".wasm"}


class Target(NamedTuple):
    system: str
    machine: str
    cpu: str = "generic"
    """The least level of processor."""

    @property
    def platform(self) -> str:
        return f"{self.system} {self.machine}"

    @property
    def triple(self) -> str | None:
        """LLVM's name for the platform, if it is one of those that a wheel covers."""
        return _TRIPLES.get(self.platform)

    @property
    def optimised_as(self) -> "Target":
        """The target whose optimised bitcode this one's machine code is made from.

        Optimising takes three times as long as emitting. The kernels state their own vectors, so
        one result serves every system and level of an architecture.
        """
        if self.machine == "x86_64":
            return Target("linux", self.machine, "x86-64-v3")
        return Target("linux", self.machine) if self.machine == "aarch64" else self

    @property
    def name(self) -> str:
        if self.machine == "wasm32":
            return self.system
        return f"{self.system}-{self.machine if self.cpu == 'generic' else self.cpu}"

    @property
    def file_name(self) -> str:
        return self.name + _SUFFIXES.get(self.system, ".elf")


def host_platform() -> str:
    """Of this Python, which under emulation is not that of the processor."""
    if sys.platform == "win32":
        machine = next((name for name in _MACHINES if name in sys.version.lower()), "x86")
    else:
        machine = os.uname().machine
    return f"{_SYSTEMS.get(sys.platform, sys.platform)} {_MACHINES.get(machine, machine)}"


def targets_of(platform: str) -> list[Target]:
    """One for each level, the most portable first."""
    system, machine = platform.split(maxsplit=1)
    levels = X86_LEVELS if machine == "x86_64" else ["generic"]
    return [Target(system, machine, level) for level in levels]


ALL_TARGETS = [target for platform in _TRIPLES for target in targets_of(platform)]
WEB = Target("web", "wasm32")


def cpu_levels() -> list[str]:
    return [target.cpu for target in targets_of(host_platform())]


def cpu_has(level: str) -> bool:
    if level == cpu_levels()[0]:
        return True
    features = np.show_config(mode="dicts")["SIMD Extensions"]
    present = [*features.get("baseline", ()), *features.get("found", ())]
    return not X86_LEVELS.get(level, set()).isdisjoint(present)


def targets_matching(patterns: list[str]) -> list[Target]:
    """By name, with wildcards. `native` is this machine's best, and `portable` its least."""
    usable = [target for target in targets_of(host_platform()) if cpu_has(target.cpu)]
    named = {target.name: target for target in ALL_TARGETS}
    named |= {"native": usable[-1], "portable": usable[0]}
    chosen = []
    for pattern in patterns:
        matches = [target for name, target in named.items() if fnmatchcase(name, pattern)]
        if not matches:
            raise BadValueError(f"{pattern!r} matches none of the targets: {', '.join(named)}")
        chosen += matches
    return list(dict.fromkeys(chosen))
