"""Indexes each creature's rows, and takes in the grabs and teleports since the last step."""

from pliant._compiler.lang import inline, kernel, resize, vec
from pliant._kernels.spans import empty, extend
from pliant._layout.creatures import Creature, CreatureScratch
from pliant._layout.rows import NONE
from pliant._layout.state import State


@kernel
def resize_scratch(s: State) -> bool:
    points, obstacles, buckets = len(s.obstacle_points), len(s.obstacles), 1
    while buckets < 4 * len(s.creatures):
        buckets *= 2
    fits = resize(s.creature_scratch, len(s.creatures)) & resize(s.buckets, buckets)
    fits &= resize(s.flocks, len(s.creatures))
    fits &= resize(s.posed_edges, points) & resize(s.near_edges, points)
    fits &= resize(s.obstacle_edges, obstacles) & resize(s.near_obstacles, obstacles)
    return fits & resize(s.centers, len(s.bodies)) & resize(s.paths, len(s.followers))


@kernel
def index_rows(s: State) -> None:
    for k in range(len(s.creature_scratch)):
        a = s.creature_scratch[k]
        for span in (a.spine, a.legs, a.route, a.touches):
            empty(span)
        a.held, a.fear, a.travel = NONE, vec(0.0, 0.0), 0.0
    for i in range(len(s.vertebrae)):
        extend(s.creature_scratch[s.vertebrae[i].owner].spine, i)
    for i in range(len(s.legs)):
        extend(s.creature_scratch[s.legs[i].owner].legs, i)
    for i in range(len(s.route_points)):
        extend(s.creature_scratch[s.route_points[i].owner].route, i)
    for i in range(len(s.creature_touches)):
        extend(s.creature_scratch[s.creature_touches[i].creature].touches, i)
    for k in range(len(s.paths)):
        empty(s.paths[k])
    for i in range(len(s.waypoints)):
        extend(s.paths[s.waypoints[i].owner], i)
    for k in range(len(s.creature_scratch)):
        a = s.creature_scratch[k]
        head = s.particles[s.vertebrae[a.spine.first].particle]
        a.layer, a.mask = head.layer, head.mask


@kernel
def find_grabs(s: State) -> None:
    for m in range(len(s.grab_members)):
        member = s.grab_members[m]
        for i in range(len(s.vertebrae) if s.particles[member.particle].pinned else 0):
            if s.vertebrae[i].particle == member.particle:
                a, grab = s.creature_scratch[s.vertebrae[i].owner], s.grabs[member.owner]
                a.held, a.grab_target = i, grab.target + grab.offset


@inline
def apply_teleport(s: State, c: Creature, a: CreatureScratch) -> None:
    """A creature goes where its particles were put, and its feet go with it."""
    for i in range(a.legs.first, a.legs.end):
        leg = s.legs[i]
        joint = s.vertebrae[a.spine.first + leg.joint]
        pin = s.particles[joint.particle]
        if pin.teleported:
            shift = pin.position - joint.shown
            leg.foot, leg.start, leg.mark = leg.foot + shift, leg.start + shift, leg.mark + shift
    for i in range(a.spine.first, a.spine.end):
        joint = s.vertebrae[i]
        pin = s.particles[joint.particle]
        joint.radius = pin.radius
        if pin.teleported:
            joint.guide += pin.position - joint.shown
            joint.shown = pin.position
