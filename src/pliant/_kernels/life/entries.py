"""The function that Python calls before the solver, in a world that has anything alive."""

from pliant._kernels.lang.memory import row_at
from pliant._kernels.layout.state import State
from pliant._kernels.life.step import step

state_at = row_at(State)


def live(address: int) -> int:
    return step(state_at(address))
