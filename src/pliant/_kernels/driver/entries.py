"""What a host calls for each step, and for a cut or a removal."""

from pliant._compiler.lang.memory import row_at
from pliant._kernels.driver.breaking import break_snapped
from pliant._kernels.driver.motions import play_tracks
from pliant._kernels.driver.phases import run_phases
from pliant._kernels.driver.removal import remove_doomed, reserve_removal
from pliant._layout.state import DONE, FULL, State

_state_at = row_at(State)


def drive(address: int) -> int:
    return run_phases(_state_at(address))


def play_motions(address: int) -> int:
    play_tracks(_state_at(address))
    return DONE


def break_parts(address: int) -> int:
    s = _state_at(address)
    breaking = len(s.snapped) + len(s.snapped_joints) > 0
    if not reserve_removal(s) or (breaking and not break_snapped(s)):
        return FULL
    remove_doomed(s)
    return DONE
