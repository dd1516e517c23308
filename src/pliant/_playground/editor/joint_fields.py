"""The inspector's rows for a joint: its motor and keys, its limits and its spring."""

from collections.abc import Iterator
from math import degrees, inf, pi, radians
from typing import Any

import pliant
from pliant._playground.editor.fields import (
    ChoiceField,
    InspectorField,
    SliderField,
    ToggleField,
    attribute,
)
from pliant._playground.editor.things import weight_of

KEYS = {"none": None, "left/right": ("left", "right"), "down/up": ("down", "up"), "9/0": ("9", "0")}


def joint_fields(joint: Any, unit: float) -> Iterator[InspectorField]:
    mass = joint.a.mass
    weight, reach = weight_of(mass, joint.world, unit), 60 * unit
    if not isinstance(joint, pliant.Weld):
        yield from _motor(
            joint, unit, weight if isinstance(joint, pliant.Slider) else weight * reach
        )
        yield from _limits(joint, unit)
        inertia = mass * reach**2 if isinstance(joint, pliant.Hinge) else mass
        stiffest, most = (
            max(4000 * inertia, 2 * joint.stiffness),
            max(60 * inertia, 2 * joint.damping),
        )
        yield SliderField("Spring", *attribute(joint, "stiffness"), 0, stiffest, curve=3)
        yield SliderField("Damping", *attribute(joint, "damping"), 0, most, curve=3)
    ends = weight / 2.5, 1000 * weight
    yield SliderField("Snaps at", *attribute(joint, "break_force"), *ends, endless="never")


def _motor(joint: Any, unit: float, usual: float) -> Iterator[InspectorField]:
    name, fastest = (
        ("thrust", 400 * unit) if isinstance(joint, pliant.Slider) else ("torque", 8 * pi)
    )

    def power(on: bool) -> None:
        setattr(joint, name, inf if on else 0)

    def drive(speed: float) -> None:
        joint.key_speed = speed
        setattr(joint, name, getattr(joint, name) or inf)

    def bind(choice: str) -> None:
        joint.keys = KEYS[choice]
        drive(joint.key_speed or fastest / 4 if joint.keys else 0)

    def bound() -> str | None:
        return next((choice for choice, keys in KEYS.items() if keys == joint.keys), None)

    yield ToggleField("Motor", lambda: getattr(joint, name) > 0, power)
    yield SliderField("Speed", lambda: joint.key_speed, drive, -fastest, fastest)
    yield SliderField(
        name.capitalize(), *attribute(joint, name), usual / 20, usual * 200, endless="any"
    )
    yield ChoiceField("Keys", bound, bind, tuple(KEYS))


def _limits(joint: Any, unit: float) -> Iterator[InspectorField]:
    turns = isinstance(joint, pliant.Hinge)
    shown, stored = (degrees, radians) if turns else (float, float)
    widest = 180 if turns else 400 * unit
    usual = stored(-widest / 4), stored(widest / 4)

    def limit(label: str, end: int) -> SliderField:
        def move(value: float) -> None:
            ends = list(joint.limits or usual)
            ends[end] = stored(value)
            ends[1 - end] = min(ends) if end else max(ends)  # the other gives way
            joint.limits = tuple(ends)

        def get() -> float:
            return shown((joint.limits or usual)[end])

        return SliderField(label, get, move, -widest, widest, whole=turns, unit="°" * turns)

    def switch(on: bool) -> None:
        joint.limits = usual if on else None

    yield ToggleField("Limits", lambda: joint.limits is not None, switch)
    yield limit("From", 0)
    yield limit("To", 1)
