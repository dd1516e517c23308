"""Groups the particles that stiff constraints join, since each group changes order as one."""

from pliant._kernels.lang import append, inline, kernel, resize
from pliant._kernels.layout.rows import NONE
from pliant._kernels.layout.state import State
from pliant._kernels.layout.tables import Link
from pliant._kernels.layout.work import PINNED

SOFT = 0.1
"""Below this (angular frequency * substep) squared, a spring passes on no jolt."""


@inline
def is_stiff(s: State, link: Link) -> bool:
    return (link.stiffness * s.h + link.damping) * s.h * (s.w[link.a] + s.w[link.b]) > SOFT


@inline
def _leader(s: State, p: int) -> int:
    while s.vertices[p].leader != p:
        above = s.vertices[s.vertices[p].leader].leader
        s.vertices[p].leader = above
        p = above
    return p


@inline
def _join(s: State, p: int, q: int) -> None:
    s.group_of[p] = s.group_of[q] = 1  # marks them as stiffly held, until groups are numbered
    _unite(s, p, q)


@kernel
def _unite(s: State, p: int, q: int) -> None:
    """Union by least index. Nothing is joined through a pin."""
    if s.w[p] > 0.0 and s.w[q] > 0.0:
        p, q = _leader(s, p), _leader(s, q)
        s.vertices[max(p, q)].leader = min(p, q)


@kernel
def _join_stiff(s: State) -> None:
    for p in range(len(s.vertices)):
        s.vertices[p].leader = p
        s.group_of[p] = 0
    for i in range(len(s.links)):
        link = s.links[i]
        if not link.broken and is_stiff(s, link):
            _join(s, link.a, link.b)
    for i in range(len(s.bends)):
        _join(s, s.bends[i].a, s.bends[i].b)
        _join(s, s.bends[i].b, s.bends[i].c)
    for k in range(len(s.rings)):
        mover = NONE
        for i in range(s.rings[k].members.first, s.rings[k].members.end):
            mover = _join_on(s, mover, s.area_members[i].particle)
    for k in range(len(s.clusters)):
        mover = NONE
        for i in range(s.clusters[k].members.first, s.clusters[k].members.end):
            mover = _join_on(s, mover, s.shape_members[i].particle)
    for i in range(len(s.grab_members)):
        _join(s, s.grab_members[i].particle, s.grab_members[i].particle)


@inline
def _join_on(s: State, mover: int, p: int) -> int:
    """Join `p` to the last moving particle of a list, and return the new last one."""
    _join(s, p if mover == NONE else mover, p)
    return p if s.w[p] > 0.0 else mover


@kernel
def find_groups(s: State) -> None:
    """Fill `groups`, `group_of` and `runs`, which already have room."""
    _join_stiff(s)
    resize(s.groups, 1)
    resize(s.runs, 0)
    for p in range(len(s.vertices)):
        stiff, leader = s.group_of[p] == 1, _leader(s, p)
        if s.w[p] == 0.0:
            s.group_of[p] = PINNED
        elif leader == p:
            s.group_of[p] = append(s.groups)
            group = s.groups[s.group_of[p]]
            group.stiff, group.swept, group.tethered, group.h2 = stiff, False, False, 0.0
        else:
            s.group_of[p] = s.group_of[leader]
        if p == 0 or s.group_of[p] != s.group_of[p - 1]:
            run = s.runs[append(s.runs)]
            run.first, run.group = p, s.group_of[p]
        s.runs[len(s.runs) - 1].end = p + 1
    s.group_of[len(s.x) - 1] = PINNED
    for i in range(len(s.links)):
        link = s.links[i]
        if not link.broken and (s.w[link.a] == 0.0 or s.w[link.b] == 0.0):
            s.groups[max(s.group_of[link.a], s.group_of[link.b])].tethered = True


@kernel
def weigh_hands(s: State) -> None:
    """Find the mass that hangs from each grab, through soft springs too."""
    if len(s.hands) == 0:
        return
    for i in range(len(s.links)):
        if not s.links[i].broken:
            _unite(s, s.links[i].a, s.links[i].b)
    for k in range(len(s.hands)):
        hand = s.hands[k]
        held = NONE
        for i in range(hand.members.first, hand.members.end):
            if held == NONE or s.w[s.grab_members[i].particle] > 0.0:
                held = _leader(s, s.grab_members[i].particle)
        hand.mass = 0.0
        for p in range(len(s.vertices)):
            if _leader(s, p) == held:
                hand.mass += s.particles[p].mass
