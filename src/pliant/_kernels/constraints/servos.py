"""Servos: the proportional-derivative controllers through which walkers push.

Each is implicit in the mobility w of its two ends, so no gain is too high. With the error e and the
error of velocity u after the prediction, and K = stiffness + damping / h:

    F = (force + stiffness e + damping u) / (1 + K w)

The solvers that follow hold the edge far more firmly than its own mobility says. So the share of
`force` that this mobility takes away is given back, as far as a loose edge could bear.
"""

from pliant._compiler.lang import indices, inline, stage, vec
from pliant._kernels.dynamics.integrate import mobility
from pliant._kernels.maths import dot, perp, rotate, vmax, vmin
from pliant._kernels.rigid.pose import place_bodies, place_of, push_point
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.walkers import Servo


@inline
def _mobility_at(s: State, p: int) -> float:
    """On a rigid body, that of the direction in which it is greatest."""
    if s.rigid_of[p] == NONE:
        return mobility(s, p)
    body = s.rigids[s.rigid_of[p]]
    arm = s.x[p] - body.center
    return (body.inv_mass + dot(arm, arm) * body.inv_inertia) * s.groups[s.group_of[p]].h2


@inline
def _force(s: State, servo: Servo, move: Vec, earlier: Vec, own: float, edge: float) -> Vec:
    """Given the relative moves in this substep and before it, and the mobility of each end."""
    back = vec(servo.axis.x, -servo.axis.y)
    error = rotate(
        servo.error + servo.velocity * (s.progress * s.settings.dt) - earlier - move, back
    )
    slip, gain = rotate(servo.velocity - move / s.h, back), servo.stiffness + servo.damping / s.h
    most = vec(servo.most_kick, servo.most_kick) * s.h
    asked = servo.force + servo.stiffness * error + servo.damping * slip
    asked += gain * vmax(vmin(servo.force * edge, most), -most)
    scale = vec(1.0, 1.0) + gain * (own + edge)
    force = vec(asked.x / scale.x, asked.y / scale.y)
    force = vmax(vmin(force, servo.high), servo.low)
    return servo.axis * force.x + perp(servo.axis) * force.y


@inline
def _solve(s: State, servo: Servo) -> None:
    move = earlier = vec(0.0, 0.0)
    mass = own = edge = 0.0
    for p in indices(servo.particles):
        m = s.particles[p].mass
        move += (s.x[p] - s.start[p]) * m
        earlier += (s.start[p] - s.particles[p].position) * m
        mass, own = mass + m, own + m * m * mobility(s, p)
    move, earlier, own = move / mass, earlier / mass, own / (mass * mass)
    for k in range(0 if servo.a == NONE else 2):
        p, share = (servo.b, servo.t) if k else (servo.a, 1.0 - servo.t)
        move -= (place_of(s, p) - s.start[p]) * share
        earlier -= (s.start[p] - s.particles[p].position) * share
        edge += share * _mobility_at(s, p)
    force = _force(s, servo, move, earlier, own, edge)
    for p in indices(servo.particles):
        s.x[p] += force * (s.particles[p].mass / mass * mobility(s, p))
    for k in range(0 if servo.a == NONE else 2):
        p, share = (servo.b, servo.t) if k else (servo.a, 1.0 - servo.t)
        push_point(s, p, force * (-share * s.groups[s.group_of[p]].h2), 0.0)


@stage("creatures")
def solve_servos(s: State) -> None:
    for k in range(len(s.servos)):
        _solve(s, s.servos[k])
    place_bodies(s)
