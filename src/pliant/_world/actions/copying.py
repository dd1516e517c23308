"""Copies things, with whatever joins them to each other, from any world into another."""

from copy import copy, deepcopy
from typing import Any

import numpy as np

from pliant._base import check
from pliant._errors import BadTypeError, BadValueError
from pliant._layout.rows import NONE, refs_of
from pliant._layout.state import ROW_TYPES
from pliant._store.state_hash import with_ids
from pliant._store.store import THINGS, columns_of
from pliant._world.handles.constructor_args import ARGUMENTS, MAKER
from pliant._world.handles.handle import Handle, row_in
from pliant._world.handles.scope import Scope
from pliant._world.objects.particles import Particle

SEPARATE = ("bodies", "particles", "obstacles", "fields", "followers")
"""The tables of things that stand by themselves. The rest go with what they join."""
_NEVER = ("scripts", "forces", "grabs", "liquids", "scenery")
_TRANSIENT = (
    *("touches", "creature_touches", "contact_cache", "manifolds"),
    *("passages", "pending_moves", "pursuits"),
)


def rows_of_wholes(scope: Scope, things: Any) -> dict[str, Any]:
    """A link or a joint stands for what it joins, and a part of a body for the body."""
    if not isinstance(things, list | tuple):
        raise BadTypeError(f"things must be a list, not {check.show(things)}")
    rows: dict[str, list[int]] = {table: [] for table in SEPARATE}
    pending = list(things)
    for thing in pending:
        row_in(scope, "things", thing, Handle)
        whole = (thing.host or thing.body) if isinstance(thing, Particle) else None
        if whole or thing._table in ("links", "joints"):
            pending += [whole] if whole else filter(None, (thing.a, thing.b))
        elif thing._table in rows:
            rows[thing._table].append(thing._row)
        else:
            raise BadValueError(f"things must not hold {thing!r}, which cannot be copied or moved")
    makers = [[thing._table, thing._id] for thing in pending]
    notes, ids = scope.store.notes, scope.store["bodies"]["id"].tolist()
    rows["bodies"] += [k for k, i in enumerate(ids) if notes.get(i, {}).get(MAKER) in makers]
    return {table: np.unique(np.array(some, np.intp)) for table, some in rows.items()}


def add_copies(scope: Scope, things: Any) -> list[Any]:
    if not (isinstance(things, list | tuple) and things):
        raise BadTypeError(f"things must be a list of one or more, not {check.show(things)}")
    source = check.instance("things", things[0], Handle)._scope
    kept, excerpt = rows_of_wholes(source, things), source.world.copy()._scope
    particles, carried = excerpt.store["particles"], excerpt.store["carried_pins"]
    parts = particles["anchor"] | (particles["body"] != NONE)
    kept["particles"] = np.append(kept["particles"], [*np.flatnonzero(parts), *carried["owner"]])
    excerpt.remove_all(
        {
            table: np.setdiff1d(np.arange(len(excerpt.store[table])), kept.get(table, []))
            for table in (*SEPARATE, *_NEVER)
        }
    )
    with scope.all_or_nothing():
        ids = _append(scope, excerpt)
    return [scope.get_handle(thing._table, ids[thing._id]) for thing in things]


def _append(scope: Scope, excerpt: Scope) -> dict[int, int]:
    """Returns the new id for each old one."""
    store, other, firsts = scope.store, excerpt.store, scope.store.counts()
    styles, ids = np.array([store.style_number(style) for style in other.styles]), dict[int, int]()
    for table, row in ROW_TYPES.items():
        if table in _TRANSIENT or not len(other[table]):
            continue
        columns: dict[str, Any] = dict(columns_of(other[table].rows))
        for name, ref in refs_of(row).items():
            columns[name] = np.where(columns[name] == NONE, NONE, columns[name] + firsts[ref.table])
        if table in THINGS:
            columns["style"] = styles[columns["style"]]
        if table == "particles":
            columns |= {"teleported": True, "may_overlap": True, "asleep": False, "island": NONE}
        first = firsts[table]
        store[table].append(len(other[table]), columns)
        if table in THINGS:
            new = int(store.settings["next_id"]) + np.arange(len(other[table]))
            store[table]["id"][first:], store.settings["next_id"] = new, new[-1] + 1
            ids |= dict(zip(other[table]["id"].tolist(), new.tolist(), strict=True))
    for old, identity in ids.items():
        if notes := {key: v for key, v in other.notes.get(old, {}).items() if key != "name"}:
            if '{"thing"' in notes.get(ARGUMENTS, ""):  # they name something in the other world
                del notes[ARGUMENTS]
            store.notes[identity] = with_ids(deepcopy(notes), lambda _, i: ids.get(i, NONE))
        if old in excerpt.owned_handles:
            scope.owned_handles[identity] = handle = copy(excerpt.owned_handles[old])
            handle._bind(scope, identity)
    store.changed()
    return ids
