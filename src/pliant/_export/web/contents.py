"""What a page holds of a world: its memory, and what the shell must know to host that."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant._export.frame_source import WorldFrames
from pliant._export.web.block import gather
from pliant._export.web.inputs import Json, plan_key, plan_slider
from pliant._export.web.picture import write_picture
from pliant._export.web.properties import Settings
from pliant._export.web.tables import PlayerTables, UnplayableError
from pliant._export.web.timeline import plan_motions, write_cues
from pliant._layout import player, state
from pliant._layout.driver import CALLED
from pliant._layout.player import Player
from pliant._layout.rows import offset_of
from pliant._scene.controls import Control
from pliant._scene.key_bindings import Binding
from pliant._scene.save_warnings import remove_forces
from pliant._world.world import World
from pliant.draw._projection import View

_CODE: dict[tuple[str, ...], int] = {
    player.HOSTED: offset_of(Player, "code"),
    CALLED: offset_of(Player, "state", "driver", "code"),
}
INTERFACE = {
    "request": offset_of(Player, "request"),
    "end": offset_of(Player, "end"),
    "wantedEnd": offset_of(Player, "wanted_end"),
    "code": {name: at + 8 * i for names, at in _CODE.items() for i, name in enumerate(names)},
    "commands": player.COMMANDS,
    "pointers": player.POINTERS,
    "done": state.DONE,
    "again": player.AGAIN,
    "needsMemory": player.NEEDS_MEMORY,
    "crowded": state.CROWDED,
}
"""Offsets into the block, and the numbers of requests and answers."""


@dataclass(frozen=True)
class Contents:
    memory: bytes
    manifest: Json
    losses: list[str]


def contents_of(
    frames: WorldFrames, view: View, zoom: float, keys: list[Binding], controls: list[Control]
) -> Contents:
    """The frames' world must be a fresh copy, since it is changed."""
    world, tables = frames.world, PlayerTables()
    losses = remove_forces(world) + _own_methods(world)
    settings, store = Settings(world), world._scope.store
    planned = {
        "keys": [(f"the key {key.key!r}", plan_key(world, settings, key)) for key in keys],
        "sliders": [(f"the slider {c.label!r}", plan_slider(world, settings, c)) for c in controls],
    }
    losses += plan_motions(world, settings)(tables) + write_cues(tables, world)
    manifest: Json = {kind: [] for kind in planned}
    for kind, inputs in planned.items():
        for name, write in inputs:
            try:
                manifest[kind].append(write(tables))
            except UnplayableError as error:
                losses.append(f"{name}, which {error}")
    store.settings["accumulator"], store.settings["interpolation_alpha"] = 0, 1
    write_picture(tables, frames, view, zoom)
    tables.record["state"] = store.state
    manifest |= {
        "interface": INTERFACE,
        "canCut": _can_cut(store),
        "follows": bool(world.creatures),
    }
    return Contents(gather(tables.record), manifest, losses)


def _own_methods(world: World) -> list[str]:
    kind, names = type(world), ("step", "advance")
    own = [name for name in names if getattr(kind, name) is not getattr(World, name)]
    return [f"the method {kind.__name__}.{name}" for name in own]


def _can_cut(store: Any) -> bool:
    """A creature's links do not stay broken."""
    links, is_creature = store["links"], np.append(store["bodies"]["steered"], False)
    is_creature[store["walkers"]["body"]] = True
    return bool((~links["broken"] & (links["length"] > 0) & ~is_creature[links["body"]]).any())
