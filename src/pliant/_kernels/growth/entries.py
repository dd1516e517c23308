"""What a host calls to change bodies' sizes between two steps."""

from pliant._compiler.lang import resize
from pliant._compiler.lang.memory import row_at
from pliant._kernels.growth.commit import scale_tables
from pliant._layout.state import DONE, FULL, State

_state_at = row_at(State)


def resize_bodies(address: int) -> int:
    """Those whose `rate` is 0 reach their `goal` at once. The host moves their particles."""
    s = _state_at(address)
    if not resize(s.growth_states, len(s.bodies)):
        return FULL
    for body in range(len(s.bodies)):
        s.growth_states[body].factor = 1.0
    for k in range(len(s.growths)):
        if s.growths[k].rate == 0.0:
            s.growth_states[s.growths[k].body].factor = s.growths[k].goal / s.growths[k].scale
    s.any_growth, s.first_growing = True, 0
    scale_tables(s)
    s.any_growth = False
    return DONE
