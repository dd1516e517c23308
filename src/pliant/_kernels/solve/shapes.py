"""Shapes: each particle is pulled toward its place in the best fit of the rest shape.

This is Müller's shape matching. In the plane, the best rotation is a normalised complex sum.
"""

from math import inf, pi

from pliant._kernels.lang import kernel, vec
from pliant._kernels.layout.state import State
from pliant._kernels.maths import TINY, cross, dot, perp, split, turn


@kernel
def match_shapes(s: State, only_rigid: bool) -> None:
    for k in range(len(s.clusters)):
        cluster, shape = s.clusters[k], s.shapes[k]
        if shape.frequency == 0.0 or not cluster.moves or (only_rigid and shape.frequency < inf):
            continue
        origin = s.x[s.shape_members[cluster.members.first].particle]
        moment = fit = vec(0.0, 0.0)
        h2 = 0.0
        for i in range(cluster.members.first, cluster.members.end):
            member = s.shape_members[i]
            p = member.particle
            arm, weighted = member.rest - cluster.center, (s.x[p] - origin) * s.motion[p].mass
            moment += weighted
            fit += vec(dot(arm, weighted), cross(arm, weighted))
            if s.w[p] > 0.0:
                h2 = s.groups[s.group_of[p]].h2
        cluster.pivot = center = origin + moment / cluster.mass
        pose = fit / (cluster.inertia + TINY) if shape.scales else split(fit)[0]
        pull = (2.0 * pi * shape.frequency) ** 2 * h2
        share = 1.0 if shape.frequency == inf else pull / (1.0 + pull)
        for i in range(cluster.members.first, cluster.members.end):
            member = s.shape_members[i]
            p = member.particle
            if s.w[p] > 0.0:
                s.x[p] += (center + turn(member.rest - cluster.center, pose) - s.x[p]) * share


@kernel
def damp_shapes(s: State) -> None:
    """Once a step, shrink what differs from the rigid motion of the same momentum and spin."""
    for k in range(len(s.clusters)):
        cluster, loss = s.clusters[k], s.shapes[k].damping * s.settings.dt
        if loss == 0.0 or not cluster.moves:
            continue
        origin = s.motion[s.shape_members[cluster.members.first].particle].start
        center = travel = vec(0.0, 0.0)
        for i in range(cluster.members.first, cluster.members.end):
            m = s.motion[s.shape_members[i].particle]
            center += (m.start - origin) * (m.mass / cluster.mass)
            travel += m.velocity * (m.mass / cluster.mass)
        center += origin
        spin, inertia = 0.0, TINY
        for i in range(cluster.members.first, cluster.members.end):
            m = s.motion[s.shape_members[i].particle]
            spin += m.mass * cross(m.start - center, m.velocity - travel)
            inertia += m.mass * dot(m.start - center, m.start - center)
        share = 1.0 - 1.0 / (1.0 + loss + 0.5 * loss * loss)  # close to 1 - exp(-loss)
        for i in range(cluster.members.first, cluster.members.end):
            p = s.shape_members[i].particle
            m = s.motion[p]
            if s.w[p] > 0.0:
                change = (travel + perp(m.start - center) * (spin / inertia) - m.velocity) * share
                m.velocity += change
                m.drift += change
