"""Wording that the two tables share, and what is needed to interpret them."""

import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path

PACKAGES = ("pliant", "numba", "numpy", "pymunk", "pyb2d3")


def figure(value: float) -> str:
    """Three significant digits, without turning to an exponent at a thousand."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def verdict(passed: bool) -> str:
    return "[green]pass[/]" if passed else "[red]FAIL[/]"


def _cpu() -> str:
    # On Linux, `platform` knows only the architecture.
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def machine() -> str:
    """The CPU, and the versions of whatever is installed."""
    parts = [_cpu(), f"Python {platform.python_version()}"]
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            parts.append(f"{package} {metadata.version(package)}")
    return ", ".join(parts)
