"""Animals that are seen from the side, and stand on the ground."""

from collections.abc import Mapping
from math import copysign, hypot, sqrt
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._creatures import anatomy, pursuit
from pliant._creatures.creature import pixel_of
from pliant._creatures.walker_anatomy import WalkerAnatomy, walker_anatomy_of
from pliant._creatures.walker_skeleton import add_skeleton, up_of
from pliant._errors import BadValueError
from pliant._layout.walkers import IDLE, NO_JUMP, PLANTED, SEEKING, STEERED, WEIGHTLESS_TIME
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import rows_of, scope_of
from pliant._world.objects.body import Body
from pliant._world.style import StyleLike
from pliant._world.world import World


class Walker(Body):
    """An animal seen from the side, which stands on whatever is there, and has weight.

    `position` is its centre; if that would put its feet in the ground, it stands on it. `preset` is
    the name of one of `Walker.presets()`, or a table of keys like theirs. `size` is its standing
    height, and `facing` is 1 for toward +x or -1. With no `target` or `direction` it stands still.

    >>> world = World(bounds=(0, 0, 800, 400))
    >>> walker = Walker(world, (100, 400), size=80, target=(500, 400))
    >>> world.step(300)
    >>> round(float(walker.center[0]), -1), walker.planted.tolist()
    (500.0, [True, True])
    """

    def __init__(
        self,
        world: World,
        position: Point,
        *,
        preset: str | Mapping[str, Any] = "biped",
        size: float | None = None,
        facing: float = 1,
        speed: float | None = None,
        jump_height: float | None = None,
        target: Point | Handle | None = None,
        direction: Point | None = None,
        mass: float = 1,
        gravity_scale: float = 1,
        drag: float = 0,
        friction: float | None = None,
        restitution: float = 0,
        stickiness: float = 0,
        layer: int = 1,
        mask: int = -1,
        name: str | None = None,
        style: StyleLike = None,
    ) -> None:
        preset, images = anatomy.take_images(preset)
        scope, text = scope_of(world), anatomy.text_of("walker", preset, WalkerAnatomy)
        kind, center = walker_anatomy_of(text), check.point("position", position)
        size = kind.size * pixel_of(world) if size is None else size
        size = check.number("size", size, positive=True)
        mass = check.number("mass", mass, positive=True)
        if check.number("facing", facing) not in (1, -1):
            raise BadValueError(f"facing must be 1 or -1, not {check.show(facing)}")
        if target is not None and direction is not None:
            raise BadValueError("give a target or a direction, not both")
        unit_speed = sqrt(hypot(*world.gravity) * size) or size / WEIGHTLESS_TIME
        with scope.making(self, "bodies", name, style, meets_itself=False):
            self._notes["preset"] = text
            with self._adding():
                for image in images.values():
                    scope.add("sprites", 1, {"image": image})
                add_skeleton(
                    self, kind, center, size, facing * copysign(1, -up_of(world)[1]), mass,
                    friction=friction, restitution=restitution, layer=layer, mask=mask,
                )  # fmt: skip
            self._set_options(gravity_scale, drag, stickiness)
            self.speed = kind.speed * unit_speed if speed is None else speed
            self.jump_height = kind.jump * size if jump_height is None else jump_height
            if target is not None:
                self.target = target
            if direction is not None:
                self.direction = direction

    @staticmethod
    def presets() -> dict[str, dict[str, Any]]:
        """A copy of each built-in preset, to read, or to change and pass as `preset`."""
        return anatomy.presets("walker")

    @property
    def _index(self) -> int:
        return int(np.searchsorted(self._scope.store["walkers"]["body"], self._row))

    @property
    def _walker_record(self) -> Any:
        return self._scope.store["walkers"].rows[self._index]

    @property
    def _limbs(self) -> Any:
        rows = rows_of(self._scope, "limbs", self._index, "owner", "walkers")
        return self._scope.store["limbs"].rows[rows]

    @property
    def size(self) -> float:
        """Its standing height."""
        return float(self._walker_record["size"])

    @property
    def speed(self) -> float:
        """Its top speed."""
        return float(self._walker_record["speed"])

    @speed.setter
    def speed(self, speed: float) -> None:
        self._walker_record["speed"] = check.number("speed", speed, 0)

    @property
    def jump_height(self) -> float:
        """How far its centre rises in its highest jump. At 0 it never jumps."""
        return float(self._walker_record["jump_height"])

    @jump_height.setter
    def jump_height(self, height: float) -> None:
        self._walker_record["jump_height"] = check.number("jump_height", height, 0)

    @property
    def target(self) -> Floats:
        """The point that it goes to, or its own centre if it has none.

        Set it to a point, to a particle or a body to chase, or to None to stop.
        """
        record = self._walker_record
        return check.frozen(record["target"]) if record["mode"] == SEEKING else self.center

    @target.setter
    def target(self, target: Point | Handle | None) -> None:
        if target is None:
            self.direction = None
            return
        place = pursuit.set_target(self._scope, "walker", self._index, target, self)
        record = self._walker_record
        record["target"], record["mode"] = place, SEEKING

    @property
    def direction(self) -> Floats | None:
        """The way that it is steered, as by a stick, or None. A length of 1 or more is top speed.

        It replaces any target. A steered walker jumps only when told to, and walks off edges.
        """
        record = self._walker_record
        return check.frozen(record["direction"]) if record["mode"] == STEERED else None

    @direction.setter
    def direction(self, direction: Point | None) -> None:
        way = np.zeros(2) if direction is None else check.point("direction", direction)
        pursuit.stop_chasing(self._scope, "walker", self._index)
        record = self._walker_record
        record["direction"] = way
        record["mode"] = IDLE if direction is None else STEERED

    def beckon(self, point: Point) -> None:
        """Make a point its target, as a pointer does, unless it chases or is steered."""
        point = check.point("point", point)
        chases = pursuit.pursuits_of(self._scope, "walker", self._index, fleeing=False)
        if self.direction is None and not len(chases):
            self.target = point

    def jump(self) -> None:
        """Jump, if it is on the ground or is just about to be."""
        self.jumping = True

    @property
    def jumping(self) -> bool:
        """Whether it is in a jump. Setting it to True is `jump`, for a key of a scene."""
        return bool(self._walker_record["wants_jump"] or self._walker_record["jump"] != NO_JUMP)

    @jumping.setter
    def jumping(self, jumping: bool) -> None:
        self._walker_record["wants_jump"] = check.flag("jumping", jumping)

    @property
    def facing(self) -> float:
        """1 if it faces toward +x when upright, and otherwise -1."""
        record = self._walker_record
        return copysign(1, record["facing"]) * copysign(1, -record["up"][1])

    @property
    def fallen(self) -> bool:
        """Whether it is limp, as when knocked down or held, or is still getting up."""
        return bool(self._walker_record["tone"] < 1)

    @property
    def feet(self) -> Floats:
        """`(n, 2)`: the far foot and the near one of each pair, in the preset's order."""
        legs = self._limbs[self._limbs["is_leg"]]
        return check.frozen(self.positions[legs["joint"]] + legs["offset"])

    @property
    def planted(self) -> Any:
        """`(n,)`: for each of `feet`, whether it is on the ground, which it then moves with."""
        planted = (self._limbs["state"] == PLANTED)[self._limbs["is_leg"]]
        planted.flags.writeable = False
        return planted
