"""Colours that particles and links have for themselves, given many at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base import check
from pliant._base.check import Floats, Ints
from pliant._base.colors import parse_color
from pliant._errors import BadValueError
from pliant._layout.rows import NONE
from pliant._world.handles.scope import Scope

WANTED = "a colour, or a colour for each, such as rows of three or four numbers"


def color_column(colors: Any, count: int) -> NDArray[np.int64]:
    """For `count` rows, one value for all or one for each."""
    if colors is None:
        return np.array([NONE], np.int64)
    if isinstance(colors, str):
        colors = [colors]
    if isinstance(colors, list | tuple) and any(c is None or isinstance(c, str) for c in colors):
        colors = [
            [np.nan] * 4 if each is None else parse_color(f"colors[{i}]", each)
            for i, each in enumerate(colors)
        ]
    channels = check._floats("colors", colors, WANTED)
    if channels.size == 0 == count:
        return np.empty(0, np.int64)
    if channels.shape not in [(*rows, size) for rows in ((), (1,), (count,)) for size in (3, 4)]:
        raise BadValueError(f"colors must be {WANTED} for {count}; its shape is {channels.shape}")
    unset: Any = False
    if not 0 <= channels.min() <= channels.max() <= 255:
        unset = np.isnan(channels).all(axis=-1)
        channels = np.where(unset[..., None], 0, channels)
        check._in_range("colors", channels, 0, 255, False, False)
    octets = np.full((*channels.shape[:-1], 4), 255, np.uint8)
    octets[..., : channels.shape[-1]] = np.rint(channels)
    return np.where(unset, NONE, octets.view(">u4")[..., 0].astype(np.int64))


def colors_of(scope: Scope, table: str, rows: Ints) -> Floats:
    column = scope.store[table]["color"][rows]
    channels = column.astype(">u4").view(np.uint8).reshape(-1, 4).astype(float)
    channels[column == NONE] = np.nan
    return check.read_only(channels)


def set_colors(scope: Scope, table: str, rows: Ints, colors: Any) -> None:
    values, column = color_column(colors, len(rows)), scope.store[table]["color"]
    if ((column[rows] == NONE) != (values == NONE)).any():
        scope.store.revision += 1  # having one at all can decide whether it is drawn
    column[rows] = values
