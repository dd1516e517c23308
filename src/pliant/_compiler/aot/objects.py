"""The object files of the entry points. The cache holds them, so only what has changed is made."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from pliant._compiler.aot.targets import Target
from pliant._compiler.entry_points import HOMES
from pliant._compiler.sources import digest_of, module_digest
from pliant._errors import PliantError

_HERE = Path(__file__).parent
_TRANSLATOR = (_HERE / "translation.py",)
_CODE_GENERATOR = (_HERE / "machine_code.py",)
KEPT_FOR = 30 * 24 * 3600
"""Seconds for which the cache keeps a file that no build has used."""


class Translation(NamedTuple):
    """Of an entry point into bitcode."""

    name: str
    module: str
    output: Path


class Conversion(NamedTuple):
    """Of bitcode into optimised bitcode, or of that into an object file."""

    source: Path
    target: Target
    output: Path


def object_files(wanted: Mapping[Target, Sequence[str]], cache: Path) -> dict[Target, list[Path]]:
    """For each target, those of the entry points that it names.

    A file's name has a digest of all that it is made from.
    """
    translator = _digest(_TRANSLATOR, *map(version, ["numba", "llvmlite"]))
    files: dict[Target, list[Path]] = {target: [] for target in wanted}
    jobs: dict[Path, Translation | Conversion] = {}
    for target, names in wanted.items():
        optimiser, emitter = map(_generator_digest, (target.optimised_as, target))
        for name in names:
            stem = f"{name}-{_digest((), translator, module_digest(HOMES[name]))}"
            bitcode, optimised = cache / f"{stem}.bc", cache / f"{stem}-{optimiser}.bc"
            files[target].append(cache / f"{stem}-{optimiser}-{emitter}.o")
            chain: list[Translation | Conversion] = [
                Conversion(optimised, target, files[target][-1]),
                Conversion(bitcode, target.optimised_as, optimised),
                Translation(name, HOMES[name], bitcode),
            ]
            is_cached = [_mark_used(job.output) for job in chain]
            jobs |= {job.output: job for job in chain[: [*is_cached, True].index(True)]}
    _drop_unused(cache)
    if jobs:
        _run_workers(list(jobs.values()))
    return files


def _generator_digest(target: Target) -> str:
    return _digest(_CODE_GENERATOR, target.triple or target.platform, target.cpu)


def _digest(sources: Sequence[Path], *words: str) -> str:
    return digest_of([*map(Path.read_bytes, sources), *map(str.encode, words)])


def _mark_used(path: Path) -> bool:
    """False if the file is not there."""
    try:
        os.utime(path)
    except FileNotFoundError:
        return False
    return True


def _drop_unused(cache: Path) -> None:
    for path in cache.iterdir():
        with suppress(OSError):  # another build may have dropped it
            if path.stat().st_mtime < time.time() - KEPT_FOR:
                path.unlink()


def _run_workers(jobs: list[Translation | Conversion]) -> None:
    """From a new process, since `multiprocessing` may run the user's script again in each."""
    program = "import pickle, sys; sys.path[:] = sys.argv[1:]\n"
    program += "from pliant._compiler.aot.workers import run; run(pickle.load(sys.stdin.buffer))"
    done = subprocess.run(
        [sys.executable, "-c", program, *map(str, sys.path)],
        input=pickle.dumps(jobs),
        stderr=subprocess.PIPE,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "0"},  # a library has no way to raise
        check=False,
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
        raise PliantError(f"the kernels could not be compiled:\n{said}")
