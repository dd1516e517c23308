"""The markings of rigid bodies, which say what each is and show it turning."""

from functools import lru_cache
from typing import Any

import numpy as np

from pliant._base.geometry import Plane, as_plane, as_points, rolled, signed_area
from pliant._base.offsetting import offset
from pliant._layout.rows import NONE
from pliant._world.handles.scope import Scope, rows_of
from pliant.draw._looks.tables import LookTables, Rows

Marking = tuple[Any, float]
"""A ring, and how much darker than the body it is; or lighter, if negative."""

LONGEST_CRATE = 2.4
"""A box that is longer than this for its height is a plank."""
SPOKES = 5
_CIRCLE = np.exp(2j * np.pi * np.arange(48) / 48)
_SQUARE = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


def add_markings(tables: LookTables, scope: Scope, body: int) -> int:
    """A rigid body's row of `marking_sets`, or `NONE`."""
    particles, rows = scope.store["particles"], rows_of(scope, "particles", body)[:-1]
    arms = as_plane(particles["rest_position"][rows] - particles["rest_position"][rows[:1]])
    if len(rows) < 3 or not arms.any():
        return NONE
    far = (abs(arms) / abs(arms).max()).round(9).argmax()
    outline = (arms / arms[far]).round(6).tobytes()
    patches = tables.once(outline, _add_patches, tables, outline)
    return tables.add_rows("marking_sets", [(patches, *particles["id"][rows[[0, far]]])])[0]


def _add_patches(tables: LookTables, outline: bytes) -> Rows:
    patches = [(tables.add_form(ring), -shade) for ring, shade in _patches(outline)]
    return tables.add_rows("patches", patches)


@lru_cache(maxsize=1024)
def _patches(outline: bytes) -> list[Marking]:
    ring = np.frombuffer(outline, complex)
    center = ring.mean()
    radius = abs(ring - center).mean()
    if np.ptp(abs(ring - center)) > 0.01 * radius or 4 < len(ring) < 12 or len(ring) == 3:
        return _panel(ring)
    if len(ring) > 4:
        return [(center + at * (ring[0] - center), shade) for at, shade in _wheel()]
    if abs(ring[0] + ring[2] - 2 * center) > 0.01 * radius:
        return _panel(ring)
    short, long = sorted([ring[1] - ring[0], ring[2] - ring[1]], key=lambda z: round(abs(z), 4))
    length = abs(long) / max(abs(short), 1e-6)
    patches = _crate(length) if length < LONGEST_CRATE else _plank(length)
    return [(center + at * long / (2 * length), shade) for at, shade in patches]


def _box(half_width: float, half_height: float) -> Any:
    return _SQUARE.real * half_width + 1j * _SQUARE.imag * half_height


def _crate(length: float) -> list[Marking]:
    """Two sunken triangles, which leave a frame and a brace. It is 2 high."""
    x, y, brace = length - 0.26, 0.74, 0.26
    half = np.array([x - brace * x / y - 1j * y, -x + 1j * (y - brace), -x - 1j * y])
    nails = [(at + 0.06 * _CIRCLE[::6], 0.5) for at in _box(length - 0.12, 0.88)]
    return [(half, 0.3), (-half, 0.3), *nails]


def _plank(length: float) -> list[Marking]:
    streak = (_CIRCLE[::4].real * 0.42 * length) + 0.07j * _CIRCLE[::4].imag
    grain = [(streak + side * (0.25 * length + 0.35j), 0.22) for side in (1, -1)]
    return [*grain, *((side * (length - 0.8) + 0.2 * _CIRCLE[::4], 0.5) for side in (1, -1))]


def _wheel() -> list[Marking]:
    """The gaps between its spokes, and a hub."""
    sweep = np.linspace(-1, 1, 9) * np.pi / SPOKES
    gap = np.append(0.78 * np.exp(0.8j * sweep), 0.3 * np.exp(-0.5j * sweep[::4]))
    gaps = [(gap * np.exp(2j * np.pi * k / SPOKES), 0.55) for k in range(SPOKES)]
    return [*gaps, (0.13 * _CIRCLE[::2], -0.5)]


def _panel(ring: Plane) -> list[Marking]:
    points = as_points(ring)
    inset = 0.45 * abs(signed_area(points)) / abs(ring - rolled(ring, 1)).sum()
    loops = offset(points, -inset, closed=True, mitred=True) if inset else []
    return [(as_plane(loop), 0.16) for loop in loops]
