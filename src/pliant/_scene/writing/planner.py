"""Turns each group of rows into a table of the scene.

A table's `state` is the difference between its rows and those that its call makes. So each call is
made, in the loader's order, in a replica of the world, which ends as the loaded scene will.
"""

from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._errors import BadValueError, PliantError
from pliant._layout.rows import NONE, refs_of
from pliant._layout.state import ROW_TYPES
from pliant._scene import poses
from pliant._scene.kinds import KINDS
from pliant._scene.kinds.kind import batches
from pliant._scene.kinds.selection import Selection, Values
from pliant._scene.overrides import AddedRows
from pliant._scene.references import Resolver
from pliant._scene.signatures import signature_of
from pliant._scene.writing import arguments, present_values
from pliant._scene.writing.diff import Diff
from pliant._scene.writing.paths import PathMover
from pliant._scene.writing.pursuit_keys import PursuitKeys
from pliant._scene.writing.row_groups import Grouping, RowGroup, merged
from pliant._scene.writing.row_map import RowMap
from pliant._scene.writing.styles import StyleEncoder
from pliant._world.handles.handle import Handles
from pliant._world.world import World

_DEFERRABLE = ("collision_exceptions", "pursuits")
"""Nothing refers to these rows, so those that refer to a later table can go in `[[parts]]`."""


