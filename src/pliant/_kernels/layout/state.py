"""The one record that an entry point is given, and what it can answer."""

from pliant._kernels.layout.clock import Clock
from pliant._kernels.layout.crew import Crew
from pliant._kernels.layout.life import LifeTables, LifeWork
from pliant._kernels.layout.meeting import Meeting
from pliant._kernels.layout.tables import Settings, Tables
from pliant._kernels.layout.work import Work

DONE = 0
FULL = 1
"""An array is too small. Nothing has changed: grow it and call again."""
SNAPPED = 2
"""A strand broke. The step was not kept: take it again without the links in `snapped`."""
DIVERGED = 3
"""The step gave a number that is not finite, and was not kept."""
TORN = 4
"""The step was kept, and broke the links in `snapped`."""
WOKE = 5
"""Something woke. The step was not kept: plan again, and take it again."""


class State(Tables, LifeTables, Work, Meeting, LifeWork):
    settings: Settings
    clock: Clock
    crew: Crew
