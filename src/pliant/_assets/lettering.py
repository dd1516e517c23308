"""Sets a text in a font with HarfBuzz, and gives the shape of each character."""

import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._assets import painting
from pliant._assets.drawings import art_of
from pliant._assets.placement import Art
from pliant._assets.sources import MissingFileError, describe, digest_of, opened
from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import signed_area, windings
from pliant._base.libraries import PIL, font_source_sans_pro, harfbuzz, shapely
from pliant._base.polygons import polygons_of
from pliant._errors import BadValueError

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

EM = 320
"""Pixels of a character's picture."""
MOST_CHARACTERS = 2000
MOST_FONT_BYTES = 128 * 2**20
_CURVE = np.linspace(0, 1, 13)[1:, None]
_NO_LIGATURES = {"liga": False, "clig": False}
"""Those that a script requires are still made."""


@dataclass(frozen=True)
class Character:
    art: Art
    origin: tuple[float, float]  # of the art, in its pixels from the text's top left


def set_text(text: str, font: Any) -> list[Character]:
    """Those that show, in the order of the text."""
    if len(check.instance("text", text, str)) > MOST_CHARACTERS:
        raise BadValueError(f"text must have at most {MOST_CHARACTERS:,} characters")
    face = _font(font_source_sans_pro.SourceSansProBlack if font is None else font)
    metrics, unit = face.get_font_extents("ltr"), EM / face.face.upem
    height = metrics.ascender - metrics.descender
    baseline = EM * metrics.ascender / height if height > 0 else 0.8 * EM
    lines = text.encode(errors="replace").decode().lstrip("\ufeff").expandtabs(4).splitlines()
    characters = []
    for number, line in enumerate(lines):
        y = baseline + number * max((height + metrics.line_gap) * unit, EM)
        for x, glyphs in _clusters(face, unicodedata.normalize("NFC", line), font):
            if art := _art(face, glyphs):
                characters.append(Character(art, (x * unit, y)))
    return characters


def _font(font: Any) -> Any:
    """A file that is not there is sought among the system's fonts."""
    try:
        return _read_font(font, digest_of("font", font))
    except MissingFileError as missing:
        try:
            installed: Any = PIL.ImageFont.truetype(os.fsdecode(font)).path
        except (OSError, ValueError):
            raise missing from None
        return _read_font(installed, digest_of("font", installed))


@lru_cache(4)
def _read_font(path: Any, digest: bytes) -> Any:
    with opened("font", path) as file:
        face = harfbuzz.Face(file.read(MOST_FONT_BYTES))
    if not face.glyph_count:
        raise BadValueError(f"{describe('font', path)} is not a TrueType or OpenType font")
    return harfbuzz.Font(face)


def _clusters(
    face: Any, line: str, font: Any
) -> list[tuple[int, tuple[tuple[int, int, int], ...]]]:
    """For each letter with its marks: where it starts, and its glyphs with their offsets."""
    buffer = harfbuzz.Buffer()
    buffer.add_codepoints([*map(ord, line)])
    buffer.guess_segment_properties()
    harfbuzz.shape(face, buffer, _NO_LIGATURES)
    found, pen = {}, 0
    shaped = zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
    for cluster, members in groupby(shaped, lambda glyph: glyph[0].cluster):
        start, glyphs = pen, []
        for info, place in members:
            if info.codepoint:
                glyphs.append((info.codepoint, pen + place.x_offset - start, place.y_offset))
            elif unicodedata.category(line[cluster]) not in ("Cc", "Zs"):
                named = "the default font" if font is None else describe("font", font)
                raise BadValueError(
                    f"text must be in its font, and {named} has no {line[cluster]!r}"
                )
            pen += place.x_advance
        found[cluster] = start, tuple(glyphs)
    return [found[cluster] for cluster in sorted(found)]


@lru_cache(256)
def _art(face: Any, glyphs: tuple[tuple[int, int, int], ...]) -> Art | None:
    """White, for a style to tint."""
    unit = EM / face.face.upem
    shapes = [
        _filled([np.add(ring, (x, y)) * (unit, -unit) for ring in _Pen.rings_of(face, glyph)])
        for glyph, x, y in glyphs
    ]
    if not (islands := polygons_of(whole := shapely.union_all(shapes))):
        return None
    box = np.reshape(whole.bounds, (2, 2))
    longest = min(float(np.ptp(box, axis=0).max()), 4 * EM)
    alpha = painting.coverage(whole, box, painting.size_of(box, max(longest, 96)))
    return art_of(np.dstack([np.full((*alpha.shape, 3), 255, np.uint8), alpha]), box, islands)


def _filled(rings: list[Floats]) -> "BaseGeometry":
    """By the nonzero rule, since the contours of a variable font overlap."""
    if not (rings := [ring for ring in rings if len(ring) > 3 and signed_area(ring)]):
        return shapely.Polygon()
    lines = shapely.union_all([shapely.LinearRing(ring) for ring in rings])
    cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    points = shapely.get_coordinates(shapely.point_on_surface(cells))[:, None]
    turns = sum(windings(points, ring, np.roll(ring, -1, axis=0)).sum(axis=1) for ring in rings)
    return shapely.union_all(cells[np.not_equal(turns, 0)])


class _Pen:
    """Flattens what HarfBuzz draws. Its methods are those of a fontTools pen."""

    def __init__(self) -> None:
        self._rings: list[list[Any]] = []

    @classmethod
    def rings_of(cls, face: Any, glyph: int) -> Iterator[Floats]:
        face.draw_glyph_with_pen(glyph, pen := cls())
        return map(np.array, pen._rings)

    def moveTo(self, point: Any) -> None:  # noqa: N802
        self._rings.append([point])

    def curveTo(self, *points: Any) -> None:  # noqa: N802
        """De Casteljau's algorithm."""
        hull = [np.array(each, float) for each in (self._rings[-1][-1], *points)]
        while len(hull) > 1:
            hull = [a + (b - a) * _CURVE for a, b in pairwise(hull)]
        self._rings[-1] += [*hull[0][:-1], points[-1]]

    qCurveTo = curveTo  # noqa: N815

    def lineTo(self, point: Any) -> None:  # noqa: N802
        self._rings[-1].append(point)

    def closePath(self) -> None:  # noqa: N802
        pass
