"""Where every particle and follower's part goes, step by step, as CSV or NPZ."""

import csv
import io
import os
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

import numpy as np

from pliant._errors import BadValueError
from pliant._export.playback import Progress, parse_progress, parse_seconds, steps_in
from pliant._world.body import rows_of, scope_of
from pliant._world.files import destination, replacing
from pliant._world.world import World

COLUMNS = ("time", "kind", "index", "name", "x", "y", "vx", "vy", "heading")
MOST_BYTES = 4e9
"""An NPZ is put together in memory."""


def record(
    world: World,
    path: str | os.PathLike[str],
    *,
    seconds: float,
    progress: Progress | None = None,
) -> None:
    """Write the state of a copy of the world now, and after each step of the next `seconds`."""
    file, extension = destination(path, (".csv", ".npz"))
    steps, report = steps_in(world, parse_seconds(world, seconds)), parse_progress(progress)
    names = _names(world, "particles", "body", "bodies")
    part_names = _names(world, "follower_parts", "owner", "followers")
    needed = (steps + 1) * 8 * (1 + 4 * len(names) + 5 * len(part_names))
    if extension == ".npz" and needed > MOST_BYTES:
        advice = "record fewer seconds, or write a .csv"
        raise BadValueError(f"{seconds:g} seconds would take {needed / 1e9:.0f} GB; {advice}")
    with replacing(file) as output:
        states = _states(world.copy(), steps, report)
        if extension == ".csv":
            _write_csv(output, states, names, part_names)
        else:
            _write_npz(output, states, steps + 1, names=names, part_names=part_names)


def _names(world: World, table: str, column: str, owners: str) -> list[str]:
    """As a scene file would refer to each row: its own name, or else like `rope[3]`."""
    scope = scope_of(world)
    ids, names = scope.store[table]["id"], [""] * len(scope.store[table])
    for name, (kind, identity) in scope.store.names.items():
        rows: Any = ()
        if kind == table and isinstance(identity, list):
            rows = np.flatnonzero(np.isin(ids, identity))
        elif kind == owners and isinstance(identity, int):
            rows = rows_of(scope, table, scope.named(name)._row, column, owners)
        for place, row in enumerate(rows):
            names[row] = f"{name}[{place}]"
    notes = scope.store.notes
    return [notes.get(i, {}).get("name", name) for i, name in zip(ids.tolist(), names, strict=True)]


def _states(world: World, steps: int, report: Progress) -> Iterator[dict[str, Any]]:
    parts = scope_of(world).store["follower_parts"]
    for step in range(steps + 1):
        world.step(min(step, 1))
        yield {
            "time": world.time,
            "positions": world.positions,
            "velocities": world.velocities,
            "part_positions": parts["position"],
            "part_velocities": (parts["position"] - parts["previous"]) / world.dt,
            "part_headings": np.arctan2(parts["facing"][:, 1], parts["facing"][:, 0]),
        }
        report(step + 1, steps + 1)


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return "'" + name if name.startswith(tuple("=+-@\t\r")) else name


def _write_csv(
    output: BinaryIO, states: Iterator[dict[str, Any]], names: list[str], part_names: list[str]
) -> None:
    labels = [("particle", index, _as_text(name)) for index, name in enumerate(names)]
    labels += [("part", index, _as_text(name)) for index, name in enumerate(part_names)]
    with io.TextIOWrapper(output, "utf-8", "replace", newline="") as text:
        table = csv.writer(text, lineterminator="\n")
        table.writerow(COLUMNS)
        for state in states:
            particles = np.hstack([state["positions"], state["velocities"]]).tolist()
            parts = np.column_stack(
                [state[f"part_{key}"] for key in ("positions", "velocities", "headings")]
            )
            rows = chain(([*row, ""] for row in particles), parts.tolist())
            time = f"{state['time']:.12g}"
            table.writerows((time, *label, *row) for label, row in zip(labels, rows, strict=True))


def _write_npz(
    output: BinaryIO, states: Iterator[dict[str, Any]], count: int, **labels: list[str]
) -> None:
    arrays: dict[str, Any] = {key: np.array(names, str) for key, names in labels.items()}
    for step, state in enumerate(states):
        for key, value in state.items():
            if not step:
                arrays[key] = np.empty((count, *np.shape(value)))
            arrays[key][step] = value
    np.savez(output, **arrays)
