"""The controls of the inspector, as plain data that a window turns into widgets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf, isnan, log
from typing import Any

from pliant import PliantError

ENDLESS = 0.96
"""The share of a slider past which it means infinity, if it can."""


@dataclass(frozen=True)
class InspectorField:
    label: str
    get: Callable[[], Any]
    set: Callable[[Any], None]


@dataclass(frozen=True)
class ToggleField(InspectorField):
    pass


@dataclass(frozen=True)
class TextField(InspectorField):
    pass


@dataclass(frozen=True)
class ChoiceField(InspectorField):
    """`get` gives None for presets, which are applied and not remembered."""

    options: Sequence[str]


@dataclass(frozen=True)
class ColorField(ChoiceField):
    pass


@dataclass(frozen=True)
class SliderField(InspectorField):
    """If `low` is above 0 and far below `high`, equal moves multiply the value equally."""

    low: float
    high: float
    curve: float = 1  # above 1, it is finer near `low`
    whole: bool = False
    endless: str = ""  # what infinity is called, if the far end means that
    unit: str = ""
    linear: bool = False  # whatever its ends

    @property
    def _is_geometric(self) -> bool:
        return 0 < 20 * self.low <= self.high and not self.linear

    def share(self) -> float:
        """Where along it the value lies, from 0 to 1."""
        if (value := self.get()) == inf:
            return 1.0
        value = min(max(value, self.low), self.high)
        if self._is_geometric:
            share = log(value / self.low) / log(self.high / self.low)
        else:
            share = ((value - self.low) / (self.high - self.low)) ** (1 / self.curve)
        return float(share * (ENDLESS if self.endless else 1))

    def value_at(self, share: float) -> float:
        if self.endless:
            if share > ENDLESS:
                return inf
            share /= ENDLESS
        if self._is_geometric:
            value = self.low * (self.high / self.low) ** share
        else:
            value = self.low + (self.high - self.low) * share**self.curve
        if self.low < 0 and abs(value) < 0.015 * (self.high - self.low):
            return 0.0  # or it could hardly be found again
        return round(value) if self.whole else float(f"{value:.3g}")

    def text(self) -> str:
        if (value := self.get()) == inf:
            return self.endless or "inf"
        figure = f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value + 0:.3g}"
        return figure + self.unit

    def parse(self, text: str) -> float:
        """A typed value may lie beyond the slider's ends."""
        typed = text.strip().lower().removesuffix(self.unit.strip().lower()).strip()
        if self.endless and typed == self.endless.lower():
            return inf
        try:
            value = float(typed.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = float("nan")
        if isnan(value) or (abs(value) == inf and not self.endless):
            raise PliantError(f"{self.label.lower()} must be a number, not {text!r}")
        return round(value) if self.whole else value


@dataclass(frozen=True)
class Section:
    title: str
    fields: Sequence[InspectorField]
    edits: bool = True  # whether its fields change the world, or only the editor
    note: str = ""
    things: Sequence[Any] = ()  # that its fields belong to; none for the world's


def attribute(owner: Any, name: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
    """A field's `get` and `set`."""
    return lambda: getattr(owner, name), lambda value: setattr(owner, name, value)
