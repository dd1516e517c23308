"""Makes the files that the cache lacks, on all the cores."""

import gc
import os
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from importlib import import_module
from pathlib import Path

from pliant._compiler.aot.machine_code import object_code, optimise
from pliant._compiler.aot.objects import Conversion, Translation
from pliant._compiler.aot.translation import translate
from pliant._compiler.sources import imported_sources

MOST_WORKERS = 6
"""Each takes up to a gigabyte, and there are few long jobs to share."""
_SHARES_KERNELS_WITH = {"step": "step_with_contacts"}
"""A process translates each kernel once, so these take a moment in the process of the other."""


def run(jobs: list[Translation | Conversion]) -> None:
    """The longest job that can start goes first, so that the cores finish together."""
    translations = [job for job in jobs if isinstance(job, Translation)]
    conversions = [job for job in jobs if isinstance(job, Conversion)]
    batches: dict[str, list[Translation]] = {}
    for job in sorted(translations, key=lambda job: -len(imported_sources(job.module))):
        batches.setdefault(_SHARES_KERNELS_WITH.get(job.name, job.name), []).append(job)
    cores = min(os.cpu_count() or 1, MOST_WORKERS)
    pool = ProcessPoolExecutor(cores, initializer=gc.disable)
    try:
        running = {pool.submit(_translate, batch) for batch in batches.values()}
        while running or conversions:
            ready = [job for job in conversions if job.source.exists()]
            ready.sort(key=lambda job: -job.source.stat().st_size)
            for each in ready[: max(cores - len(running), 0)]:
                conversions.remove(each)
                running.add(pool.submit(_convert, each))
            if not running:
                raise FileNotFoundError(conversions[0].source)  # the cache was cleared meanwhile
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _translate(batch: list[Translation]) -> None:
    for name, module, output in batch:
        _write(output, translate(name, getattr(import_module(module), name)))


def _convert(job: Conversion) -> None:
    convert = object_code if job.output.suffix == ".o" else optimise
    _write(job.output, convert(job.source.read_bytes(), job.target))


def _write(path: Path, contents: bytes) -> None:
    """Whole or not at all, since another build may share the cache."""
    draft = path.with_suffix(f".{os.getpid()}.part")
    draft.write_bytes(contents)
    draft.replace(path)
