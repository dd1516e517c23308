"""Creatures' and streamers' presets, as rows."""

import cmath
from collections.abc import Mapping
from functools import lru_cache
from math import hypot, inf
from typing import Any

import numpy as np

from pliant._base.check import Floats
from pliant._base.colors import rgba_of
from pliant._base.geometry import Plane, as_plane
from pliant._creatures.anatomy import Anatomy, LegPair, Marking, rope_preset_of
from pliant._creatures.body_plan import BodyPlan, body_plan_of
from pliant._creatures.geometry import ribbon, rounded
from pliant._creatures.preset_keys import sample
from pliant._creatures.walker_anatomy import LimbPair, WalkerAnatomy
from pliant._layout.looks import (
    FAN,
    GLOW_PART,
    MOST_ROUNDS,
    RING_PART,
    SOLID_PART,
    STRIPE_PART,
    TOE,
    Part,
)
from pliant._layout.rows import NONE, fields_of
from pliant._store.store import Store
from pliant._world.style import Style
from pliant.draw._looks.styles import material_of
from pliant.draw._looks.tables import LookTables

SHAPES = {"ring": RING_PART, "glow": GLOW_PART, "stripe": STRIPE_PART}
_BLANK = dict.fromkeys(fields_of(Part), 0) | {"places": (0, 0), "form": NONE}


def _skin_of(store: Store, style: int) -> int:
    return style if (own := store.styles[style]) and own.image else 0


def write_creatures(tables: LookTables, store: Store) -> None:
    """Those of one preset are drawn together, in the order made, which growing must not change."""
    groups: dict[Any, list[tuple[int, int]]] = {}
    if len(table := store["creatures"]):
        bodies, joints = (
            store["bodies"].rows[table["body"]],
            np.bincount(store["vertebrae"]["owner"]),
        )
        columns = bodies["id"].tolist(), joints.tolist(), bodies["style"].tolist()
        for row, (identity, count, style) in enumerate(zip(*columns, strict=True)):
            text = store.notes[identity]["preset"]
            anatomy = tables.once((text, count - 1), _add_anatomy, tables, store, text, count - 1)
            groups.setdefault((text, style and _skin_of(store, style)), []).append((row, anatomy))
    rows = [row for group in groups.values() for row in group]
    tables.replace("creature_looks", len(rows), values=rows)


def write_streamers(tables: LookTables, store: Store) -> None:
    groups: dict[Any, list[Any]] = {}
    if len(ropes := store["mounts"]["rope"]):
        sizes = np.bincount(store["particles"]["body"] + 1, minlength=len(store["bodies"]) + 1)
        bodies = store["bodies"].rows[ropes]
        columns = bodies["id"].tolist(), sizes[ropes + 1].tolist(), bodies["style"].tolist()
        for row, (identity, size, style) in enumerate(zip(*columns, strict=True)):
            look = store.notes[identity]["preset"], *store.notes[identity].get("tint", (0, 1))
            fields = tables.once(look, _streamer_fields, tables, *look)
            groups.setdefault((look, _skin_of(store, style), size), []).append((row, *fields))
    rows = [row for group in groups.values() for row in group]
    tables.replace("streamer_looks", len(rows), values=rows)


def _streamer_fields(
    tables: LookTables, text: str, shade: float, opacity: float
) -> tuple[Any, ...]:
    rope = rope_preset_of(text)
    widths, reach = tables.add_rows("numbers", rope.width), max(rope.width) + rope.edge + 2 * FAN
    return widths, rgba_of(rope.color), shade, opacity, rope.edge, reach, rope.locks, rope.flat


def pictures_of(store: Store) -> dict[str, Style]:
    """The sprites of all presets, by digest."""
    worn = (store.styles[number] for number in np.unique(store["sprites"]["style"]))
    return {style.image.digest: style for style in worn if style and style.image}


