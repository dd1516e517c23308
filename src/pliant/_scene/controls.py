"""The `[[control]]` tables, which name the values that a web page has sliders for."""

from dataclasses import dataclass
from math import floor, log10
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._errors import BadValueError, PliantError
from pliant._world.handles.addresses import checked_address, find
from pliant._world.handles.handle import Handle, Handles
from pliant._world.handles.properties import settable_names
from pliant._world.world import World

MOST_STEPS = 1000
LEAST_STEPS = 40
"""That a slider has when no step is given."""


@dataclass(frozen=True)
class Control:
    thing: list[Any] | None  # an address
    property: str
    label: str
    ends: Floats  # `(2,)`, or `(2, 2)` for points
    shown: Floats  # the same, or the lengths of those points
    steps: int

    def value_at(self, share: float) -> Any:
        return (self.ends[0] * (1.0 - share) + self.ends[1] * share).tolist()

    def set_in(self, world: World, share: float) -> None:
        setattr(find(world._scope, self.thing) or world, self.property, self.value_at(share))


def control(
    world: World,
    *,
    property: str,
    within: tuple[float, float] | tuple[Point, Point],
    thing: Handle | None = None,
    step: float | None = None,
    label: str = "",
) -> Control:
    """A slider on a web page, for a property of a thing or of the world."""
    where, owner = checked_address(world._scope, "thing", thing), world if thing is None else thing
    present = _present_value(owner, property)
    ends = _parse_ends(within, is_point=present.ndim > 0)
    length = float(np.linalg.norm(ends[1] - ends[0]))
    if step is None:
        step = max(_round_step(length), float(present.dtype.kind == "i"))
    steps = floor(length / check.number("step", step, length / MOST_STEPS, length) + 1e-9)
    if abs(steps * step - length) > 1e-9 * length:
        ends[1] = ends[0] + (ends[1] - ends[0]) * (steps * step / length)
    values = ends
    if present.ndim == ends.ndim == 1:
        if not present.any():
            raise BadValueError(f"within must be two points, since {property} has no direction yet")
        values = np.outer(ends, present / np.linalg.norm(present))
    words = f"{getattr(thing, 'name', None) or ''} {property.replace('_', ' ')}".strip()
    made = Control(where, property, label or words[0].upper() + words[1:], values, ends, steps)
    trial = world.copy()
    for share in (0, 1, 1 / steps):
        try:
            made.set_in(trial, share)
        except PliantError as error:
            raise BadValueError(f"within must suit the property: {error}") from None
    return made


def _present_value(owner: Any, name: str) -> Any:
    values = {each: np.asarray(getattr(owner, each), object) for each in settable_names(owner)}
    known = {
        each: np.array(value.tolist())
        for each, value in values.items()
        if value.shape in ((), (2,)) and all(type(one) in (int, float) for one in value.flat)
    }
    if isinstance(owner, Handles):
        raise BadValueError(f"thing must be one thing, and not {len(owner)} {owner._table}")
    if name not in known:
        whose = "the world's, with no thing," if isinstance(owner, World) else "its own"
        hint = check.suggestion(name, known) or f"; {whose} are {', '.join(known)}"
        raise BadValueError(f"property must be a number or a point, which {name!r} is not{hint}")
    return known[name]


def _parse_ends(within: Any, *, is_point: bool) -> Floats:
    if np.shape(within) == (2,):
        ends = np.array(check.numbers("within", within, 2))
    elif is_point and np.shape(within) == (2, 2):
        ends = np.array(check.points("within", within))
    else:
        wanted = "two numbers or two points" if is_point else "two numbers"
        raise BadValueError(f"within must be {wanted}, not {check.show(within)}")
    if np.array_equal(ends[0], ends[1]):
        raise BadValueError(f"within must have two different ends, not {check.show(within)}")
    return ends


def _round_step(length: float) -> float:
    """1, 2 or 5 times a power of ten, if one fits the length a whole number of times."""
    unit = 10.0 ** floor(log10(length / LEAST_STEPS))
    for step in (5 * unit, 2 * unit, unit):
        if length / step >= LEAST_STEPS - 1e-6 and abs(length / step - round(length / step)) < 1e-6:
            return step
    return length / 100
