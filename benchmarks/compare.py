"""One scene in every engine that has it."""

from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter
from types import ModuleType
from typing import Any

from benchmarks import adapters
from benchmarks.measure import Result, frame_time, measure
from benchmarks.model import Options, Scene
from benchmarks.scenes import SCENES

PATIENCE = 20.0
"""Seconds for which the engines take turns to run the scene again."""
LONGEST_RUN = 8.0
"""One whose run takes longer has only the first."""


def _again(scene: Scene, engine: ModuleType, setting: object, first: Result) -> float:
    return frame_time(engine.build(scene, setting).step, first.frames)


def run(name: str, options: Options) -> dict[str, dict[str, Any]]:
    """By engine: its setting, the time of a frame, and the quality that it reached."""
    scene, results, times = SCENES[name](options.scale), {}, {}
    reruns: dict[str, Callable[[], float]] = {}
    for engine in options.engines:
        if options.quick and engine in adapters.BASELINES:
            continue  # they are written for the cloth at its own size
        module = adapters.load(engine)
        if name in module.SETTINGS:
            peer = engine != "pliant"
            setting = module.SETTINGS[name] if peer else module.setting_for(name, options)
            first = measure(scene, module.build(scene, setting), peer=peer)
            quality, times[engine] = ", ".join(map(str, first.checks)), [first.frame_seconds]
            results[engine] = {"setting": str(setting), "quality": quality, "passed": first.passed}
            if first.frame_seconds * first.frames < LONGEST_RUN:
                reruns[engine] = partial(_again, scene, module, setting, first)
            if not peer:
                usual = module.build(scene, module.DEFAULT)
                results[engine]["default_seconds"] = frame_time(usual.step, scene.frames)
    # In turns, so that a busy spell of the machine slows them alike.
    end = perf_counter() + (0 if options.quick else PATIENCE)
    while reruns and perf_counter() < end:
        for engine, rerun in reruns.items():
            times[engine].append(rerun())
    return {engine: each | {"seconds": median(times[engine])} for engine, each in results.items()}
