"""What it costs to make, save, load and cut bodies, and to read files that are small but hard."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import pliant
from benchmarks.measure import timed
from benchmarks.model import Cost, Options
from benchmarks.release import COMMIT, in_release

BATCH = 50
ROUNDS = 3
KNIVES = [((300, 225), (570, 375)), ((470, 250), (180, 470)), ((330, 330), (540, 560))]
"""Those of the gallery's `slice`."""
SLIVER = "[[jelly]]\noutline = [[0, 0], [10000, 0], [10000, 0.01], [0, 0.01]]\nspacing = 1"

# No two are of one size, so that nothing is gained by remembering a shape.
MAKERS: dict[str, Callable[[pliant.World, int], object]] = {
    "a crate": lambda world, i: pliant.Rigid.box(world, (50 * i, 0), (40 + i / 1000, 30)),
    "a blob": lambda world, i: pliant.Blob(world, (70 * i, 0), 30 + i / 1000),
    "a rope": lambda world, i: pliant.Rope(world, (0, 10 * i), (200 + i / 1000, 10 * i)),
}


def _pymunk_crates() -> Callable[[int], None]:
    import pymunk

    space = pymunk.Space()

    def make(i: int) -> None:
        size = 40 + i / 1000, 30
        body = pymunk.Body(1, pymunk.moment_for_box(1, size))
        body.position = 50 * i, 0
        space.add(body, pymunk.Poly.create_box(body, size))

    return make


def _batch(make: Callable[[int], object], first: int) -> float:
    return timed(lambda: [make(i) for i in range(first, first + BATCH)])


def _making(count: int) -> Iterator[Cost]:
    for what, maker in MAKERS.items():
        ours, theirs = partial(maker, pliant.World()), _pymunk_crates()
        ratios = [_batch(ours, first) / _batch(theirs, first) for first in range(0, count, BATCH)]
        yield Cost(f"Making {what}, against a pymunk body with a shape", median(ratios), "x")


def _growth(count: int) -> Cost:
    large, make = pliant.World(), MAKERS["a blob"]
    _ = [make(large, i) for i in range(count)]
    small = pliant.World()
    ratios = [_batch(partial(make, large), 0) / _batch(partial(make, small), 0) for _ in range(5)]
    return Cost(f"Making a blob among {count:,}, against among few", median(ratios), "x")


def save_and_load(count: int) -> list[float]:
    """The seconds to save and to load a wall of boxes. The release runs this too."""
    with tempfile.TemporaryDirectory() as folder:
        for boxes in (1, count):  # the first pays for the imports
            world, path = pliant.World(), Path(folder, "boxes.toml")
            for i in range(boxes):
                pliant.Rigid.box(world, (50 * (i % 40), -31 * (i // 40)), (40, 30))
            seconds = [timed(partial(world.save, path)), timed(partial(pliant.load, path))]
    return seconds


def _saving(count: int) -> Iterator[Cost]:
    runs = [
        (save_and_load(count), in_release(__name__, "save_and_load", count)) for _ in range(ROUNDS)
    ]
    for k, verb in enumerate(("Saving", "Loading")):
        what = f"{verb} a scene of {count:,} boxes"
        yield Cost(what, 1e3 * median(ours[k] for ours, _ in runs), "ms")
        if runs[0][1]:
            share = 100 * median(ours[k] / theirs[k] for ours, theirs in runs)
            yield Cost(f"... against commit {COMMIT}", share, "%")


def _cuts(what: str, world: pliant.World) -> Iterator[Cost]:
    world.step(60)
    times = []
    for knife in KNIVES * ROUNDS:
        twin = world.copy()
        step = median(timed(twin.step) for _ in range(5))
        times.append((timed(partial(twin.cut, *knife)), step))
    what = f"Cutting {what}, of {len(world.particles):,} particles"
    yield Cost(what, 1e3 * median(cut for cut, _ in times), "ms")
    yield Cost("... against its step", median(cut / step for cut, step in times), "x")


def _cutting() -> Iterator[Cost]:
    left = [(220, 480), (240, 360), (280, 350), (300, 250), (345, 240), (365, 170)]
    outline = [*left, *((800 - x, y) for x, y in reversed(left))]
    hole = [(400, 310), (440, 333), (440, 380), (400, 403), (360, 380), (360, 333)]
    world, fine = (pliant.World(bounds=(0, 0, 800, 600)) for _ in range(2))
    options = {"material": "jelly", "friction": 0.08, "name": "jelly"}
    pliant.Jelly(world, outline, holes=[hole], spacing=26, **options)
    plate = [(190, 535), (610, 535), (590, 555), (440, 565), (460, 600), (340, 600), (360, 565)]
    world.add_obstacle([*plate, (210, 555)])
    pliant.Jelly(fine, outline, spacing=8, material="jelly")
    yield from _cuts("a jelly with a hole", world)
    yield from _cuts("a finer jelly", fine)


def _scribble(points: int) -> tuple[str, str]:
    corners = np.random.default_rng(0).integers(0, 1000, (points, 2))
    path = " ".join(f"{x},{y}" for x, y in corners)
    return "svg", f'<svg xmlns="http://www.w3.org/2000/svg"><path d="M{path}z"/></svg>'


def _jelly(spacing: float) -> tuple[str, str]:
    outline = "[[0, 0], [200, 0], [200, 200], [0, 200]]"
    return "toml", f"[[jelly]]\noutline = {outline}\nspacing = {spacing}"


def _cloth(side: int) -> tuple[str, str]:
    return "toml", f"[[cloth]]\ntop_left = [0, 0]\nsize = [1, 1]\ncolumns = {side}\nrows = {side}"


def _reading(file: tuple[str, str], *, refused: bool = False) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"small.{file[0]}")).write_text(file[1], "utf-8")
        loaded = []

        def load() -> None:
            with suppress(pliant.PliantError):
                loaded.append(pliant.load(path))

        seconds = timed(load)
    if bool(loaded) == refused:
        raise RuntimeError(f"this should have been {'refused' if refused else 'read'}: {file[1]}")
    return seconds


def _small_files(scale: float) -> Iterator[Cost]:
    """Each job grows as the square of a number in its file. The last one is past the limit."""
    size = scale**0.5
    points, spacing, side = round(600 * size), 0.5 / size, round(2000 * size)
    for what, make, whole, quarter, too_much in [
        (f"an SVG path of {points} random points", _scribble, points, points // 2, 310_000),
        (f"a jelly 200 wide at a spacing of {spacing:.2g}", _jelly, spacing, 2 * spacing, 0.1),
        (f"a cloth of {side:,} x {side:,}", _cloth, side, side // 2, 3000),
    ]:
        less, seconds = _reading(make(quarter)), _reading(make(whole))
        yield Cost(f"Loading {what}", seconds, "s")
        yield Cost("... against a quarter of that job", seconds / less, "x")
        yield Cost("... refusing one past the limit", _reading(make(too_much), refused=True), "s")
    sliver = _reading(("toml", SLIVER), refused=True)
    yield Cost("Refusing a jelly 10,000 long and 0.01 thick, at a spacing of 1", sliver, "s")


def run(options: Options) -> list[dict[str, Any]]:
    count = round(1000 * options.scale)
    costs = [
        *(_making(count) if "pymunk" in options.engines else ()),
        _growth(10 * count),
        *_saving(count),
        *_cutting(),
        *_small_files(options.scale),
    ]
    return [asdict(cost) for cost in costs]
