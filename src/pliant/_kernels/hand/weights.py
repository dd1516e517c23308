"""Weights that blend a body's particles into a point: a moving least-squares fit."""

from math import inf, sqrt

from pliant._compiler.lang import inline, vec
from pliant._kernels.maths import dot
from pliant._layout.hand import Hand
from pliant._layout.rows import Vec
from pliant._layout.state import State

FARTHEST = 9.210340371976184
"""ln 10,000. Particles that would count for less than that share of the nearest are left out."""
THINNEST = 1e-6
"""A body whose variances have a lesser ratio is taken for a line."""


@inline
def _decay(x: float) -> float:
    """exp(-x) up to `FARTHEST`: Taylor's series for a 32nd of x, squared five times."""
    value = 1.0
    for k in range(12, 0, -1):
        value = 1.0 - value * x / (32.0 * k)
    for _ in range(5):
        value *= value
    return value


@inline
def _solve(xx: float, xy: float, yy: float, b: Vec) -> Vec:
    """The pseudo-inverse of a symmetric matrix, times b."""
    mean, half_gap = (xx + yy) / 2.0, sqrt((xx - yy) * (xx - yy) / 4.0 + xy * xy)
    most, least = mean + half_gap, mean - half_gap
    if most <= 0.0:
        return vec(0.0, 0.0)
    if least > THINNEST * most:
        return vec(yy * b.x - xy * b.y, xx * b.y - xy * b.x) / most / least
    along = vec((xx - least) * b.x + xy * b.y, xy * b.x + (yy - least) * b.y) / (most - least)
    return along / most


@inline
def _arm(hand: Hand, s: State, i: int, point: Vec) -> Vec:
    return s.particles[hand.held[i].particle].position - point


@inline
def weigh_held(hand: Hand, s: State, point: Vec) -> None:
    """Those within the body's root mean square radius count most, so a pull raises no spike."""
    count, mean, variance, nearest = len(hand.held), vec(0.0, 0.0), 0.0, inf
    for i in range(count):
        arm = _arm(hand, s, i, point)
        mean, nearest = mean + arm / count, min(nearest, dot(arm, arm))
    for i in range(count):
        arm = _arm(hand, s, i, point) - mean
        variance += dot(arm, arm) / count
    total, middle = 0.0, vec(0.0, 0.0)
    for i in range(count):
        held, arm = hand.held[i], _arm(hand, s, i, point)
        far = (dot(arm, arm) - nearest) / variance if variance > 0.0 else 0.0
        held.weight = s.particles[held.particle].mass * _decay(far) if far <= FARTHEST else 0.0
        total, middle = total + held.weight, middle + arm * held.weight
    middle, xx, xy, yy = middle / total, 0.0, 0.0, 0.0
    for i in range(count):
        arm, share = _arm(hand, s, i, point) - middle, hand.held[i].weight / total
        xx, yy = xx + share * arm.x * arm.x, yy + share * arm.y * arm.y
        xy += share * arm.x * arm.y
    slope = _solve(xx, xy, yy, middle)
    for i in range(count):
        hand.held[i].weight *= (1.0 - dot(_arm(hand, s, i, point) - middle, slope)) / total
