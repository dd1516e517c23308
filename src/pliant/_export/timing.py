"""When the frames of an animation start."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from pliant._errors import BadValueError

MOST_FRAMES = 10**6


@dataclass(frozen=True)
class Timing:
    """A frame shows the moment at which it appears, so rounding its delay changes no speed."""

    ticks: list[int]  # when each frame starts, and the last ends
    rate: Fraction  # ticks a second

    @classmethod
    def even(cls, seconds: float, fps: float) -> Self:
        rate = Fraction(fps).limit_denominator(1001)
        return cls(list(range(_count(seconds, fps) + 1)), rate)

    @classmethod
    def in_ticks(cls, seconds: float, fps: float, rate: int, shortest: int) -> Self:
        """For a format whose delays are whole ticks, of which players honour `shortest` or more."""
        total = max(round(seconds * rate), shortest)
        frames = min(_count(seconds, fps), total // shortest)
        return cls([k * total // frames for k in range(frames + 1)], Fraction(rate))

    def __len__(self) -> int:
        return len(self.ticks) - 1

    @property
    def moments(self) -> list[float]:
        return [tick * self.rate.denominator / self.rate.numerator for tick in self.ticks[:-1]]

    @property
    def delays(self) -> list[int]:
        return [end - start for start, end in zip(self.ticks, self.ticks[1:], strict=False)]

    @property
    def seconds(self) -> float:
        return float(self.ticks[-1] / self.rate)


def _count(seconds: float, fps: float) -> int:
    if seconds * fps > MOST_FRAMES:
        raise BadValueError(
            f"seconds and fps make {seconds * fps:,.0f} frames, and the most is {MOST_FRAMES:,}"
        )
    return max(round(seconds * fps), 1)
