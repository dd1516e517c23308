"""Writes a page's motions and cues."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pliant._errors import PliantError
from pliant._export.web.inputs import Json, reel_edit
from pliant._export.web.properties import Setting, Settings
from pliant._export.web.tables import PlayerTables, UnplayableError
from pliant._layout import driver
from pliant._layout import player as k
from pliant._layout.rows import NONE
from pliant._store.removal import field_of
from pliant._world.actions.grab import Grab
from pliant._world.handles.addresses import find
from pliant._world.handles.handle import Handles
from pliant._world.objects.body import Body
from pliant._world.objects.bones import Bone
from pliant._world.objects.links import Link, Links
from pliant._world.stepping.keyframes import extreme_values
from pliant._world.stepping.timeline import Cue, cues_by_step, particles_of
from pliant._world.stepping.tracks import Tracks
from pliant._world.world import World

SAMPLES = 65
"""Of a motion's range, where its property needs a setter."""
LONGEST_TRIAL = 3600
"""Steps. A later cut is taken to slice, if there is anything that it could."""
_TABLES = {
    driver.GLIDE: "obstacles",
    driver.TURN: "obstacles",
    driver.LENGTH: "links",
    driver.GROWTH: "growths",
    driver.CREATURE_TARGET: "creatures",
    driver.WALKER_TARGET: "walkers",
    driver.FOLLOWER_TARGET: "followers",
}


def plan_motions(world: World, settings: Settings) -> Callable[[PlayerTables], list[str]]:
    """What it returns writes them, and gives what is lost."""
    scope = world._scope
    Tracks(scope)
    tracks, planned = scope.store.work["tracks"].contents, dict[int, Setting]()
    for identity, kind in tracks[["id", "kind"]].tolist():
        notes = scope.store.notes[identity]
        if notes["pins"]:
            continue
        setting = settings.of(find(scope, notes["thing"]), notes["property"])
        setting.has_motion = True
        if kind != driver.BY_HOST:
            continue
        planned[identity] = setting
        setting.values += notes["values"]
        if (reached := extreme_values(notes)).ndim == 1:
            setting.passed += np.linspace(reached.min(), reached.max(), SAMPLES).tolist()

    def write(tables: PlayerTables) -> list[str]:
        losses = []
        for track in tracks:
            motion, number = scope.owned_handles[track["id"]], NONE
            if setting := planned.get(track["id"]):
                try:
                    number = setting.number(tables)
                except UnplayableError as error:
                    losses.append(f"the motion of {motion._notes['property']!r}, which {error}")
            columns = _binding(tables, track, find(scope, motion._notes["thing"]))
            tables.add("bindings", script=tables.target(motion), property=number, **columns)
        return losses

    return write


def _binding(tables: PlayerTables, track: Any, owner: Any) -> Json:
    if track["kind"] in _TABLES:
        return {"owner": tables.targets(_TABLES[track["kind"]], [track["row"]])[0]}
    if track["kind"] not in (driver.NUMBER, driver.POINT) or owner is None:
        return {"owner": NONE, "offset": track["offset"]}
    name = owner._scope.store.notes[track["id"]]["property"]
    stride = field_of(owner._table, getattr(type(owner), name).column)[3]
    offset = track["offset"] - owner._row * stride
    return {"owner": tables.target(owner), "offset": offset, "stride": stride}


def write_cues(tables: PlayerTables, world: World) -> list[str]:
    """Returns what is lost."""
    now = int(world._scope.store.settings["steps"])
    due = sorted((step, cues) for step, cues in cues_by_step(world._scope).items() if step >= now)
    for step, cues in due:
        for cue in cues:
            span = tables.edits(_edits(tables, cue))
            tables.add("cues", id=cue._id, step=step, edits=span, target=tables.target(cue))
    cutting = [step for step, cues in due if any(cue._notes["cut"] for cue in cues)]
    lost = _first_to_slice(world, cutting)
    return [] if lost is None else [f"the slicing of a body by the cut at {lost * world.dt:g} s"]


def _edits(tables: PlayerTables, cue: Cue) -> list[Json]:
    def acting(kind: int, thing: Any) -> Json:
        rows = thing._rows if isinstance(thing, Handles) else [thing._row]
        return {"kind": kind, "targets": tables.targets(thing._table, rows)}

    scope, notes, edits = cue._scope, cue._notes, []
    if notes["cut"]:
        edits.append({"kind": k.SLICE, "a": notes["cut"][0], "b": notes["cut"][1]})
    if isinstance(held := find(scope, notes["release"]), Grab | Link | Links):
        edits.append(acting(k.REMOVE if isinstance(held, Grab) else k.BREAK, held))
    elif held is not None:
        edits.append(acting(k.UNPIN, particles_of(held)))
    if (rope := find(scope, notes.get("reel"))) is not None:
        edits.append(reel_edit(tables, rope, notes["winch"]))
    if (doomed := find(scope, notes["remove"])) is not None:
        if isinstance(doomed, Bone):
            edits.append(acting(k.UNPIN, doomed.particles))
        edits.append(acting(k.REMOVE, doomed))
    return edits


def _first_to_slice(world: World, steps: list[int]) -> int | None:
    """Slicing makes new rows, which nothing else in a step does."""
    if not steps or all(type(body)._slice is Body._slice for body in world.bodies):
        return None
    trial = world.copy()
    settings = trial._scope.store.settings
    last = settings["steps"] + LONGEST_TRIAL
    for step in steps:
        if step > last:
            return step
        try:
            trial.step(step - settings["steps"])
            first_id = int(settings["next_id"])
            trial.step()
        except PliantError:  # the page will stop there too
            return None
        if settings["next_id"] != first_id:
            return step
    return None
