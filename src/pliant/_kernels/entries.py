"""The functions that Python calls. Each takes the address of a `State` and returns a status."""

from pliant._kernels.lang.memory import row_at
from pliant._kernels.layout.state import DONE, FULL, State
from pliant._kernels.plan.plan import make_plan
from pliant._kernels.solve.step import begin_step, end_step, substep

state_at = row_at(State)


def plan(address: int) -> int:
    return DONE if make_plan(state_at(address)) else FULL


def step(address: int) -> int:
    s = state_at(address)
    begin_step(s)
    for i in range(s.settings.substeps):
        s.progress = (i + 1) / s.settings.substeps
        substep(s)
    return end_step(s)
