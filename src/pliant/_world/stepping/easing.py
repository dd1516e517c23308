"""Easing curves, which take the share of the time gone to the share of the way gone."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._errors import BadValueError
from pliant._layout.driver import EASES

Curve = Callable[[Floats], Floats]

PIECES = 44
"""Cubics that stand for a curve. Every corner of a bounce falls between two of them."""
_BACK = 1.70158
"""It overshoots by a tenth."""
_BEZIER = re.compile(r"cubic-bezier\((.*)\)")


def _bounce(u: Floats) -> Floats:
    """Four parabolas, each a quarter as high as the next."""
    t = 11 * u
    arcs = [half**2 - (t - middle) ** 2 for middle, half in ((0.5, 0.5), (2, 1), (5, 2), (11, 4))]
    return np.max(arcs, axis=0) / 16  # type: ignore[no-any-return]


def _exponential(u: Floats) -> Floats:
    return (2 ** (10 * u) - 1) / 1023


_EASING_IN: dict[str, Curve] = {
    "sine": lambda u: 1 - np.cos(u * np.pi / 2),
    "quad": lambda u: u**2,
    "cubic": lambda u: u**3,
    "quart": lambda u: u**4,
    "quint": lambda u: u**5,
    "expo": _exponential,
    "circ": lambda u: 1 - np.sqrt(np.maximum(1 - u * u, 0)),
    "back": lambda u: u * u * ((_BACK + 1) * u - _BACK),
    "elastic": lambda u: _exponential(u) * np.cos((1 - u) * 2 * np.pi / 0.3),
    "bounce": _bounce,
}


def _out(curve: Curve, u: Floats) -> Floats:
    return 1 - curve(1 - u)


def _in_out(curve: Curve, u: Floats) -> Floats:
    half = curve(1 - abs(2 * u - 1)) / 2
    return np.where(u < 0.5, half, 1 - half)


def _bezier(controls: Sequence[float], u: Floats) -> Floats:
    (x1, y1, x2, y2), t = controls, np.linspace(0, 1, 4097)
    x, y = (3 * t * (1 - t) * (a * (1 - t) + b * t) + t**3 for a, b in ((x1, x2), (y1, y2)))
    return np.interp(u, x, y)


_CURVES: dict[str, Curve] = {
    "ease": partial(_bezier, (0.25, 0.1, 0.25, 1)),
    "ease-in": partial(_bezier, (0.42, 0, 1, 1)),
    "ease-out": partial(_bezier, (0, 0, 0.58, 1)),
    "ease-in-out": partial(_bezier, (0.42, 0, 0.58, 1)),
    **{f"in-{name}": curve for name, curve in _EASING_IN.items()},
    **{f"out-{name}": partial(_out, curve) for name, curve in _EASING_IN.items()},
    **{f"in-out-{name}": partial(_in_out, curve) for name, curve in _EASING_IN.items()},
}
_SPELLINGS = {name.replace("-", ""): name for name in (*EASES, *_CURVES)}


def parse_ease(ease: Any, keyframes: int) -> str | list[str]:
    """One name, or one for the way from each keyframe to the next."""
    if not isinstance(ease, list | tuple):
        return _parse_name("ease", ease)
    if len(ease) not in (keyframes - 1, keyframes) or not ease:
        raise BadValueError(
            f"ease must be one name, or one for each of the {keyframes} times, not {len(ease)}"
        )
    return [_parse_name(f"ease[{k}]", each) for k, each in enumerate(ease)]


def _parse_name(argument: str, name: Any) -> str:
    """Other tools write "out-back" as "easeOutBack" or "OUT_BACK"."""
    text = check.instance(argument, name, str).strip().lower()
    if _BEZIER.fullmatch(text):
        _control_points(argument, text)
        return text
    letters = re.sub(r"[\s_-]", "", text)
    found = _SPELLINGS.get(letters) or _SPELLINGS.get(letters.removeprefix("ease"))
    return check.choice(argument, found or name, _SPELLINGS.values())


def _control_points(argument: str, text: str) -> list[float]:
    try:
        x1, y1, x2, y2 = points = [float(each) for each in _BEZIER.sub(r"\1", text).split(",")]
        if 0 <= x1 <= 1 and 0 <= x2 <= 1 and abs(y1) <= 100 and abs(y2) <= 100:
            return points
    except ValueError:
        pass
    wanted = "cubic-bezier(x1, y1, x2, y2), with each x from 0 to 1 and each y within 100"
    raise BadValueError(f"{argument} must be {wanted}, not {text!r}")


@lru_cache(64)
def samples_of(name: str) -> Floats:
    """Three to a piece. They are rounded, since NumPy's last bits differ between processors."""
    curve = _CURVES.get(name) or partial(_bezier, _control_points("ease", name))
    return check.frozen(curve(np.linspace(0, 1, 3 * PIECES + 1)).round(10))


def hermite_pieces(name: str) -> tuple[Floats, Floats, Floats]:
    """The value at the start of each cubic through four samples, and its slopes at both ends."""
    y = samples_of(name)
    a, b, c, d = y[:-1:3], y[1::3], y[2::3], y[3::3]
    leaving, arriving = -11 * a + 18 * b - 9 * c + 2 * d, 11 * d - 18 * c + 9 * b - 2 * a
    return a, leaving * PIECES / 2, arriving * PIECES / 2
