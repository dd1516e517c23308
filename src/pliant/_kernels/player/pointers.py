"""The mouse and the fingers: they drag, throw, and call creatures."""

from pliant._compiler.lang import append, inline, kernel
from pliant._compiler.lang.tables import clear_row, reserve
from pliant._kernels.hand.choosing import choose_hold
from pliant._kernels.hand.dragging import move_grab
from pliant._kernels.maths import norm, normalize
from pliant._kernels.player.removal import begin_removal, doom, finish_removal
from pliant._layout.creatures import BECKON_SECONDS, GATHERING
from pliant._layout.hand import Hand
from pliant._layout.player import POINTERS, Player
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import TABLE_NUMBERS, State
from pliant._layout.walkers import SEEKING, STEERED

GRABS = TABLE_NUMBERS["grabs"]


@kernel
def let_go(p: Player, pointer: int) -> bool:
    """False, here and below, if some array needs more room first."""
    if p.targets[pointer].row == NONE:
        return True
    move_grab(p.state, p.targets[pointer].row, p.pointers[pointer].goal)
    begin_removal(p.state)
    doom(p.state, GRABS, p.targets[pointer].row)
    return finish_removal(p)


@inline
def _holds_something(hand: Hand) -> bool:
    return len(hand.held) > 0 or hand.liquid_reach > 0.0


@inline
def press(p: Player, pointer: int, point: Vec, reach: float) -> bool:
    """It reaches further than each thing's own scale, if it must."""
    s, hand = p.state, p.hand
    if not let_go(p, pointer):
        return False
    hand.point = point
    for attempt in range(2):
        hand.reach = reach if attempt else -1.0
        if not choose_hold(hand, s):
            return False
        if _holds_something(hand):
            break
    if not _holds_something(hand):
        return True
    fits = reserve(s.grabs, len(s.grabs) + 1)
    if not fits & reserve(s.grab_members, len(s.grab_members) + len(hand.held)):
        return False
    p.targets[pointer].row = row = append(s.grabs)
    grab = s.grabs[row]
    clear_row(grab)
    grab.id, grab.offset, grab.acceleration = s.settings.next_id, hand.offset, hand.acceleration
    grab.start = grab.target = p.pointers[pointer].goal = point
    grab.liquid_reach = hand.liquid_reach
    for i in range(len(hand.held)):
        member, held = s.grab_members[append(s.grab_members)], hand.held[i]
        member.owner, member.particle, member.weight = row, held.particle, held.weight
        s.particles[held.particle].sleep_time = 0.0
    s.settings.next_id += 1
    p.pointers[pointer].is_letting_go, s.driver.planned, p.drawing.stale = False, False, True
    return True


@inline
def release(p: Player, pointer: int) -> bool:
    """A move that no step has seen yet is part of the throw."""
    row, goal = p.targets[pointer].row, p.pointers[pointer].goal
    p.pointers[pointer].is_letting_go = True
    return row == NONE or norm(p.state.grabs[row].target - goal) > 0.0 or let_go(p, pointer)


@inline
def move_pointers(p: Player, steps: int) -> bool:
    """So as to get to their goals in so many steps."""
    for i in range(POINTERS):
        if p.targets[i].row != NONE and p.pointers[i].is_letting_go and not release(p, i):
            return False
    for i in range(POINTERS):
        row, goal = p.targets[i].row, p.pointers[i].goal
        if row != NONE:
            left = (p.state.grabs[row].target - goal) * (1.0 - 1.0 / steps)
            move_grab(p.state, row, goal + left)
    return True


@kernel
def _is_chasing(s: State, creature: int, follower: int, walker: int) -> bool:
    found = False
    for i in range(len(s.pursuits)):
        pursuit = s.pursuits[i]
        same = pursuit.creature == creature and pursuit.follower == follower
        found |= same and pursuit.walker == walker and pursuit.fear == 0.0
    return found


@inline
def beckon(s: State, point: Vec) -> None:
    """Several that are no flock gather round it, and do not pile up."""
    for f in range(len(s.followers)):
        if not (s.followers[f].directed or _is_chasing(s, NONE, f, NONE)):
            s.followers[f].target, s.followers[f].period = point, 0.0
    for k in range(len(s.walkers)):
        if s.walkers[k].mode != STEERED and not _is_chasing(s, NONE, NONE, k):
            s.walkers[k].target, s.walkers[k].mode = point, SEEKING
    for i in range(len(s.vertebrae)):
        c = s.vertebrae[i].owner
        if (i == 0 or s.vertebrae[i - 1].owner != c) and not _is_chasing(s, c, NONE, NONE):
            creature = s.creatures[c]
            way, distance = normalize(s.particles[s.vertebrae[i].particle].position - point)
            apart = GATHERING * creature.spacing * (len(s.creatures) > 1 and creature.flock == NONE)
            creature.target, creature.lure = point + way * min(distance, apart), BECKON_SECONDS
