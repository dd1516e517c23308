"""Reads and sets the properties that keys, sliders and motions name."""

from math import inf

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.hand.dragging import move_grab
from pliant._kernels.maths import TINY, clamp, dot
from pliant._kernels.player.bodies import (
    body_value,
    reel_link,
    reel_rope,
    rest_length,
    rope_length,
    set_body_value,
)
from pliant._kernels.player.cells import recorded_value, set_recorded
from pliant._kernels.topology.parts import replan_from
from pliant._layout import player as k
from pliant._layout.driver import BY_HOST
from pliant._layout.player import Player, Slider
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

SLIDING_SECONDS = 0.25
"""For a slider to cross its range. A rope that took a new length at once would fling its load."""


@kernel
def set_pinned(s: State, i: int, pinned: bool) -> None:
    particle = s.particles[i]
    if particle.pinned != pinned:
        particle.pinned, particle.target, particle.teleported = pinned, particle.position, True
        particle.velocity = vec(0.0, 0.0) if pinned else particle.velocity
        replan_from(s, i)


@kernel
def value_of(p: Player, number: int) -> Vec:
    q, s = p.properties[number], p.state
    if q.kind == k.RECORDED:
        return recorded_value(p, q)
    row = p.targets[q.target].row
    if row == NONE or q.kind in (k.PINNED, k.GRAB_TARGET):
        return q.value
    if q.kind in (k.LINK_LENGTH, k.ROPE_LENGTH):
        return vec(rest_length(s, row) if q.kind == k.LINK_LENGTH else rope_length(s, row)[0], 0.0)
    return body_value(s, row, q.kind)


@kernel
def set_value(p: Player, number: int, value: Vec) -> None:
    """It does nothing once its thing is gone."""
    q, s = p.properties[number], p.state
    row = 0 if q.target == NONE else p.targets[q.target].row
    if row == NONE:
        return
    if q.kind == k.RECORDED:
        set_recorded(p, q, value)
    elif q.kind == k.PINNED:
        set_pinned(s, row, value.x != 0.0)
        p.drawing.stale = True
    elif q.kind == k.GRAB_TARGET:
        move_grab(s, row, value)
    elif q.kind == k.LINK_LENGTH:
        reel_link(s, row, value.x, inf, inf)
    elif q.kind == k.ROPE_LENGTH:
        reel_rope(s, row, value.x, inf, inf)
    else:
        set_body_value(s, row, q.kind, value)
    q.value = value


@inline
def _sum(now: float, by: float, within: Vec) -> float:
    """Steps come back to exactly 0."""
    return clamp(0.0 if abs(now + by) < 1e-9 * abs(by) else now + by, within.x, within.y)


@kernel
def add_value(p: Player, number: int, by: Vec, within: Vec) -> None:
    """At the end of its own range, it stays there."""
    q, now = p.properties[number], value_of(p, number)
    total = vec(_sum(now.x, by.x, within), _sum(now.y, by.y, within) if q.is_point else 0.0)
    if q.low.x <= total.x <= q.high.x and q.low.y <= total.y <= q.high.y:
        set_value(p, number, total)


@kernel
def share_of(p: Player, slider: Slider) -> float:
    way = slider.high - slider.low
    return dot(value_of(p, slider.property) - slider.low, way) / (dot(way, way) + TINY)


@kernel
def slide(p: Player, slider: Slider, most: float) -> None:
    """Toward its goal, by at most so much of its range."""
    gap = slider.goal - slider.share
    slider.share = share = (
        slider.goal if abs(gap) <= most else slider.share + clamp(gap, -most, most)
    )
    set_value(p, slider.property, slider.low * (1.0 - share) + slider.high * share)


@inline
def move_sliders(p: Player) -> None:
    for i in range(len(p.sliders)):
        if p.sliders[i].share != p.sliders[i].goal:
            slide(p, p.sliders[i], p.state.settings.dt / SLIDING_SECONDS)


@kernel
def run_setters(p: Player) -> None:
    """With the values that the tracks have found."""
    for i in range(len(p.bindings)):
        track, number = p.state.tracks[i], p.bindings[i].property
        if track.playing and track.kind == BY_HOST and number != NONE:
            is_point = p.properties[number].is_point
            set_value(p, number, track.value if is_point else vec(track.value.x, 0.0))
