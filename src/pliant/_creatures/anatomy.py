"""A preset's dataclasses. Lengths are shares of a creature's size; +x is toward its head."""

# ruff: noqa: RUF009  (each of these calls makes a dataclass field)

import json
import tomllib
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass
from functools import cache, lru_cache, partial
from math import inf, pi
from pathlib import Path
from typing import Any

from pliant._assets.images import Image
from pliant._assets.loading import parse_image
from pliant._base import check
from pliant._base.colors import Color
from pliant._creatures import preset_keys as f
from pliant._errors import BadTypeError, BadValueError

MOST_SEGMENTS = 10_000
Pair = tuple[float, float]
Series = tuple[float, ...]


def parse_corners(name: str, value: Any) -> tuple[Pair, ...]:
    points = check.points(name, value)
    if len(points) < 2:
        raise BadValueError(f"{name} must have at least two points, not {len(points)}")
    return tuple(map(tuple, points.tolist()))


def parse_bones(name: str, value: Any) -> Series:
    return f.parse_series(name, check.vector(name, value, 2, "two lengths"), positive=True)


def _extent(name: str, value: Any) -> Series:
    return tuple(check.numbers(name, value, 2, positive=True) * check.frozen((1, 1)))


@dataclass(frozen=True, kw_only=True)
class Attachment:
    """Something at a share of the way from the head to the tail, or repeated as far as `to`."""

    at: float = f.number(0.0, high=1)
    to: float | None = f.number(None, high=1)
    every: float = f.number(1.0, low=0.1)  # segments
    color: Color | None = f.color()
    shade: float = f.number(0.0, -1, 1)  # darker or lighter than its colour, or the creature's
    opacity: float = f.number(1.0, high=1)
    image: str | None = f.key(partial(check.instance, kind=str), None)  # its digest


@dataclass(frozen=True, kw_only=True)
class LegPair(Attachment):
    bones: Series = f.key(parse_bones)
    foot: Pair = f.pair()
    hip: Pair = f.pair((0.0, 0.0))
    knee: str = f.choice("forward", "back")
    width: Series = f.series((0.03, 0.02))
    rise: float = f.number(0.0, high=1)  # the share of its bend that is drawn foreshortened
    toes: int = f.count(0, 0, 9)


@dataclass(frozen=True, kw_only=True)
class Marking(Attachment):
    shape: str = f.choice("ellipse", "ring", "glow", "patch", "line", "stripe")
    points: tuple[Pair, ...] | None = f.key(parse_corners, None)
    size: Series = f.key(_extent, (1.0, 1.0))
    offset: Pair = f.pair((0.0, 0.0))
    angle: float = f.number(0.0, -inf)
    width: Series = f.series((0.01,))  # of a line or a ring
    edge: float = f.number(0.0)
    mirror: bool = f.flag()
    under: bool = f.flag()
    fit: bool = f.flag()  # its lengths are shares of the body's width there
    flap: float = f.number(0.0, -pi, pi)
    throb: Pair = f.pair((0.0, 0.0))


@dataclass(frozen=True, kw_only=True)
class RopePreset:
    """The look and motion of a streamer. Its widths are shares of its length."""

    segments: int = f.count(10, 1, MOST_SEGMENTS)
    width: Series = f.series((0.08, 0.01))
    posture: float = f.number(0.0)
    drag: float = f.number(4.0)
    weight: float = f.number(1.0)
    flutter: float = f.number(0.0)
    locks: int = f.count(1, 1, 32)
    flat: bool = f.flag()
    edge: float = f.number(0.0)
    color: Color | None = f.color()


@dataclass(frozen=True, kw_only=True)
class AttachedRope(Attachment, RopePreset):
    length: float = f.positive()
    offset: Pair = f.pair((0.0, 0.0))
    angle: float = f.number(pi, -inf)
    weight: float = f.number(0.0)
    mirror: bool = f.flag()
    solid: bool = f.flag()


