"""The part of `World` that adds particles and obstacles."""

from typing import Any

from pliant._base import check
from pliant._base.check import Numbers, Point, Points
from pliant._base.options import options_of
from pliant._base.polygons import obstacle_shape
from pliant._world.actions.grains import lay_grains
from pliant._world.handles.scope import Scope
from pliant._world.objects.falling import falling_columns
from pliant._world.objects.obstacles import Obstacle, parse_one_way
from pliant._world.objects.own_colors import color_column
from pliant._world.objects.particles import (
    AT_REST,
    Particle,
    Particles,
    motion_columns,
    particle_columns,
)
from pliant._world.objects.surface import parse_bits, surface_columns
from pliant._world.style import StyleLike


class ParticleMethods:
    _scope: Scope

    def add_particle(
        self,
        position: Point,
        *,
        velocity: Point = (0, 0),
        mass: float = 1,
        radius: float = 0,
        pinned: bool = False,
        gravity_scale: float = 1,
        drag: float = 0,
        friction: float | None = None,
        restitution: float = 0,
        stickiness: float = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Particle:
        """Add a point mass. `friction` is the world's unless given."""
        columns = particle_columns(1, mass, pinned, radius, friction, restitution, layer, mask)
        columns["stickiness"] = check.number("stickiness", stickiness, 0)
        columns |= falling_columns(1, gravity_scale, drag)
        place, speed = check.point("position", position), check.point("velocity", velocity)
        columns |= motion_columns(place, speed, columns["pinned"])
        return self._scope.add_one("particles", name, style, **columns)  # type: ignore[no-any-return]

    def add_particles(
        self,
        positions: Points,
        *,
        velocities: Points | Point = AT_REST,
        mass: Numbers = 1,
        radius: Numbers = 0,
        pinned: Any = False,
        gravity_scale: Numbers = 1,
        drag: Numbers = 0,
        friction: Numbers | None = None,
        restitution: Numbers = 0,
        stickiness: Numbers = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
        colors: Any = None,
    ) -> Particles:
        """Add particles at `(n, 2)` positions. Every other value is one for all or one for each."""
        places = check.points("positions", positions)
        count = len(places)
        columns = particle_columns(count, mass, pinned, radius, friction, restitution, layer, mask)
        columns["stickiness"] = check.numbers("stickiness", stickiness, count, 0)
        columns |= falling_columns(count, gravity_scale, drag)
        speeds = None if velocities is AT_REST else check.points("velocities", velocities, count)
        columns["color"] = color_column(colors, count)
        columns |= motion_columns(places, speeds, columns["pinned"])
        return self._scope.add_many("particles", count, name, style, **columns)  # type: ignore[no-any-return]

    @options_of(add_particles, but=("velocities", "pinned", "colors"))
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

    def add_obstacle(
        self,
        points: Points,
        *,
        radius: float = 0,
        friction: float | None = None,
        closed: bool | None = None,
        restitution: float = 0,
        stickiness: float = 0,
        velocity: Point = (0, 0),
        spin: float = 0,
        one_way: Point | None = None,
        surface_speed: float = 0,
        sensor: bool = False,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> Obstacle:
        """One point is a disc, two a capsule, and more a solid polygon or, unless `closed`, a line.

        A `sensor` stops nothing, and only raises events. `one_way` is the direction that its solid
        side faces, and things pass through from any other. A `surface_speed` makes it a conveyor.
        """
        places, centroid, closed = obstacle_shape(points, closed)
        obstacle: Obstacle = self._scope.add_one(
            "obstacles",
            name,
            style,
            **surface_columns(1, radius, friction, restitution, layer, mask),
            stickiness=check.number("stickiness", stickiness, 0),
            one_way=parse_one_way(one_way),
            surface_speed=check.number("surface_speed", surface_speed),
            position=centroid,
            previous=centroid,
            velocity=check.point("velocity", velocity),
            spin=check.number("spin", spin),
            closed=closed,
            sensor=check.flag("sensor", sensor),
        )
        self._scope.store.add(
            "obstacle_points", len(places), owner=obstacle._row, offset=places - centroid
        )
        return obstacle

    @options_of(add_obstacle, but=("radius", "closed", "spin"))
    def add_level(
        self,
        path: Any,
        *,
        group: str | None = None,
        position: Point = (0, 0),
        scale: float = 1,
        background: Any = None,
        **options: Any,
    ) -> list[Obstacle]:
        """A level: an obstacle for each shape of an SVG drawing, or each island of a picture.

        It is placed as by `Jelly.from_image`. Given the `name` "level", each is named after its
        label, its id or its number, as in "level.door". It takes the arguments of `add_obstacle`.
        `group` chooses one layer, group or shape of a drawing, by its label or its id.
        """
        # Late, to keep `import pliant` quick.
        from pliant._assets.placement import Placement
        from pliant._world.actions.levels import add_level

        placement = Placement.of(position, scale, self._scope.world.y_up)
        return add_level(self._scope, path, group, placement, background, options)
