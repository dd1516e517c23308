"""Turning round, as it looks from the side: each bone is foreshortened, and opens the other way.

With `curl`, the head turns first and each bone after the one before, as in a U-turn.
"""

from math import pi

from pliant._compiler.lang import indices, kernel
from pliant._kernels.maths import clamp, direction
from pliant._layout.state import State
from pliant._layout.walkers import Walker, WalkerScratch


@kernel
def turn_round(s: State, w: Walker, a: WalkerScratch) -> None:
    """One that does not turn walks backward."""
    if abs(w.facing) == 1.0:
        w.turns_to = -w.facing
    if w.turn > 0.0:
        most = 2.0 * s.settings.dt / (w.turn * a.unit_time)
        w.facing = clamp(w.heading, w.facing - most, w.facing + most)
    speed, mean, bones = 0.0, 0.0, a.joints.end - a.joints.first - 1
    for j in indices(a.joints):
        joint, before = s.walker_joints[j], s.walker_joints[max(j - 1, a.joints.first)]
        lead = w.curl * w.turns_to * (1.0 - 2.0 * (j - a.joints.first) / bones)
        spread = w.facing if abs(w.facing) == 1.0 else w.facing * (1.0 + w.curl) + lead
        spread = clamp(spread if abs(spread) >= 1.0 else direction(0.5 * pi * spread).y, -1.0, 1.0)
        speed += (joint.pose.x - before.pose.x) * a.size * (spread - joint.spread) / s.settings.dt
        joint.spread, joint.turning = spread, speed
        mean += speed * s.particles[joint.particle].mass / a.mass
    for j in indices(a.joints):
        s.walker_joints[j].turning -= mean
