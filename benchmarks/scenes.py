"""The five scenes, each with the quality that an engine must reach for its time to count.

Ropes and cloth are judged by their worst frame, and piles by their last.
"""

from collections.abc import Callable

import numpy as np

from benchmarks import quality
from benchmarks.model import Blobs, Check, Floats, Grains, Indices, Network, Scene

LINK = 5.0
CLOTH_SIDE = 100
BOX = (0.0, 0.0, 720.0, 1000.0)


def _grid(columns: int, rows: int, spacing: float) -> Floats:
    """Points from the origin, as `(rows, columns, 2)`."""
    x, y = np.meshgrid(np.arange(columns), np.arange(rows))
    return spacing * np.stack([x, y], axis=-1).astype(np.float64)


def _chains(indices: Indices) -> Indices:
    """Links between the neighbours in each row, row by row."""
    return np.column_stack([indices[:, :-1].ravel(), indices[:, 1:].ravel()])


def _above_floor(grid: Floats, gap: float, jitter: float) -> Floats:
    """The grid centred in the box with its last row `gap` above the floor, jittered."""
    points = grid.reshape(-1, 2)
    width, height = points.max(axis=0)
    corner = np.array([(BOX[2] - width) / 2, BOX[3] - gap - height])
    noise = np.random.default_rng(0).uniform(-jitter, jitter, points.shape)
    return np.asarray(points + corner + noise)


def _ropes(count: int, links: int, end_mass: float, seconds: float) -> Scene:
    indices = np.arange(count * (links + 1)).reshape(count, -1)
    # They pass through each other, so they can stay near the origin, where float32 is finest.
    positions = (_grid(links + 1, count, LINK) * (1, 0.1)).reshape(-1, 2)
    masses = np.ones(indices.size)
    masses[indices[:, -1]] = end_mass
    pinned = np.isin(indices.ravel(), indices[:, 0])
    ropes = Network(positions, np.zeros_like(positions), masses, pinned, _chains(indices))

    def judge(frames: Floats, peer: bool) -> list[Check]:
        return [Check("stretch", quality.peak_stretch(frames, positions, ropes.links, count), 0.01)]

    return Scene(ropes, seconds, judge)


def heavy_rope() -> Scene:
    """A rope released level, with an end ten times as heavy as all the rest."""
    return _ropes(count=1, links=100, end_mass=1000, seconds=10)


def many_ropes() -> Scene:
    """A thousand short ropes released level."""
    return _ropes(count=1000, links=20, end_mass=1, seconds=3)


def cloth_network() -> Network:
    """A square of row and column links, pinned along the top and set swinging sideways."""
    indices = np.arange(CLOTH_SIDE**2).reshape(CLOTH_SIDE, CLOTH_SIDE)
    rows = indices.ravel() // CLOTH_SIDE
    return Network(
        positions=_grid(CLOTH_SIDE, CLOTH_SIDE, LINK).reshape(-1, 2),
        velocities=np.outer(rows / (CLOTH_SIDE - 1), (200.0, 0.0)),
        masses=np.ones(indices.size),
        pinned=rows == 0,
        links=np.concatenate([_chains(indices), _chains(indices.T)]),
    )


def cloth() -> Scene:
    """The cloth, swinging."""
    sheet = cloth_network()

    def judge(frames: Floats, peer: bool) -> list[Check]:
        return [Check("strain", quality.peak_strain(frames, sheet.positions, sheet.links), 0.01)]

    return Scene(sheet, 3, judge)


def blob_pile() -> Scene:
    """A hundred blobs dropped into a box."""
    blobs = Blobs(_above_floor(_grid(10, 10, 70), gap=50, jitter=1), radius=30, points=24, box=BOX)

    def judge(frames: Floats, peer: bool) -> list[Check]:
        outlines = frames[-1].reshape(-1, blobs.points, 2)
        return [
            # The peers have no area constraint, only springs, so they are allowed more.
            Check("area", quality.area_error(outlines, blobs.rims), 0.10 if peer else 0.02),
            Check("depth", quality.deepest_intrusion(outlines), 2, ".2f"),
            Check("crossed", quality.crossed_outlines(outlines), 0, ".0f"),
            Check("escaped", quality.escaped(frames[-1], BOX), 0, ".0f"),
        ]

    return Scene(blobs, 10, judge)


def grains() -> Scene:
    """Ten thousand discs dropped into a box."""
    grid = _grid(100, 100, 7)
    grid[1::2, :, 0] += 3.5
    discs = Grains(_above_floor(grid, gap=10, jitter=0.4), radius=3, box=BOX)

    def judge(frames: Floats, peer: bool) -> list[Check]:
        return [
            Check("overlap", quality.mean_overlap(frames[-1], 2 * discs.radius), 0.05),
            Check("escaped", quality.escaped(frames[-1], BOX), 0, ".0f"),
        ]

    return Scene(discs, 5, judge)


SCENES: dict[str, Callable[[], Scene]] = {
    "heavy-rope": heavy_rope,
    "many-ropes": many_ropes,
    "cloth": cloth,
    "blob-pile": blob_pile,
    "grains": grains,
}
