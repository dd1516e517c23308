"""Makes the world of a scene's tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pliant._assets.sources import as_format_1
from pliant._errors import PliantError
from pliant._scene import poses
from pliant._scene.diagnostics import FollowOnError
from pliant._scene.kinds import KINDS
from pliant._scene.kinds.kind import batches
from pliant._scene.limits import check_particles, check_size
from pliant._scene.overrides import AddedRows, apply_world_state
from pliant._scene.references import Resolver, fold
from pliant._scene.scene_tables import SceneTable
from pliant._scene.signatures import signature_of, try_call
from pliant._scene.size_estimate import particles_asked_for
from pliant._world.handles.addresses import address
from pliant._world.handles.handle import Handle, Handles
from pliant._world.world import World


def build_world(
    world_table: SceneTable, tables: list[SceneTable], unknown: list[SceneTable]
) -> Resolver:
    """Make what can be made. A table that refers to a failed one is skipped, not reported too."""
    start = world_table.values.pop("state", {})
    world = try_call(world_table, World) or World()
    asked = 0
    for table, count in zip(tables, particles_asked_for(tables), strict=True):
        asked += count
        if count:
            with _within_limits(table):
                check_particles(asked)
    failed = {fold(table.name) for table in unknown if table.name}
    resolver = Resolver(world, failed, complete=not unknown)
    pursuits = []
    for batch in batches(tables, _batch_key):
        for table in () if _make_batch(batch, resolver) else batch:
            deferred = {key: table.values.pop(key) for key in _pursuit_keys(table)}
            made = _make(table, resolver)
            if deferred and not table.has_errors:
                pursuits.append((replace(table, values=deferred), made))
            table.values |= deferred
            with _within_limits(table):
                _check_limits(world)
            if table.has_errors:
                failed.add(fold(table.name or ""))
                resolver = Resolver(world, failed, complete=False)
    # Two creatures may pursue each other, so this waits until all are made.
    for table, pursuer in pursuits:
        try_call(table, _pursue, pursuer, resolver=resolver)
    with _reporting_state(world_table):
        apply_world_state(world, start)  # last, since the timeline refuses times that are past
    return resolver


def _check_limits(world: World) -> None:
    check_particles(len(world._scope.store["particles"]))
    check_size(world._scope.store.counts())


def _batch_key(table: SceneTable) -> str | None:
    if table.has_errors or KINDS[table.kind].call_many is None:
        return None
    return table.kind if poses.is_only_pose(table.values.get("state", {})) else None


def _make_batch(tables: list[SceneTable], resolver: Resolver) -> bool:
    """False, with nothing made, if any has a mistake. Making them one by one then reports it."""
    kind = KINDS[tables[0].kind]
    if kind.call_many is None or len(tables) == 1:
        return False
    signature, added = signature_of(kind.call), AddedRows(resolver)
    states = [table.values.get("state", {}) for table in tables]
    values = [{k: v for k, v in table.values.items() if k != "state"} for table in tables]
    try:
        made = kind.call_many(resolver.world, [signature.resolved(resolver, v) for v in values])
        if any(states):
            added.apply(poses.joined(states, added))
        _check_limits(resolver.world)
    except PliantError:
        added.undo()
        return False
    for table, keys, thing in zip(tables, values, made, strict=True):
        table.values, table.made = keys, address(thing)
    return True


def _pursuit_keys(table: SceneTable) -> list[str]:
    """Those that name a thing. With a `path`, a `target` is for the call itself to refuse."""
    named = [
        key for key in KINDS[table.kind].pursuit_keys if isinstance(table.values.get(key), str)
    ]
    return [key for key in named if key != "target" or "path" not in table.values]


def _pursue(self: Any, target: Handle | None = None, flee: Handle | None = None) -> None:
    if target is not None:
        self.target = target
    if flee is not None:
        self._flee("flee", flee, None)


def _make(table: SceneTable, resolver: Resolver) -> Any:
    state: Any = table.values.pop("state", {} if table.kind == "body" else None)
    added = None if state is None else AddedRows(resolver)
    with as_format_1(table.version == 1 and state is not None):
        made = try_call(table, KINDS[table.kind].call, resolver.world, resolver=resolver)
    table.made = address(made) if isinstance(made, Handle | Handles) else None
    if added and not table.has_errors:
        with _reporting_state(table):
            added.apply(state)
    if added and table.has_errors:
        added.undo()
    return made


@contextmanager
def _reporting_state(table: SceneTable) -> Iterator[None]:
    try:
        yield
    except FollowOnError:
        table.has_errors = True
    except PliantError as error:
        table.report(f"in its state, {error}", "state")


@contextmanager
def _within_limits(table: SceneTable) -> Iterator[None]:
    try:
        yield
    except PliantError as error:
        table.report(str(error))
        raise table.mistakes.error() from None
