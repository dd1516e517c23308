"""Gives a creature more segments or fewer. Games do so often, so its rows change in place."""

from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._base.geometry import Plane, as_plane
from pliant._creatures.base import CreatureBase
from pliant._creatures.body_plan import body_plan_of
from pliant._creatures.geometry import unit
from pliant._creatures.skeleton import columns_for
from pliant._store.store import Store, columns_of
from pliant._store.table import Array

NEW_BONE_SHARE = 0.02
"""The share of its length with which a new bone starts."""
_FOOTING = ("foot", "previous", "start", "swing", "planted")


def resize(creature: CreatureBase, segments: int) -> None:
    """New bones open out at the waist. A shorter creature loses the end of its track."""
    store, text, index = creature._scope.store, creature._notes["preset"], creature._index
    (first, end), legs = _run_of(store, "vertebrae", index), _run_of(store, "legs", index)
    old = store["vertebrae"].rows[first:end]
    before, _, old_legs = body_plan_of(text, len(old) - 1)
    after, spine, new_legs = body_plan_of(text, segments)
    gained, joints = segments - before.segments, np.arange(segments + 1)
    new = (joints > before.waist) & (joints <= before.waist + gained)
    source = joints - new.cumsum()
    opened = np.where(new, NEW_BONE_SHARE, (old["bone"] / old["full"])[source])
    bones = spine["full"] * opened * creature._creature_record["scale"]
    guide, shown = (
        _with_lengths(as_plane(old[line]), source, bones) for line in ("guide", "shown")
    )

    pins = old["particle"].astype(np.intp)
    if gained > 0:
        pins = np.concatenate([pins, _add_pins(store, pins, bones[len(old) :])])
    kept = pins[: segments + 1]
    spine, leg_columns = columns_for(creature, kept, guide, shown, opened)
    store["vertebrae"].splice(first, end, len(kept), spine)
    if old_legs or new_legs:
        feet = store["legs"].rows[slice(*legs)].copy()
        store["legs"].splice(*legs, len(new_legs.get("joint", ())), leg_columns)
        fresh = new | (gained < 0) & (joints > after.waist)
        _keep_feet(store["legs"].rows[legs[0] :], new_legs, feet, old_legs, source, fresh)
    store.changed("particles", pins[0])

    points, places = store["particles"], spine["shown"]
    lag = points["previous"][pins[source]] - points["position"][pins[source]]
    points["position"][kept] = points["target"][kept] = places
    points["previous"][kept], points["radius"][kept] = places + lag, spine["radius"]
    mounts = store["mounts"].rows
    for row in (mounts["creature"] == index).nonzero()[0]:
        joint = mounts["joint"][row]
        mounts["joint"][row] = min(joint + gained * (joint > before.waist), segments)
        mounts["joint"][row] = max(mounts["joint"][row], min(joint, after.waist))
        mounts["jumps"][row] = gained < 0
    if gained < 0:
        creature._scope.remove("particles", pins[segments + 1 :])


def _run_of(store: Store, table: str, owner: int) -> tuple[int, int]:
    """The first of a creature's rows, and the one past the last."""
    rows = (store[table]["owner"] == owner).nonzero()[0]
    return (rows.item(0), rows.item(-1) + 1) if len(rows) else (len(store[table]),) * 2


def _add_pins(store: Store, pins: Ints, bones: Any) -> Ints:
    """Copies of the last one, so that they meet things as it does, and the links to them."""
    last = {name: column[pins[-1]] for name, column in columns_of(store["particles"].rows).items()}
    last["mass"] = store["particles"]["mass"][pins].sum() / len(pins)
    rows = store.add("particles", len(bones), **last)
    ends = {"a": np.concatenate([pins[-1:], rows[:-1]]), "b": rows}
    lengths = {"length": bones, "next_length": bones}
    owners = {name: last[name] for name in ("body", "style")}
    store.add("links", len(rows), solid=True, **ends, **lengths, **owners)
    return rows


def _with_lengths(line: Plane, source: Ints, bones: Any) -> Plane:
    """A line whose bones have the given lengths, and the directions of those they come from."""
    steps = unit(line[1:] - line[:-1])[np.maximum(source - 1, 0)] * bones
    steps[0] = line[0]
    return steps.cumsum()  # type: ignore[no-any-return]


def _keep_feet(
    legs: Array,
    plan: dict[str, Any],
    old: Array,
    old_plan: dict[str, Any],
    source: Ints,
    fresh: Any,
) -> None:
    """A leg is known by its joint, and by where its body plan rests its foot."""
    if not (plan and old_plan):
        return
    keys = zip(old_plan["joint"].tolist(), as_plane(old_plan["rest"]).tolist(), strict=True)
    known = {key: row for row, key in enumerate(keys)}
    keys = zip(source[plan["joint"]].tolist(), as_plane(plan["rest"]).tolist(), strict=True)
    rows = np.array([known.get(key, -1) for key in keys])
    same = ((rows >= 0) & ~fresh[plan["joint"]]).nonzero()[0]
    for column in _FOOTING:
        legs[column][same] = old[column][rows[same]]
