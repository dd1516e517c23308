"""What Python calls for a world with contacts."""

from pliant._kernels.contact.colliders import list_colliders
from pliant._kernels.contact.step import take_step
from pliant._kernels.lang.memory import row_at
from pliant._kernels.layout.state import DONE, FULL, State

_state_at = row_at(State)


def plan_contacts(address: int) -> int:
    return DONE if list_colliders(_state_at(address)) else FULL


def step_with_contacts(address: int) -> int:
    return take_step(_state_at(address))
