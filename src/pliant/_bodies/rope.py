"""Ropes, chains and cables."""

from math import inf, sqrt
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Point, Points
from pliant._base.geometry import along_segments, norm, trace
from pliant._bodies.common import MOST_PARTICLES, consecutive, down, weight_scale
from pliant._bodies.fabric import Fabric
from pliant._bodies.materials import Material, given, material_named
from pliant._bodies.rope_layout import lay_out
from pliant._errors import BadValueError
from pliant._world.objects import links
from pliant._world.objects.particles import Particle
from pliant._world.objects.surface import HasRadius
from pliant._world.style import StyleLike
from pliant._world.world import World

CABLE_DAMPING_RATIO = 0.15
FIRST_MODE = 3.516
"""A cantilever's lowest angular frequency, in units of sqrt(EI / (m L^3))."""


def _as_given(value: float) -> float:
    """Without the rounding that it picked up on its way into the tables and back."""
    return float(f"{value:.13g}")


class Rope(Fabric, HasRadius):
    """A chain of rigid links that does not stretch under any load.

    `length` is by default the distance between its ends; a longer rope starts slack. It can
    also start along a path `through` some points, as over a pulley. `pin` is
    `"start"`, `"end"` or `"both"`. `stiffness` makes it a cable: held level at one end, it droops
    by `1 / (8 * stiffness)` of its length. A `clamped` rope cannot turn at its pins. `damping`,
    per second, calms its wriggling but not its swing. Given a `stretch`, it is elastic, and
    hangs longer by that share under its own weight.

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
        through: Points = (),
        segments: int = 20,
        length: float | None = None,
        mass: float = 1,
        material: str | None = None,
        radius: float | None = None,
        pin: str | None = None,
        stiffness: float | None = None,
        stretch: float | None = None,
        clamped: bool = False,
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
        first, last = check.point("start", start), check.point("end", end)
        segments = check.whole("segments", segments, 1, MOST_PARTICLES)
        through = check.points("through", through)
        if len(through):
            places = trace(np.vstack([first, through, last]), segments)
            gap = float(norm(np.diff(places, axis=0)).sum())
        else:
            x, y = (last - first).tolist()
            gap = sqrt(x * x + y * y)
        if length is None and gap == 0 and (through == first).all():
            raise BadValueError(f"start and end are both {check.show(first)}; give a length too")
        length = check.number("length", gap if length is None else length, positive=True)
        if not len(through):
            places = lay_out(first, last, length, segments, down(world))
        mass = check.number("mass", mass, positive=True)
        stiffness = check.number("stiffness", given(stiffness, stuff.stiffness), 0)
        stretch = check.number("stretch", given(stretch, stuff.stretch), 0)
        damping = check.number("damping", given(damping, stuff.calm), 0)
        pin = check.choice("pin", pin, (None, "start", "end", "both"))
        held = 2 if check.flag("clamped", clamped) else 1
        pinned = np.zeros(segments + 1, bool)
        if pin in ("start", "both"):
            pinned[:held] = True
        if pin in ("end", "both"):
            pinned[-held:] = True
        masses = np.full(segments + 1, mass / segments)
        masses[0] = masses[-1] = mass / segments / 2
        spacing = length / segments
        with self.build(world, name=name, style=style):
            particles = world.add_particles(
                places,
                mass=masses,
                radius=min(length / 100, spacing / 2) if radius is None else radius,
                pinned=pinned,
                **stuff.surface(friction, restitution, layer, mask),
            )
            self._set_options(gravity_scale, drag, stickiness)
            chain = particles._rows
            weight = mass * weight_scale(world, length)
            spring = weight / (2 * stretch * spacing) if stretch else inf
            self._scope.add(
                "links",
                segments,
                a=chain[:-1],
                b=chain[1:],
                length=spacing,
                next_length=spacing,
                stiffness=check.number("stiffness", spring, positive=True, infinite=True),
                solid=True,
                break_force=links.parse_limit("break_force", break_force, segments),
            )
            if length != gap:
                self._set_rest_positions(length)
            if stiffness:
                world.add_bends(
                    consecutive(chain, 3), **self._bending(stiffness, mass, length, spacing)
                )
            if damping:
                world.add_shape(particles, frequency=0, damping=damping)

    def _bending(
        self, stiffness: float, mass: float, length: float, spacing: float
    ) -> dict[str, Any]:
        rigidity = stiffness * (mass * weight_scale(self.world, length)) * length**2
        frequency = FIRST_MODE * sqrt(rigidity / (mass * length**3))
        return {
            "angle": 0.0,
            "stiffness": rigidity / spacing,
            "damping": rigidity / spacing * 2 * CABLE_DAMPING_RATIO / frequency,
        }

    def _adopt_material(self, stuff: Material) -> None:
        self.stiffness, self.stretch, self.damping = stuff.stiffness, stuff.stretch, stuff.calm

    @property
    def _weight(self) -> float:
        return self.mass * weight_scale(self.world, self.length)

    @property
    def _spacing(self) -> float:
        return self.length / max(len(self.links), 1)

    @property
    def stiffness(self) -> float:
        """How it resists bending, against its own weight at the present gravity."""
        bends = self._scope.store["bends"]["stiffness"][self._part_rows("bends")]
        if not len(bends) or not self.length:
            return 0.0
        return _as_given(bends.mean() * self._spacing / (self._weight * self.length**2))

    @stiffness.setter
    def stiffness(self, stiffness: float) -> None:
        stiffness, old = check.number("stiffness", stiffness, 0), self._part_rows("bends")
        pairs = self.links.pairs[~self.links.broken]
        joints = np.column_stack([pairs[:-1], pairs[1:, 1]])[pairs[:-1, 1] == pairs[1:, 0]]
        if stiffness and len(joints) and self.length:
            bends = self._scope.store["bends"]
            bending = self._bending(stiffness, self.mass, self.length, self._spacing)
            if np.array_equal(joints, np.column_stack([bends[end][old] for end in "abc"])):
                for column, value in bending.items():
                    bends[column][old] = value
                self._scope.store.replan("bends", old)
                self._wake()
                return
            with self._adding():
                self.world.add_bends(joints, **bending)
        self._scope.remove("bends", old)

    @property
    def stretch(self) -> float:
        """The share by which it hangs longer under its own weight, at the present gravity."""
        springs = self._scope.store["links"]["stiffness"][self._part_rows("links")]
        if not self.length:
            return 0.0
        return _as_given(self._weight / (2 * self._spacing) * np.mean(1 / springs))

    @stretch.setter
    def stretch(self, stretch: float) -> None:
        give = 2 * check.number("stretch", stretch, 0) * self._spacing
        store, rows = self._scope.store, self._part_rows("links")
        store["links"]["stiffness"][rows] = self._weight / give if give else inf
        store.prestabilize_links(rows)  # so that one made firm is drawn in, and not flung
        store.replan("bodies", self._row)

    @property
    def length(self) -> float:
        """Its length at rest. A new one takes hold during the next step; see also `reel`."""
        return float(self.links.lengths.sum())

    @length.setter
    def length(self, length: float) -> None:
        self.reel(length, speed=inf)

    def reel(self, length: float, *, speed: float, force: float = inf) -> None:
        """Wind it in or pay it out at `speed`, all along it, until it is `length` long.

        The winch stalls at a tension of `force`, and holds a greater one without paying out.
        """
        length = check.number("length", length, positive=True)
        speed = check.number("speed", speed, 0, infinite=True)
        force = check.number("force", force, positive=True, infinite=True)
        rows = self._part_rows("links")
        if len(rows):
            links.set_rest_lengths(self._scope, rows, length / len(rows), speed / len(rows), force)
            self._set_rest_positions(min(length, self.length))

    def _set_rest_positions(self, length: float) -> None:
        """Points nearer along the rope than its thickness must not collide with each other."""
        particles, rows = self._scope.store["particles"], self._part_rows("particles")
        homes = particles["rest_position"][rows]
        steps = homes[1:] - homes[:-1]
        homes[1:] = homes[0] + steps.cumsum(axis=0) * (length / norm(steps).sum())
        particles["rest_position"][rows] = homes

    def _spread(self) -> float:
        return 0.4 * self.length / max(len(self.links), 1) or 1.0

    def point(self, at: Point, *, name: str | None = None) -> Particle:
        """The particle at this point of the rope. Its nearest slides along the rope to get there.

        A real particle bears any load without stretching the rope. Only if that one is an end or
        is already in use does it make a massless one, as other bodies do.
        """
        place, particle, table = check.point("at", at), self.nearest(at), self._scope.store["links"]
        self._scope.check_name(name)
        if name is not None and particle.name:  # a thing has only one name
            return super().point(place, name=name)
        rows = np.flatnonzero((table["a"] == particle.index) | (table["b"] == particle.index))
        if norm(particle.position - place) > 1e-9 * self.length:
            own = len(rows) == 2 and (table["body"][rows] == self._row).all()
            if not own or particle.pinned or particle.name or table["broken"][rows].any():
                return super().point(place, name=name)
            a, b = (self._scope.store["particles"]["position"][table[end][rows]] for end in "ab")
            shares, distances = along_segments(place, a, b)
            k = int(distances.argmin())
            slide = (shares[k] - 1 + k) * table["length"][rows[k]]
            for column in ("length", "next_length"):
                table[column][rows] += (slide, -slide)
            particle.position = a[k] + (b[k] - a[k]) * shares[k]
            self._scope.store.changed("links", rows)
        self._scope.give_name(name, "particles", particle._id)
        return particle
