"""The parts of a drawing: where each shows, and the tags in their names, such as `head [bone]`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from pliant._assets import painting
from pliant._assets.svg_document import Chain, Drawing, names_of
from pliant._errors import BadValueError

MASK = 256
"""Pixels along the longer side of a part's mask."""
MOST_PARTS = 256
SOFTNESS = {"soft": 0.08, "stiff": 0.002}
"""For a tag that gives none."""
_TAG = re.compile(r"\[\s*(bone|soft|stiff)\s*(?:[\s:=]\s*([^\]]*?)\s*)?\]", re.IGNORECASE)
_ESCAPE = re.compile(r"_x([0-9A-F]{2})_")


@dataclass(frozen=True)
class Part:
    name: str
    chain: Chain
    is_bone: bool = False
    softness: float | None = None

    def holds(self, other: "Part") -> bool:
        return other.chain[: len(self.chain)] == self.chain != other.chain


def _labels(element: Element) -> list[str]:
    """Illustrator escapes what an id may not hold, and writes a space as an underscore."""
    names = [*filter(None, [element.get("data-name")]), *names_of(element)]
    return [_ESCAPE.sub(lambda found: chr(int(found[1], 16)), name) for name in names]


def _without_tags(label: str) -> str:
    return _TAG.split(label)[0].strip(" _") or _TAG.sub("", label).strip(" _")


def _chains(drawing: Drawing) -> list[Chain]:
    """Of its layers, groups and shapes, each before those within it."""
    ends = (chain[:k] for chain in drawing.shapes for k in range(2, len(chain) + 1))
    return list(dict.fromkeys(ends))


@lru_cache(8)
def tagged_parts(drawing: Drawing) -> list[Part]:
    parts: list[Part] = []
    for chain in _chains(drawing):
        if label := next(filter(_TAG.search, _labels(chain[-1])), None):
            tags = {tag.lower(): value for tag, value in _TAG.findall(label)}
            softness = [_softness(drawing, label, tags[t], t) for t in SOFTNESS if t in tags]
            name = _without_tags(label) or f"part {len(parts) + 1}"
            parts.append(Part(name, chain, "bone" in tags, *softness[:1]))
    if len(parts) > MOST_PARTS:
        raise BadValueError(f"{drawing.subject} has over {MOST_PARTS} tagged parts")
    return parts


def _softness(drawing: Drawing, label: str, value: str, tag: str) -> float:
    try:
        softness = float(value.strip("_").replace(",", ".") or SOFTNESS[tag])
    except ValueError:
        softness = 0
    if not 1e-6 <= softness <= 1:
        raise BadValueError(
            f"{drawing.subject}: the softness in {label!r} must be a number from 0.000001 to 1"
        )
    return softness


def named_chains(drawing: Drawing, argument: str, name: str) -> list[Chain]:
    """A name stands with its tags or without."""
    found = [
        chain
        for chain in _chains(drawing)
        if any(name in (label, _without_tags(label)) for label in _labels(chain[-1]))
    ]
    if not found:
        raise drawing.missing(argument, name)
    return found


@lru_cache(32)
def mask_of(drawing: Drawing, box: Any, chain: Chain, without: Sequence[Chain] = ()) -> Any:
    """The alpha of one part over the drawing's `box`, less some of those within it."""
    corners, hidden = np.reshape(box, (2, 2)), [each[-1] for each in without]
    size = painting.size_of(corners, MASK)
    return painting.paint(drawing, corners, size, chain, filters=False, hidden=hidden)[..., 3]


def back_to_front(drawing: Drawing, parts: list[Part]) -> list[Part]:
    """By the foremost shape that is a part's own, and not that of a part within it."""
    by_chain, depths = {part.chain: part for part in parts}, dict.fromkeys(parts, -1)
    for depth, shape in enumerate(drawing.shapes):
        owners = (by_chain.get(shape[:k]) for k in range(len(shape), 1, -1))
        if owner := next(filter(None, owners), None):
            depths[owner] = depth
    return sorted(parts, key=depths.__getitem__)
