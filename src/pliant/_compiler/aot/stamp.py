"""What a library was compiled from and for. It carries this inside it, as JSON."""

from collections.abc import Iterable
from typing import Any, get_args

from pliant._compiler.aot.targets import Target
from pliant._compiler.entry_points import HOMES
from pliant._compiler.sources import digest_of, module_digest, sources_digest
from pliant._layout.canvas import Canvas
from pliant._layout.cutting import Cutting
from pliant._layout.drawing import Drawing
from pliant._layout.player import Player
from pliant._layout.queries import Queries
from pliant._layout.rows import Row, dtype_of, fields_of
from pliant._layout.state import State


def _layout_digest() -> str:
    """Of where every field lies in memory, which even a frozen program knows."""
    layouts: dict[type, str] = {}

    def visit(hint: Any) -> None:
        if Row in getattr(hint, "__mro__", ()) and hint not in layouts:
            layouts[hint] = str(dtype_of(hint).descr)
            for field in fields_of(hint).values():
                visit(field)
        for argument in get_args(hint):
            visit(argument)

    visit(State)
    visit(Canvas)
    visit(Queries)
    visit(Cutting)
    visit(Drawing)
    visit(Player)
    return digest_of(map(str.encode, layouts.values()))


def stamp(target: Target, entries: Iterable[str]) -> dict[str, Any]:
    """The stamp of a library compiled now."""
    return {
        "platform": target.platform,
        "cpu": target.cpu,
        "sources": sources_digest(),
        "layout": _layout_digest(),
        "entries": {name: module_digest(HOMES[name]) for name in entries},
    }


def is_current(found: dict[str, Any]) -> bool:
    """Whether a library with this stamp was compiled from this pliant."""
    if sources := sources_digest():
        return bool(found["sources"] == sources)
    return bool(found["layout"] == _layout_digest())


def unedited_entries(found: dict[str, Any]) -> list[str]:
    """Those of a library that would be compiled from the same sources now."""
    digests = {home: module_digest(home) for home in set(HOMES.values())}
    return [name for name, home in HOMES.items() if found["entries"].get(name) == digests[home]]
