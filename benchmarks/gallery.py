"""Whole frames of the editor on every gallery scene: events, step, drawing and widgets."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import pliant
from benchmarks.model import FRAME, Options

SIZE = 1280, 720
FRAMES = 90
"""Timed for each scene, spread over its first `SECONDS`. The rest are stepped and not drawn."""
SECONDS = 6


class Frames(NamedTuple):
    """Seconds: the median step, the median frame, and the frame that 95% are quicker than."""

    step: float
    frame: float
    slow_frame: float


@contextmanager
def _unseen() -> Iterator[None]:
    """SDL's dummy driver, which leaves out only the copy to the screen."""
    with TemporaryDirectory() as drafts:
        settings = {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        with patch.dict(os.environ, settings, PLIANT_DRAFTS_DIR=drafts):
            import pygame

            pygame.display.init()
            try:
                yield
            finally:
                pygame.quit()


def measure() -> dict[str, Frames]:
    results = {}
    with _unseen():
        from pliant._playground.editor.editor import Editor
        from pliant._playground.window.window import Window

        window = Window(editor := Editor("blob"), SIZE)
        for name in pliant.gallery_names():
            editor.open(name)
            while editor.session.world.time < 3 * FRAME:  # which waits for the kernels
                window.frame(FRAME)
            times = []
            for _ in range(FRAMES):
                editor.tick(SECONDS / FRAMES - FRAME)
                start = perf_counter()
                window.frame(FRAME)
                times.append((sum(editor.session.world.timings.values()), perf_counter() - start))
            step, frame = np.median(times, axis=0)
            results[name] = Frames(step, frame, np.quantile(times, 0.95, axis=0)[1])
        editor.close()
    return results


def run(options: Options) -> dict[str, tuple[float, float]]:
    """The median step and the median whole frame of each scene, in seconds."""
    return {name: (frames.step, frames.frame) for name, frames in measure().items()}


if __name__ == "__main__":
    print(f"{'Scene':14}{'Step':>7}{'Frame':>7}{'95%':>7}  ms, against {1e3 * FRAME:.1f}")
    for name, frames in measure().items():
        verdict = "pass" if frames.slow_frame <= FRAME else "FAIL"
        print(f"{name:14}{''.join(f'{1e3 * seconds:7.1f}' for seconds in frames)}  {verdict}")
