"""Writes a page's keys and sliders. Each `plan_` notes its uses, and returns what writes it."""

from collections.abc import Callable
from math import inf
from typing import Any

import numpy as np

from pliant._export.web.properties import Settings, as_vec, choice_columns
from pliant._export.web.tables import PlayerTables
from pliant._layout import player as k
from pliant._scene.actions import Press, shuffle
from pliant._scene.controls import Control
from pliant._scene.key_bindings import Binding, arguments_of
from pliant._world.handles.addresses import find
from pliant._world.objects.particles import Particles
from pliant._world.world import World

SHUFFLES = 16
"""Presses of a key that shuffles, before it repeats."""

Json = dict[str, Any]
EditWriter = Callable[[PlayerTables], Json]
"""It gives the columns of an `Edit`."""


def plan_key(world: World, settings: Settings, binding: Binding) -> Callable[[PlayerTables], Json]:
    planned = [edit for step in binding.steps for edit in _plan_edits(world, settings, *step)]
    release = binding.release and plan_key(world, settings, binding.release)

    def write(tables: PlayerTables) -> Json:
        number = tables.add("keys", values=tables.edits([edit(tables) for edit in planned]))[0]
        key = {"key": binding.key, "label": binding.label, "number": number}
        return key | {"release": release(tables)["number"] if release else None}

    return write


def reel_edit(tables: PlayerTables, rope: Any, winch: Json) -> Json:
    pace = {"speed": inf, "force": inf} | winch
    columns = {"kind": k.REEL, "targets": tables.targets("bodies", [rope._row])}
    return columns | {"a": (pace["length"], pace["speed"]), "b": (pace["force"], 0)}


def _plan_edits(world: World, settings: Settings, action: str, values: Json) -> list[EditWriter]:
    arguments = arguments_of(world, action, values)
    thing, name = arguments.get("thing"), arguments.get("property", "")
    if action == "reel":
        return [lambda tables: reel_edit(tables, thing, arguments)]
    if action == "shuffle":
        return [lambda tables: _shuffle_edit(tables, world, values)]
    if action == "add":
        return [_plan_sum(settings, thing, name, arguments["by"], arguments.get("within"))]
    value = arguments["to"] if action == "set" else getattr(world if thing is None else thing, name)
    if isinstance(thing, Particles) and name == "pinned":
        each = zip(thing, np.broadcast_to(value, len(thing)).tolist(), strict=True)
        return [_plan_set(settings, particle, name, pinned) for particle, pinned in each]
    return [_plan_set(settings, thing, name, value)]


def _plan_set(settings: Settings, thing: Any, name: str, value: Any) -> EditWriter:
    setting = settings.of(thing, name)
    setting.values.append(value)
    return lambda tables: {
        "kind": k.SET,
        "property": setting.number(tables),
        "a": setting.argument(value),
    }


def _plan_sum(settings: Settings, thing: Any, name: str, by: Any, within: Any) -> EditWriter:
    setting, (low, high) = settings.of(thing, name), sorted(within or (-inf, inf))
    setting.sums.append((by, (low, high)))
    columns = {"kind": k.ADD, "a": as_vec(by), "b": (low, high)}
    return lambda tables: columns | {"property": setting.number(tables)}


def _shuffle_edit(tables: PlayerTables, world: World, values: Json) -> Json:
    def press(trial: World, count: int) -> None:
        shuffle(Press(trial, count, world, None), **arguments_of(trial, "shuffle", values))

    columns = choice_columns(tables, world, press, list(range(SHUFFLES)))
    return {"kind": k.CYCLE, "property": tables.add("properties", **columns)[0]}


def plan_slider(
    world: World, settings: Settings, control: Control
) -> Callable[[PlayerTables], Json]:
    setting = settings.of(find(world._scope, control.thing), control.property)
    stops = np.array([control.value_at(i / control.steps) for i in range(control.steps + 1)])
    setting.passed += (stops.round() if isinstance(setting.present, int) else stops).tolist()

    def write(tables: PlayerTables) -> Json:
        low, high = map(as_vec, control.ends)
        tables.add("sliders", property=setting.number(tables), low=low, high=high)
        ends = dict(zip(("low", "high"), control.shown.reshape(2, -1).tolist(), strict=True))
        return {"label": control.label, "steps": control.steps, "moves": setting.has_motion, **ends}

    return write
