"""Forces from outside: wind, attractors, blasts and the user's own functions."""

from collections.abc import Callable
from inspect import signature
from typing import Any, TypeAlias

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import norm
from pliant._world.handles.columns import LiveColumn
from pliant._world.handles.handle import Handle
from pliant._world.handles.scope import Scope
from pliant._world.objects.particles import set_velocities
from pliant._world.objects.surface import parse_bits

ForceFunction: TypeAlias = Callable[..., Any]
_OFFERED = {"masses": "mass", "bodies": "body"}
"""The columns of the particles that a function may ask for, by the names of its parameters."""


class Field(Handle, table="fields"):
    """Something that accelerates every particle that has a `layer` in its `mask`."""

    mask = LiveColumn[int]("The layers that it acts on, as bits.", parse_bits)


class Wind(Field):
    """Moving air, which drags particles toward its own velocity."""

    velocity = LiveColumn[Floats]("The air's mean velocity.", check.point, "vector")
    drag = LiveColumn[float](
        "How fast things take it on, per second.", check.not_negative, "strength"
    )
    gust = LiveColumn[float]("The gusts' speed, as a share of the wind's.", check.not_negative)
    gust_size = LiveColumn[float](
        "The distance from one gust to the next.", check.above_zero, "size"
    )


class Attractor(Field):
    """Pulls like a planet: by the inverse square outside its radius, and less and less inside."""

    position = LiveColumn[Floats]("Its centre.", check.point, "vector")
    strength = LiveColumn[float]("The acceleration at its radius; negative repels.", check.number)
    radius = LiveColumn[float]("Where the pull is strongest.", check.above_zero, "size")


class Force(Handle, table="forces"):
    """A force of the user's own."""

    _function: ForceFunction


def _asked_for(function: ForceFunction) -> list[str]:
    """One with a default is the function's own affair."""
    try:
        further = list(signature(function).parameters.values())[3:]
    except ValueError:  # it is compiled, and has no signature
        return []
    return [each.name for each in further if each.name in _OFFERED and each.default is each.empty]


def _functions(scope: Scope) -> list[tuple[ForceFunction, list[str]]]:
    functions = [scope.owned_handles[i]._function for i in scope.store["forces"]["id"].tolist()]
    return [(function, _asked_for(function)) for function in functions]


def user_forces(scope: Scope) -> Floats:
    """The sum of the user's functions, half way through the coming step."""
    table, settings = scope.store["particles"], scope.store.settings
    dt, count = float(settings["dt"]), len(table)
    positions = check.frozen(table["position"] + table["velocity"] * (dt / 2))
    velocities, time = check.frozen(table["velocity"]), (int(settings["steps"]) + 0.5) * dt
    total = np.zeros((count, 2))
    for function, asked in scope.derived(_functions):
        name = f"the result of {getattr(function, '__name__', 'the force function')}"
        more = {key: check.read_only(table[_OFFERED[key]].copy()) for key in asked}
        total += check.points(name, function(positions, velocities, time, **more), count)
    return total


def blast(scope: Scope, center: Floats, radius: float, speed: float) -> None:
    def thrown(table: Any) -> tuple[Any, Floats]:
        away = table["position"] - center
        distance = norm(away)
        rows = np.flatnonzero((distance < radius) & (distance > 0))
        gain = speed * (1 - distance[rows] / radius) / distance[rows]
        return rows, table["velocity"][rows] + away[rows] * gain[:, None]

    set_velocities(scope, *thrown(scope.store["particles"]))
    rows, velocities = thrown(liquid := scope.store["liquid_particles"])
    if len(rows):
        liquid["velocity"][rows] = velocities
        scope.store.wake_liquids()
