"""The plan: all that follows from the topology and the masses, as a list of stages."""

from pliant._compiler.lang import append, indices, inline, kernel, resize, vec
from pliant._compiler.lang.spans import restore_lengths, save_lengths
from pliant._compiler.lang.tables import copy_row
from pliant._kernels.direct.systems import reset_systems
from pliant._kernels.joints.plan import describe_joints
from pliant._kernels.rigid.plan import find_rigid_bodies, list_rigid_points
from pliant._kernels.topology.chain_batches import batch_chains
from pliant._kernels.topology.components import plan_direct
from pliant._kernels.topology.constraint_edges import list_constraint_edges
from pliant._kernels.topology.graph import list_edges, peel_trees
from pliant._kernels.topology.groups import describe_groups, find_grab_masses, find_groups
from pliant._kernels.topology.link_batches import COLORS, MOST_PATCHES, PATCH, pack_batches
from pliant._kernels.topology.members import (
    assign_grabs,
    find_anchor_masses,
    find_shape_masses,
    find_shared_members,
)
from pliant._kernels.topology.parts import cut_parts, keep_parts
from pliant._kernels.topology.solver_choice import describe_meshes
from pliant._layout.plan import LEAST_PART, Part
from pliant._layout.rows import NONE
from pliant._layout.solver_scratch import BLOCK, PINNED
from pliant._layout.state import State
from pliant._layout.tables import PIN_WEIGHT


@inline
def make_plan(s: State) -> bool:
    """False if some array needs more room first. The parts that are finished are kept even so."""
    if not _make_room(s):
        return False
    keep_parts(s)
    cut_parts(s)
    _go_back_to(s, s.parts[s.driver.kept_parts - 1])
    for k in range(s.driver.kept_parts, len(s.parts)):
        if not _plan_part(s, s.parts[k]):
            return False
        s.driver.kept_parts = k + 1
    return batch_chains(s)


@inline
def _plan_part(s: State, part: Part) -> bool:
    """Meanwhile `planned` and `totals` hold the lengths that the arrays had before it."""
    if not list_constraint_edges(s, part):
        return False
    _find_particle_masses(s, part)
    find_shape_masses(s, part)
    find_rigid_bodies(s, part)
    find_anchor_masses(s, part)
    list_rigid_points(s, part)
    describe_joints(s, part)
    find_groups(s, part)
    find_grab_masses(s, part)
    list_edges(s, part)
    peel_trees(s, part)
    if not resize(s.mesh_choices, len(s.groups)):
        return False
    describe_meshes(s, part)
    if not plan_direct(s, part):
        return False
    describe_groups(s, part)
    assign_grabs(s, part)
    _list_driven_links(s, part)
    find_shared_members(s, part)
    if not pack_batches(s, part):
        return False
    save_lengths(s, s.totals)
    copy_row(s.totals, part.totals)
    copy_row(s.planned, part.direct)
    return True


@kernel
def _go_back_to(s: State, kept: Part) -> None:
    """Cut the arrays off after this part, and renew the points that follow the particles."""
    copy_row(kept.totals, s.totals)
    copy_row(kept.direct, s.planned)
    restore_lengths(s, s.totals)
    for p in range(kept.particles.end if s.any_direct_contact else 0):
        s.node_of[p] = s.node_of[p] if s.node_of[p] < s.planned.nodes else NONE
    restore_lengths(s, s.planned)
    reset_systems(s)
    s.h = s.settings.dt / s.settings.substeps
    for p in range(kept.particles.end, len(s.x)):
        s.rigid_of[p] = s.frame_of[p] = s.shape_of[p] = s.node_of[p] = s.anchor_of[p] = NONE
    for p in range(len(s.particles), len(s.x)):
        s.x[p] = s.start[p] = s.motion[p].velocity = s.motion[p].acceleration = vec(0.0, 0.0)
        s.w[p], s.radius[p], s.group_of[p] = 0.0, 0.0, PINNED


@kernel
def _make_room(s: State) -> bool:
    """Size most arrays for the worst case. Pages that are never touched cost no memory."""
    n, m = len(s.particles), len(s.links)
    points = n + len(s.obstacle_points) + 1
    fits = resize(s.x, points) & resize(s.w, points) & resize(s.group_of, points)
    fits &= resize(s.radius, points) & resize(s.motion, points) & resize(s.rigid_of, points)
    fits &= resize(s.node_of, points) & resize(s.vertices, n) & resize(s.wall_push, n)
    fits &= resize(s.anchors, len(s.anchor_members) + len(s.shape_members))
    fits &= resize(s.rigids, len(s.shapes)) & resize(s.rigid_points, n) & resize(s.arms, n)
    fits &= resize(s.frame_of, points) & resize(s.claims, points)
    fits &= resize(s.joint_states, len(s.joints)) & resize(s.direct_joints, len(s.joints))
    fits &= resize(s.snapped_joints, len(s.joints))
    fits &= resize(s.groups, n + 1) & resize(s.ranges, n) & resize(s.start, points)
    fits &= resize(s.stage_slots, max(len(s.triangles), m + COLORS * (MOST_PATCHES + 1)))
    fits &= resize(s.uses, n) & resize(s.body_spans, len(s.bodies))
    fits &= resize(s.chain_order, n) & resize(s.chain_counts, m + 1)
    parts = n // LEAST_PART + 2
    fits &= resize(s.parts, parts) & resize(s.blocks, parts + n // BLOCK)
    fits &= resize(s.patches, parts + n // PATCH)
    nodes = n + len(s.shapes) + 2 * len(s.joints)
    fits &= resize(s.components, n) & resize(s.systems, n) & resize(s.nodes, nodes)
    fits &= resize(s.ordering, nodes) & resize(s.degree_lists, nodes)
    fits &= resize(s.saved_diagonals, nodes) & resize(s.columns, nodes)
    fits &= resize(s.entry_nodes, min(m, n)) & resize(s.anchor_of, points)
    fits &= resize(s.wall_contacts, 2 * n)
    fits &= resize(s.direct_triangles, len(s.triangles)) & resize(s.direct_pins, n)
    fits &= resize(s.first_cached, n)
    fits &= resize(s.watched_links, m)
    fits &= resize(s.direct_link_of, m) & resize(s.lane_of, m) & resize(s.edges, 2 * m)
    fits &= resize(s.driven_links, m) & resize(s.snapped, m) & resize(s.bend_states, len(s.bends))
    fits &= resize(s.area_states, len(s.areas)) & resize(s.shape_states, len(s.shapes))
    fits &= resize(s.grab_states, len(s.grabs)) & resize(s.paths, len(s.followers))
    return fits & resize(s.shape_of, points)


@kernel
def _find_particle_masses(s: State, part: Part) -> None:
    for p in indices(part.particles):
        particle = s.particles[p]
        s.w[p] = 0.0 if particle.pinned or particle.asleep else 1.0 / particle.mass
        s.radius[p], vertex = particle.radius, s.vertices[p]
        vertex.overloaded, vertex.in_area = particle.overloaded, False
        s.motion[p].mass = particle.mass * (PIN_WEIGHT if particle.pinned else 1.0)


@kernel
def _list_driven_links(s: State, part: Part) -> None:
    for i in indices(part.links):
        link = s.links[i]
        if (link.driven or link.damping > 0.0 or link.amplitude > 0.0) and not link.broken:
            s.driven_links[append(s.driven_links)] = i
