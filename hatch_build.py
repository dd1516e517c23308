"""Compiles the kernels when a wheel is built, for the targets that PLIANT_TARGETS names."""

import os
import platform
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARIES = "pliant/_compiler/aot/libraries"
CHOSEN = os.environ.get("PLIANT_TARGETS")
# The portable level is what a frozen game ships, and what an image that moves to another machine
# falls back on.
TARGETS = ["native", "portable", "web"] if CHOSEN is None else CHOSEN.split()


class KernelsHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        if not TARGETS:
            return []
        if (sys.platform, platform.machine()) == ("darwin", "x86_64") and not find_spec("numba"):
            raise SystemExit(
                "pliant's kernels are compiled with Numba, which PyPI does not have for Intel "
                "Macs. Run `make wheel` on another machine, and install that wheel here."
            )
        # The build imports pliant, which loads its other dependencies only when they are used.
        return ["numpy>=2", "platformdirs", *self.metadata.core.optional_dependencies["kernels"]]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            self._compile(Path(self.root, "src", LIBRARIES))
            return
        self._scratch = tempfile.TemporaryDirectory()
        self._compile(Path(self._scratch.name))
        for path in Path(self._scratch.name).iterdir():
            build_data["force_include"][str(path)] = f"{LIBRARIES}/{path.name}"
        # pip caches the wheels that it builds, and this one would serve no other platform.
        build_data["infer_tag"] = CHOSEN is None

    def _compile(self, folder: Path) -> None:
        if TARGETS:
            command = [sys.executable, "-m", "pliant._compiler.aot", "-o", str(folder), *TARGETS]
            # CC is often set for some other package, and may be for another machine.
            environment = {name: value for name, value in os.environ.items() if name != "CC"}
            if subprocess.run(command, cwd=Path(self.root, "src"), env=environment).returncode:
                raise SystemExit("pliant's kernels could not be built, for the reason above")
