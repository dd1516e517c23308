"""Checks tables that came from outside, since the kernels check nothing."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from pliant._errors import BadValueError
from pliant._layout.creatures import PATROL
from pliant._layout.liquids import WIDEST_EMITTER
from pliant._layout.rows import NONE, refs_of
from pliant._layout.shapes import COLOR_UNIT
from pliant._layout.state import ROW_TYPES
from pliant._layout.tables import BOUNDS
from pliant._store import column_ranges
from pliant._store.store import THINGS, Store, columns_of
from pliant._store.table import Array, blank_row

Check = tuple[str, Any, str]
"""A table or a column, a mask of the rows that fail, and what they must be."""
Label = Callable[[str], str]
"""What an error should call a "table" or a "table.column"."""


def verify(store: Store, label: Label = str) -> None:
    """Raise an error that names the first thing that a kernel or a handle could not cope with."""
    _report(label, _settings(store))
    verify_rows(store, dict.fromkeys(ROW_TYPES, 0), label)
    _report(label, _identities(store))
    _verify_names(store)


def verify_rows(store: Store, firsts: Mapping[str, int], label: Label = str) -> None:
    """The same for each table's rows from a given one on, which must own all their members."""
    rows = {table: store[table].rows[first:] for table, first in firsts.items()}
    for table in (table for table in rows if len(rows[table])):
        _report(label, _numbers(table, columns_of(rows[table]), blank_row(ROW_TYPES[table])))
        _report(label, _references(store, table, rows[table]))
    # These follow references, which are now known to be safe.
    _report(label, _members(store, rows, firsts))
    _report(label, _anchors(store, rows, firsts["particles"]))
    _report(label, _surfaces(store, rows))
    _report(label, _others(store, rows))
    _report(label, _creatures(store, rows))
    _report(label, _walkers(store))
    _report(label, _liquids(store, rows))


def verify_floats(table: str, columns: Mapping[str, Array], label: Label = str) -> None:
    """The same for a few columns of one of `INDEPENDENT_FLOATS`, if all else is known to hold."""
    _report(label, _numbers(table, columns, blank_row(ROW_TYPES[table])))


def _report(label: Label, checks: Iterator[Check]) -> None:
    for what, faulty, wanted in checks:
        if np.count_nonzero(faulty):
            place = f"[{np.argwhere(faulty)[0][0]}]" if np.size(faulty) > 1 else ""
            raise BadValueError(f"{label(what)}{place} must {wanted}")


def _settings(store: Store) -> Iterator[Check]:
    settings = store.state["settings"]
    yield from _numbers("settings", columns_of(settings), np.zeros((), settings.dtype))
    crossed = settings["bounded"] & (settings["low"] >= settings["high"]).any()
    yield "settings.low", crossed, "lie below settings.high"


def _numbers(table: str, columns: Mapping[str, Array], defaults: Array) -> Iterator[Check]:
    for name, column in columns.items():
        if column.dtype.kind == "f" and np.count_nonzero(np.isfinite(column)) < column.size:
            if np.isinf(defaults[name]).any() or (table, name) in column_ranges.MAY_BE_INFINITE:
                yield f"{table}.{name}", np.isnan(column), "be a number"
            else:
                yield f"{table}.{name}", ~np.isfinite(column), "be finite"
    for name, (low, high) in column_ranges.RANGES.get(table, {}).items():
        if name in columns:
            least = "greater than 0" if low == column_ranges.TINY else f"at least {low:g}"
            yield f"{table}.{name}", columns[name] < low, f"be {least}"
            yield f"{table}.{name}", columns[name] > high, f"be at most {high:g}"


def _references(store: Store, table: str, rows: Array) -> Iterator[Check]:
    row = ROW_TYPES[table]
    for name, ref in refs_of(row).items():
        optional = (
            ref.weak or getattr(row, name, 0) == NONE or (table, name) in column_ranges.MAY_BE_NONE
        )
        low = NONE if optional and (table, name) not in column_ranges.NEVER_NONE else 0
        outside = (rows[name] < low) | (rows[name] >= len(store[ref.table]))
        yield f"{table}.{name}", outside, f"be one of the {len(store[ref.table])} {ref.table}"
    if table in THINGS:
        outside = (rows["style"] < 0) | (rows["style"] >= len(store.styles))
        yield f"{table}.style", outside, "be one of the styles"
    for a, b in combinations(column_ranges.DISTINCT.get(table, ""), 2):
        yield f"{table}.{a}", rows[a] == rows[b], f"differ from {b}"


