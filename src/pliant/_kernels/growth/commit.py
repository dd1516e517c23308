"""Writes a step's growth into the tables.

A body keeps its mass, and stays as soft against its own weight (Froude scaling). So where lengths
are multiplied by f, forces stay as they are, and times are multiplied by sqrt(f).
"""

from math import inf, sqrt

from pliant._compiler.lang import inline, kernel
from pliant._kernels.growth.factors import step_factor
from pliant._kernels.growth.morphing import morph_rings
from pliant._kernels.growth.schedule import next_scale, time_kept
from pliant._layout.rows import NONE
from pliant._layout.state import State


@inline
def _scale_constraints(s: State) -> None:
    for i in range(len(s.links)):
        link, f = s.links[i], step_factor(s, s.links[i].body)
        if f != 1.0:
            link.length, link.next_length = link.length * f, link.next_length * f
            link.stiffness, link.damping = link.stiffness / f, link.damping / sqrt(f)
    for i in range(len(s.bends)):
        bend, f = s.bends[i], step_factor(s, s.bends[i].body)
        bend.stiffness, bend.damping = bend.stiffness * f, bend.damping * f * sqrt(f)
    for i in range(len(s.areas)):
        area, f = s.areas[i], step_factor(s, s.areas[i].body)
        area.rest, area.goal = area.rest * f * f, area.goal * f * f
        area.stiffness /= f * f * f
    for i in range(len(s.triangles)):
        triangle, f = s.triangles[i], step_factor(s, s.triangles[i].body)
        if f != 1.0:
            triangle.ab, triangle.ac = triangle.ab * f, triangle.ac * f
            triangle.shear, triangle.bulk = triangle.shear / f, triangle.bulk / f


@inline
def _scale_shapes(s: State) -> None:
    for i in range(len(s.shapes)):
        shape, slower = s.shapes[i], sqrt(step_factor(s, s.shapes[i].body))
        shape.frequency, shape.damping = shape.frequency / slower, shape.damping / slower
    for i in range(len(s.shape_members)):
        member = s.shape_members[i]
        member.rest *= step_factor(s, s.shapes[member.owner].body)
    for k in range(len(s.bones)):
        bone, f = s.bones[k], step_factor(s, s.bones[k].body)
        bone.pivot, bone.position = (
            bone.pivot * f,
            bone.position * (1.0 if bone.parent == NONE else f),
        )


@inline
def _scale_creatures(s: State) -> None:
    for k in range(len(s.creatures)):
        c, f = s.creatures[k], step_factor(s, s.creatures[k].body)
        c.scale, c.turn_radius = c.scale * f, c.turn_radius * f
        c.stride, c.spacing = c.stride * f, c.spacing * f
    for i in range(len(s.vertebrae)):
        joint, f = s.vertebrae[i], step_factor(s, s.creatures[s.vertebrae[i].owner].body)
        joint.bone, joint.full = joint.bone * f, joint.full * f
        joint.radius, joint.sway = joint.radius * f, joint.sway * f
    for i in range(len(s.legs)):
        leg, f = s.legs[i], step_factor(s, s.creatures[s.legs[i].owner].body)
        leg.hip, leg.rest, leg.upper, leg.lower = (
            leg.hip * f,
            leg.rest * f,
            leg.upper * f,
            leg.lower * f,
        )
    for k in range(len(s.walkers)):  # whose other lengths are shares of this
        s.walkers[k].size *= step_factor(s, s.walkers[k].body)
    for m in range(len(s.mounts)):
        mount = s.mounts[m]
        mount.length *= step_factor(s, mount.rope)
        if mount.creature != NONE:
            mount.offset *= step_factor(s, s.creatures[mount.creature].body)


@kernel
def scale_tables(s: State) -> None:
    for p in range(s.first_growing, len(s.particles)):
        particle, f = s.particles[p], step_factor(s, s.particles[p].body)
        particle.radius, particle.rest_position = particle.radius * f, particle.rest_position * f
    _scale_constraints(s)
    _scale_shapes(s)
    _scale_creatures(s)


@kernel
def commit_growth(s: State) -> None:
    scale_tables(s)
    morph_rings(s)
    for k in range(len(s.growths)):
        growth = s.growths[k]
        if not s.growth_states[growth.body].jammed:
            growth.scale, kept = next_scale(growth, s.settings.dt), time_kept(growth, s.settings.dt)
            growth.rate = growth.rate / kept if kept > 0.0 else inf
        growth.morph_time = max(growth.morph_time - s.settings.dt, 0.0)
