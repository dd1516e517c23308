"""Ropes, chains and cables."""

from math import inf, sqrt

import numpy as np

from pliant._bodies.common import MOST_PARTICLES, consecutive, down, weight_scale
from pliant._bodies.slack import lay_out
from pliant._errors import BadValueError
from pliant._world import check, links
from pliant._world.body import Body
from pliant._world.check import Point
from pliant._world.geometry import norm
from pliant._world.style import StyleLike
from pliant._world.world import World

CABLE_DAMPING_RATIO = 0.15
FIRST_MODE = 3.516
"""A cantilever's lowest angular frequency, in units of sqrt(EI / (m L^3))."""


class Rope(Body):
    """A chain of rigid links that does not stretch under any load.

    `length` is by default the distance between its ends; a longer rope starts slack. `pin` is
    `"start"`, `"end"` or `"both"`. `stiffness` makes it a cable: held level at one end, it droops
    by `1 / (8 * stiffness)` of its length. A `clamped` rope cannot turn at its pins. `damping`,
    per second, calms its wriggling but not its swing.

    >>> rope = Rope(World(), (0, 0), (100, 0), segments=10, pin="start")
    >>> len(rope.particles), len(rope.links), rope.length
    (11, 10, 100.0)
    """

    def __init__(
        self,
        world: World,
        start: Point,
        end: Point,
        *,
        segments: int = 20,
        length: float | None = None,
        mass: float = 1,
        radius: float | None = None,
        pin: str | None = None,
        stiffness: float = 0,
        clamped: bool = False,
        damping: float = 0,
        break_force: float = inf,
        friction: float | None = None,
        restitution: float = 0,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        first, last = check.point("start", start), check.point("end", end)
        segments = check.whole("segments", segments, 1, MOST_PARTICLES)
        if length is None and (first == last).all():
            raise BadValueError(f"start and end are both {check.show(first)}; give a length too")
        gap = float(norm(last - first))
        length = check.number("length", gap if length is None else length, positive=True)
        mass = check.number("mass", mass, positive=True)
        stiffness = check.number("stiffness", stiffness, 0)
        pin = check.choice("pin", pin, (None, "start", "end", "both"))
        held = 2 if check.flag("clamped", clamped) else 1
        pinned = np.zeros(segments + 1, bool)
        pinned[:held] |= pin in ("start", "both")
        pinned[-held:] |= pin in ("end", "both")
        masses = np.full(segments + 1, mass / segments)
        masses[[0, -1]] /= 2
        spacing = length / segments
        with self.build(world, name=name, style=style):
            particles = world.add_particles(
                lay_out(first, last, length, segments, down(world)),
                mass=masses,
                radius=min(length / 100, spacing / 2) if radius is None else radius,
                pinned=pinned,
                friction=friction,
                restitution=restitution,
            )
            chain = particles.indices
            world.add_links(consecutive(chain, 2), length=spacing, break_force=break_force)
            if stiffness:
                rigidity = stiffness * mass * weight_scale(world, length) * length**2
                frequency = FIRST_MODE * sqrt(rigidity / (mass * length**3))
                world.add_bends(
                    consecutive(chain, 3),
                    angle=0,
                    stiffness=rigidity / spacing,
                    damping=rigidity / spacing * 2 * CABLE_DAMPING_RATIO / frequency,
                )
            if check.number("damping", damping, 0):
                world.add_shape(particles, frequency=0, damping=damping)

    @property
    def length(self) -> float:
        """Its length at rest. A new one takes hold during the next step; see also `reel`."""
        return float(self.links.lengths.sum())

    @length.setter
    def length(self, length: float) -> None:
        self.reel(length, speed=inf)

    def reel(self, length: float, *, speed: float) -> None:
        """Wind it in or pay it out at `speed`, all along it, until it is `length` long."""
        length = check.number("length", length, positive=True)
        speed = check.number("speed", speed, 0, infinite=True)
        rows = self._part_rows("links")
        if len(rows):
            links.drive(self._scope, rows, length / len(rows), speed / len(rows))