def _members(store: Store, rows: dict[str, Array], firsts: Mapping[str, int]) -> Iterator[Check]:
    for table, members in rows.items():
        ref = refs_of(ROW_TYPES[table]).get("owner")
        if ref is None or table in column_ranges.ADDED_LATER:
            continue
        if not (len(members) or len(rows[ref.table])):
            continue
        owners = members["owner"] - firsts[ref.table]
        yield f"{table}.owner", owners < 0, f"be one of its own {ref.table}"
        counts = np.bincount(owners, minlength=len(rows[ref.table]))
        if table not in THINGS:
            runs = np.count_nonzero(np.diff(owners, prepend=NONE))
            yield table, runs > np.count_nonzero(counts), "lie side by side for each owner"
        least = column_ranges.LEAST_MEMBERS.get(table, 0)
        yield ref.table, counts < least, f"have {least} or more {table}"
        if table == "obstacle_points":
            yield "obstacles", rows["obstacles"]["closed"] & (counts < 3), "have 3 points if closed"
        elif table == "waypoints":
            lost = (rows["followers"]["period"] > 0) & (counts == 0)
            yield "followers", lost, "have waypoints if it has a period"


def _anchors(store: Store, rows: dict[str, Array], first: int) -> Iterator[Check]:
    members, particles = rows["anchor_members"], store["particles"]
    hosted = np.bincount(members["owner"] - first, minlength=len(rows["particles"])) > 0
    yield "particles.anchor", rows["particles"]["anchor"] != hosted, "say whether it has members"
    hosts = members["particle"]
    loose = particles["anchor"][hosts] | (particles["body"][hosts] == NONE)
    yield "anchor_members.particle", loose, "be a particle of a body"


def _surfaces(store: Store, rows: dict[str, Array]) -> Iterator[Check]:
    bodies, members, faces = store["particles"]["body"], rows["outline_members"], rows["faces"]
    foreign = bodies[members["particle"]] != store["outlines"]["body"][members["owner"]]
    yield "outline_members.particle", foreign, "be a particle of its body"
    for corner in "abc":
        yield f"faces.{corner}", bodies[faces[corner]] != faces["body"], "be a particle of its body"


def _others(store: Store, rows: dict[str, Array]) -> Iterator[Check]:
    if len(bends := rows["bends"]):
        yield "bends.low", bends["low"] > bends["high"], "be at most high"
    if len(joints := rows["joints"]):
        yield "joints.low", joints["low"] > joints["high"], "be at most high"
        for end in "ab":
            anchored = np.append(store["particles"]["anchor"], True)[joints[end]]
            yield f"joints.{end}", ~anchored, "be a point of a body"
    if len(triangles := rows["triangles"]):
        (ab_x, ab_y), (ac_x, ac_y) = triangles["ab"].T, triangles["ac"].T
        with np.errstate(all="ignore"):
            flat = ~(ab_x * ac_y > ab_y * ac_x)
        yield "triangles", flat, "have a positive area at rest"
    if len(rows["bones"]):
        parents = store["bones"]["parent"]
        yield "bones.parent", parents >= np.arange(len(parents)), "be an earlier bone"
    periods = rows["followers"]["period"]
    brief = (periods > 0) & (periods < column_ranges.LEAST_PERIOD)
    yield "followers.period", brief, f"be 0, or at least {column_ranges.LEAST_PERIOD:g}"
    if len(parts := rows["follower_parts"]):
        owners = np.append(store["follower_parts"]["owner"], NONE)[parts["leader"]]
        foreign = (parts["leader"] != NONE) & (owners != parts["owner"])
        yield "follower_parts.leader", foreign, "be a part of the same follower"


