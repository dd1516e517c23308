"""What Python calls for a world with contacts."""

from pliant._kernels.contact.colliders import list_colliders
from pliant._kernels.contact.step import take_step
from pliant._kernels.lang.memory import row_at
from pliant._kernels.layout.state import DONE, FULL, State
from pliant._kernels.plan.meshes import pack_triangles

_state_at = row_at(State)


def plan_contacts(address: int) -> int:
    s = _state_at(address)
    return DONE if pack_triangles(s) and list_colliders(s) else FULL


def step_with_contacts(address: int) -> int:
    return take_step(_state_at(address))
