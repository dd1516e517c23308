"""The function that Python calls to choose a hold, or to move a grab."""

from pliant._compiler.lang.memory import row_at
from pliant._kernels.hand.choosing import choose_hold
from pliant._kernels.hand.dragging import move_grab
from pliant._layout.hand import Hand
from pliant._layout.rows import NONE
from pliant._layout.state import DONE, FULL, State

_hand_at, _state_at = row_at(Hand), row_at(State)


def use_hand(address: int) -> int:
    hand = _hand_at(address)
    s = _state_at(hand.state)
    if hand.grab == NONE:
        return DONE if choose_hold(hand, s) else FULL
    move_grab(s, hand.grab, hand.point)
    return DONE
