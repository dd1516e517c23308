"""The functions that Python calls. Each takes the address of a `State` and returns a status.

Numba compiles all that a function could call, so a world that needs no contacts has its own step.
"""

from pliant._kernels.contact import step as with_contacts
from pliant._kernels.contact.colliders import list_colliders
from pliant._kernels.lang.memory import row_at
from pliant._kernels.layout.state import DONE, FULL, State
from pliant._kernels.plan.plan import make_plan
from pliant._kernels.solve import step as without_contacts

state_at = row_at(State)


def plan(address: int) -> int:
    return DONE if make_plan(state_at(address)) else FULL


def plan_contacts(address: int) -> int:
    return DONE if list_colliders(state_at(address)) else FULL


def step(address: int) -> int:
    return without_contacts.step(state_at(address))


def step_with_contacts(address: int) -> int:
    return with_contacts.step(state_at(address))