def _creatures(store: Store, rows: dict[str, Array]) -> Iterator[Check]:
    creatures, mounts, pursuits = store["creatures"], rows["mounts"], rows["pursuits"]
    if not len(creatures) + len(mounts) + len(pursuits) + rows["bodies"]["steered"].sum():
        return
    joints, route = (
        np.bincount(store[table]["owner"], minlength=len(creatures))
        for table in ("vertebrae", "route_points")
    )
    steered = np.flatnonzero(store["bodies"]["steered"])
    yield "creatures.body", not np.array_equal(steered, creatures["body"]), "be the steered bodies"
    owners = store["particles"]["body"][store["vertebrae"]["particle"]]
    foreign = owners != creatures["body"][store["vertebrae"]["owner"]]
    yield "vertebrae.particle", foreign, "be a particle of its creature"
    lost = (creatures["mode"] == PATROL) & (creatures["waypoint"] >= route)
    yield "creatures.waypoint", lost, "be a point of its route"
    yield "legs.joint", rows["legs"]["joint"] >= joints[rows["legs"]["owner"]], "be on the spine"
    yield (
        "mounts.joint",
        mounts["joint"] >= np.append(joints, 1)[mounts["creature"]],
        "be on a spine",
    )
    yield "mounts.rope", np.diff(store["mounts"]["rope"]) <= 0, "be greater than the one before"
    idle = (pursuits["creature"] == NONE) & (pursuits["follower"] == NONE)
    yield "pursuits", idle & (pursuits["walker"] == NONE), "have a creature, a follower or a walker"
    yield (
        "pursuits.fear",
        (pursuits["creature"] == NONE) & (pursuits["fear"] > 0),
        "be a creature's",
    )


def _walkers(store: Store) -> Iterator[Check]:
    walkers, joints, limbs = (store[table] for table in ("walkers", "walker_joints", "limbs"))
    if not len(walkers):
        return
    yield "walkers.body", np.diff(walkers["body"]) <= 0, "be greater than the one before"
    for name, table in (("walker_joints", joints), ("limbs", limbs)):
        yield f"{name}.owner", np.diff(table["owner"]) < 0, "be no less than the one before"
    foreign = store["particles"]["body"][joints["particle"]] != walkers["body"][joints["owner"]]
    yield "walker_joints.particle", foreign, "be a particle of its walker"
    apart = (np.diff(joints["owner"]) == 0) & (np.diff(joints["particle"]) != 1)
    yield "walker_joints.particle", apart, "follow the one before"
    counts = np.bincount(joints["owner"], minlength=len(walkers))
    yield "limbs.joint", limbs["joint"] >= counts[limbs["owner"]], "be on the spine"
    legs = np.bincount(limbs["owner"][limbs["is_leg"]], minlength=len(walkers))
    yield "walkers", legs == 0, "have legs"
    hips = (np.cumsum(counts) - counts)[limbs["owner"]] + limbs["joint"]
    has_legs = np.isin(np.arange(len(joints)), hips[limbs["is_leg"]])
    yield "walker_joints.has_legs", joints["has_legs"] != has_legs, "agree with the limbs"


def _liquids(store: Store, rows: dict[str, Array]) -> Iterator[Check]:
    if not len(spacings := store["liquids"]["spacing"]):
        return
    yield "liquids.spacing", spacings != spacings[0], "be the same for all of a world's liquids"
    wide = rows["emitters"]["width"] > WIDEST_EMITTER * spacings[0]
    yield "emitters.width", wide, f"be at most {WIDEST_EMITTER} spacings"
    for table in ("liquids", "liquid_particles", "emitters"):
        channels = rows[table]["color"].clip(0)[:, None] >> np.arange(0, 64, 16) & 0xFFFF
        yield f"{table}.color", (channels > 255 * COLOR_UNIT).any(axis=1), "be a colour"


def _identities(store: Store) -> Iterator[Check]:
    for table in THINGS:
        ids = store[table]["id"]
        yield f"{table}.id", (ids < 0) | (ids >= store.settings["next_id"]), "be below next_id"
        yield f"{table}.id", np.diff(ids, prepend=NONE) <= 0, "be greater than the one before"
    ids = np.concatenate([store[table]["id"] for table in THINGS])
    yield "ids", len(np.unique(ids)) < len(ids), "all differ"
    yield "notes", ~np.isin(list(store.notes), ids), "be about something in the world"
    for table, name in sorted(column_ranges.ID_COLUMNS):
        column = store[table][name]
        outside = (column < BOUNDS) | (column >= store.settings["next_id"])
        yield f"{table}.{name}", outside, "be an id"


def _verify_names(store: Store) -> None:
    for name, (table, ids) in store.names.items():
        if not name or table not in THINGS:
            raise BadValueError(f"the name {name!r} must stand for things of a known kind")
        if isinstance(ids, int) and (
            store[table].find(ids) is None or store.notes.get(ids, {}).get("name") != name
        ):
            raise BadValueError(f"the name {name!r} must stand for something that has it")
    for identity, notes in store.notes.items():
        name = notes.get("name", "")
        if "name" in notes and not (
            isinstance(name, str) and store.names.get(name, ("", NONE))[1] == identity
        ):
            raise BadValueError(f"the name {name!r} must be among the world's names")
