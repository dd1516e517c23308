"""What keys, cues and the knife do."""

from pliant._compiler.lang import append, indices, inline, kernel, overflowed, vec
from pliant._kernels.maths import cross
from pliant._kernels.player.bodies import reel_rope
from pliant._kernels.player.properties import add_value, set_pinned, set_value
from pliant._kernels.player.removal import begin_removal, doom, finish_removal
from pliant._layout import player as k
from pliant._layout.player import Edit, Player
from pliant._layout.rows import NONE, Vec
from pliant._layout.span import Span
from pliant._layout.state import TABLE_NUMBERS, State

FIELDS, JOINTS, PARTS = (TABLE_NUMBERS[table] for table in ("fields", "joints", "follower_parts"))
LIQUIDS = TABLE_NUMBERS["liquids"]


@kernel
def cut_links(p: Player, start: Vec, end: Vec) -> bool:
    """A point on the knife's line counts as being to one side. False if there is no room."""
    s, way = p.state, end - start
    begin_removal(s)
    for i in range(len(s.links)):
        link = s.links[i]
        a, b = s.particles[link.a].position, s.particles[link.b].position
        astride = (cross(way, a - start) > 0.0) != (cross(way, b - start) > 0.0)
        crossed = astride and cross(b - a, start - a) * cross(b - a, end - a) <= 0.0
        if crossed and not link.broken and link.length > 0.0:
            s.snapped[append(s.snapped)] = i
    return len(s.snapped) == 0 or (not overflowed(s.snapped) and finish_removal(p))


@inline
def _detach(s: State, table: int, row: int) -> None:
    """What must happen before such a row goes. It is the same if it is done twice."""
    for i in range(len(s.particles) if table in (FIELDS, LIQUIDS) else 0):
        s.particles[i].sleep_time = 0.0
    for i in range(len(s.anchor_members) if table == JOINTS else 0):
        if s.anchor_members[i].owner == s.joints[row].a:
            host = s.particles[s.anchor_members[i].particle]
            host.may_overlap, host.sleep_time = True, 0.0
    for i in range(len(s.follower_parts) if table == PARTS else 0):
        if s.follower_parts[i].leader == row:
            s.follower_parts[i].leader = s.follower_parts[row].leader


@inline
def _act_on_targets(p: Player, edit: Edit) -> bool:
    s = p.state
    begin_removal(s)
    for t in indices(edit.targets):
        table, row = p.targets[t].table, p.targets[t].row
        if row == NONE:
            continue
        if edit.kind == k.REEL:
            reel_rope(s, row, edit.a.x, edit.a.y, edit.b.x)
        elif edit.kind == k.UNPIN:
            set_pinned(s, row, False)
        elif edit.kind == k.REMOVE:
            _detach(s, table, row)
            doom(s, table, row)
        elif not s.links[row].broken:
            s.snapped[append(s.snapped)] = row
    p.drawing.stale = True
    if overflowed(s.snapped) or overflowed(s.doomed):
        return False
    return len(s.snapped) + len(s.doomed) == 0 or finish_removal(p)


@inline
def _apply(p: Player, edit: Edit) -> bool:
    if edit.kind == k.SET:
        set_value(p, edit.property, edit.a)
    elif edit.kind == k.ADD:
        add_value(p, edit.property, edit.a, edit.b)
    elif edit.kind == k.CYCLE:
        q = p.properties[edit.property]
        following = (int(q.value.x) + 1) % (q.samples.end - q.samples.first)
        set_value(p, edit.property, vec(following, 0.0))
    elif edit.kind == k.SLICE:
        return cut_links(p, edit.a, edit.b)
    else:
        return _act_on_targets(p, edit)
    return True


@kernel
def run_edits(p: Player, edits: Span) -> bool:
    """False if some array needs more room. The next call then goes on from there."""
    for i in range(edits.first + p.edits_done, edits.end):
        if not _apply(p, p.edits[i]):
            return False
        p.edits_done += 1
    p.edits_done = 0
    return True
