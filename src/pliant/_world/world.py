"""The world."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from pliant._base import check
from pliant._base.check import Point
from pliant._store.store import Store
from pliant._world.api.accessors import Accessors
from pliant._world.api.add_constraints import ConstraintMethods
from pliant._world.api.add_joints import JointMethods
from pliant._world.api.add_links import LinkMethods
from pliant._world.api.add_particles import ParticleMethods
from pliant._world.api.add_scenery import SceneryMethods
from pliant._world.api.editing import EditingMethods
from pliant._world.api.forces import ForceMethods
from pliant._world.api.queries import QueryMethods
from pliant._world.api.settings import SettingsProperties
from pliant._world.api.state import StateMethods
from pliant._world.api.timeline import TimelineMethods
from pliant._world.handles.near_misses import WarnsOfNearMisses
from pliant._world.queries.events import Event

REPR_RENDERERS: dict[str, Callable[[Any], bytes]] = {}
"""By media type. Drawing is a higher layer, so `_hooks` registers it here."""


class World(
    SettingsProperties,
    ParticleMethods,
    LinkMethods,
    JointMethods,
    ConstraintMethods,
    ForceMethods,
    SceneryMethods,
    EditingMethods,
    QueryMethods,
    Accessors,
    StateMethods,
    TimelineMethods,
    WarnsOfNearMisses,
):
    """Particles and the constraints between them, moving in fixed steps of time.

    Times are in seconds and angles in radians; lengths and masses are in any consistent units.
    `bounds`, `(min_x, min_y, max_x, max_y)`, are walls. A step lasts `dt`, and is solved in
    `substeps` parts. `drag` is air drag, per second, and `friction` is that of whatever names none.
    The `integrator` `"bdf2"` keeps the energy of a swing; `"verlet"` is the classic first-order
    step, which slowly drains it. `y_up` says which way up to draw it, if gravity does not.

    Whatever is given a `name` can be found again as `world[name]`.

    >>> world = World(gravity=(0, 10))
    >>> stone = world.add_particle((0, 0))
    >>> world.step(60)
    >>> stone.position.round(6)
    array([0., 5.])
    """

    def __init__(
        self,
        *,
        gravity: Point = (0, 980),
        bounds: Any = None,
        dt: float = 1 / 60,
        substeps: int = 8,
        drag: float = 0.0,
        friction: float = 0.3,
        integrator: str = "bdf2",
        threads: int = 1,
        sleep: bool = True,
        y_up: bool | None = None,
    ) -> None:
        self._open(Store(), check.whole("threads", threads, 1))
        self._y_up = None if y_up is None else check.flag("y_up", y_up)
        settings = self._settings
        settings["dt"] = check.number("dt", dt, 1e-12, 1e12, positive=True)
        settings["interpolation_alpha"] = 1
        settings["second_order"] = check.choice("integrator", integrator, _INTEGRATORS) == "bdf2"
        self.substeps, self.gravity, self.bounds = substeps, gravity, bounds
        self.drag, self.friction, self.sleep = drag, friction, sleep

    @property
    def threads(self) -> int:
        """The most threads that a step may use. The result is the same for any number."""
        return self._threads

    @property
    def y_up(self) -> bool:
        """Whether +y is drawn upward. Unless it was given, whether gravity is mostly toward -y."""
        x, y = self._settings["gravity"].tolist()
        return bool(y < -abs(x)) if self._y_up is None else self._y_up

    def step(self, n: int = 1) -> None:
        """Run `n` steps of `dt`."""
        self._stepper.run(check.whole("n", n, 0))
        self._stepper.interpolation_alpha[0] = 1.0

    def advance(self, seconds: float) -> int:
        """Add a frame's time to an accumulator, run the whole steps in it, and return their number.

        It runs at most 0.25 s of steps, or one if that is more. Drawing interpolates the rest.
        """
        return self._stepper.advance(check.number("seconds", seconds, 0))

    @property
    def events(self) -> list[Event]:
        """What happened during the last call of `step` or `advance`, in order."""
        return self._stepper.events

    @property
    def timings(self) -> Mapping[str, float]:
        """The seconds that each stage took in the last call of `step` or `advance`."""
        return MappingProxyType(self._stepper.timings)

    def _repr_png_(self) -> bytes:
        """How it shows itself in a notebook."""
        return REPR_RENDERERS["image/png"](self)

    def __repr__(self) -> str:
        store = self._scope.store
        counts = ", ".join(
            f"{len(store[table])} {table}" for table in ("particles", "links", "bodies")
        )
        if len(store["liquids"]):
            counts += f", {len(store['liquid_particles'])} particles of liquid"
        return f"<World at {self.time:g} s: {counts}>"


_INTEGRATORS = ("bdf2", "verlet")
