"""A motion's times and values, and the pieces of curve between them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._errors import BadValueError
from pliant._layout.driver import EASES, SMOOTH, SPLINE, Keyframe
from pliant._layout.rows import dtype_of
from pliant._store.table import Array
from pliant._world.stepping.easing import PIECES, hermite_pieces, samples_of


def parse_times(times: Any) -> list[float]:
    listed = isinstance(times, Sequence) or np.ndim(times) > 0
    moments = [
        check.number(f"times[{k}]", t, 0) for k, t in enumerate(times if listed else [times])
    ]
    if not moments or (np.diff(moments) <= 0).any():
        wanted = "one or more times, each later than the last"
        raise BadValueError(f"times must be {wanted}, not {check.show(times)}")
    return moments


def parse_values(values: Any, count: int, points: bool) -> Floats:
    if points:
        array = check.points("values", values)
    else:
        array = check.vector("values", values, count, f"a list of {count} numbers, one a time")
    if len(array) != count:
        raise BadValueError(f"values must have {count} points, one a time, not {len(array)}")
    return array


def parse_sine(amplitude: Any, frequency: Any, phase: Any, points: bool) -> dict[str, Any]:
    """A motion's notes. One with no sine has none of these."""
    if amplitude is None:
        if frequency is not None or check.number("phase", phase):
            raise BadValueError("amplitude is needed, for frequency or phase to apply to")
        return {}
    parse: Any = check.point if points else check.number
    return {
        "amplitude": np.asarray(parse("amplitude", amplitude)).tolist(),
        "frequency": check.number("frequency", 1 if frequency is None else frequency, 1e-9, 1e9),
        "phase": check.number("phase", phase, -1e9, 1e9),
    }


def _eases(notes: Mapping[str, Any]) -> list[str]:
    """One for each keyframe but the last."""
    ease, spans = notes["ease"], len(notes["times"]) - 1
    return [ease] * spans if isinstance(ease, str) else ease[:spans]


def turning_values(notes: Mapping[str, Any]) -> Floats:
    """Its keyframes' values, and the furthest that its easing goes between them."""
    values = np.array(notes["values"])
    furthest = [
        values[k] + (values[k + 1] - values[k]) * share
        for k, ease in enumerate(_eases(notes))
        if ease not in EASES
        for share in (samples_of(ease).min(), samples_of(ease).max())
        if not 0 <= share <= 1
    ]
    return np.array([*values, *furthest])


def extreme_values(notes: Mapping[str, Any]) -> Floats:
    """The same, with its sine at each extreme."""
    values, swing = turning_values(notes), np.array(notes.get("amplitude", 0))
    return np.concatenate([values - swing, values + swing]) if swing.any() else values


def keyframe_rows(notes: Mapping[str, Any]) -> Array:
    """For the kernels. A curve that they lack becomes many short cubics."""
    keys, eases = np.zeros(len(notes["times"]), dtype_of(Keyframe)), _eases(notes)
    keys["time"], keys["value"] = notes["times"], np.reshape(notes["values"], (len(keys), -1))
    keys["ease"][:-1] = [EASES.index(ease) if ease in EASES else SMOOTH for ease in eases]
    flows, slopes = (keys["ease"][:-1] == SPLINE)[:, None], _spline_slopes(keys, notes["loop"])
    keys["slope"][:-1], keys["arrival"][:-1] = slopes[:-1] * flows, slopes[1:] * flows
    if set(eases) <= set(EASES):
        return keys
    spans = [
        keys[k : k + 1] if ease in EASES else _pieces(keys[k], keys[k + 1], ease)
        for k, ease in enumerate(eases)
    ]
    return np.concatenate([*spans, keys[-1:]])


def _pieces(start: Any, end: Any, ease: str) -> Array:
    pieces = np.zeros(PIECES, dtype_of(Keyframe))
    span, rise = end["time"] - start["time"], end["value"] - start["value"]
    shares, leaving, arriving = (each[:, None] * rise for each in hermite_pieces(ease))
    pieces["time"] = start["time"] + span * np.arange(PIECES) / PIECES
    pieces["value"] = start["value"] + shares
    pieces["slope"], pieces["arrival"] = leaving / span, arriving / span
    return pieces


def _spline_slopes(keys: Array, loop: bool) -> Floats:
    """Catmull-Rom's. It starts and ends at rest, unless it loops."""
    times, values = keys["time"], keys["value"]
    found: Floats = np.zeros_like(values)
    if len(times) > 2:
        found[1:-1] = (values[2:] - values[:-2]) / (times[2:] - times[:-2])[:, None]
        if loop and np.array_equal(values[0], values[-1]):
            round_the_ends = times[1] - times[0] + times[-1] - times[-2]
            found[[0, -1]] = (values[1] - values[-2]) / round_the_ends
    return found
