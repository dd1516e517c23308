"""Breaks and removes things, and keeps the player's own references to rows true."""

from pliant._compiler.lang import append, indices, inline, kernel, resize
from pliant._compiler.lang.calls import call_entry
from pliant._compiler.lang.tables import copy_row
from pliant._layout.driver import BREAK_PARTS
from pliant._layout.player import Player
from pliant._layout.rows import NONE
from pliant._layout.state import DONE, TABLE_NUMBERS, State

PARTICLES, BODIES, OBSTACLES, FOLLOWERS, CREATURES, MOUNTS, WALKERS = (
    TABLE_NUMBERS[table]
    for table in ("particles", "bodies", "obstacles", "followers", "creatures", "mounts", "walkers")
)


@kernel
def _new_row(s: State, table: int, row: int) -> int:
    """After the last removal."""
    if row == NONE or s.schemas[table].lost.end == 0 or row < s.schemas[table].lost.first:
        return row
    return s.new_rows[s.schemas[table].first + row]


@inline
def _renumber_tracks(p: Player, s: State) -> None:
    for k in range(len(s.tracks)):
        track, binding = s.tracks[k], p.bindings[k]
        track.row = 0 if binding.owner == NONE else p.targets[binding.owner].row
        track.offset = binding.offset + track.row * binding.stride
        if track.row == NONE or p.targets[binding.script].row == NONE:
            track.end_step = track.first_step
        end = track.particles.first
        for i in indices(track.particles):
            row = _new_row(s, PARTICLES, s.track_particles[i].particle)
            s.track_particles[end].particle = row
            s.track_particles[end].offset, end = s.track_particles[i].offset, end + (row != NONE)
        track.particles.end = end


@inline
def _has_outline(s: State, body: int) -> bool:
    found = False
    for k in range(len(s.outlines)):
        found |= s.outlines[k].body == body
    return found


@inline
def _renumber_looks(p: Player, s: State) -> None:
    """Some run beside a table, and the rest name its rows. A burst body loses its picture."""
    d = p.drawing
    for b in range(len(d.body_looks) - 1):
        if _new_row(s, BODIES, b) != NONE and _new_row(s, BODIES, b) != b:
            copy_row(d.body_looks[b + 1], d.body_looks[_new_row(s, BODIES, b) + 1])
    for k in range(len(d.obstacle_looks)):
        if _new_row(s, OBSTACLES, k) != NONE and _new_row(s, OBSTACLES, k) != k:
            copy_row(d.obstacle_looks[k], d.obstacle_looks[_new_row(s, OBSTACLES, k)])
    for k in range(len(d.follower_colors)):
        if _new_row(s, FOLLOWERS, k) != NONE:
            d.follower_colors[_new_row(s, FOLLOWERS, k)] = d.follower_colors[k]
    for k in range(len(d.walker_looks)):
        if _new_row(s, WALKERS, k) != NONE:
            d.walker_looks[_new_row(s, WALKERS, k)] = d.walker_looks[k]
    skins = creatures = streamers = 0
    for k in range(len(d.skinned_bodies)):
        body, kept = _new_row(s, BODIES, d.skinned_bodies[k].body), d.skinned_bodies[skins]
        kept.body, kept.skin = body, d.skinned_bodies[k].skin
        skins += _has_outline(s, body)
    for k in range(len(d.creature_looks)):
        row, look = (
            _new_row(s, CREATURES, d.creature_looks[k].creature),
            d.creature_looks[creatures],
        )
        look.creature, look.anatomy = row, d.creature_looks[k].anatomy
        creatures += row != NONE
    for k in range(len(d.streamer_looks)):
        if streamers != k:
            copy_row(d.streamer_looks[k], d.streamer_looks[streamers])
        d.streamer_looks[streamers].mount = row = _new_row(s, MOUNTS, d.streamer_looks[k].mount)
        streamers += row != NONE
    resize(d.body_looks, len(s.bodies) + 1)
    resize(d.obstacle_looks, len(s.obstacles))
    resize(d.follower_colors, len(s.followers))
    resize(d.walker_looks, len(s.walkers))
    resize(d.skinned_bodies, skins)
    resize(d.creature_looks, creatures)
    resize(d.streamer_looks, streamers)


@inline
def _show_cut_streamers(s: State) -> None:
    """Their pieces are drawn as any rope's are."""
    for m in range(len(s.mounts)):
        rope, is_cut = s.mounts[m].rope, False
        for i in range(len(s.links)):
            is_cut |= s.links[i].body == rope and s.links[i].broken
        for i in range(len(s.links) if is_cut else 0):
            s.links[i].style = 0 if s.links[i].body == rope else s.links[i].style


@kernel
def note_removal(p: Player) -> None:
    """Once, straight after each call of `break_parts`."""
    s = p.state
    for k in range(len(p.targets)):
        p.targets[k].row = _new_row(s, p.targets[k].table, p.targets[k].row)
    _renumber_tracks(p, s)
    _renumber_looks(p, s)
    _show_cut_streamers(s)
    p.drawing.stale = True


@kernel
def begin_removal(s: State) -> None:
    resize(s.snapped, 0)
    resize(s.snapped_joints, 0)
    resize(s.doomed, 0)


@kernel
def doom(s: State, table: int, row: int) -> None:
    doomed = s.doomed[append(s.doomed)]
    doomed.table, doomed.row = table, row


@kernel
def finish_removal(p: Player) -> bool:
    """Of what is `snapped` or `doomed`. False if some array needs more room first."""
    s = p.state
    if call_entry(s.driver.code[BREAK_PARTS], s) != DONE:
        return False
    note_removal(p)
    begin_removal(s)
    s.driver.planned = False
    return True
