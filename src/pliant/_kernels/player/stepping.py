"""Takes steps as `Stepper` does: the cues that are due, and then the driver."""

from math import floor

from pliant._compiler.lang import inline
from pliant._compiler.lang.calls import call_entry
from pliant._kernels.maths import clamp
from pliant._kernels.player.edits import run_edits
from pliant._kernels.player.picture import follow
from pliant._kernels.player.pointers import move_pointers
from pliant._kernels.player.properties import move_sliders, run_setters
from pliant._kernels.player.removal import finish_removal, note_removal
from pliant._layout.driver import PLAY_MOTIONS, STATUS
from pliant._layout.player import DRIVE, Player
from pliant._layout.rows import NONE
from pliant._layout.state import DONE, FULL, PAUSED, SNAPPED, TORN


@inline
def _fire_cues(p: Player) -> bool:
    """Each comes after the motions that were made before it."""
    s = p.state
    while p.next_cue < len(p.cues) and p.cues[p.next_cue].step <= s.settings.steps:
        cue = p.cues[p.next_cue]
        if not p.is_in_cue and p.targets[cue.target].row != NONE:
            s.driver.end_id, p.is_in_cue = cue.id, True
            call_entry(s.driver.code[PLAY_MOTIONS], s)
            s.driver.first_id = cue.id
            run_setters(p)
        if p.is_in_cue and not run_edits(p, cue.edits):
            return False
        p.next_cue, p.is_in_cue = p.next_cue + 1, False
    return True


@inline
def _drive(p: Player) -> int:
    """What snaps is broken here and not by the driver, so that no removal goes unseen."""
    while True:
        if p.must_break and not finish_removal(p):
            return FULL
        status = call_entry(p.code[DRIVE], p.state) & STATUS
        p.must_break = status == SNAPPED
        if status == PAUSED:
            run_setters(p)
        elif status == TORN:
            note_removal(p)
            return DONE
        elif status != SNAPPED:
            return status


@inline
def count_steps(p: Player, seconds: float) -> None:
    """Those that a frame's time adds to the accumulator."""
    settings = p.state.settings
    owed = (settings.accumulator + seconds) / settings.dt
    p.steps_left = floor(owed + 1e-9)
    settings.interpolation_alpha = clamp(owed - p.steps_left, 0.0, 1.0)
    settings.accumulator = settings.interpolation_alpha * settings.dt


@inline
def take_steps(p: Player, is_frame: bool) -> int:
    """A hand moves in every step of a frame. If it rested in the last, throws would die."""
    while p.steps_left > 0:
        if not p.is_in_step:
            if not (_fire_cues(p) and move_pointers(p, p.steps_left if is_frame else 1)):
                return FULL
            move_sliders(p)
            p.is_in_step = True
        status = _drive(p)
        if status != DONE:
            return status
        follow(p)
        p.steps_left, p.is_in_step = p.steps_left - 1, False
    return DONE
