"""How the step calls the liquids' entry point."""

from pliant._compiler.lang import inline, stage
from pliant._compiler.lang.calls import call_entry
from pliant._layout.driver import STEP_LIQUIDS
from pliant._layout.liquid_scratch import WAKE
from pliant._layout.state import State


@stage("liquids")
def _call(s: State, which: int) -> None:
    s.liquid.stage = which
    call_entry(s.driver.code[STEP_LIQUIDS], s)


@inline
def wake_liquids(s: State) -> bool:
    """Whether they take this step."""
    s.liquid.is_awake = s.liquid.is_full = False
    if len(s.liquids) > 0:
        _call(s, WAKE)
    return s.liquid.is_awake


@inline
def step_liquids(s: State, which: int) -> None:
    if s.liquid.is_awake and not s.liquid.is_full:
        _call(s, which)
