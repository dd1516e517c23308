"""Reads a scene file from end to end."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pliant._scene import text
from pliant._scene.actions import box
from pliant._scene.keys import bind
from pliant._scene.kinds import KINDS
from pliant._scene.mistakes import Mistakes
from pliant._scene.references import Finder, fold
from pliant._scene.scene import SECONDS, Scene
from pliant._scene.schema import attempt
from pliant._scene.tables import Table, check_format, split, toml_lines
from pliant._world import check
from pliant._world.art.sources import relative_to
from pliant._world.handle import Handle
from pliant._world.style import Color, parse_color
from pliant._world.world import World


def about(
    *,
    title: str = "",
    description: str = "",
    view: Any = None,
    background: Color | None = None,
    seconds: float = SECONDS,
) -> dict[str, Any]:
    """The `[scene]` table."""
    return {
        "title": title,
        "description": " ".join(description.split()),
        "view": None if view is None else box("view", view),
        "background": None if background is None else parse_color("background", background),
        "seconds": check.number("seconds", seconds, positive=True),
    }


def read(path: Path, *, revise: Callable[[dict[str, list[Table]]], None] | None = None) -> Scene:
    """`revise` may change the tables, by kind, before anything is made of them."""
    mistakes, suffix = Mistakes(str(path)), path.suffix.lower()
    if suffix not in text.PARSERS:
        raise mistakes.fatal(
            0, "a scene file's name must end in .toml or .json, or a snapshot's in .pliant"
        )
    source = text.read_text(path, mistakes)
    data = text.parse(source, suffix, mistakes)
    lines = toml_lines(source) if suffix == ".toml" else {}
    check_format(data, lines, mistakes)
    by_kind: dict[str, list[Table]] = {kind: [] for kind in ("scene", "world", *KINDS, "key")}
    unknown: list[Table] = []
    for table in split(data, lines, by_kind, mistakes):
        by_kind.get(table.kind, unknown).append(table)
    if revise is not None:
        by_kind["world"] = by_kind["world"] or [Table("world", {}, mistakes)]
        revise(by_kind)

    details = attempt(_only("scene", by_kind, mistakes), about)
    world = attempt(_only("world", by_kind, mistakes), World) or World()
    with relative_to(path.parent):
        finder = _populate(world, [table for kind in KINDS for table in by_kind[kind]], unknown)
        keys = bind(by_kind["key"], finder)
    if mistakes.found:
        raise mistakes.error()
    details["title"] = details["title"] or path.stem
    contents = {kind: len(by_kind[kind]) for kind in KINDS if by_kind[kind]}
    return Scene(name=path.stem, path=path, keys=keys, contents=contents, _start=world, **details)


def _only(kind: str, by_kind: dict[str, list[Table]], mistakes: Mistakes) -> Table:
    first, *others = by_kind[kind] or [Table(kind, {}, mistakes)]
    for table in others:
        table.blame(f"a file has only one [{kind}]")
    return first


def _populate(world: World, tables: list[Table], unknown: list[Table]) -> Finder:
    """Make what can be made. What hangs on a faulty table is passed over, not blamed as well."""
    unmade = {fold(table.name) for table in unknown if table.name}
    finder = Finder(world, unmade, complete=not unknown)
    chases = []
    for table in tables:
        # A quarry may be made later than its hunter, and two may hunt each other.
        hunts = table.kind in ("creature", "follower") and "path" not in table.values
        keys = ["target"] * hunts + ["flee"] * (table.kind == "creature")
        named = {
            key: table.values.pop(key) for key in keys if isinstance(table.values.get(key), str)
        }
        made = attempt(table, KINDS[table.kind], world, finder=finder)
        if named and made is not None:
            chases.append((replace(table, values=named), made))
        if table.faulty:
            unmade.add(fold(table.name or ""))
            finder = Finder(world, unmade, complete=False)
    for table, hunter in chases:
        attempt(table, _give_chase, hunter, finder=finder)
    return finder


def _give_chase(self: Any, target: Handle | None = None, flee: Handle | None = None) -> None:
    if target is not None:
        self.target = target
    if flee is not None:
        self._flee("flee", flee, None)
