"""Particles, one at a time and in bulk."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pliant._base import check
from pliant._base.check import Floats, Ints, Numbers, Point, Points
from pliant._layout.rows import NONE
from pliant._world.handles.columns import Column
from pliant._world.handles.handle import Handle, Handles, row_in
from pliant._world.handles.scope import Scope
from pliant._world.objects.anchors import distribute_to_hosts, host_body, refresh_anchors
from pliant._world.objects.falling import Falling, parse_falling
from pliant._world.objects.moves import Glide, next_move, note_move
from pliant._world.objects.own_colors import colors_of, set_colors
from pliant._world.objects.surface import HasRadius, set_surface, surface_columns

if TYPE_CHECKING:
    from pliant._world.objects.body import Body

AT_REST = (0, 0)
"""The default velocity, which needs no check and no writing."""


def particle_columns(count: int, mass: Any, pinned: Any, *surface: Any) -> dict[str, Any]:
    return {
        "mass": check.numbers("mass", mass, count, positive=True),
        "pinned": check.flags("pinned", pinned, count),
        **surface_columns(count, *surface),
    }


def motion_columns(positions: Floats, velocities: Floats | None, pinned: Any) -> dict[str, Any]:
    places = dict.fromkeys(("position", "previous", "target", "rest_position"), positions)
    if velocities is None:
        return places
    if np.count_nonzero(pinned):
        velocities = np.where(np.reshape(pinned, (-1, 1)), 0.0, velocities)
    return {**places, "velocity": velocities}


def particle_rows(scope: Scope, name: str, particles: Any) -> Ints:
    """The rows of a `Particles`, of a list of `Particle`s or of a list of indices."""
    if isinstance(particles, Particles):
        if len(particles) and (particles._scope is not scope or particles._find()[0] == NONE):
            row_in(scope, f"{name}[0]", particles[0], Particle)
        return particles._rows
    if isinstance(particles, list | tuple) and any(isinstance(p, Handle) for p in particles):
        rows = [row_in(scope, f"{name}[{i}]", p, Particle) for i, p in enumerate(particles)]
        return np.array(rows, dtype=np.intp)
    return check.indices(name, particles, None, len(scope.store["particles"]))


def named_rows(scope: Scope, **particles: Any) -> Ints:
    """`(1, k)`: the rows of the particles that are given as these arguments."""
    return np.array([[row_in(scope, *named, Particle) for named in particles.items()]])


def teleport(scope: Scope, rows: Any, positions: Floats) -> None:
    table = scope.store["particles"]
    for column in ("position", "previous", "target"):
        table[column][rows] = positions
    table["teleported"][rows] = True
    scope.store.moves += 1
    refresh_anchors(scope, rows)


def set_velocities(scope: Scope, rows: Any, velocities: Floats) -> None:
    """A pin keeps its own. The history is relative to the velocity, so it needs no restart."""
    table = scope.store["particles"]
    pinned = table["pinned"][rows][..., None]
    table["velocity"][rows] = np.where(pinned, table["velocity"][rows], velocities)
    scope.store.wake(rows)


def add_impulses(scope: Scope, rows: Any, impulses: Floats) -> None:
    table = scope.store["particles"]
    rows, impulses = distribute_to_hosts(scope, rows, impulses)
    scope.store.wake(rows)
    per_mass = ~table["pinned"][rows] / table["mass"][rows]
    np.add.at(table["velocity"], rows, impulses * per_mass[..., None])  # a row may come twice


def add_forces(scope: Scope, rows: Any, forces: Floats) -> None:
    np.add.at(scope.store["particles"]["force"], *distribute_to_hosts(scope, rows, forces))
    scope.forced = True


def set_pinned(scope: Scope, rows: Any, pinned: Any) -> None:
    table = scope.store["particles"]
    rows = np.atleast_1d(rows)
    changed = rows[table["pinned"][rows] != pinned]
    if len(changed):
        table["pinned"][changed] ^= True
        table["velocity"][changed[table["pinned"][changed]]] = 0
        table["target"][changed] = table["position"][changed]
        table["teleported"][changed] = True
        scope.store.changed("particles", changed)


class Particle(HasRadius, Falling, table="particles"):
    """A point mass."""

    mass = Column[float]("Its mass.", check.above_zero)

    @property
    def index(self) -> int:
        """Its row in `world.positions`, which holds until a particle is removed."""
        return self._row

    @property
    def body(self) -> "Body | None":
        """The body that it is part of."""
        row = self._record["body"]
        return None if row == NONE else self._scope.handle("bodies", row)

    @property
    def host(self) -> "Body | None":
        """The body that it is fixed to, if it came from `Body.point` or is a hinge's."""
        if not self._record["anchor"]:
            return None
        return self._scope.handle("bodies", host_body(self._scope, self._row))  # type: ignore[no-any-return]

    @property
    def position(self) -> Floats:
        """Where it is. Setting this is a teleport, and gives nothing any speed."""
        return check.frozen(self._record["position"])

    @position.setter
    def position(self, position: Point) -> None:
        teleport(self._scope, self._row, check.point("position", position))

    @property
    def velocity(self) -> Floats:
        """Its velocity. Setting a pin's does nothing."""
        return check.frozen(self._record["velocity"])

    @velocity.setter
    def velocity(self, velocity: Point) -> None:
        set_velocities(self._scope, self._row, check.point("velocity", velocity))

    @property
    def pinned(self) -> bool:
        """Whether it stays where it is put."""
        return bool(self._record["pinned"])

    @pinned.setter
    def pinned(self, pinned: bool) -> None:
        set_pinned(self._scope, self._row, check.flag("pinned", pinned))

    @property
    def asleep(self) -> bool:
        """Whether it has come to rest, and is passed over until something wakes it."""
        return bool(self._record["asleep"])

    @property
    def _woken(self) -> Any:
        return [self._row]

    def move_to(self, point: Point) -> None:
        """Glide there over the next step or `advance`. A free one is given the speed to do so."""
        record, target = self._record, check.point("point", point)
        if record["pinned"]:
            record["target"] = target
        else:
            self.velocity = (target - record["position"]) / self.world.dt
        note_move(self)

    def _glide(self, steps: float) -> Glide | None:
        if not self.pinned:
            self.velocity = self.velocity / steps
            return None
        goal = self._record["target"].copy()

        def glide(left: float) -> None:
            now = self._record
            rest, last = goal - now["position"], now["position"] - now["previous"]
            now["target"] = goal + (next_move(self._scope, rest, last, left) - rest)

        return glide

    def apply_impulse(self, impulse: Point) -> None:
        """Change its momentum at once."""
        add_impulses(self._scope, self._row, check.point("impulse", impulse))

    def apply_force(self, force: Point) -> None:
        """Push it during the next step, or for the time given to the next `advance`."""
        add_forces(self._scope, self._row, check.point("force", force))


