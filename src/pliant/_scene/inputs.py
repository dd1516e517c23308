"""What a world's scene file says of showing it and playing with it, as that applies now."""

from typing import Any

from pliant._scene.controls import Control, control
from pliant._scene.diagnostics import Mistakes
from pliant._scene.key_bindings import Binding, bind, with_motors
from pliant._scene.reading import scene_options
from pliant._scene.references import Resolver
from pliant._scene.scene_tables import SceneTable
from pliant._scene.signatures import try_call
from pliant._scene.source import Source, SourceTable
from pliant._world.world import World

INPUTS = ("key", "control")


def details_of(source: Source | None) -> dict[str, Any]:
    """The values of its `[scene]` table."""
    given = [table.values for table in (source.tables if source else []) if table.kind == "scene"]
    table = SceneTable("scene", given[0] if given else {}, Mistakes(""))
    return try_call(table, scene_options)  # type: ignore[no-any-return]


def loss_of(table: SourceTable, resolver: Resolver) -> str:
    """What to tell the user of one that no longer applies; otherwise nothing."""
    trial = SceneTable(table.kind, table.values, mistakes := Mistakes(""))
    if table.kind == "key":
        bind([trial], resolver)
    else:
        try_call(trial, control, resolver.world, resolver=resolver)
    which = table.values["key" if table.kind == "key" else "property"]
    return f"the {table.kind} {which!r}, whose thing is gone" if mistakes.found else ""


def inputs_of(world: World, losses: list[str]) -> tuple[list[Binding], list[Control]]:
    source, resolver = world._scope.source, Resolver(world)
    kept: dict[str, list[SceneTable]] = {kind: [] for kind in INPUTS}
    for table in source.tables if source else []:
        if table.kind in INPUTS:
            if loss := loss_of(table, resolver):
                losses.append(loss)
            else:
                kept[table.kind].append(SceneTable(table.kind, table.values, Mistakes("")))
    controls = [try_call(table, control, world, resolver=resolver) for table in kept["control"]]
    return with_motors(bind(kept["key"], resolver), world), controls
