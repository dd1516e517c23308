"""Saves any world as a scene."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pliant._assets.sources import relative_to
from pliant._base.files import replacing
from pliant._base.libraries import tomlkit
from pliant._compiler.loader import collector_paused
from pliant._errors import BadValueError, PliantError
from pliant._scene import text
from pliant._scene.diagnostics import Mistakes
from pliant._scene.file_format import FORMAT
from pliant._scene.inputs import INPUTS, loss_of
from pliant._scene.limits import MOST_BYTES, check_particles
from pliant._scene.save_warnings import warn, without_forces
from pliant._scene.scene_tables import format_of, split
from pliant._scene.source import SourceTable
from pliant._scene.source_map import toml_lines
from pliant._scene.upgrade import upgrade
from pliant._scene.writing import arguments, present_values, toml_document
from pliant._scene.writing.formatting import json_value
from pliant._scene.writing.paths import PathMover
from pliant._scene.writing.planner import Planner
from pliant._scene.writing.toml_document import SINGLE, Entry
from pliant._world.world import World


def write(world: World, path: Path) -> None:
    world, losses = without_forces(world)
    source = world._scope.source
    try:
        check_particles(len(world._scope.store["particles"]))
        folder = path.parent.resolve()
        with relative_to(folder), collector_paused():
            entries = _entries(
                world, PathMover(source.folder if source else folder, folder), losses
            )
        if path.suffix.lower() == ".json":
            content = _encoded(_as_json(entries))
        else:
            content = _encoded(_as_toml(entries, source.text if source else ""))
    except PliantError as error:
        raise BadValueError(
            f"{str(path)!r} is not written, as it would not load: {error}; try a .pliant snapshot"
        ) from None
    warn(f"{str(path)!r} does not hold", losses)
    with replacing(path) as file:
        file.write(content)


def _encoded(content: str) -> bytes:
    try:
        encoded = content.encode()
    except UnicodeEncodeError as error:
        raise BadValueError(f"{content[error.start]!r} is not a character") from None
    if len(encoded) > MOST_BYTES:
        raise BadValueError(f"it is larger than the limit of {MOST_BYTES >> 20} MB")
    return encoded


def _entries(world: World, paths: PathMover, losses: list[str]) -> list[Entry]:
    planner, source = Planner(world, paths), world._scope.source
    tables: list[SourceTable] = source.tables if source else []
    entries = [Entry(each.kind, each.values, {}, each) for each in tables if each.kind == "scene"]
    old_world = next((each for each in tables if each.kind == "world"), None)
    values = old_world.values if old_world else {}
    values = arguments.revised(World, planner.resolver, values, present_values.of_world(world))
    if values or old_world or world.time:
        entries.append(
            Entry("world", values, {"time": world.time} if world.time else {}, old_world)
        )
    entries += [
        Entry(group.kind, group.values, group.state, group.source) for group in planner.groups
    ]
    for table in (each for each in tables if each.kind in INPUTS):
        values = paths.moved(table.values)
        if loss := loss_of(replace(table, values=values), planner.resolver):
            losses.append(loss)
        else:
            entries.append(Entry(table.kind, values, {}, table))
    losses += planner.losses
    losses += [f"the name {name!r}" for name in world.names if name not in planner.replica]
    return entries


def _data(entry: Entry) -> dict[str, Any]:
    return entry.values | ({"state": entry.state} if entry.state else {})


def _as_json(entries: list[Entry]) -> str:
    data: dict[str, Any] = {"format": FORMAT}
    for entry in entries:
        if entry.kind in SINGLE:
            data[entry.kind] = _data(entry)
        else:
            data.setdefault(entry.kind, []).append(_data(entry))
    return json_value(data, "") + "\n"


def _as_toml(entries: list[Entry], original: str) -> str:
    """A text whose tables cannot be edited where they stand, such as inline ones, is replaced."""
    fresh = toml_document.new_text(entries, original)
    if original:
        with suppress(tomlkit.exceptions.TOMLKitError, ValueError):
            revised = toml_document.revised_text(entries, original)
            if _tables(revised) == _tables(fresh):
                return revised
    return fresh


def _tables(toml: str) -> list[tuple[str, dict[str, Any]]]:
    mistakes = Mistakes("")
    data, lines = text.parse(toml, ".toml", mistakes), toml_lines(toml)
    tables, version = split(data, lines, (), mistakes), format_of(data, lines, mistakes)
    for table in tables:
        upgrade(table, version)
    return [(table.kind, table.values) for table in sorted(tables, key=lambda table: table.kind)]
