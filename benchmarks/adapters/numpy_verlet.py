"""The cloth as people write it by hand in NumPy: Verlet, with the links relaxed by grid slices."""

import numpy as np

from benchmarks.adapters.substeps import Substeps
from benchmarks.model import FRAME, GRAVITY, Network, Scene, Simulation
from benchmarks.scenes import CLOTH_SIDE, LINK

SETTINGS = {"cloth": Substeps(17)}

# The two ends of alternate links. No particle is twice in a batch, so a batch is one array update.
BATCHES = (
    (np.s_[..., 0:-1:2], np.s_[..., 1::2]),
    (np.s_[..., 1:-1:2], np.s_[..., 2::2]),
    (np.s_[..., 0:-1:2, :], np.s_[..., 1::2, :]),
    (np.s_[..., 1:-1:2, :], np.s_[..., 2::2, :]),
)


def build(scene: Scene, setting: Substeps) -> Simulation:
    cloth = scene.setup
    assert isinstance(cloth, Network)
    h = FRAME / setting.count
    # An x plane and a y plane: NumPy is slow over a last axis of two.
    now = cloth.positions.T.reshape(2, CLOTH_SIDE, CLOTH_SIDE).copy()
    before = now - h * cloth.velocities.T.reshape(now.shape)
    top = now[:, 0].copy()

    def frame() -> None:
        nonlocal now, before
        for _ in range(setting.count):
            now, before = 2 * now - before, now
            now[1, 1:] += GRAVITY * h * h
            for first, second in BATCHES:
                a, b = now[first], now[second]
                span = b - a
                span *= 0.5 - 0.5 * LINK / np.sqrt(span[0] ** 2 + span[1] ** 2)
                a += span
                b -= span
            now[:, 0] = top

    return Simulation(frame, lambda: now.reshape(2, -1).T)