class Particles(Handles[Particle], table="particles"):
    """A sequence of `Particle`, whose values can be read and set all at once.

    Set one value for all, or one for each. A slice, or a list of indices, gives a `Particles` too.
    """

    @property
    def indices(self) -> Ints:
        """Their rows in `world.positions`."""
        return check.read_only(self._rows.copy())

    @property
    def positions(self) -> Floats:
        """`(n, 2)`: where they are. Setting them is a teleport."""
        return self._read("position")

    @positions.setter
    def positions(self, positions: Points | Point) -> None:
        teleport(self._scope, self._rows, check.points("positions", positions, len(self)))

    @property
    def velocities(self) -> Floats:
        """`(n, 2)`: their velocities. Setting a pin's does nothing."""
        return self._read("velocity")

    @velocities.setter
    def velocities(self, velocities: Points | Point) -> None:
        set_velocities(self._scope, self._rows, check.points("velocities", velocities, len(self)))

    @property
    def masses(self) -> Floats:
        """`(n,)`: their masses."""
        return self._read("mass")

    @masses.setter
    def masses(self, masses: Numbers) -> None:
        masses = check.numbers("masses", masses, len(self), positive=True)
        self._scope.store["particles"]["mass"][self._rows] = masses
        self._scope.store.wake(self._rows)
        self._scope.store.replan("particles", self._rows)

    @property
    def radii(self) -> Floats:
        """`(n,)`: how far each one's surface lies from it."""
        return self._read("radius")

    @radii.setter
    def radii(self, radii: Numbers) -> None:
        radii = check.numbers("radii", radii, len(self), 0)
        set_surface(self._scope, "particles", self._rows, "radius", radii)

    @property
    def gravity_scales(self) -> Floats:
        """`(n,)`: the share of the world's gravity that each feels."""
        return self._read("gravity_scale")

    @gravity_scales.setter
    def gravity_scales(self, scales: Numbers) -> None:
        self._set_falling("gravity_scale", scales)

    @property
    def drags(self) -> Floats:
        """`(n,)`: the air drag of each, which is added to the world's."""
        return self._read("drag")

    @drags.setter
    def drags(self, drags: Numbers) -> None:
        self._set_falling("drag", drags)

    def _set_falling(self, column: str, values: Numbers) -> None:
        values = parse_falling(column, values, len(self), column + "s")
        self._scope.store["particles"][column][self._rows] = values
        self._scope.store.wake(self._rows)

    @property
    def colors(self) -> Floats:
        """`(n, 4)`: their own colours, drawn in place of their styles'; NaN where one has none.

        Set it to one colour, to an `(n, 3)` or `(n, 4)` array from 0 to 255, or to None.
        """
        return colors_of(self._scope, "particles", self._rows)

    @colors.setter
    def colors(self, colors: Any) -> None:
        set_colors(self._scope, "particles", self._rows, colors)

    @property
    def pinned(self) -> NDArray[np.bool_]:
        """`(n,)`: whether each stays where it is put."""
        return check.read_only(self._scope.store["particles"]["pinned"][self._rows])

    @pinned.setter
    def pinned(self, pinned: Any) -> None:
        set_pinned(self._scope, self._rows, check.flags("pinned", pinned, len(self)))

    def apply_impulse(self, impulse: Points | Point) -> None:
        """Change their momentum at once: one impulse that each gets, or one for each."""
        add_impulses(self._scope, self._rows, check.points("impulse", impulse, len(self)))

    def apply_force(self, force: Points | Point) -> None:
        """Push them as `Particle.apply_force` does."""
        add_forces(self._scope, self._rows, check.points("force", force, len(self)))
