"""The parts of the benchmarks, each of which runs in a new process and gives plain data."""

from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from typing import Any

from benchmarks.model import Options
from benchmarks.records import Record, machine
from benchmarks.scenes import SCENES

PARTS = (
    *SCENES,
    "liquid",
    "scaling",
    "stages",
    "budgets",
    "queries",
    "edits",
    "creatures",
    "drawing",
    "snake_game",
    "gallery",
    "web",
    "startup",
)
"""A scene is run by `compare.py`, and any other part by the module of its name."""


def _run(part: str, options: Options) -> Any:
    if part in SCENES:
        return import_module("benchmarks.compare").run(part, options)
    return import_module(f"benchmarks.{part}").run(options)


def run_apart(part: str, options: Options) -> Record:
    """So that no part inherits another's heap or threads, and a crash costs only that part."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        results = process.submit(_run, part, options).result()
    return {"machine": machine(), "results": results}
