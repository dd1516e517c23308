"""The part of `World` that adds particles and constraints."""

from math import inf
from typing import Any

import numpy as np

from pliant._world import check
from pliant._world.anchors import exempt_joined
from pliant._world.check import Numbers, Point, Points
from pliant._world.constraints import (
    Area,
    Bend,
    Bends,
    Shape,
    Triangles,
    bend_columns,
    distinct_rows,
    triangle_columns,
)
from pliant._world.geometry import signed_area
from pliant._world.grains import lay_grains
from pliant._world.handle import row_in
from pliant._world.links import Link, Links, link_columns
from pliant._world.options import options_of
from pliant._world.particles import Particle, Particles, motion_columns, particle_columns
from pliant._world.scope import Scope
from pliant._world.style import StyleLike
from pliant._world.surface import parse_bits


class Building:
    _scope: Scope

    def add_particle(
        self,
        position: Point,
        *,
        velocity: Point = (0, 0),
        mass: float = 1,
        radius: float = 0,
        pinned: bool = False,
        friction: float | None = None,
        restitution: float = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Particle:
        """Add a point mass. `friction` is the world's unless given."""
        columns = particle_columns(1, mass, pinned, radius, friction, restitution, layer, mask)
        place, speed = check.point("position", position), check.point("velocity", velocity)
        columns |= motion_columns(place, speed, columns["pinned"])
        return self._scope.add_one("particles", name, style, **columns)  # type: ignore[no-any-return]

    def add_particles(
        self,
        positions: Points,
        *,
        velocities: Points | Point = (0, 0),
        mass: Numbers = 1,
        radius: Numbers = 0,
        pinned: Any = False,
        friction: Numbers | None = None,
        restitution: Numbers = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Particles:
        """Add particles at `(n, 2)` positions. Every other value is one for all or one for each."""
        places = check.points("positions", positions)
        count = len(places)
        columns = particle_columns(count, mass, pinned, radius, friction, restitution, layer, mask)
        speeds = check.points("velocities", velocities, count)
        columns |= motion_columns(places, speeds, columns["pinned"])
        return self._scope.add_many("particles", count, name, style, **columns)  # type: ignore[no-any-return]

    @options_of(add_particles, but=("velocities", "pinned"))
    def add_grains(
        self,
        outline: Points,
        *,
        radius: float,
        variety: float = 0.2,
        seed: int = 0,
        mass: float = 1,
        **options: Any,
    ) -> Particles:
        """Fill an outline with loose particles, clear of the bounds and of what is already there.

        Each has the `mass`, and is smaller than `radius` by up to the share `variety`, without
        which they would stack like a crystal. It takes the other arguments of `add_particles`.
        """
        places, radii = lay_grains(
            self._scope,
            outline,
            check.number("radius", radius, positive=True),
            check.number("variety", variety, 0, 0.9),
            check.whole("seed", seed, 0),
            parse_bits("mask", options.get("mask", -1)),
        )
        return self.add_particles(places, radius=radii, mass=mass, **options)

    def add_link(
        self,
        a: Particle,
        b: Particle,
        *,
        length: float | None = None,
        slack: bool = False,
        solid: bool = False,
        break_force: float = inf,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Link:
        """Hold two particles `length` apart, by default as far as they are now.

        A `slack` link resists stretching only. A `solid` one collides along its whole length,
        and is as thick as its thinner end.
        """
        return self.add_spring(
            a, b, stiffness=inf, length=length, slack=slack, solid=solid, break_force=break_force,
            name=name, style=style,
        )  # fmt: skip

    def add_spring(
        self,
        a: Particle,
        b: Particle,
        *,
        stiffness: float,
        damping: float = 0,
        length: float | None = None,
        slack: bool = False,
        solid: bool = False,
        break_force: float = inf,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Link:
        """Join two particles by Hooke's law: force per length, and force per speed."""
        pair = self._rows_of(a=a, b=b)
        columns = link_columns(
            self._scope, pair, length, stiffness, damping, slack, solid, break_force
        )
        link: Link = self._scope.add_one("links", name, style, **columns)
        exempt_joined(self._scope, np.array([link._row]))
        return link

    def add_links(
        self,
        pairs: Any,
        *,
        length: Numbers | None = None,
        stiffness: Numbers = inf,
        damping: Numbers = 0,
        slack: Any = False,
        solid: Any = False,
        break_force: Numbers = inf,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Links:
        """Add links or springs between `(m, 2)` particle indices."""
        pairs = check.indices("pairs", pairs, 2, len(self._scope.store["particles"]))
        columns = link_columns(
            self._scope, pairs, length, stiffness, damping, slack, solid, break_force
        )
        first = len(self._scope.store["links"])
        links: Links = self._scope.add_many("links", len(pairs), name, style, **columns)
        exempt_joined(self._scope, first + np.arange(len(pairs)))
        return links

    def add_muscle(
        self,
        a: Particle,
        b: Particle,
        *,
        amplitude: float = 0.2,
        frequency: float = 1,
        phase: float = 0,
        stiffness: float = inf,
        damping: float = 0,
        length: float | None = None,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Link:
        """A link that is `length * (1 + amplitude * sin(2 pi frequency t + phase))` long."""
        with self._scope.store.all_or_nothing():
            muscle = self.add_spring(
                a, b, stiffness=stiffness, damping=damping, length=length, name=name, style=style
            )
            muscle.amplitude, muscle.frequency, muscle.phase = amplitude, frequency, phase
        return muscle

    def add_bend(
        self,
        a: Particle,
        b: Particle,
        c: Particle,
        *,
        stiffness: float = 0,
        damping: float = 0,
        angle: float | None = None,
        limits: tuple[float, float] | None = None,
        name: str | None = None,
    ) -> Bend:
        """Govern the signed turn from ab to bc, where 0 is straight.

        `stiffness` is the torque per radian toward `angle`, by default the present turn.
        `limits` is the `(low, high)` turn that it cannot pass.
        """
        triple = self._rows_of(a=a, b=b, c=c)
        columns = bend_columns(self._scope, triple, stiffness, damping, angle, limits)
        return self._scope.add_one("bends", name, **columns)  # type: ignore[no-any-return]

    def add_bends(
        self,
        triples: Any,
        *,
        stiffness: Numbers = 0,
        damping: Numbers = 0,
        angle: Numbers | None = None,
        limits: Points | Point | None = None,
        name: str | None = None,
    ) -> Bends:
        """Add bends at `(m, 3)` particle indices."""
        triples = check.indices("triples", triples, 3, len(self._scope.store["particles"]))
        columns = bend_columns(self._scope, triples, stiffness, damping, angle, limits)
        return self._scope.add_many("bends", len(triples), name, None, **columns)  # type: ignore[no-any-return]

    def add_area(
        self,
        particles: Any,
        *,
        area: float | None = None,
        stiffness: float = inf,
        name: str | None = None,
    ) -> Area:
        """Keep the signed area inside a ring of particles, by default as it is now.

        `particles` are handles or indices, in order. `stiffness` is pressure per area of change.
        """
        store, rows = self._scope.store, distinct_rows(self._scope, particles, 3)
        now = signed_area(store["particles"]["position"][rows])
        goal = now if area is None else check.number("area", area)
        stiffness = check.number("stiffness", stiffness, positive=True, infinite=True)
        added: Area = self._scope.add_one("areas", name, rest=now, goal=goal, stiffness=stiffness)
        store.add("area_members", len(rows), owner=added._row, particle=rows)
        return added

    def add_shape(
        self,
        particles: Any,
        *,
        frequency: float = inf,
        damping: float = 0,
        scales: bool = False,
        name: str | None = None,
    ) -> Shape:
        """Pull particles back to the shape that they have now, wherever it moves or turns.

        It rings at `frequency` hertz. `damping`, per second, slows deformation but never travel or
        spin. If it `scales`, the shape is free to grow and shrink.
        """
        store, rows = self._scope.store, distinct_rows(self._scope, particles, 2)
        added: Shape = self._scope.add_one(
            "shapes",
            name,
            frequency=check.number("frequency", frequency, 0, infinite=True),
            damping=check.number("damping", damping, 0),
            scales=check.flag("scales", scales),
        )
        rest = store["particles"]["position"][rows]
        store.add("shape_members", len(rows), owner=added._row, particle=rows, rest=rest - rest[0])
        return added

    def add_triangles(
        self, triples: Any, *, shear: Numbers, bulk: Numbers, name: str | None = None
    ) -> Triangles:
        """Fill `(m, 3)` particle indices with elastic material, at rest as they lie now.

        `shear` and `bulk` are its moduli, as force per length.
        """
        triples = check.indices("triples", triples, 3, len(self._scope.store["particles"]))
        columns = triangle_columns(self._scope, triples, shear, bulk)
        return self._scope.add_many("triangles", len(triples), name, None, **columns)  # type: ignore[no-any-return]

    def _rows_of(self, **particles: Particle) -> check.Ints:
        return np.array([[row_in(self._scope, *named, Particle) for named in particles.items()]])