@dataclass(frozen=True, kw_only=True)
class Anatomy:
    size: float = f.positive(150.0)
    segments: int = f.count(12, 1, MOST_SEGMENTS)
    bones: Series = f.series((1.0,), positive=True)
    width: Series = f.series((0.12, 0.12, 0.02), positive=True)
    bend: Series = f.series((0.5,))
    waist: float = f.number(0.5, high=1)
    speed: float = f.number(1.0)
    turn_rate: float = f.positive(4.0)
    turn_radius: float = f.positive(0.2)
    agility: float = f.positive(6.0)
    grip: float = f.number(0.7, high=1)
    pauses: float = f.number(0.0, high=1)
    spacing: float = f.number(0.8)
    sway: Series = f.series((0.0,))
    waves: float = f.number(1.0)
    poise: float = f.number(0.0, high=1)
    stride: float = f.positive(0.8)
    beat: float = f.number(0.0)
    pulse: float = f.number(0.0, high=1)
    gait: str = f.choice("trot", "tripod", "wave")
    duty: float | None = f.number(None, 0.1, 0.9)
    color: Color | None = f.color()
    opacity: float = f.number(1.0, high=1)
    edge: float = f.number(0.008)
    legs: tuple[LegPair, ...] = f.tables(LegPair)
    parts: tuple[Marking, ...] = f.tables(Marking)
    ropes: tuple[AttachedRope, ...] = f.tables(AttachedRope)

    def __post_init__(self) -> None:
        for i, leg in enumerate(self.legs):
            span, (upper, lower) = abs(complex(*leg.foot) - complex(*leg.hip)), leg.bones
            if not abs(upper - lower) < span < upper + lower:
                raise BadValueError(
                    f"preset.legs[{i}].foot is {span:g} from the hip, "
                    f"which bones of {upper:g} and {lower:g} cannot reach with a bent knee"
                )
        for i, part in enumerate(self.parts):
            if part.shape in ("patch", "line") and part.points is None and part.image is None:
                raise BadValueError(f"preset.parts[{i}].points is missing; a {part.shape} has them")


@cache
def _built_in() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))


def presets(family: str) -> dict[str, dict[str, Any]]:
    return deepcopy(_built_in()[family])  # type: ignore[no-any-return]


def take_images(preset: Any) -> tuple[Any, dict[str, Image]]:
    """The preset with a digest in place of each picture, and the pictures by digest."""
    if not isinstance(preset, Mapping):
        return preset, {}
    table, images = f.plain_keys("preset", preset), {}
    for family in ("legs", "arms", "parts", "ropes"):
        items = [table[family]] if isinstance(table.get(family), Mapping) else table.get(family)
        if isinstance(items, list | tuple):
            names = [f"preset.{family}[{i}]" for i in range(len(items))]
            table[family] = list(map(f.plain_keys, names, items))
            for name, item in zip(names, table[family], strict=True):
                if "image" in item:
                    image = parse_image(f"{name}.image", item["image"])
                    item["image"], images[image.digest] = image.digest, image
                    size = item.get("size", 1.0)
                    if family == "parts" and isinstance(size, int | float):
                        item["size"] = size, size * image.pixels.shape[0] / image.pixels.shape[1]
    return table, images


def text_of(family: str, preset: Any, kind: type = Anatomy) -> str:
    """A preset, checked, as the JSON that the store keeps. A table may change a `base` preset."""
    known = _built_in()[family]
    if isinstance(preset, str):
        return _built_in_text(family, f.word("preset", preset, known), kind)
    if not isinstance(preset, Mapping):
        raise BadTypeError(f"preset must be a name or a table of keys, not {check.show(preset)}")
    table = f.plain_keys("preset", preset)
    base = known[f.word("preset.base", table.pop("base"), known)] if "base" in table else {}
    return json.dumps(asdict(f.read(kind, "preset", base | table)))


@cache
def _built_in_text(family: str, name: str, kind: type) -> str:
    return text_of(family, {"base": name}, kind)


def table_of(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise BadValueError(f"preset must be JSON, not {check.show(text)}") from None


@lru_cache(256)
def anatomy_of(text: str) -> Anatomy:
    return f.read(Anatomy, "preset", table_of(text))


@lru_cache(256)
def rope_preset_of(text: str) -> RopePreset:
    return f.read(RopePreset, "preset", table_of(text))
