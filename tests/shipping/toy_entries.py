"""Entry points that compile in a moment, and stand for the real ones."""

from pliant._compiler.lang import vec
from pliant._compiler.lang.atomics import pause
from pliant._compiler.lang.calls import call_entry
from pliant._compiler.lang.memory import row_at
from pliant._kernels.maths import norm
from pliant._layout.state import State

_state_at = row_at(State)


def hypotenuse(side):
    return int(norm(vec(float(side), 12.0)))


def relay(code):
    """Calls another with 35. It has the one instruction that differs by target, too."""
    pause()
    return call_entry(code, _state_at(35))
