"""The part of `World` that joins bodies: hinges, welds, sliders and wheel joints."""

from math import inf, pi
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Point
from pliant._base.geometry import rotated
from pliant._errors import BadTypeError, BadValueError
from pliant._layout.tables import HINGE, SLIDER, WELD, WHEEL_JOINT
from pliant._world.handles.handle import row_in
from pliant._world.handles.scope import Scope
from pliant._world.objects.anchors import add_exceptions_between, add_obstacle_exceptions
from pliant._world.objects.body import Body
from pliant._world.objects.joints import (
    Hinge,
    Slider,
    Weld,
    WheelJoint,
    parse_break_force,
    parse_limits,
    parse_strength,
    relative_angle,
    side_b_angle,
)
from pliant._world.objects.obstacles import Obstacle

SUSPENSION_FREQUENCY, SUSPENSION_DAMPING = 3.0, 0.7
"""In hertz and as a ratio, under half of the chassis."""


def _motor(speed: float | None, name: str, strength: float | None) -> dict[str, float]:
    strength = (0 if speed is None else inf) if strength is None else strength
    return {
        "speed": check.number("speed", 0 if speed is None else speed),
        "strength": parse_strength(name, strength),
    }


def _spring(stiffness: float, damping: float) -> dict[str, float]:
    return {
        "stiffness": check.not_negative("stiffness", stiffness),
        "damping": check.not_negative("damping", damping),
    }


def _check_sides(scope: Scope, a: Any, b: Any) -> None:
    row_in(scope, "a", a, Body)
    if not isinstance(b, Body | Obstacle | None):
        raise BadTypeError(f"b must be a Body, an Obstacle or None, not {check.show(b)}")
    if b is not None:
        row_in(scope, "b", b, type(b))
    if a is b:
        raise BadValueError(f"a joint needs two bodies, but a and b are both {a!r}")


def _add_joint(
    scope: Scope, a: Body, b: Any, at: Point, break_force: float, name: str | None, **columns: Any
) -> Any:
    """A joint with no axis holds its point by a link, or else by a pin."""
    keys = columns.pop("keys", None)
    place, slides = check.point("at", at), "axis" in columns
    _check_sides(scope, a, b)
    columns["break_force"] = parse_break_force("break_force", break_force)
    scope.check_name(name)
    with scope.store.all_or_nothing():
        first = a._anchor(place)
        columns |= {"a": first._row, "shape_a": a._turning_shape()}
        if isinstance(b, Body):
            second = b._anchor(place)
            if not slides:
                link = scope.world.add_link(first, second, length=0, style={"visible": False})
                columns["link"] = link._row
            columns |= {"b": second._row, "shape_b": b._turning_shape()}
        elif not slides:
            first.pinned = True
        if isinstance(b, Obstacle):
            columns |= {"obstacle": b._row, "origin": rotated(place - b.position, -b.angle)}
        elif b is None and slides:
            columns["origin"] = place
        joint = scope.add_one("joints", name, None, **columns)
        record = joint._record
        record["reference"] = relative_angle(scope, record)
        record["axis"] = rotated(record["axis"], -side_b_angle(scope, record))
        if isinstance(b, Obstacle):
            add_obstacle_exceptions(scope, joint._row, a, b)
        elif b is not None and slides:
            add_exceptions_between(scope, columns["a"], columns["b"], 0.0, joint=joint._row)
        if keys is not None:
            joint.keys = keys
        return joint


class JointMethods:
    _scope: Scope

    def add_hinge(
        self,
        a: Body,
        b: Body | Obstacle | None = None,
        *,
        at: Point,
        speed: float | None = None,
        torque: float | None = None,
        limits: tuple[float, float] | None = None,
        keys: tuple[str, str] | None = None,
        stiffness: float = 0,
        damping: float = 0,
        break_force: float = inf,
        name: str | None = None,
    ) -> Hinge:
        """Pivot body `a` at a point of `b`, which is a body, an obstacle or None for the world.

        Given a `speed`, a motor turns `a` against `b` that fast, with at most `torque`. `limits` is
        the `(low, high)` turn from the present pose, and `stiffness` a spring's torque per radian.
        With `keys`, the motor runs backward or forward only while one of those two is held.
        """
        columns = (
            _motor(speed, "torque", torque) | parse_limits(limits) | _spring(stiffness, damping)
        )
        more = {"kind": HINGE, "keys": keys}
        return _add_joint(self._scope, a, b, at, break_force, name, **more, **columns)  # type: ignore[no-any-return]

    def add_weld(
        self,
        a: Body,
        b: Body | Obstacle | None = None,
        *,
        at: Point,
        break_force: float = inf,
        name: str | None = None,
    ) -> Weld:
        """Fix `a` to `b` at a point, in both place and angle."""
        return _add_joint(self._scope, a, b, at, break_force, name, kind=WELD)  # type: ignore[no-any-return]

    def add_slider(
        self,
        a: Body,
        b: Body | Obstacle | None = None,
        *,
        at: Point,
        axis: Point,
        limits: tuple[float, float] | None = None,
        keys: tuple[str, str] | None = None,
        speed: float | None = None,
        thrust: float | None = None,
        stiffness: float = 0,
        damping: float = 0,
        break_force: float = inf,
        name: str | None = None,
    ) -> Slider:
        """Let `a` slide along an axis of `b`, without turning against it.

        Given a `speed`, a motor moves it that fast, with at most `thrust`. `limits` is the
        `(low, high)` offset from the present place, and `stiffness` the force per length toward it.
        """
        columns: dict[str, Any] = {"kind": SLIDER, "axis": check.unit_vector("axis", axis)}
        columns |= (
            _motor(speed, "thrust", thrust) | parse_limits(limits) | _spring(stiffness, damping)
        )
        return _add_joint(self._scope, a, b, at, break_force, name, keys=keys, **columns)  # type: ignore[no-any-return]

    def add_wheel_joint(
        self,
        a: Body,
        b: Body | Obstacle | None = None,
        *,
        at: Point | None = None,
        axis: Point | None = None,
        speed: float | None = None,
        torque: float | None = None,
        limits: tuple[float, float] | None = None,
        keys: tuple[str, str] | None = None,
        stiffness: float | None = None,
        damping: float | None = None,
        break_force: float = inf,
        name: str | None = None,
    ) -> WheelJoint:
        """Mount the wheel `a` on the chassis `b`, by a spring and with a motor like a hinge's.

        It turns about its centre, and slides along gravity, unless you give `at` and `axis`. Unless
        you give `stiffness` and `damping`, two such wheels carry the chassis at 3 hertz.
        """
        _check_sides(self._scope, a, b)
        gravity, load = (
            self._scope.store.settings["gravity"],
            b.mass / 2 if isinstance(b, Body) else a.mass,
        )
        if axis is None:
            axis = gravity if gravity.any() else (0, 1)
        if stiffness is None:
            stiffness = load * (2 * pi * SUSPENSION_FREQUENCY) ** 2
        if damping is None:
            damping = (
                2 * SUSPENSION_DAMPING * np.sqrt(check.not_negative("stiffness", stiffness) * load)
            )
        columns: dict[str, Any] = {"kind": WHEEL_JOINT, "axis": check.unit_vector("axis", axis)}
        columns |= (
            _motor(speed, "torque", torque) | parse_limits(limits) | _spring(stiffness, damping)
        )
        place = a.center if at is None else at
        return _add_joint(self._scope, a, b, place, break_force, name, keys=keys, **columns)  # type: ignore[no-any-return]
