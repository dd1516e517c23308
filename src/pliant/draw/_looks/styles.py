"""Styles as rows, and the figures that are the same in every world."""

from typing import Any

import numpy as np

from pliant._base.colors import rgba_of
from pliant._creatures.geometry import CAP
from pliant._layout import looks
from pliant._layout.rows import NONE
from pliant._world.style import SHAPES, Style
from pliant.draw._looks.tables import LookTables
from pliant.draw._shapes import Material

PIXEL_ART = 64
"""A picture no larger than this keeps its pixels sharp, unless its style says otherwise."""
_ROUND = np.linspace(0, 2 * np.pi, 28, endpoint=False)
FIGURES: dict[int, Any] = {
    looks.SQUARE: [1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j],
    looks.DIAMOND: [1, 1j, -1, -1j],
    looks.TRIANGLE: [1, -0.8 + 0.85j, -0.8 - 0.85j],
    looks.CHEVRON: [-0.5 - 0.9j, 0.5, -0.5 + 0.9j],
    # A bent oval, toward the light, on a body of radius 1.
    looks.GLEAM: (-0.6 - 0.8j) * (0.68 + 0.07 * np.sin(_ROUND)) * np.exp(0.3j * np.cos(_ROUND)),
    looks.FIN: [0.05 + 0.95j, -0.12 + 1.4j, -0.48 + 1.8j, -1.0 + 2.1j, -1.6 + 2.25j],
    looks.JAW: 1.45 + 0.85 * np.exp(1j * np.linspace(2.5, 0.55, 7)),
    looks.CAP: CAP,
}
SPECKLES = np.random.default_rng(0).random(looks.SPECKLES)


def add_figures(tables: LookTables) -> None:
    forms = [tables.add_form(FIGURES.get(number, [])) for number in range(max(FIGURES) + 1)]
    tables.add_rows("figures", forms)
    tables.add_rows("speckles", SPECKLES)


def material_of(style: Style, *, repeats: bool = False) -> Material:
    assert style.image is not None
    large = max(style.image.pixels.shape) > PIXEL_ART
    return Material(style.image, style.sampling == "smooth" if style.sampling else large, repeats)


def add_looks(tables: LookTables, styles: list[Style | None]) -> None:
    """For those that have none yet."""
    fresh = styles[len(tables.buffers["looks"].contents) :]
    tables.add_rows("looks", [_look(tables, style or Style()) for style in fresh])


def _look(tables: LookTables, style: Style) -> tuple[Any, ...]:
    aspect, textures = None, [NONE, NONE]
    if style.image:
        aspect = style.image.pixels.shape[0] / style.image.pixels.shape[1]
        textures = [tables.texture(material_of(style, repeats=each)) for each in (False, True)]
    shape = None if style.shape is None else SHAPES.index(style.shape)
    lengths = style.edge_width, style.width, style.size, style.force_scale, aspect, style.eyes
    face = -2 if style.smile is None else style.smile, style.eyes_at or (0, 0)
    given = *lengths, *face, shape, style.by_mass, style.by_force, style.visible
    numbers = (NONE if value is None else value for value in given)
    return rgba_of(style.color), rgba_of(style.edge), *numbers, *textures
