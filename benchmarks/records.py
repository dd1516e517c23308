"""Each part's last results, with the machine that gave them, as a JSON file."""

import json
import os
import platform
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any, TypedDict

from pliant._compiler.aot.library import current_stamp, libraries_to_try

PACKAGES = ("Numba", "NumPy", "pygame-ce", "pymunk", "pyb2d3")


class Record(TypedDict):
    machine: str
    results: Any


def save(folder: Path, part: str, record: Record) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{part}.draft"
    draft.write_text(json.dumps(record, indent=1), "utf-8")
    draft.replace(folder / f"{part}.json")


def load(folder: Path, parts: Iterable[str]) -> dict[str, Record]:
    """Of those parts that have been run."""
    paths = {part: folder / f"{part}.json" for part in parts}
    return {part: json.loads(path.read_bytes()) for part, path in paths.items() if path.exists()}


def _cpu() -> str:
    # On Linux, `platform` knows only the architecture.
    with suppress(OSError, KeyError):
        lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
        facts = {key.strip(): value.strip() for key, _, value in lines}
        flags = facts["flags"].split()
        vectors = "AVX-512" if "avx512f" in flags else "AVX2" if "avx2" in flags else "SSE"
        virtual = ", a virtual machine" if "hypervisor" in flags else ""
        return f"{facts['model name']} (family {facts['cpu family']}, {vectors}{virtual})"
    return platform.processor() or platform.machine()


def machine() -> str:
    """The CPU, and the versions of whatever is installed."""
    parts = [f"{os.cpu_count()} cores of {_cpu()}", platform.system()]
    parts.append(f"Python {platform.python_version()}")
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            parts.append(f"{package} {metadata.version(package)}")
    if libraries := libraries_to_try():
        parts.append(f"with the kernels compiled for `{current_stamp(libraries[0])['cpu']}`")
    return ", ".join(parts)
