"""The creatures' step, as a list of stages."""

from pliant._compiler.lang import inline, kernel, overflowed, vec
from pliant._kernels.collision.obstacles import commit_obstacles
from pliant._kernels.creatures.followers import ease_followers
from pliant._kernels.creatures.gait import advance_cycle, move_feet
from pliant._kernels.creatures.growth import grow_bones, grow_girth
from pliant._kernels.creatures.mounts import add_rope_forces, move_mounts
from pliant._kernels.creatures.neighbours import visit_neighbours
from pliant._kernels.creatures.obstacles import find_near_edges, pose_obstacles
from pliant._kernels.creatures.prepare import apply_teleport, find_grabs, index_rows, resize_scratch
from pliant._kernels.creatures.pursuits import update_pursuits
from pliant._kernels.creatures.spine import undulate_spine
from pliant._kernels.creatures.steering import follow_grab, steer
from pliant._kernels.walkers.prepare import reserve_walker_scratch
from pliant._kernels.walkers.step import move_walkers
from pliant._layout.creatures import NEEDS_SOLVER, Creature, CreatureScratch
from pliant._layout.rows import NONE
from pliant._layout.state import DIVERGED, DONE, FULL, State


@inline
def _move(s: State, c: Creature, a: CreatureScratch) -> None:
    apply_teleport(s, c, a)
    grow_bones(s, a)
    if c.girth != c.full_girth:
        grow_girth(s, c, a)
    find_near_edges(s, c, a)
    if a.held == NONE:
        steer(s, c, a)
    else:
        follow_grab(s, c, a)
    advance_cycle(s, c, a)
    undulate_spine(s, c, a)
    move_feet(s, c, a)


@kernel
def _find_nonfinite(s: State) -> bool:
    """Whether any creature's state is NaN or infinite."""
    for k in range(len(s.creatures)):
        c, a = s.creatures[k], s.creature_scratch[k]
        check = (c.heading + c.drift + vec(c.pace, c.cycle)) * 0.0
        for i in range(a.spine.first, a.spine.end):
            check += s.vertebrae[i].shown * 0.0
        for i in range(a.legs.first, a.legs.end):
            check += s.legs[i].foot * 0.0
        if check.x + check.y != 0.0:
            s.culprit = s.vertebrae[a.spine.first].particle
            return True
    return False


@kernel
def _finish_without_solver(s: State) -> None:
    """All that the solver would do in a world where nothing but creatures has particles."""
    zero, per_dt = vec(0.0, 0.0), 1.0 / s.settings.dt
    for p in range(len(s.particles)):
        pin = s.particles[p]
        pin.velocity = (pin.target - pin.position) * per_dt
        pin.previous, pin.position = pin.position, pin.target
        pin.force, pin.banked_force, pin.teleported = zero, zero, False
    for k in range(len(s.grabs)):
        s.grabs[k].start = s.grabs[k].target
    commit_obstacles(s)
    s.settings.steps += 1


@inline
def step(s: State) -> int:
    if not resize_scratch(s) & reserve_walker_scratch(s):
        return FULL
    s.culprit = NONE
    index_rows(s)
    pose_obstacles(s)
    # Python calls again if an array was too small, and the creatures must move only once.
    if s.settings.creature_steps <= s.settings.steps:
        s.settings.creature_steps = s.settings.steps + 1
        find_grabs(s)
        update_pursuits(s)
        for k in range(len(s.creatures)):
            _move(s, s.creatures[k], s.creature_scratch[k])
        if _find_nonfinite(s):
            return DIVERGED
        move_walkers(s)
        ease_followers(s)
        move_mounts(s)
        add_rope_forces(s)
    visit_neighbours(s)
    if overflowed(s.next_creature_touches) or overflowed(s.creature_events):
        return FULL
    if len(s.particles) > len(s.vertebrae) or len(s.liquids) > 0:
        return NEEDS_SOLVER
    _finish_without_solver(s)
    return DONE
