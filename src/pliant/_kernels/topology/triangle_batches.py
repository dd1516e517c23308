"""Packs the triangles into vector lanes, in stages that give the result of sweeping them in order.

They are cut into meshes wherever no group lies on both sides, so that threads can share them out.
"""

from pliant._compiler.lang import append, indices, inline, kernel, resize
from pliant._kernels.topology.solver_choice import group_of_triangle
from pliant._layout.plan import Part
from pliant._layout.rows import NONE, WIDTH
from pliant._layout.solver_scratch import PINNED
from pliant._layout.span import Span
from pliant._layout.state import State

MESH = 1024
"""The fewest triangles in a mesh. With fewer, its stages would leave lanes idle."""


@inline
def _group_of(s: State, i: int) -> int:
    """`PINNED` if it is not swept."""
    g = group_of_triangle(s, s.triangles[i])
    return PINNED if s.mesh_choices[g].direct_triangles else g


@kernel
def _cut_meshes(s: State, part: Part) -> None:
    """Add to `meshes` spans of triangles, for now."""
    least, most = len(s.groups), PINNED
    for i in range(part.triangles.end - 1, part.triangles.first - 1, -1):
        least = least if _group_of(s, i) == PINNED else min(least, _group_of(s, i))
        s.least_group[i] = least
    first = part.triangles.first
    for end in range(first + 1, part.triangles.end + 1):
        most = max(most, _group_of(s, end - 1))
        if end == part.triangles.end or (end - first >= MESH and most < s.least_group[end]):
            mesh = s.meshes[append(s.meshes)]
            mesh.first, mesh.end, first = first, end, end


@kernel
def _place_mesh(s: State, mesh: Span, used: int) -> int:
    """Turn its triangles' stages into slots from batch `used` on. Returns the next free batch."""
    stages, slots = 0, s.stage_slots
    for i in range(mesh.first, mesh.end):
        triangle, s.triangle_stages[i] = s.triangles[i], NONE
        if _group_of(s, i) != PINNED:
            s.groups[_group_of(s, i)].swept, stage = True, 0
            for p in (triangle.a, triangle.b, triangle.c):
                stage = max(stage, s.vertices[p].stage)
            for p in (triangle.a, triangle.b, triangle.c):
                s.vertices[p].stage = stage + 1 if s.w[p] > 0.0 else 0
            slots[stage] = 1 if stage == stages else slots[stage] + 1
            s.triangle_stages[i], stages = stage, max(stages, stage + 1)
    for stage in range(stages):
        slots[stage], used = used * WIDTH, used + (slots[stage] + WIDTH - 1) // WIDTH
    for i in range(mesh.first, mesh.end):
        stage = s.triangle_stages[i]
        if stage != NONE:
            s.triangle_stages[i], slots[stage] = slots[stage], slots[stage] + 1
    return used


@kernel
def pack_triangles(s: State, part: Part) -> bool:
    """False if some array needs more room first."""
    used = len(s.triangle_batches)
    _cut_meshes(s, part)
    for p in range(part.particles.first, part.particles.end if len(s.triangles) > 0 else 0):
        s.vertices[p].stage = 0
    for k in range(s.contact_totals.meshes, len(s.meshes)):
        mesh = s.meshes[k]
        mesh.first, mesh.end = used, _place_mesh(s, mesh, used)
        used = mesh.end
    if not resize(s.triangle_batches, used):
        return False
    for i in indices(part.triangles):
        triangle, slot = s.triangles[i], s.triangle_stages[i]
        if slot != NONE:
            batch, own = s.triangle_batches[slot // WIDTH], slot % WIDTH
            batch.count = own + 1
            for lane in range(own, WIDTH if own == 0 else own + 1):  # idle lanes shadow the first
                batch.a[lane], batch.b[lane], batch.c[lane] = triangle.a, triangle.b, triangle.c
                batch.triangles[lane] = i
    return True
