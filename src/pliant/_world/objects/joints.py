"""Joints: hinges, welds, sliders and wheel joints."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from math import inf, pi
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints
from pliant._base.geometry import dot, rotated
from pliant._base.keys import parse_key_pair
from pliant._errors import BadValueError
from pliant._layout.rows import NONE
from pliant._layout.tables import HINGE, SLIDER, WELD, WHEEL_JOINT
from pliant._world.handles.columns import Column, LiveColumn
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope
from pliant._world.objects.anchors import host_body
from pliant._world.objects.constraints import shape_angle

parse_strength = partial(check.number, low=0, high=inf, infinite=True)
parse_break_force = partial(check.number, positive=True, infinite=True)


def parse_limits(limits: Any) -> dict[str, float]:
    if limits is None:
        return {"low": -inf, "high": inf}
    if np.shape(np.array(limits, object)) != (2,):
        raise BadValueError(f"limits must be (low, high), not {check.show(limits)}")
    low, high = (check.number("limits", each, infinite=True) for each in limits)
    if low > high or low == inf or high == -inf:
        raise BadValueError(f"limits must be (low, high), but low {low:g} is above high {high:g}")
    return {"low": low, "high": high}


def side_b_angle(scope: Scope, joint: Any) -> float:
    if joint["obstacle"] != NONE:
        return float(scope.store["obstacles"]["angle"][joint["obstacle"]])
    return shape_angle(scope, joint["shape_b"])


def relative_angle(scope: Scope, joint: Any) -> float:
    """Of side a against side b, from their rest shapes."""
    return shape_angle(scope, joint["shape_a"]) - side_b_angle(scope, joint)


def side_b_point(scope: Scope, joint: Any) -> Floats:
    if joint["b"] != NONE:
        return np.array(scope.store["particles"]["position"][joint["b"]])
    if joint["obstacle"] == NONE:
        return np.array(joint["origin"])
    obstacle = scope.store["obstacles"].rows[joint["obstacle"]]
    return obstacle["position"] + rotated(joint["origin"], obstacle["angle"])  # type: ignore[no-any-return]


@contextmanager
def keeping_poses(scope: Scope, shapes: Ints) -> Iterator[None]:
    """The block replaces these shapes. Their joints keep their angles and their axes."""
    table = scope.store["joints"]
    poses = [
        (joint["id"], relative_angle(scope, joint), side_b_angle(scope, joint))
        for joint in table.rows[
            np.isin(table["shape_a"], shapes) | np.isin(table["shape_b"], shapes)
        ]
    ]
    yield
    for identity, angle, angle_b in poses:
        if (row := table.find(identity)) is not None:
            joint = table.rows[row]
            joint["reference"] += relative_angle(scope, joint) - angle
            joint["axis"] = rotated(joint["axis"], angle_b - side_b_angle(scope, joint))


def _release(scope: Scope, rows: Ints) -> None:
    """The sides of these joints may now be found inside each other."""
    joints, members = scope.store["joints"], scope.store["anchor_members"]
    hosts = members["particle"][np.isin(members["owner"], joints["a"][rows])]
    scope.store["particles"]["may_overlap"][hosts] = True
    scope.store.wake(hosts)


class Joint(Handle, table="joints"):
    """Holds a body to another, to an obstacle or to the world."""

    force = Column[Floats]("The force that it put on `a`, as the mean over the last step.")
    break_force = LiveColumn[float]("The force at which it breaks.", parse_break_force)
    broken = Column[bool]("Whether it has broken, and so holds nothing.")

    @classmethod
    def _class_of(cls, scope: Scope, identity: int) -> type[Handle]:
        row = scope.store["joints"].find(identity)
        return cls if row is None else KINDS[scope.store["joints"]["kind"][row]]

    @property
    def _woken(self) -> Any:
        members = self._scope.store["anchor_members"]
        return members["particle"][members["owner"] == self._record["a"]]

    def _side(self, anchor: int) -> Any:
        return self._scope.handle("bodies", host_body(self._scope, anchor))

    @property
    def a(self) -> Any:
        """Its first body."""
        return self._side(self._record["a"])

    @property
    def b(self) -> Any:
        """The other body, an obstacle, or None for the world."""
        record = self._record
        if record["obstacle"] != NONE:
            return self._scope.handle("obstacles", record["obstacle"])
        return None if record["b"] == NONE else self._side(record["b"])

    @property
    def position(self) -> Floats:
        """Where it holds `a`."""
        return check.frozen(self._scope.store["particles"]["position"][self._record["a"]])

    def remove(self) -> None:
        """Remove it. A second call does nothing."""
        if not self.removed:
            _release(self._scope, np.array([self._row]))
        super().remove()


class _Driven(Joint):
    stiffness = LiveColumn[float]("Of its spring, toward where it was made.", check.not_negative)
    damping = LiveColumn[float]("Of its spring.", check.not_negative)
    speed = LiveColumn[float]("How fast its motor moves `a` against `b`.", check.number)

    @property
    def keys(self) -> tuple[str, str] | None:
        """Those of the keyboard that run its motor backward and forward while they are held."""
        keys = self._scope.store.notes.get(self._id, {}).get("keys")
        return (keys[0], keys[1]) if keys else None

    @keys.setter
    def keys(self, keys: tuple[str, str] | None) -> None:
        pair, speed = None if keys is None else parse_key_pair(keys), self.key_speed
        notes = self._scope.store.notes.setdefault(self._id, {})
        if pair or self.keys:
            self.speed = 0 if pair else speed
        notes.update(keys=pair, key_speed=speed)
        if pair is None:
            del notes["keys"], notes["key_speed"]

    @property
    def key_speed(self) -> float:
        """The `speed` that its second key gives it. With no `keys`, it is just its speed."""
        return float(self._scope.store.notes.get(self._id, {}).get("key_speed", self.speed))

    @key_speed.setter
    def key_speed(self, speed: float) -> None:
        if self.keys:
            self._scope.store.notes[self._id]["key_speed"] = check.number("key_speed", speed)
        else:
            self.speed = speed

    @property
    def limits(self) -> tuple[float, float] | None:
        """The `(low, high)` that it cannot pass, or None."""
        low, high = float(self._record["low"]), float(self._record["high"])
        return None if (low, high) == (-inf, inf) else (low, high)

    @limits.setter
    def limits(self, limits: tuple[float, float] | None) -> None:
        record, parsed = self._record, parse_limits(limits)
        if (record["low"], record["high"]) != (parsed["low"], parsed["high"]):
            record["low"], record["high"] = parsed["low"], parsed["high"]
            self._scope.store["particles"]["teleported"][record["a"]] = True


class _Turning(_Driven):
    torque = LiveColumn[float](
        "The most that its motor can give. At 0 it turns freely.", parse_strength, "strength"
    )

    @property
    def angle(self) -> float:
        """How far `a` has turned against `b` since it was made, with whole turns counted."""
        record = self._record
        change = relative_angle(self._scope, record) - record["reference"] - record["angle"]
        return float(record["angle"] + (change + pi) % (2 * pi) - pi)


class _Sliding(_Driven):
    @property
    def axis(self) -> Floats:
        """The direction in which `a` slides. It turns with `b`."""
        return check.frozen(rotated(self._record["axis"], side_b_angle(self._scope, self._record)))

    @property
    def offset(self) -> float:
        """How far `a` has slid along the axis since it was made."""
        return float(dot(self.axis, self.position - side_b_point(self._scope, self._record)))


class Hinge(_Turning):
    """A pivot. Its limits, spring and speed are in radians."""


class Weld(Joint):
    """Holds both place and angle."""


class Slider(_Sliding):
    """Lets a body slide along an axis, without turning."""

    thrust = LiveColumn[float](
        "The most that its motor can give. At 0 it slides freely.", parse_strength, "strength"
    )


class WheelJoint(_Turning, _Sliding):
    """A sprung axle. Its limits and spring are along the axis, and its motor turns the wheel."""


KINDS: dict[int, type[Joint]] = {HINGE: Hinge, WELD: Weld, SLIDER: Slider, WHEEL_JOINT: WheelJoint}