class Planner:
    """`groups` are the scene's tables in the order of making, each with its keys and its state."""

    def __init__(self, world: World, paths: PathMover) -> None:
        self._scope, self._paths, self._styles = world._scope, paths, StyleEncoder()
        self.replica = World(**present_values.of_world(world))
        self.resolver, grouping = Resolver(self.replica), Grouping(self._scope)
        self._row_map = RowMap(self._scope, grouping, self.replica._scope)
        self._pursuits = PursuitKeys(self._scope, grouping.groups)
        self.groups: list[RowGroup] = []
        self.losses: list[str] = []
        self._waiting: dict[str, list[RowGroup]] = {kind: [] for kind in KINDS}
        for group in grouping.groups:
            self._queue(group, self._kind_of(group))
        for kind in [kind for kind in KINDS if kind != "parts"]:
            for batch in batches(sorted(self._waiting[kind], key=_file_order), _batch_key):
                for group in () if self._plan_batch(batch) else batch:
                    self._plan(group)
        self._pursuits.add_keys(self.groups, self._row_map, self.resolver)
        self._plan_parts()

    def _select(self, group: RowGroup) -> Selection:
        source_kind = group.source.kind if group.source else ""
        return Selection(self._scope, group.table, group.heads, group.many, group.rows, source_kind)

    def _kind_of(self, group: RowGroup) -> str:
        if group.source and KINDS[group.source.kind].table in ("bodies", "followers"):
            return group.source.kind
        selection = self._select(group)
        for name, kind in KINDS.items():
            if (kind.table, kind.many) == (group.table, group.many) and kind.fits(selection):
                return name
        return "parts"

    def _queue(self, group: RowGroup, kind: str) -> None:
        group.kind = kind
        self._waiting[kind].append(group)

    def _plan(self, group: RowGroup, without: tuple[str, ...] = ()) -> None:
        """If its call fails, it is written as a `[[body]]`, and failing that in `[[parts]]`."""
        added, kind = AddedRows(self.resolver), KINDS[group.kind]
        try:
            values = {k: v for k, v in self._first_values(group).items() if k not in without}
            made = self._make(group, values, added)
            if (state := self._pose_of(group, added)) is not None:
                self._accept(group, values, state, added)
                return
            if (updated := self._updated(group, values, made, added)) != values:
                added.undo()
                self._make(group, updated, added)
            self._add(group, updated, added)
        except PliantError:
            self._row_map.place(group.rows, None)
            added.undo()
            if without != kind.dispensable:
                self._plan(group, kind.dispensable)
            elif group.name or not kind.expired(self._select(group)):
                is_body = kind.is_recorded and group.table == "bodies"
                self._queue(group, "body" if is_body else "parts")

    def _plan_batch(self, groups: list[RowGroup]) -> bool:
        """Make and compare them at once. False, with nothing made, unless all have only moved."""
        kind = KINDS[groups[0].kind]
        if kind.call_many is None or len(groups) == 1:
            return False
        signature, added, whole = signature_of(kind.call), AddedRows(self.resolver), merged(groups)
        state = None
        with suppress(PliantError):
            values = [self._first_values(group) for group in groups]
            kind.call_many(self.replica, [signature.resolved(self.resolver, v) for v in values])
            state = self._pose_of(whole, added)
        if state is None:
            self._row_map.place(whole.rows, None)
            added.undo()
            return False
        particles = self._scope.store["particles"].rows.take(whole.rows["particles"])
        states = poses.separated(state, particles, added)
        for group, keys, own in zip(groups, values, states, strict=True):
            group.values, group.state = keys, own
        added.apply(state)
        self.groups += groups
        return True

    def _first_values(self, group: RowGroup) -> Values:
        """The file's own keys with their references brought up to date, or else new keys."""
        kind, name = KINDS[group.kind], {"name": group.name}
        selection = self._select(group)
        selection.name_of = self._row_map.argument
        if group.source and group.keeps_source and group.source.values:
            references = present_values.references(kind, selection)
            return self._revised(group, self._paths.moved(group.source.values), name | references)
        values = present_values.arguments(kind, selection)
        return self._revised(group, {}, name | values | self._style_key(selection, {}))

    def _updated(self, group: RowGroup, values: Values, made: Any, added: AddedRows) -> Values:
        """Update the keys for which the thing differs from `made`, the result of the call."""
        now = self._select(group)
        heads = made._rows if isinstance(made, Handles) else np.array([made._row])
        then = replace(now, scope=added.scope, heads=heads, owned=added.indices())
        changes = present_values.changes(KINDS[group.kind], now, then)
        if _style(now) != _style(then):
            changes |= self._style_key(now, values)
        return self._revised(group, values, changes) if changes else values

    def _style_key(self, selection: Selection, values: Values) -> Values:
        style = _style(selection)
        if style and isinstance(values.get("path"), str):  # the call supplies the picture
            style = replace(style, image=None, sampling=None)
        return {"style": self._styles.encode(style) or None}

    def _revised(self, group: RowGroup, values: Values, changes: Values) -> Values:
        revised = arguments.revised(KINDS[group.kind].call, self.resolver, values, changes)
        return self._pursuits.without_keys(group, revised)

    def _make(self, group: RowGroup, values: Values, added: AddedRows) -> Any:
        kind, count = KINDS[group.kind], len(group.rows.get("particles", ()))
        resolved = signature_of(kind.call).resolved(self.resolver, values)
        if not (kind.is_recorded and group.table == "bodies"):
            return kind.call(self.replica, **resolved)
        is_piece = "origin" in self._select(group).notes
        if not is_piece and kind.particles(values) in (0, count):
            made = kind.call(self.replica, **resolved)
            if len(added.rows("particles")) == count:
                return made
        raise BadValueError("it was cut, or has gained or lost particles")

    def _add(self, group: RowGroup, values: Values, added: AddedRows) -> None:
        """Find the group's state, and apply it to the replica."""
        self._row_map.place({t: r for t, r in group.rows.items() if t not in _DEFERRABLE}, added)
        rows = {table: self._not_deferred(table, some) for table, some in group.rows.items()}
        rows = {table: some for table, some in rows.items() if len(some)}
        self._row_map.place(rows, added)
        diff = Diff(self._scope, self._row_map, self._styles, added)
        self._accept(group, values, diff.state(group, rows), added)
        self.losses += diff.losses

    def _pose_of(self, group: RowGroup, added: AddedRows) -> Values | None:
        """The state of a body that has at most moved since it was made, so needs no key updated."""
        counts = {table: len(rows) for table, rows in group.rows.items()}
        simple = KINDS[group.kind].is_recorded and counts.keys().isdisjoint(_DEFERRABLE)
        if not simple or counts != added.counts():
            return None
        self._row_map.place(group.rows, added)
        diff = Diff(self._scope, self._row_map, self._styles, added)
        state = diff.state(group, group.rows)
        return state if poses.is_only_pose(state) and not diff.losses else None

    def _accept(self, group: RowGroup, values: Values, state: Values, added: AddedRows) -> None:
        group.values, group.state = values, state
        if state or group.kind == "body":
            added.apply(state)
        self.groups.append(group)

    def _not_deferred(self, table: str, rows: Ints) -> Ints:
        for column, ref in refs_of(ROW_TYPES[table]).items() if table in _DEFERRABLE else ():
            targets = self._scope.store[table][column][rows]
            rows = rows[(targets == NONE) | (self._row_map.rows[ref.table][targets] != NONE)]
        return rows

    def _plan_parts(self) -> None:
        parts, waiting = RowGroup("", np.empty(0, np.intp), kind="parts"), self._waiting["parts"]
        for table, placed in self._row_map.rows.items():
            left = [group.rows[table] for group in waiting if table in group.rows]
            if table in _DEFERRABLE:
                in_keys = self._pursuits.written if table == "pursuits" else []
                left = [np.setdiff1d(np.flatnonzero(placed[:-1] == NONE), in_keys)]
            if sum(map(len, left)):
                parts.rows[table] = np.sort(np.concatenate(left))
        for group in waiting:
            parts.names |= group.names
        if parts.rows:
            self._add(parts, {}, AddedRows(self.resolver))


def _batch_key(group: RowGroup) -> object:
    """Those with rows in other tables, such as links, are kept from spoiling a batch."""
    return KINDS[group.kind].call_many and list(group.rows)


def _style(selection: Selection) -> Any:
    store = selection.scope.store
    return store.styles[store[selection.table]["style"].item(selection.heads[0])]


def _file_order(group: RowGroup) -> tuple[float, int]:
    return group.source.line if group.source and group.keeps_source else inf, int(group.heads[0])
