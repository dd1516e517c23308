"""Web pages of the gallery in Chromium, against the same steps in Python."""

import warnings
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import pliant
from benchmarks.model import Options
from tools.browser import chromium

SCENES = ("springs", "blob", "flag", "tear", "blob-pile", "hopper", "ragdoll", "pond")
STEPS, RUNS = 240, 7
WARM_UP = 3
"""Seconds. A browser starts with quickly compiled code, and optimises what runs often."""
SIZE = 1600, 1200
"""A picture of 800 x 600 on a dense screen."""
_TIME = """async ([steps, width, height]) => {
    const player = await pliant.players[0], { simulation } = player;
    player.pause();
    simulation.reset();
    const start = performance.now();
    simulation.ask("step", steps);
    const stepped = performance.now();
    for (let i = 0; i < 10; i++) simulation.picture(width, height);
    return [(stepped - start) / steps / 1e3, (performance.now() - stepped) / 1e4];
}"""


def _native(name: str) -> float:
    world, start = pliant.load(name), perf_counter()
    world.step(STEPS)
    return (perf_counter() - start) / STEPS


def run(options: Options) -> dict[str, list[float]]:
    """For each scene: its page's bytes, and the seconds of Python's step, its step and its draw."""
    results = {}
    with TemporaryDirectory() as folder, chromium() as browser:
        for name in SCENES[:2] if options.quick else SCENES:
            with warnings.catch_warnings(action="error"):
                [file] = pliant.render(pliant.load(name), Path(folder, f"{name}.html"))
            page = browser.new_page()
            page.goto(file.as_uri())
            warm = perf_counter() + WARM_UP
            while perf_counter() < warm:
                page.evaluate(_TIME, [STEPS, *SIZE])
            runs = [(_native(name), *page.evaluate(_TIME, [STEPS, *SIZE])) for _ in range(RUNS)]
            results[name] = [file.stat().st_size, *map(median, zip(*runs, strict=True))]
            page.close()
    return results
