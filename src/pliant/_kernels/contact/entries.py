"""What Python calls for a world with contacts."""

from pliant._compiler.lang.memory import row_at
from pliant._kernels.contact.plan import make_contact_plan
from pliant._kernels.step_with_contacts import take_step
from pliant._layout.state import DONE, FULL, State

_state_at = row_at(State)


def plan_contacts(address: int) -> int:
    return DONE if make_contact_plan(_state_at(address)) else FULL


def step_with_contacts(address: int) -> int:
    return take_step(_state_at(address))
