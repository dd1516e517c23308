"""Gives a new jelly the regions and the bones that its arguments or its drawing's tags name."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant._assets import parts
from pliant._assets.images import read_image
from pliant._assets.painting import page_of
from pliant._assets.placement import Art, Placement
from pliant._assets.sources import is_format_1
from pliant._assets.svg_document import Chain, Drawing
from pliant._base import check
from pliant._base.check import Floats
from pliant._bodies.regions import Flags, chosen, gives_from_grey, parse_tables, values_at
from pliant._errors import BadValueError, PliantError


@dataclass(frozen=True)
class PlacedArt:
    art: Art
    placement: Placement
    drawing: Drawing | None

    def at(self, pixels: Any, points: Floats) -> Floats:
        return values_at(pixels, self.placement(self.art.corners), points)

    def opacity(self, points: Floats) -> Floats:
        return self.at(self.art.image.pixels[..., 3], points)

    def covers(self, points: Floats, chain: Chain, without: tuple[Chain, ...] = ()) -> Flags:
        return self.at(parts.mask_of(self.drawing, self.art.box, chain, without), points) > 0.25

    def shares(self, covered: Flags, points: Floats) -> Floats:
        """Of what is painted in each triangle."""
        painted = (self.opacity(points) > 0.25) | covered
        return covered.sum(axis=1) / np.maximum(painted.sum(axis=1), 1)  # type: ignore[no-any-return]


@dataclass
class _BonePlan:
    label: str | None
    within: Flags | None = None
    parent: Any = None
    pivot: Any = None
    argument: str = "bones"  # for an error


def rig(
    jelly: Any, regions: Any, bones: Any, placed: PlacedArt | None = None, grey: Any = None
) -> None:
    """The grey picture comes first, then the tags, and the arguments override both."""
    if placed and grey is not None:
        jelly._set_gives(slice(None), _gives(jelly, placed, grey))
    plans = _apply_tags(jelly, placed) if placed else {}
    for name, keys in parse_tables("regions", regions, ("part", "outline", "softness")):
        softness = check.number(f"{name}.softness", keys.get("softness"), 1e-6, 1)
        if (within := _region(jelly, placed, name, keys)) is None:
            raise BadValueError(f"{name} must have a part or an outline")
        jelly._set_gives(within, softness / jelly.softness)
    for name, keys in parse_tables("bones", bones, ("part", "outline", "name", "parent", "pivot")):
        if (label := keys.get("name", keys.get("part"))) is not None:
            check.instance(f"{name}.name", label, str)
        plan = plans.setdefault(label or name, _BonePlan(label))
        if plan.argument != "bones":
            raise BadValueError(f"{name} must not have the name of {plan.argument}")
        if plan.within is None or "outline" in keys:
            plan.within = _region(jelly, placed, name, keys)
        plan.parent, plan.pivot = keys.get("parent", plan.parent), keys.get("pivot")
        plan.argument = name
    _add_bones(jelly, plans)


def _add_bones(jelly: Any, plans: dict[str, _BonePlan]) -> None:
    """Parents first."""
    while plans:
        if not (ready := [key for key, plan in plans.items() if plan.parent not in [*plans]]):
            raise BadValueError(f"bones must not be their own ancestors: {', '.join(plans)}")
        for plan in map(plans.pop, ready):
            try:
                parent = None
                if plan.parent is not None:
                    parent = jelly.bones[check.choice("parent", plan.parent, jelly.bones)]
                jelly._add_bone(plan.within, plan.label, parent, plan.pivot)
            except PliantError as error:
                raise BadValueError(f"{plan.argument}.{error}") from None


def _region(jelly: Any, placed: PlacedArt | None, name: str, keys: dict[str, Any]) -> Flags | None:
    if "part" not in keys:
        return jelly._within(f"{name}.outline", keys["outline"]) if "outline" in keys else None
    if "outline" in keys:
        raise BadValueError(f"{name} must have a part or an outline, and not both")
    if placed is None or placed.drawing is None:
        raise BadValueError(f"{name} must have an outline, since only an SVG drawing has parts")
    part, points = check.instance(f"{name}.part", keys["part"], str), jelly._samples()
    chains = parts.named_chains(placed.drawing, f"{name}.part", part)
    covered = np.any([placed.covers(points, chain) for chain in chains[: parts.MOST_PARTS]], axis=0)
    return chosen(f"{name}.part", placed.shares(covered, points))


def _gives(jelly: Any, placed: PlacedArt, grey: Any) -> Floats:
    """It covers a drawing's page, which is what an export from the artist's program shows."""
    pixels, points, corners = (
        read_image("softness_map", grey)[0],
        jelly._samples(),
        placed.art.corners,
    )
    if placed.drawing:
        corners = page_of(placed.drawing)[1] * ((0, 0), (1, 0), (0, 1))
    rgba = values_at(pixels, placed.placement(corners), points)
    return gives_from_grey(rgba, placed.opacity(points))


def _apply_tags(jelly: Any, placed: PlacedArt) -> dict[str, _BonePlan]:
    """Sets the softness of tagged parts, and returns their bones: one for each name."""
    drawing = placed.drawing
    if drawing is None or is_format_1() or not (tagged := parts.tagged_parts(drawing)):
        return {}
    points = jelly._samples()
    foremost = np.full(points.shape[:2], -1)
    for part in parts.back_to_front(drawing, tagged):
        inner = tuple(other.chain for other in tagged if part.holds(other))
        foremost[placed.covers(points, part.chain, inner)] = tagged.index(part)
    bones: dict[str, _BonePlan] = {}
    for number, part in enumerate(tagged):
        shares = placed.shares(foremost == number, points)
        within = chosen(part.name, shares) if shares.any() else None
        if part.softness and within is not None:
            jelly._set_gives(within, part.softness / jelly.softness)
        if part.is_bone:
            above = [o.name for o in tagged if o.is_bone and o.holds(part) and o.name != part.name]
            plan = bones.setdefault(part.name, _BonePlan(part.name, parent=[None, *above][-1]))
            if within is not None:
                plan.within = within if plan.within is None else plan.within | within
    return bones
