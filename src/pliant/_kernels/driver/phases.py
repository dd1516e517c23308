"""One step, as a state machine. It returns to its host only for what a kernel cannot do.

A host calls until the status is `DONE` or `TORN`, or an error. At `FULL` it grows the arrays that
ask, and at `NEEDS_CODE` it fills in an address. At `SNAPPED` and `PAUSED` it may just call again.
"""

from math import inf

from pliant._compiler.lang import inline, kernel, resize, stage, start_clock
from pliant._compiler.lang.calls import call_entry
from pliant._compiler.lang.tables import copy_rows, reserve
from pliant._kernels.driver.bones import pose_bones
from pliant._kernels.growth.commit import commit_growth
from pliant._kernels.growth.schedule import schedule_growth
from pliant._kernels.topology.parts import replan_from
from pliant._kernels.walkers.footholds import keep_feet_planted
from pliant._layout import driver as d
from pliant._layout.creatures import NEEDS_SOLVER
from pliant._layout.state import DONE, FULL, NEEDS_CODE, PAUSED, REPLAN, SNAPPED, TORN, State

RETRIES = 4
"""How often a step is taken again because a direct link or a joint broke during it."""


@kernel
def _lacks(s: State, entry: int) -> bool:
    s.driver.wanted = entry
    return s.driver.code[entry] == 0


@kernel
def _call(s: State, entry: int) -> int:
    return NEEDS_CODE if _lacks(s, entry) else call_entry(s.driver.code[entry], s)


@inline
def _has_creatures(s: State) -> bool:
    return len(s.creatures) + len(s.pursuits) + len(s.mounts) + len(s.walkers) > 0


@inline
def _play_motions(s: State) -> int:
    s.driver.attempts, s.driver.any_by_host, s.driver.end_id = 0, False, s.settings.next_id
    if len(s.scripts) > 0 and len(s.tracks) > 0 and _call(s, d.PLAY_MOTIONS) == NEEDS_CODE:
        return NEEDS_CODE
    s.driver.first_id = 0
    paused = s.driver.any_by_host or len(s.forces) > 0
    s.driver.phase = d.GROWING
    return PAUSED if paused else DONE


@inline
def _pose_and_grow(s: State) -> int:
    pose_bones(s)
    s.any_growth = False
    if len(s.growths) > 0 and not schedule_growth(s):
        return FULL
    s.driver.phase = d.CREATURES if _has_creatures(s) else d.SOLVING
    return DONE


@stage("creatures")
def _move_creatures(s: State) -> int:
    s.driver.outcome = status = _call(s, d.STEP_CREATURES)
    if status not in (DONE, NEEDS_SOLVER):
        return status
    s.driver.phase = d.KEEPING_CREATURES
    return DONE


@inline
def _keep_creature_touches(s: State) -> int:
    if len(s.creature_events) > 0:
        if not reserve(s.creature_touches, len(s.next_creature_touches)):
            return FULL
        copy_rows(s.next_creature_touches, s.creature_touches)
        s.driver.news |= d.RESIZED | d.CREATURE_EVENTS
    s.driver.phase = d.FINISHED if s.driver.outcome == DONE else d.SOLVING
    return DONE


@inline
def _has_contacts(s: State) -> bool:
    found = len(s.obstacles) + len(s.triangles) + len(s.anchor_members) + len(s.liquids) > 0
    for k in range(len(s.shapes)):
        found |= s.shapes[k].frequency == inf
    for p in range(0 if found else len(s.particles)):
        found |= s.particles[p].radius != 0.0
    return found


