"""Divides a world's rows into groups, each of which will be one table of the scene."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._layout.rows import NONE, refs_of
from pliant._layout.state import ROW_TYPES
from pliant._scene.overrides import STATE_TABLES
from pliant._scene.source import SourceTable
from pliant._store.column_ranges import ADDED_LATER
from pliant._store.store import THINGS
from pliant._world.handles.constructor_args import MAKER
from pliant._world.handles.scope import Scope

_BULK_TABLES = ("particles", "links", "bends", "triangles")
_MOST_SINGLE = 8
"""A longer run of loose things is written as one table, such as `[[particles]]`."""

_OWNER_COLUMNS = {
    "collision_exceptions": ["link", "joint"],
    "liquid_particles": ["liquid"],
    "mounts": ["rope"],
    "mounted_particles": ["mount"],
    "pursuits": ["creature", "follower", "walker"],
}
"""Other rows go with their `owner`, or else their `body`."""


@dataclass(eq=False)
class RowGroup:
    table: str  # of the thing that its call returns
    heads: Ints  # that thing's row, or those of a sequence
    many: bool = False
    name: str | None = None
    source: SourceTable | None = None
    rows: dict[str, Ints] = field(default_factory=dict)
    names: dict[str, tuple[str, Any]] = field(default_factory=dict)  # to a table, and row or rows
    kind: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    state: dict[str, Any] = field(default_factory=dict)

    @property
    def keeps_source(self) -> bool:
        """Whether it is still written as the kind of table that its file had."""
        return self.source is not None and self.source.kind == self.kind


def merged(groups: list[RowGroup]) -> RowGroup:
    """As one group, in this order. They are of one kind, and have rows in the same tables."""
    first = groups[0]
    return RowGroup(
        first.table,
        np.concatenate([group.heads for group in groups]),
        rows={table: np.concatenate([each.rows[table] for each in groups]) for table in first.rows},
        names={name: named for group in groups for name, named in group.names.items()},
        kind=first.kind,
    )


def rows_with(scope: Scope, table: str, ids: Any) -> Ints:
    """The rows that have these ids, or `NONE` for those that are gone."""
    return scope.store[table].find_all(np.array(ids, np.int64, ndmin=1))


class Grouping:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._store = scope, scope.store
        self.groups: list[RowGroup] = []
        self.group_of = {table: np.full(len(scope.store[table]), NONE) for table in STATE_TABLES}
        self._claim_bodies()
        self._claim_joints()
        for table in ADDED_LATER:
            for row in range(len(self._store[table])):
                self._claim(table, [row])
        self._assign_to_owners()
        anchors = np.flatnonzero(self._store["particles"]["anchor"])
        for row in (*anchors, *self._store["carried_pins"]["owner"]):
            self._claim("particles", [row])
        self._claim_loose()
        self._assign_to_owners()
        self._fill_groups()

    def _claim(self, table: str, rows: Any, many: bool = False) -> None:
        rows = np.asarray(rows, np.intp)
        rows = rows[rows != NONE]
        if len(rows) and not np.count_nonzero(self.group_of[table][rows] != NONE):
            self.group_of[table][rows] = len(self.groups)
            self.groups.append(RowGroup(table, rows, many))

    def _claim_bodies(self) -> None:
        """A body that another's call made, such as a creature's tail, goes with that one."""
        groups = self.group_of["bodies"]
        for row, identity in enumerate(self._store["bodies"]["id"].tolist()):
            match self._store.notes.get(identity, {}).get(MAKER):
                case ["bodies", int(maker)] if 0 <= (first := self._row("bodies", maker)) < row:
                    groups[row] = groups[first]
                case _:
                    self._claim("bodies", [row])

    def _row(self, table: str, identity: int) -> int:
        row = self._store[table].find(identity)
        return NONE if row is None else row

    def _claim_joints(self) -> None:
        for row, joint in enumerate(self._store["joints"].rows):
            self._claim("joints", [row])
            for table, column in (("particles", "a"), ("particles", "b"), ("links", "link")):
                if joint[column] != NONE:
                    self.group_of[table][joint[column]] = self.group_of["joints"][row]

    def _assign_to_owners(self) -> None:
        """Each table is declared after that of its owners, so one pass reaches every row."""
        for table, groups in self.group_of.items():
            refs = refs_of(ROW_TYPES[table])
            for column in _OWNER_COLUMNS.get(
                table, [c for c in ("owner", "body") if c in refs][:1]
            ):
                holders = np.append(self.group_of[refs[column].table], NONE)
                groups[:] = np.where(groups == NONE, holders[self._store[table][column]], groups)

    def _claim_loose(self) -> None:
        """Things that were made or named together stay together."""
        for table, ids in self._addresses():
            if table in _BULK_TABLES:
                self._claim(table, rows_with(self._scope, table, ids), isinstance(ids, list))
        for table, groups in self.group_of.items():
            if table not in THINGS or "owner" in refs_of(ROW_TYPES[table]):
                continue
            styles = self._store[table]["style"].tolist()
            for _, rows in groupby(np.flatnonzero(groups == NONE).tolist(), styles.__getitem__):
                run = list(rows)
                if table == "triangles" or (table in _BULK_TABLES and len(run) > _MOST_SINGLE):
                    self._claim(table, run, many=True)
                for row in run if groups[run[0]] == NONE else ():
                    self._claim(table, [row])

    def _source_tables(self) -> list[SourceTable]:
        file = self._scope.source
        return [table for table in file.tables if table.made] if file else []

    def _addresses(self) -> Iterator[Any]:
        yield from (source.made for source in self._source_tables())
        yield from sorted(self._store.names.values(), key=lambda named: isinstance(named[1], int))

    def _fill_groups(self) -> None:
        for table, groups in self.group_of.items():
            order = np.argsort(groups, kind="stable")
            owners, starts = np.unique(groups[order], return_index=True)
            spans = pairwise([*starts.tolist(), len(order)])
            for owner, (start, end) in zip(owners.tolist(), spans, strict=True):
                self.groups[owner].rows[table] = order[start:end]
        for source in self._source_tables():
            group, _, is_head = self._find(*source.made or ())
            if group and is_head:
                group.source = source
        for name, (table, ids) in self._store.names.items():
            group, rows, is_head = self._find(table, ids)
            if group and is_head and group.name is None:
                group.name = name
            if group:
                group.names[name] = table, rows if isinstance(ids, list) else rows[0]

    def _find(self, table: str, ids: Any) -> tuple[RowGroup | None, Ints, bool]:
        rows = rows_with(self._scope, table, ids)
        if not len(rows := rows[rows != NONE]):
            return None, rows, False
        group = self.groups[self.group_of[table][rows[0]]]
        alike = group.table == table and group.many == isinstance(ids, list)
        return group, rows, alike and np.array_equal(group.heads, rows)
