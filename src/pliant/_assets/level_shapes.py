"""Each shape of a drawing, checked against a picture of that shape alone."""

from dataclasses import dataclass, field, replace
from math import ceil
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from pliant._assets import painting
from pliant._assets.backgrounds import dilated
from pliant._assets.contours import contours, solid_pixels
from pliant._assets.crossings import is_tangled
from pliant._assets.drawings import PICTURE, art_of
from pliant._assets.images import Rgba
from pliant._assets.placement import Art
from pliant._assets.sources import is_format_1
from pliant._assets.svg_document import Chain, Drawing, key_of, names_of
from pliant._assets.svg_outlines import Outline
from pliant._assets.svg_plain import plain_fill
from pliant._base import check
from pliant._base.check import Floats
from pliant._base.colors import Color
from pliant._errors import BadValueError

if TYPE_CHECKING:
    from shapely import Polygon

PROOF = 64, 512
"""The fewest and the most pixels along the picture that an outline is checked against."""
THICKNESS = 6
"""Pixels across a shape in that picture, on average, if those limits allow."""
MISMATCH = 0.1
"""The share of its area by which an outline may differ, at a stroke's ends and corners."""
UNEVEN = 0.005
"""The share of its pixels that may differ in a shape of one colour, as where paths meet."""
DETAIL = 2
"""Pixels, in a picture that a shape wears, for each of the drawing's."""
WORN = 128, PICTURE
"""The fewest and the most pixels along that picture."""
MOST_ISLANDS = 500
"""Of one shape that is traced."""


@dataclass(frozen=True)
class LevelShape:
    name: str | None
    description: str
    outline: Outline | None = None  # if the picture agrees with it
    traced: "list[Polygon]" = field(default_factory=list)  # or else these
    color: Color | None = None
    art: Art | None = None  # if it is not of one colour
    faults: list[str] = field(default_factory=list)

    @property
    def shows(self) -> bool:
        return bool(self.outline or self.traced)


_known: WeakKeyDictionary[Drawing, dict[Chain, LevelShape]] = WeakKeyDictionary()


def level_shapes(drawing: Drawing, group: str | None) -> list[LevelShape]:
    """From back to front: all of them, or those of the layer, group or shape with that name."""
    chains = drawing.shapes
    if group is not None:
        check.instance("group", group, str)
        chains = [chain for chain in chains if group in names_of(*chain[1:])]
    if is_format_1() and drawing.outlines:
        shapes = _as_format_1(drawing, chains, group)
    else:
        only_pictures = all(chain[-1].tag == "image" for chain in chains)
        shapes = [
            _shape(drawing, chain)
            if only_pictures or chain[-1].tag != "image"
            else _left_out(drawing, chain, "it is a picture; give it as the group to make it solid")
            for chain in chains
        ]
    if not any(shape.shows for shape in shapes):
        raise drawing.blank() if group is None else drawing.missing("group", group)
    return shapes


def _as_format_1(drawing: Drawing, chains: list[Chain], group: str | None) -> list[LevelShape]:
    """Every outline, whatever the picture shows."""
    by_key, shapes = {key_of(chain): chain for chain in chains}, []
    for key, outline in drawing.outlines.items():
        if (group is None or group in outline.groups) and not outline.whole.is_empty:
            shape = LevelShape(
                outline.label or None, "a shape", color=outline.fill or outline.stroke
            )
            shapes.append(
                replace(_shape(drawing, by_key[key]) if key in by_key else shape, outline=outline)
            )
    return shapes


def _left_out(drawing: Drawing, chain: Chain, reason: str) -> LevelShape:
    description = drawing.describe(chain)
    faults = drawing.faults(chain) or [f"{description} is left out: {reason}"]
    return LevelShape(None, description, faults=faults)


def _shape(drawing: Drawing, chain: Chain) -> LevelShape:
    known = _known.setdefault(drawing, {})
    if chain not in known:
        try:
            known[chain] = _read(drawing, chain)
        except BadValueError:
            known[chain] = _left_out(drawing, chain, "it cannot be painted")
    return known[chain]


def _read(drawing: Drawing, chain: Chain) -> LevelShape:
    """A filter does not change where a shape is, unless it blurs it away: a shadow is not solid."""
    name, description = next(iter(names_of(chain[-1])), None), drawing.describe(chain)
    shape = LevelShape(name, description, color=(0, 0, 0, 0), faults=drawing.faults(chain))
    outline = drawing.outlines.get(key_of(chain))
    hints, filters = [outline.bounds] if outline else [], False
    if outline and not is_tangled(outline.lines) and not outline.whole.is_empty:
        if not drawing.sheets and (color := plain_fill(chain)):
            return replace(shape, outline=outline, color=color)
        box, size = _proof_of(outline)
        pixels = painting.paint(drawing, box, size, chain, filters=False)
        alpha = pixels[..., 3]
        if drawing.values(chain, "filter"):
            filtered = painting.paint(drawing, box, size, chain)[..., 3]
            filters = 2 * np.minimum(filtered, alpha).sum() < alpha.sum()
        sticks_out, falls_short = _differences(outline, alpha, box)
        if alpha.any() and not (filters or sticks_out):
            if falls_short and _has_gaps(drawing, chain):
                falls_short = bool(drawing.values(chain, "(?:clip-path|mask)"))
                shape.faults.extend(
                    [] if falls_short else [f"{description} is solid across its gaps"]
                )
            if not falls_short:
                return _colored(replace(shape, outline=outline), drawing, chain, pixels, box)
    if (found := painting.extent(drawing, hints, chain, filters=filters)) is None:
        return shape
    size = painting.size_of(found, np.clip(DETAIL * np.ptp(found, axis=0).max(), PROOF[1], PICTURE))
    pixels = painting.paint(drawing, found, size, chain, filters=filters)
    if not pixels[..., 3].any():
        return shape
    islands = contours(pixels[..., 3], found)
    if len(islands) > MOST_ISLANDS:
        shape.faults.append(f"{description} keeps only the {MOST_ISLANDS} largest of its parts")
    return _colored(replace(shape, traced=islands[:MOST_ISLANDS]), drawing, chain, pixels, found)


