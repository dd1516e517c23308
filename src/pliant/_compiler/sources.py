"""Digests of the kernels' source, which say whether compiled code is up to date."""

import hashlib
import os
import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_FOLDERS = ("_layout", "_compiler/lang", "_kernels")
_PACKAGES = tuple("pliant." + folder.replace("/", ".") for folder in _FOLDERS)
_IMPORT = r"(?m)^ *(?:from (\S+) import (\([^)]*\)|.*)|import (\S+))"


def digest_of(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:20]


def sources_digest() -> str | None:
    """Of every kernel and all that it uses, or None in a frozen program, which has no sources."""
    contents = []
    for folder in _FOLDERS:
        # Every start reads these, and pathlib would take twice as long.
        for parent, children, names in os.walk(_PACKAGE / folder):
            children[:] = sorted(set(children) - {"__pycache__"})
            for name in sorted(names):
                if name.endswith(".py"):
                    with open(os.path.join(parent, name), "rb", buffering=0) as source:
                        contents.append(source.read())
    return digest_of(contents) if contents else None


def module_digest(module: str) -> str:
    """Of a module of entry points, and of only the sources that it imports."""
    return digest_of(path.read_bytes() for path in imported_sources(module))


@cache
def imported_sources(module: str) -> list[Path]:
    """Its file, and those that it imports at any depth. They are read, not run."""
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {module!r}")
    found = [Path(spec.origin)]
    for path in found:
        found += [each for each in _imported_by(path) if each not in found]
    return found


@cache
def _imported_by(path: Path) -> list[Path]:
    modules = set()
    for origin, names, plain in re.findall(_IMPORT, path.read_text("utf-8")):
        modules |= {f"{origin}.{name}" for name in re.findall(r"\w+", names)} | {origin or plain}
    files = set()
    for module in modules:
        while module.startswith(_PACKAGES):  # to import a module runs its packages too
            stem = _PACKAGE.joinpath(*module.split(".")[1:])
            files |= {stem.with_suffix(".py"), stem / "__init__.py"}
            module = module.rpartition(".")[0]
    # Where the file system ignores case, `State` in `from ... import State` would pass for a file.
    return sorted((each for each in files if each.name.islower() and each.is_file()), key=str)
