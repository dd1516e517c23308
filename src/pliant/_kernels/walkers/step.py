"""The walkers' part of a step, as a list of stages."""

from pliant._compiler.lang import indices, inline, kernel, resize
from pliant._kernels.maths import norm
from pliant._kernels.walkers.balance import aim_frames, update_tone
from pliant._kernels.walkers.gait import move_legs
from pliant._kernels.walkers.jumping import update_jump
from pliant._kernels.walkers.limbs import move_free_limbs
from pliant._kernels.walkers.navigation import choose_pace, is_target_on_ground
from pliant._kernels.walkers.posture import add_bone_servos, update_stoop
from pliant._kernels.walkers.prepare import index_walkers, measure
from pliant._kernels.walkers.support import add_leg_servos, follow_slope
from pliant._kernels.walkers.terrain import gather_grounds
from pliant._kernels.walkers.turning import turn_round
from pliant._layout.state import State
from pliant._layout.walkers import SEEKING, Walker, WalkerScratch

SIGHT = 4.0
"""How far beyond its body a walker senses the ground, if it may have to jump."""


@inline
def _move(s: State, w: Walker, a: WalkerScratch) -> None:
    measure(s, w, a)
    reachable = w.climbs and w.mode == SEEKING and is_target_on_ground(s, w, a)
    extent = 0.0
    for p in indices(a.particles):
        extent = max(extent, norm(s.particles[p].position - a.center))
    sight = SIGHT if w.mode == SEEKING and not w.climbs else 2.0
    gather_grounds(s, a, a.center, extent + sight * a.size)
    for i in indices(a.limbs):
        s.limbs[i].last_offset = s.limbs[i].offset

    update_tone(s, w, a)
    update_jump(s, w, a)
    choose_pace(s, w, a, reachable)
    turn_round(s, w, a)
    move_legs(s, w, a)
    if w.tone > 0.0:
        follow_slope(s, w, a)
        aim_frames(s, w, a)
        update_stoop(s, w, a)
    move_free_limbs(s, w, a)
    add_bone_servos(s, w, a)
    add_leg_servos(s, w, a)


@kernel
def move_walkers(s: State) -> None:
    resize(s.servos, 0)
    index_walkers(s)
    for k in range(len(s.walkers)):
        _move(s, s.walkers[k], s.walker_scratch[k])
