"""Time stepping: BDF2 where motion is smooth, backward Euler where it is not.

BDF2 keeps a swing's energy, but answers a jolt with an overshoot: a dead ball would bounce. So a
group that is jolted, or that touches something, takes first-order substeps until it is calm again.
In terms of the drift d = (x - x_old) / h and the surge u = v - v_old, the two predict

    first order:  x + h d + h^2 a                          and take  v = d
    BDF2:         x + h (d/3 + 2v/3 + 2u/9) + (2h/3)^2 a   and take  v = 3d/2 - d_old/2
"""

from pliant._kernels.lang import inline, stage
from pliant._kernels.layout.state import State
from pliant._kernels.layout.work import PINNED, Group

ROUGH_SUBSTEPS = 3
"""Calm substeps needed before the history can be trusted again."""
NEGLIGIBLE = 1e-4
"""A jolt whose square is below this share of the squared speed changes nothing that shows."""


@inline
def mobility(s: State, p: int) -> float:
    """How far a unit force moves the particle in this substep."""
    return s.w[p] * s.groups[s.group_of[p]].h2


@inline
def set_order(s: State, group: Group, first_order: bool) -> None:
    h2 = s.h * s.h * (1.0 if first_order else 4.0 / 9.0)
    s.stale_weights |= group.swept and h2 != group.h2
    group.first_order, group.h2 = first_order, h2


@inline
def roughen(s: State, p: int) -> None:
    """Finish this substep, and take the next few, at first order."""
    group = s.groups[s.group_of[p]]
    group.rough = max(group.rough, ROUGH_SUBSTEPS + 1)
    if not group.first_order:
        set_order(s, group, True)


@stage("integration")
def predict(s: State) -> None:
    """Move every particle as if nothing held it."""
    h = s.h
    for r in range(len(s.runs)):
        run = s.runs[r]
        if run.group == PINNED:
            for p in range(run.first, run.end):
                pin = s.particles[p]
                s.x[p] = pin.target + (pin.position - pin.target) * (1.0 - s.progress)
        elif s.groups[run.group].first_order:
            for p in range(run.first, run.end):
                m = s.motion[p]
                s.x[p] = m.start + (m.drift + m.acceleration * h) * h
        else:
            for p in range(run.first, run.end):
                m = s.motion[p]
                coast = m.drift * (1 / 3) + m.velocity * (2 / 3) + m.surge * (2 / 9)
                s.x[p] = m.start + (coast + m.acceleration * (h * 4 / 9)) * h


@stage("integration")
def update_velocities(s: State) -> None:
    """Take velocities from the moves, apply drag, and measure how smooth each group's motion is."""
    h, per_h = s.h, 1.0 / s.h
    for r in range(len(s.runs)):
        run = s.runs[r]
        group = s.groups[run.group]
        kept = 1.0 if run.group == PINNED else s.settings.kept
        lead = 0.0 if group.first_order else 0.5
        jolt = calm = s.x[run.first] * 0.0
        for p in range(run.first, run.end):
            m = s.motion[p]
            drift = (s.x[p] - m.start) * per_h
            velocity = drift + (drift - m.drift) * lead
            surge = velocity - m.velocity
            jerk, fall = surge - m.surge, m.acceleration * h
            jolt += jerk * jerk * m.mass
            calm += (m.surge * m.surge + fall * fall + drift * drift * NEGLIGIBLE) * m.mass
            m.start, m.drift = s.x[p], drift * kept
            m.velocity, m.surge = velocity * kept, surge * kept
        group.jolt += jolt.x + jolt.y
        group.calm += calm.x + calm.y


@stage("integration")
def choose_orders(s: State) -> None:
    """A group is jolted when its acceleration changes by twice its own size in one substep."""
    any_switched = False
    for g in range(1, len(s.groups)):
        group = s.groups[g]
        group.rough = max(group.rough - 1, 0)
        if group.restless or (group.joltable and group.jolt > 4.0 * group.calm):
            group.rough = max(group.rough, ROUGH_SUBSTEPS)
        group.jolt = group.calm = 0.0
        first_order = group.rough > 0 or not s.settings.second_order
        group.switched = first_order != group.first_order
        if group.switched:
            set_order(s, group, first_order)
            any_switched = True
    if any_switched:
        for r in range(len(s.runs)):
            run = s.runs[r]
            group = s.groups[run.group]
            if group.switched:
                # A first-order velocity is that of half a substep ago.
                lead = 0.0 if group.first_order else 0.5
                for p in range(run.first, run.end):
                    m = s.motion[p]
                    m.velocity = m.drift + m.surge * lead
