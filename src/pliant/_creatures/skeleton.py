"""Gives a creature its rows in the store, in the sizes that its preset and its girth ask."""

from dataclasses import fields
from math import pi
from typing import Any

import numpy as np

from pliant._assets.images import Image
from pliant._base import check
from pliant._base.check import Ints
from pliant._base.geometry import Plane, as_plane, as_points
from pliant._creatures.anatomy import RopePreset
from pliant._creatures.base import CreatureBase
from pliant._creatures.body_plan import BodyPlan, body_plan_of
from pliant._creatures.geometry import forwards
from pliant._creatures.streamer import Streamer, hide_parts
from pliant._world.world import World

ROPE_MASS = 0.02
"""Of each of its ropes, as a share of a creature's."""
_LENGTHS = ("full", "radius", "sway", "hip", "rest", "upper", "lower")


def _scaled(columns: dict[str, Any], scale: float) -> dict[str, Any]:
    return {name: value * scale if name in _LENGTHS else value for name, value in columns.items()}


def first_pose(text: str, segments: int, scale: float) -> tuple[Plane, Plane]:
    """The guide and the spine of a creature at rest, with its head at 0, facing +x."""
    plan, spine, _ = body_plan_of(text, segments)
    bones = spine["full"][1:]
    aside = -spine["sway"] * spine["lag"][:, 1] * plan.anatomy.poise
    angles = np.arcsin(np.clip(-np.diff(aside) / bones, -0.85, 0.85))
    limits = 2 * np.arctan(spine["bend"][1:-1])
    for i, limit in enumerate(limits):
        angles[i + 1] = min(max(angles[i + 1], angles[i] - limit), angles[i] + limit)
    steps = bones * spine["tuck"][1:] + 0j, bones * np.exp(1j * angles)
    guide, shown = (-scale * np.append(0, np.cumsum(step)) for step in steps)
    return guide, shown


def initial_heading(world: World, head: complex, spine: Plane) -> float:
    """Toward +x, unless its tail would then lie out of bounds."""
    if world.bounds is None:
        return 0.0
    angles = np.array([0, 1, -1, 2, -2, 3, -3, 4]) * pi / 4
    tails = as_points(head + spine[-1] * np.exp(1j * angles))
    outside = abs(tails - np.clip(tails, world.bounds[:2], world.bounds[2:])).sum(axis=1)
    return float(angles[outside.argmin()])


def add_joints(creature: CreatureBase, places: Plane, **surface: Any) -> Ints:
    """Pins, and the solid links that join them."""
    scope = creature._scope
    rows = creature.world.add_particles(as_points(places), pinned=True, **surface).indices
    links = creature.world.add_links(np.column_stack([rows[:-1], rows[1:]]), solid=True)
    hide_parts(scope, "particles", rows)
    hide_parts(scope, "links", links._rows)
    return rows


def columns_for(
    creature: CreatureBase, pins: Ints, guide: Plane, shown: Plane, opened: Any = 1
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of its vertebrae and of its legs. The feet start in their places."""
    record, owner = creature._creature_record, {"owner": creature._index}
    _, spine, legs = body_plan_of(creature._notes["preset"], len(pins) - 1)
    spine, legs = (_scaled(each, record["scale"]) for each in (spine, legs))
    swelling = spine["radius"] * (record["girth"] - 1)
    spine |= owner | {"guide": as_points(guide), "shown": as_points(shown), "particle": pins}
    spine |= {"bone": spine["full"] * opened, "radius": spine["radius"] * record["girth"]}
    if legs:
        joints = legs["joint"]
        out = as_points(swelling[joints] * np.resize([-1j, 1j], len(joints)))
        legs |= owner | {"hip": legs["hip"] + out, "rest": legs["rest"] + out}
        mark, foot = (
            as_points(line[joints] + as_plane(legs["rest"]) * forwards(line)[joints])
            for line in (guide, shown)
        )
        legs |= {"mark": mark} | dict.fromkeys(("foot", "previous", "start"), foot)
    return spine, legs


def add_rows(creature: CreatureBase, pins: Ints, guide: Plane, shown: Plane) -> None:
    store, (spine, legs) = creature._scope.store, columns_for(creature, pins, guide, shown)
    store.add("vertebrae", len(pins), **spine)
    store["particles"]["radius"][pins] = spine["radius"]
    if legs:
        store.add("legs", len(legs["joint"]), **legs)


def add_ropes(
    creature: CreatureBase,
    plan: BodyPlan,
    pins: Ints,
    mass: float,
    images: dict[str, Image],
    **surface: Any,
) -> None:
    scale, girth = (float(creature._creature_record[each]) for each in ("scale", "girth"))
    for rope in plan.anatomy.ropes:
        preset_rope = {each.name: getattr(rope, each.name) for each in fields(RopePreset)}
        length, (ahead, aside) = rope.length * scale, rope.offset
        radius = length * min(min(rope.width) / 2, 0.4 / rope.segments) if rope.solid else 0
        style = None if rope.image is None else {"image": images[rope.image]}
        for joint in plan.joints(rope):
            for side in (-1, 1) if rope.mirror else (1,):
                made = Streamer(
                    creature.world, creature._scope.handle("particles", pins[joint]), length,
                    preset=preset_rope, offset=(ahead * scale, aside * scale * girth * side),
                    angle=rope.angle * side, jump=check.LARGEST,
                    mass=mass * ROPE_MASS, radius=radius, style=style, **surface,
                )  # fmt: skip
                made._notes["tint"] = [rope.shade, rope.opacity]
