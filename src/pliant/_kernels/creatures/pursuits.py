"""Targets that move: the seek and flee steering behaviours.

A chaser's target is set to the position of what it chases. A threat at the distance d, with the
flight distance r, adds 3 max(1 - d / r, 0) to the creature's `fear`, in the direction away from it.
"""

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import normalize
from pliant._layout.creatures import Pursuit
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State


@kernel
def _sum_body_centers(s: State) -> None:
    for k in range(len(s.centers)):
        s.centers[k].moment, s.centers[k].mass = vec(0.0, 0.0), 0.0
    for p in range(len(s.particles)):
        particle = s.particles[p]
        if particle.body != NONE:
            s.centers[particle.body].moment += particle.position * particle.mass
            s.centers[particle.body].mass += particle.mass


@inline
def _target_of(s: State, pursuit: Pursuit) -> Vec:
    if pursuit.particle != NONE:
        return s.particles[pursuit.particle].position
    if pursuit.part != NONE:
        return s.follower_parts[pursuit.part].position
    if pursuit.body != NONE and s.centers[pursuit.body].mass > 0.0:
        return s.centers[pursuit.body].moment / s.centers[pursuit.body].mass
    return pursuit.point


@kernel
def update_pursuits(s: State) -> None:
    weighed = False
    for k in range(len(s.pursuits)):
        pursuit = s.pursuits[k]
        if pursuit.body != NONE and not weighed:
            _sum_body_centers(s)
            weighed = True
        pursuit.point = _target_of(s, pursuit)
        if pursuit.follower != NONE:
            s.followers[pursuit.follower].target = pursuit.point
        elif pursuit.walker != NONE:
            s.walkers[pursuit.walker].target = pursuit.point
        elif pursuit.fear == 0.0:
            s.creatures[pursuit.creature].target = pursuit.point
        else:
            a = s.creature_scratch[pursuit.creature]
            away, distance = normalize(s.vertebrae[a.spine.first].guide - pursuit.point)
            a.fear += away * (3.0 * max(1.0 - distance / pursuit.fear, 0.0))
