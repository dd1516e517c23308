"""Loads a step's working state from the tables, and commits it if the step was good."""

from math import inf

from pliant._kernels.lang import append, inline, resize, stage, vec
from pliant._kernels.layout.rows import NONE, WIDTH
from pliant._kernels.layout.state import State
from pliant._kernels.layout.tables import Link
from pliant._kernels.layout.work import PINNED
from pliant._kernels.maths import norm
from pliant._kernels.solve.fields import field_acceleration
from pliant._kernels.solve.integrate import set_order
from pliant._kernels.solve.links import rest_length


@stage("transfer")
def load_particles(s: State) -> None:
    for g in range(len(s.groups)):
        group = s.groups[g]
        group.rough, group.jolt, group.calm, group.fresh = 0, 0.0, 0.0, False
        group.rubbed = group.held = False
    for r in range(len(s.runs)):
        run = s.runs[r]
        group = s.groups[run.group]
        for p in range(run.first, run.end):
            group.rough = max(group.rough, s.particles[p].rough)
            group.fresh |= s.particles[p].fresh
    s.unsettled = False
    for g in range(len(s.groups)):
        s.unsettled |= s.groups[g].fresh
        first_order = g == PINNED or s.groups[g].rough > 0 or not s.settings.second_order
        set_order(s, s.groups[g], first_order)
    for r in range(len(s.runs)):
        run = s.runs[r]
        first_order = s.groups[run.group].first_order
        for p in range(run.first, run.end):
            particle, m = s.particles[p], s.motion[p]
            m.start = s.x[p] = particle.position
            s.wall_push[p] = vec(0.0, 0.0)
            m.velocity = m.drift = particle.velocity
            m.acceleration = s.settings.gravity + (particle.force + particle.banked_force) * s.w[p]
            if len(s.fields) > 0:
                m.acceleration += field_acceleration(s, particle.position, particle.velocity)
            # Outside forces enter as if they had always acted, so a change in them is no jolt.
            remembered = 0.0 if particle.fresh else 1.0
            m.surge = particle.surge * remembered + m.acceleration * s.h
            if not first_order:
                m.drift += particle.lag * remembered - m.acceleration * (0.5 * s.h)


@stage("transfer")
def load_links(s: State) -> None:
    resize(s.bounces, 0)
    resize(s.props, 0)
    for k in range(len(s.strands)):
        s.strands[k].first_prop = NONE
    for t in range(len(s.ties)):
        s.ties[t].tension, s.ties[t].total = s.links[s.ties[t].link].pull, 0.0
    for k in range(len(s.batches)):
        for lane in range(WIDTH):
            s.batches[k].total[lane] = s.batches[k].tension[lane] = 0.0


@stage("transfer")
def find_culprit(s: State) -> bool:
    """Whether any particle's motion has left the finite numbers."""
    for p in range(len(s.particles)):
        check = s.motion[p].start * 0.0 + s.motion[p].velocity * 0.0
        if check.x + check.y != 0.0:
            s.culprit = p
            return True
    return False


@inline
def _reported_tension(s: State, link: Link, last: float, total: float) -> float:
    """A rigid link's force in a jolt depends on the substep, but its mean over a step does not."""
    return total / s.settings.substeps if link.stiffness == inf else last


@stage("transfer")
def snap_strands(s: State) -> bool:
    """Break the most overloaded link of each strand, which unloads the rest."""
    resize(s.snapped, 0)
    for k in range(len(s.strands)):
        weakest, worst = NONE, 1.0
        for t in range(s.strands[k].ties.first, s.strands[k].ties.end):
            tie = s.ties[t]
            link = s.links[tie.link]
            load = _reported_tension(s, link, tie.tension, tie.total)
            if load > worst * link.break_force:
                weakest, worst = tie.link, load / link.break_force
        if weakest != NONE:
            s.snapped[append(s.snapped)] = weakest
    return len(s.snapped) > 0


@stage("transfer")
def commit_links(s: State) -> None:
    for i in range(len(s.links)):
        link, slot = s.links[i], s.lane_of[i]
        link.length = rest_length(link, 1.0, s.settings.dt)
        if s.tie_of[i] != NONE:
            tie = s.ties[s.tie_of[i]]
            link.pull = tie.tension
            link.tension = _reported_tension(s, link, tie.tension, tie.total)
        elif not link.broken:
            if slot != NONE:
                link.pull = s.batches[slot // WIDTH].tension[slot % WIDTH]
                total = s.batches[slot // WIDTH].total[slot % WIDTH]
                link.tension = _reported_tension(s, link, link.pull, total)
            elif not (s.particles[link.a].asleep or s.particles[link.b].asleep):
                link.tension = _tension_between_pins(s, link)
            if link.tension > link.break_force:
                s.snapped[append(s.snapped)] = i


@inline
def _tension_between_pins(s: State, link: Link) -> float:
    """Hooke's law. The force in a rigid link between two pins is undetermined, and reads 0."""
    stretch = norm(s.x[link.b] - s.x[link.a]) - link.length
    if link.stiffness == inf or (link.slack and stretch < 0.0):
        return 0.0
    return link.stiffness * stretch


@stage("transfer")
def commit_particles(s: State) -> None:
    zero = vec(0.0, 0.0)
    for r in range(len(s.runs)):
        run = s.runs[r]
        group = s.groups[run.group]
        rough = 0 if run.group == PINNED else group.rough
        for p in range(run.first, run.end):
            particle, m = s.particles[p], s.motion[p]
            particle.previous, particle.position = particle.position, m.start
            particle.velocity, particle.target = m.velocity, m.start
            particle.lag = m.drift - m.velocity + m.acceleration * (0.5 * s.h)
            particle.surge = m.surge - m.acceleration * s.h
            particle.force = particle.banked_force = zero
            particle.rough, particle.fresh = rough, False
    for k in range(len(s.grabs)):
        s.grabs[k].start = s.grabs[k].target
    s.settings.steps += 1
