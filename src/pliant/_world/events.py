"""What happened during a step."""

from dataclasses import dataclass
from typing import Literal

from pliant._world.check import Floats
from pliant._world.links import Link


@dataclass(frozen=True, eq=False)
class Event:
    """Something that happened in the last call of `step` or `advance`."""

    kind: Literal["break"]
    time: float
    point: Floats
    link: Link | None = None
