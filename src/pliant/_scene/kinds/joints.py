"""The kinds that make joints."""

from collections.abc import Callable
from typing import Any

from pliant._scene.kinds.kind import Kind
from pliant._scene.kinds.selection import Selection, Values
from pliant._world.objects.joints import Hinge, Slider, Weld, WheelJoint
from pliant._world.world import World


def _read(selection: Selection) -> Values:
    """The writer drops the keys that a call lacks."""
    joint, limits = selection.thing, getattr(selection.thing, "limits", None)
    sides = {"a": joint.a} | ({} if joint.b is None else {"b": joint.b})
    motor = selection.columns("speed", torque="strength", thrust="strength")
    motor["speed"], keys = getattr(joint, "key_speed", 0), getattr(joint, "keys", None)
    return {
        "keys": keys and list(keys),
        **{key: selection.reference(side._table, side._row) for key, side in sides.items()},
        "at": joint.position.tolist(),
        "axis": joint.axis.tolist() if hasattr(joint, "axis") else None,
        "limits": limits and list(limits),
        **(motor if any(motor.values()) else dict.fromkeys(motor)),
        **selection.columns("stiffness", "damping", "break_force"),
    }


def _joint(call: Callable[..., Any], cls: type) -> Kind:
    return Kind(call, "joints", _read, fits=lambda selection: selection.is_a(cls))


HINGE = _joint(World.add_hinge, Hinge)
WELD = _joint(World.add_weld, Weld)
SLIDER = _joint(World.add_slider, Slider)
WHEEL_JOINT = _joint(World.add_wheel_joint, WheelJoint)
