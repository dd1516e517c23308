"""The one record that an entry point is given, and what it can answer."""

from typing import get_args

from pliant._layout.bones import BoneTables
from pliant._layout.contact_scratch import ContactScratch
from pliant._layout.creatures import CreatureBuffers, CreatureTables
from pliant._layout.direct_scratch import DirectScratch
from pliant._layout.driver import DriverScratch
from pliant._layout.growth import GrowthTables
from pliant._layout.liquid_scratch import LiquidScratch
from pliant._layout.liquids import LiquidTables
from pliant._layout.profiling import Clock
from pliant._layout.rigid_scratch import RigidScratch
from pliant._layout.rows import fields_of
from pliant._layout.scenery import SceneryTables
from pliant._layout.scheduler import Scheduler
from pliant._layout.solver_scratch import SolverScratch
from pliant._layout.tables import Settings, Tables
from pliant._layout.walkers import WalkerBuffers, WalkerTables

ROW_TYPES = {
    name: get_args(hint)[0]
    for tables in (
        Tables,
        WalkerTables,
        CreatureTables,
        GrowthTables,
        LiquidTables,
        BoneTables,
        SceneryTables,
    )
    for name, hint in fields_of(tables).items()
}
TABLE_NUMBERS = {name: number for number, name in enumerate(ROW_TYPES)}

DONE = 0
FULL = 1
"""An array is too small. Nothing has changed: grow it and call again."""
SNAPPED = 2
"""A direct link or a joint broke. The step was not kept: take it again without them."""
DIVERGED = 3
"""The step gave a number that is not finite, and was not kept."""
TORN = 4
"""The step was kept, and breaks what is in `snapped` and `snapped_joints`."""
REPLAN = 5
"""Something woke, or was overloaded. The step was not kept: plan again, and take it again."""
CROWDED = 6
"""What has just been placed is near too many things. The step was not taken."""
NEEDS_CODE = 7
"""The driver needs the address of the entry point that it names in `wanted`."""
PAUSED = 8
"""The motions have been played. Now is the time for the host's setters and forces."""


class State(
    Tables,
    WalkerTables,
    CreatureTables,
    GrowthTables,
    LiquidTables,
    BoneTables,
    SceneryTables,
    SolverScratch,
    DirectScratch,
    ContactScratch,
    RigidScratch,
    CreatureBuffers,
    WalkerBuffers,
    LiquidScratch,
    DriverScratch,
):
    settings: Settings
    clock: Clock
    scheduler: Scheduler
