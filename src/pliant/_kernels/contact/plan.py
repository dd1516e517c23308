"""The half of the plan that only a world with contacts needs, as a list of stages."""

from math import inf

from pliant._compiler.lang import inline, kernel, resize
from pliant._compiler.lang.spans import restore_lengths, save_lengths
from pliant._compiler.lang.tables import copy_row
from pliant._kernels.collision.assemblies import list_assemblies
from pliant._kernels.collision.colliders import list_colliders, list_obstacles, sum_up_surfaces
from pliant._kernels.collision.hilbert import CURVE_TABLE, RADIX, tabulate_curve
from pliant._kernels.contact.coloring import COLORS
from pliant._kernels.rigid.solids import list_solids
from pliant._kernels.topology.link_batches import count_patches
from pliant._kernels.topology.triangle_batches import MESH, pack_triangles
from pliant._layout.plan import Part
from pliant._layout.rows import WIDTH
from pliant._layout.state import State


@inline
def make_contact_plan(s: State) -> bool:
    """False if some array needs more room first."""
    if not _make_room(s):
        return False
    driver, totals = s.driver, s.contact_totals
    list_obstacles(s)  # always, since their points are numbered after the particles
    if driver.contact_parts == 0:
        tabulate_curve(s)
        resize(s.meshes, 0)
        resize(s.triangle_batches, 0)
        totals.any_sleeper, totals.shared_layers, totals.layers, totals.masks = False, -1, 0, 0
        totals.any_sticky = False
        sum_up_surfaces(s, len(s.particles), len(s.x) - 1)
        _finish(s, s.parts[0])
    copy_row(s.parts[driver.contact_parts - 1].contact_totals, totals)
    restore_lengths(s, totals)
    for k in range(driver.contact_parts, len(s.parts)):
        if not pack_triangles(s, s.parts[k]):
            return False
        list_colliders(s, s.parts[k])
        _finish(s, s.parts[k])
    s.any_layers, s.any_collide = totals.shared_layers == 0, totals.layers & totals.masks != 0
    s.leaf_growth = inf
    if not (resize(s.bvh_leaves, len(s.colliders) // WIDTH + 1) and list_assemblies(s)):
        return False
    list_solids(s)  # last, since it changes `frame_of`
    return True


@inline
def _finish(s: State, part: Part) -> None:
    save_lengths(s, s.contact_totals)
    copy_row(s.contact_totals, part.contact_totals)
    s.driver.contact_parts += 1


@kernel
def _make_room(s: State) -> bool:
    points, obstacles = len(s.x), len(s.obstacles)
    patches, triangles = count_patches(len(s.particles)), len(s.triangles)
    most = points + len(s.links) + len(s.outline_members)
    fits = resize(s.points, points) & resize(s.aabbs, points) & resize(s.origins, points)
    fits &= resize(s.zones, points)
    fits &= resize(s.colliders, most) & resize(s.boundaries, obstacles + len(s.outlines))
    fits &= resize(s.obstacle_spans, obstacles) & resize(
        s.next_exception, len(s.collision_exceptions)
    )
    fits &= resize(s.keys, most) & resize(s.spare_keys, most)
    fits &= resize(s.bvh_nodes, most // (WIDTH - 1) + 32) & resize(s.found, most)
    fits &= resize(s.body_boundaries, len(s.bodies)) & resize(s.left_aabb, points)
    fits &= resize(s.queries, points) & resize(s.neighbours, points) & resize(s.colors, points)
    fits &= resize(s.edge_colors, COLORS) & resize(
        s.grain_patches, max(patches // 2, min(patches, 2))
    )
    fits &= resize(s.traits, points) & resize(s.friction, points) & resize(s.things, points)
    fits &= resize(s.can_sleep, points) & resize(s.new_neighbours, points)
    fits &= resize(s.friction_drift, points) & resize(s.island_energies, points)
    fits &= resize(s.bulk_motions, obstacles + len(s.outlines))
    fits &= resize(s.curve, CURVE_TABLE) & resize(s.overlap_groups, points + len(s.outlines))
    frames = len(s.rigids) + obstacles + 1
    fits &= resize(s.travels, frames) & resize(s.turns, frames) & resize(s.drifts, frames)
    fits &= resize(s.restless, frames) & resize(s.next_batch, frames) & resize(s.sunk, frames)
    fits &= resize(s.rigid_islands, len(s.rigids)) & resize(s.first_kept, len(s.particles))
    fits &= resize(s.solids, most if frames > obstacles + 1 else 0) & resize(
        s.swept_boxes, len(s.solids)
    )
    fits &= resize(s.edge_boxes, len(s.solids)) & resize(s.stale, frames)
    fits &= resize(s.triangle_stages, triangles) & resize(s.least_group, triangles)
    fits &= resize(s.meshes, triangles // MESH + len(s.parts))
    return fits & resize(s.levels, 32) & resize(s.tally, RADIX)