@stage("planning")
def _plan(s: State) -> int:
    """All the code is asked for first, so that a step that has been kept never waits for any."""
    s.driver.with_contacts = with_contacts = _has_contacts(s)
    if _lacks(s, d.STEP_WITH_CONTACTS if with_contacts else d.STEP) or _lacks(s, d.BREAK_PARTS):
        return NEEDS_CODE
    if len(s.liquids) > 0 and _lacks(s, d.STEP_LIQUIDS):
        return NEEDS_CODE
    for p in range(0 if with_contacts else len(s.particles)):
        if s.particles[p].asleep:
            s.particles[p].asleep = False
            replan_from(s, p)
    if not with_contacts:
        resize(s.touches, 0)
    s.driver.news |= d.RESIZED | d.NEW_PLAN
    status = _call(s, d.PLAN)
    if status == DONE and with_contacts:
        status = _call(s, d.PLAN_CONTACTS)
    s.driver.planned = status == DONE
    return status


@inline
def _solve(s: State) -> int:
    if not s.driver.planned:
        return _plan(s)
    if s.any_growth:
        schedule_growth(s)  # afresh, since an attempt that was dropped may have found a jam
    s.may_retry = s.driver.attempts < RETRIES
    s.driver.outcome = status = _call(s, d.STEP_WITH_CONTACTS if s.driver.with_contacts else d.STEP)
    if s.any_growth:
        replan_from(s, s.first_growing)
    if status == REPLAN:
        s.driver.planned = False
    elif status in (DONE, TORN):
        s.driver.phase = d.KEEPING
    else:
        s.driver.phase = d.BREAKING if status == SNAPPED else d.SOLVING
        return status
    return DONE


@stage("transfer")
def _keep_contacts(s: State) -> int:
    """Into the tables whose lengths a step changes."""
    touched = s.driver.with_contacts and len(s.contact_events) > 0
    pressed = s.driver.with_contacts and s.manifolds_changed
    fits = reserve(s.touches, len(s.next_touches) * touched)
    fits &= reserve(s.manifolds, len(s.kept_manifolds) * pressed)
    if not fits & reserve(s.contact_cache, len(s.next_contact_cache) * s.cache_changed):
        return FULL
    if touched:
        copy_rows(s.next_touches, s.touches)
        s.driver.news |= d.RESIZED | d.CONTACT_EVENTS
    if pressed:
        s.driver.news |= d.RESIZED * (len(s.kept_manifolds) != len(s.manifolds))
        copy_rows(s.kept_manifolds, s.manifolds)
    if s.cache_changed:
        s.driver.news |= d.RESIZED * (len(s.next_contact_cache) != len(s.contact_cache))
        copy_rows(s.next_contact_cache, s.contact_cache)
    s.driver.phase = d.BREAKING if s.driver.outcome == TORN else d.FINISHED
    return DONE


@stage("planning")
def _break(s: State) -> int:
    status = _call(s, d.BREAK_PARTS)
    if status == DONE:
        s.driver.planned, s.driver.news = False, s.driver.news | d.BROKE
        s.driver.phase = d.SOLVING if s.driver.outcome == SNAPPED else d.FINISHED
        s.driver.attempts += 1
    return status


@inline
def _finish(s: State) -> None:
    keep_feet_planted(s)
    if s.any_growth:
        commit_growth(s)
        replan_from(s, s.first_growing)
    s.driver.phase = d.MOTIONS


@inline
def run_phases(s: State) -> int:
    """Returns a status, with the news since the last return."""
    start_clock(s)
    status, s.driver.news = DONE, 0
    while status == DONE:
        phase = s.driver.phase
        if phase == d.MOTIONS:
            status = _play_motions(s)
        elif phase == d.GROWING:
            status = _pose_and_grow(s)
        elif phase == d.CREATURES:
            status = _move_creatures(s)
        elif phase == d.KEEPING_CREATURES:
            status = _keep_creature_touches(s)
        elif phase == d.SOLVING:
            status = _solve(s)
        elif phase == d.KEEPING:
            status = _keep_contacts(s)
        elif phase == d.BREAKING:
            status = _break(s)
        else:
            _finish(s)
            return s.driver.outcome | s.driver.news
    return status | s.driver.news