def _differences(outline: Outline, alpha: Any, box: Floats) -> tuple[bool, bool]:
    """Whether the picture sticks out of the outline, and whether it falls short of it."""
    whole, pixel = outline.whole, float(np.ptp(box[:, 0])) / alpha.shape[1]
    is_hairline = whole.area < pixel * whole.length  # which is painted wider, and faint
    cover = painting.coverage(
        whole.buffer(pixel / 2) if is_hairline else whole, box, alpha.shape[::-1]
    )
    reach = 1 + ceil(outline.radius / pixel)

    def exceeds(one: Any, other: Any) -> bool:
        beyond = np.count_nonzero((one > one.max() // 2) & ~solid_pixels(other))
        is_much = not is_hairline and beyond > MISMATCH * whole.area / pixel**2
        return is_much or painting.strays(solid_pixels(one), solid_pixels(other), reach)

    return exceeds(alpha, cover), exceeds(cover, alpha)


def _has_gaps(drawing: Drawing, chain: Chain) -> bool:
    """Whether it may have. Dashes and hatching stand for one solid thing."""
    return bool(drawing.values(chain, "stroke-dasharray")) or drawing.has_pattern(chain)


def _proof_of(outline: Outline) -> tuple[Floats, painting.Size]:
    """With a margin, in which anything that sticks out of the outline shows."""
    bounds, whole = outline.bounds, outline.whole
    longest = np.ptp(bounds, axis=0).max()
    pixel = longest / np.clip(THICKNESS * longest * whole.length / (2 * whole.area), *PROOF)
    box = painting.grown(bounds, outline.radius + 4 * pixel)
    return box, painting.size_of(box, np.ptp(box, axis=0).max() / pixel)


def _colored(
    shape: LevelShape, drawing: Drawing, chain: Chain, pixels: Rgba, box: Floats
) -> LevelShape:
    """With its one colour if it has one, and otherwise with its mean colour and a picture."""
    blends = drawing.values(chain, "mix-blend-mode")
    has_gaps = shape.outline and _has_gaps(drawing, chain)
    if not (blends or has_gaps or drawing.values(chain, "filter")):
        color = _plain_color(pixels, box, drawing.outlines.get(key_of(chain)))
        if color:
            return replace(shape, color=color)
    box = shape.outline.bounds if shape.outline else painting.cropped(pixels, box)[1]
    size = painting.size_of(box, np.clip(DETAIL * np.ptp(box, axis=0).max(), *WORN))
    pixels = painting.paint(drawing, box, size, chain)
    if not pixels[..., 3].any():
        return replace(shape, faults=[*shape.faults, f"{shape.description} is solid but unseen"])
    if blends:  # its colour depends on what is under it
        pixels = np.dstack([painting.paint(drawing, box, size)[..., :3], pixels[..., 3]])
    shown = pixels[solid_pixels(pixels[..., 3])]
    mean = [*np.average(shown[:, :3], axis=0, weights=shown[:, 3]), shown[:, 3].mean()]
    return replace(shape, color=_rounded(mean), art=art_of(pixels, box, []))


def _plain_color(pixels: Rgba, box: Floats, source: Outline | None) -> Color | None:
    """Of all of it, or else of its fill, if that is most of it."""
    painted = solid_pixels(pixels[..., 3])
    stated = [color for color in (source.fill, source.stroke) if color] if source else []
    inner = ~dilated(~painted, 1)
    if not inner.any():  # a hairline, whose pixels have its hue but not its opacity
        *hue, alpha = _rounded(pixels.reshape(-1, 4)[pixels[..., 3].argmax()])
        near = (each for each in stated if abs(np.subtract(each[:3], hue)).max() <= 255 / alpha + 1)
        return next(near, _rounded([*hue, 255]))
    if color := _uniform(pixels[inner], stated):
        return color
    if source and source.fill and source.stroke and not is_tangled(source.lines):
        fill = painting.coverage(source.area.difference(source.stroked), box, painted.shape[::-1])
        if 2 * np.count_nonzero(filled := inner & (fill > 0)) >= painted.sum():
            return _uniform(pixels[~dilated(~filled, 2)], stated)
    return None


def _uniform(samples: Rgba, stated: list[Color]) -> Color | None:
    """A stated colour if they agree with one, since the renderer rounds translucent colours."""
    if not len(samples):
        return None
    color = np.median(samples, axis=0)
    rounding = np.array([255 / color[3]] * 3 + [1])
    if (abs(samples - color) > rounding).any(axis=1).mean() > UNEVEN:
        return None
    return next((each for each in stated if (abs(each - color) <= rounding).all()), _rounded(color))


def _rounded(channels: Any) -> Color:
    red, green, blue, alpha = (round(float(channel)) for channel in channels)
    return red, green, blue, alpha
