"""Reads a scene file from end to end."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pliant._assets.sources import as_format_1, relative_to
from pliant._base import check
from pliant._base.colors import Color, parse_color
from pliant._compiler.loader import collector_paused
from pliant._scene import text
from pliant._scene.build_world import build_world
from pliant._scene.controls import control
from pliant._scene.diagnostics import Mistakes
from pliant._scene.key_bindings import bind
from pliant._scene.kinds import KINDS
from pliant._scene.scene import SECONDS, Scene
from pliant._scene.scene_tables import SceneTable, format_of, split
from pliant._scene.signatures import try_call
from pliant._scene.source import Source, SourceTable
from pliant._scene.source_map import json_lines, toml_lines
from pliant._scene.upgrade import upgrade


def scene_options(
    *,
    title: str = "",
    description: str = "",
    view: Any = None,
    background: Color | None = None,
    seconds: float = SECONDS,
    settle: float = 0,
) -> dict[str, Any]:
    """The `[scene]` table."""
    return {
        "title": title,
        "description": " ".join(description.split()),
        "view": None if view is None else check.box("view", view),
        "background": None if background is None else parse_color("background", background),
        "seconds": check.number("seconds", seconds, positive=True),
        "settle": check.number("settle", settle, 0),
    }


def read(
    path: Path, *, revise: Callable[[dict[str, list[SceneTable]]], None] | None = None
) -> Scene:
    """`revise` may change the tables, by kind, before anything is made of them."""
    mistakes, suffix = Mistakes(str(path)), path.suffix.lower()
    if suffix not in text.PARSERS:
        raise mistakes.fatal(
            0, "a scene file's name must end in .toml or .json, or a snapshot's in .pliant"
        )
    source = text.read_text(path, mistakes)
    data = text.parse(source, suffix, mistakes)
    is_toml = suffix == ".toml"
    lines = toml_lines(source) if is_toml else json_lines(source)
    version = format_of(data, lines, mistakes)
    headings = "scene", "world", *KINDS, "key", "control"
    by_kind: dict[str, list[SceneTable]] = {kind: [] for kind in headings}
    unknown: list[SceneTable] = []
    for table in split(data, lines, by_kind, mistakes):
        upgrade(table, version)
        if table.kind == "slider" and "property" in table.values:
            table.report("this is a sliding joint; for a slider on a web page, write [[control]]")
        else:
            by_kind.get(table.kind, unknown).append(table)
    if revise is not None:
        by_kind["world"] = by_kind["world"] or [SceneTable("world", {}, mistakes)]
        revise(by_kind)

    details = try_call(_only("scene", by_kind, mistakes), scene_options)
    tables = [table for kind in KINDS for table in by_kind[kind]]
    says_format_1 = version == 1 and "format" in data  # as each file that it saved does
    with relative_to(path.parent), as_format_1(says_format_1), collector_paused():
        resolver = build_world(_only("world", by_kind, mistakes), tables, unknown)
        world, keys = resolver.world, bind(by_kind["key"], resolver)
        for table in by_kind["control"]:
            try_call(table, control, world, resolver=resolver)
    if mistakes.found:
        raise mistakes.error()
    sources = [
        SourceTable(table.kind, table.values, table.lines.get("", 0) if is_toml else 0, table.made)
        for tables in by_kind.values()
        for table in tables
    ]
    world._scope.source = Source(path.parent.resolve(), source if is_toml else "", sources)
    details["title"] = details["title"] or path.stem
    contents = {kind: len(by_kind[kind]) for kind in (*KINDS, "control") if by_kind[kind]}
    return Scene(
        name=path.stem, path=path, _bindings=keys, contents=contents, _start=world, **details
    )


def _only(kind: str, by_kind: dict[str, list[SceneTable]], mistakes: Mistakes) -> SceneTable:
    first, *others = by_kind[kind] or [SceneTable(kind, {}, mistakes)]
    for table in others:
        table.report(f"a file has only one [{kind}]")
    return first
