"""The function that the step calls for each stage of the liquids. It is compiled apart."""

from pliant._compiler.lang.memory import row_at
from pliant._kernels.liquid.step import run_stage
from pliant._layout.state import DONE, State

state_at = row_at(State)


def step_liquids(address: int) -> int:
    run_stage(state_at(address))
    return DONE