def _add_anatomy(tables: LookTables, store: Store, text: str, segments: int) -> int:
    plan = body_plan_of(text, segments)[0]
    anatomy, pictures, first, pairs = plan.anatomy, pictures_of(store), 0, []
    parts = [
        common_fields(tables, part, pictures) | marking_fields(tables, plan, part)
        for part in anatomy.parts
    ]
    for pair in anatomy.legs:
        places = first, first + 2 * len(plan.joints(pair))
        first = places[1]
        own = {"rise": pair.rise, "knee": pair.bones[0] / sum(pair.bones), "toes": pair.toes}
        pairs.append(common_fields(tables, pair, pictures) | own | {"places": places})
    spans = (
        tables.add_rows("parts", [tuple(row.values()) for row in rows]) for rows in (parts, pairs)
    )
    row = *spans, rgba_of(anatomy.color), anatomy.opacity, anatomy.edge, _reach_of(anatomy)
    return tables.add_rows("anatomies", [row])[0]


def common_fields(
    tables: LookTables, part: Marking | LegPair | LimbPair, pictures: Mapping[str, Style]
) -> dict[str, Any]:
    return _BLANK | {
        "color": rgba_of(part.color),
        "shade": part.shade,
        "opacity": part.opacity,
        "texture": tables.texture(material_of(pictures[part.image])) if part.image else NONE,
        "widths": tables.add_rows("numbers", part.width),
    }


def marking_fields(
    tables: LookTables, plan: BodyPlan | WalkerAnatomy, part: Marking
) -> dict[str, Any]:
    form, turn = _form_of(part), cmath.rect(1, part.angle)
    same = ("size", "offset", "throb", "flap", "edge", "mirror", "under", "fit")
    return {name: getattr(part, name) for name in same} | {
        "shape": SHAPES.get(part.shape, SOLID_PART),
        "places": tables.add_rows("numbers", _places_of(plan, part)),
        "form": tables.once(part, _add_rounds, tables, part) if len(form) else NONE,
        "bend": abs(np.diff(form, 2)).max(initial=0),
        "turn": (turn.real, turn.imag),
    }


def _add_rounds(tables: LookTables, part: Marking) -> int:
    rings = [rounded(_form_of(part), rounds) for rounds in range(MOST_ROUNDS + 1)]
    if part.shape == "patch" and not part.edge:
        rings = [*map(_without_straight_runs, rings)]
    return tables.add_rows("figures", [tables.add_form(ring) for ring in rings])[0]


def _without_straight_runs(ring: Plane) -> Plane:
    """A doubled corner stays sharp, and smoothing then only strews points along its sides."""
    distinct = ring[ring != np.roll(ring, 1)]
    behind, ahead = distinct - np.roll(distinct, 1), np.roll(distinct, -1) - distinct
    corners = distinct[abs(np.angle(ahead * behind.conj())) > 1e-9]
    return corners if len(corners) > 2 else ring


def _places_of(plan: BodyPlan | WalkerAnatomy, part: Marking) -> Floats:
    if part.shape != "stripe":
        return plan.places(part)[::-1]  # so that each overlaps the one behind
    first, last = plan.place(part.at), plan.place(1 if part.to is None else part.to)
    return np.linspace(first, last, int(abs(last - first)) + 2)


@lru_cache(1024)
def _form_of(part: Marking) -> Plane:
    """Its corners about its own origin, before they are rounded. An ellipse has none."""
    if part.image or part.points is None:
        return np.empty(0, complex)
    form = as_plane(np.multiply(part.points, part.size))
    if part.shape == "line":
        return ribbon(form, sample(part.width, np.linspace(0, 1, len(form))) / 2)
    return form


def _reach_of(anatomy: Anatomy) -> float:
    if any(each.image for each in (*anatomy.parts, *anatomy.legs)):
        return inf
    girth = max(anatomy.width)
    reaches = [girth + anatomy.edge]
    for leg in anatomy.legs:
        thickness = (1 + TOE) * max(leg.width) + anatomy.edge
        reaches.append(hypot(*leg.hip) + sum(leg.bones) + thickness)
    for part in anatomy.parts:
        radius = abs(form).max() if len(form := _form_of(part)) else max(part.size) / 2
        extent = (
            hypot(*part.offset) + radius * (1 + hypot(*part.throb)) + max(part.width) + part.edge
        )
        reaches.append(1.2 * extent * (girth if part.fit else 1) + part.edge)
    return max(reaches)
