"""Cloth."""

from math import inf
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Point
from pliant._bodies.common import MOST_PARTICLES, consecutive
from pliant._bodies.fabric import Fabric
from pliant._bodies.materials import Material, given, material_named
from pliant._errors import BadValueError
from pliant._world.style import StyleLike
from pliant._world.world import World

LEAST_DAMPING = 0.5
"""Per second, whatever its material."""


class Cloth(Fabric):
    """A grid of threads that shears and gathers freely, but hardly stretches.

    `columns` and `rows` count particles, which run row by row. `pin` is `"top"`, `"corners"` (the
    top two) or `"left"`. `damping`, per second, calms its ripples. A thread snaps at `break_force`.

    >>> cloth = Cloth(World(), (0, 0), (200, 100), columns=5, rows=3, pin="corners")
    >>> cloth.positions[[0, 4, 14]].tolist()
    [[0.0, 0.0], [200.0, 0.0], [200.0, 100.0]]
    """

    def __init__(
        self,
        world: World,
        top_left: Point,
        size: Point,
        *,
        columns: int = 20,
        rows: int = 20,
        mass: float = 1,
        material: str | None = None,
        pin: str | None = None,
        damping: float | None = None,
        break_force: float = inf,
        gravity_scale: float = 1,
        drag: float = 0,
        friction: float | None = None,
        restitution: float | None = None,
        stickiness: float = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        stuff = material_named(material)
        corner, extent = check.point("top_left", top_left), check.point("size", size)
        if not extent.all():
            raise BadValueError(f"size must be a width and a height, not {check.show(size)}")
        columns = check.whole("columns", columns, 2, MOST_PARTICLES // 2)
        rows = check.whole("rows", rows, 2, MOST_PARTICLES // columns)
        pinned = np.zeros((rows, columns), bool)
        pinned[_PINS[check.choice("pin", pin, _PINS)]] = True
        spacing = extent / (columns - 1, rows - 1)
        cells = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1).reshape(-1, 2)
        with self.build(world, name=name, style=style, meets_itself=False):
            particles = world.add_particles(
                corner + cells * spacing,
                mass=check.number("mass", mass, positive=True) / len(cells),
                radius=abs(spacing).min() / 8,
                pinned=pinned.ravel(),
                **stuff.surface(friction, restitution, layer, mask),
            )
            self._set_options(gravity_scale, drag, stickiness)
            grid = particles.indices.reshape(rows, columns)
            threads = np.concatenate([consecutive(grid, 2), consecutive(grid.T, 2)])
            # Threads go slack where real cloth would fold out of the plane.
            world.add_links(threads, slack=True, solid=True, break_force=break_force)
            damping = check.number("damping", given(damping, max(stuff.calm, LEAST_DAMPING)), 0)
            if damping:
                world.add_shape(particles, frequency=0, damping=damping)
            a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
            self.add_faces(np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3))
            self._notes["frame"] = (corner + extent * [(0, 0), (1, 0), (0, 1)]).tolist()
            self._notes.update(columns=columns, rows=rows, spacing=float(abs(spacing).max()))

    def _adopt_material(self, stuff: Material) -> None:
        self.damping = max(stuff.calm, LEAST_DAMPING)

    def _spread(self) -> float:
        return float(self._notes["spacing"] * self.growth)

    @property
    def columns(self) -> int:
        """The particles in a row, as made."""
        return int(self._notes["columns"])

    @property
    def rows(self) -> int:
        """The particles in a column, as made."""
        return int(self._notes["rows"])


_PINS: dict[str | None, Any] = {
    None: np.s_[:0],
    "top": np.s_[0],
    "corners": np.s_[0, [0, -1]],
    "left": np.s_[:, 0],
}
