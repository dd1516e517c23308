"""Chooses, for each integrator group, between the direct solver and the sweeps.

Trees and rigid chains are always direct, as that costs no more than a sweep. So are stiff loops of
links, unless they are too dense, and triangles that are too stiff for a sweep to converge. Other
meshes are swept, but go direct while they are overloaded, if they are small enough.
"""

from math import inf

from pliant._compiler.lang import append, indices, inline, kernel
from pliant._kernels.maths import cross, dot
from pliant._kernels.topology.graph import joins_movers, on_tree_or_chain
from pliant._layout.plan import Part
from pliant._layout.solver_scratch import PINNED, MeshChoice
from pliant._layout.state import State
from pliant._layout.tables import Link, Triangle

STIFF_LINK = 2.0
"""Above this k h^2 / m, a sweep leaves a mesh of springs much softer than it should be."""
STIFF_TRIANGLES = 0.5
"""The same for the mean over a mesh of triangles."""
FEW_SLACK_LOOPS = 16
"""Each slack link that changes state may cost a factorisation, so few meshes start direct."""
MOST_OVERLOADED_LOOPS = 1600
MOST_STRAINED_STEPS = 8
MOST_LOOPS = 4096
MOST_TRIANGLES = 8192
TEARING_STRAIN = 2.0
"""A mesh whose swept links break before this strain stays swept. It stretches and then rips, where
one that could not stretch would come off its pins all at once."""
LEAST_CARRIED = 0.25
"""The share of its own mass that a mesh of links must carry to be overloaded. A cloth that only
hangs from its corners, or is whipped about, stretches at a few threads, and is quicker swept."""


@inline
def own_mass(choice: MeshChoice) -> float:
    return choice.mesh_points * choice.lightest if choice.mesh_points > 0 else 0.0


@inline
def tied_mass(choice: MeshChoice) -> float:
    return choice.mass - own_mass(choice)


@inline
def group_of_triangle(s: State, triangle: Triangle) -> int:
    return max(s.group_of[triangle.a], max(s.group_of[triangle.b], s.group_of[triangle.c]))


@inline
def _is_in_mesh(s: State, link: Link) -> bool:
    """The springs of a blob's rim are left out, since its area and shape are swept."""
    a, b = s.vertices[link.a], s.vertices[link.b]
    on_rim = a.in_area & b.in_area & (link.stiffness < inf)
    return s.group_of[link.a] == s.group_of[link.b] and not (a.peeled | b.peeled | on_rim)


@inline
def is_direct(s: State, link: Link) -> bool:
    """For a link between moving particles."""
    if s.mesh_choices[s.group_of[link.a]].direct_links and _is_in_mesh(s, link):
        return True
    return on_tree_or_chain(s, link)


@inline
def _clear(choice: MeshChoice) -> None:
    choice.loops, choice.triangles, choice.stiffness = 0, 0, 0.0
    choice.mass, choice.mesh_points, choice.lightest = 0.0, 0, inf
    choice.stiff_links = choice.slack_links = choice.odd_corners = False
    choice.tethered = choice.tears = False
    choice.too_dense = choice.overloaded = choice.beyond_direct = False
    choice.direct_links = choice.direct_triangles = False
    choice.watch_links = choice.watch_triangles = False


@kernel
def describe_meshes(s: State, part: Part) -> None:
    _clear(s.mesh_choices[PINNED])
    for g in range(s.totals.groups, len(s.groups)):
        _clear(s.mesh_choices[g])
    for p in indices(part.particles):
        vertex, choice = s.vertices[p], s.mesh_choices[s.group_of[p]]
        choice.mass += s.motion[p].mass if s.w[p] > 0.0 and not s.particles[p].anchor else 0.0
        if not vertex.peeled:
            choice.loops, choice.mesh_points = (
                choice.loops + vertex.degree - 2,
                choice.mesh_points + 1,
            )
            choice.lightest = min(choice.lightest, s.motion[p].mass)
        choice.overloaded |= vertex.overloaded
        choice.beyond_direct |= (
            vertex.overloaded and s.particles[p].strained_steps >= MOST_STRAINED_STEPS
        )
    for i in indices(part.area_members):
        s.vertices[s.area_members[i].particle].in_area = True
    for i in indices(part.links):
        link = s.links[i]
        if not link.broken and min(s.w[link.a], s.w[link.b]) == 0.0:
            s.mesh_choices[max(s.group_of[link.a], s.group_of[link.b])].tethered = True
        if joins_movers(s, link) and _is_in_mesh(s, link):
            choice = s.mesh_choices[s.group_of[link.a]]
            ratio = link.stiffness * s.h * s.h * (s.w[link.a] + s.w[link.b])
            choice.stiff_links |= ratio > STIFF_LINK
            choice.slack_links |= link.slack
            give = link.break_force * s.h * s.h * (s.w[link.a] + s.w[link.b])
            choice.tears |= give < TEARING_STRAIN * link.length
    for i in indices(part.triangles):
        triangle = s.triangles[i]
        choice = s.mesh_choices[group_of_triangle(s, triangle)]
        ab, ac = triangle.ab, triangle.ac
        inv_mass = s.w[triangle.a] * dot(ac - ab, ac - ab)
        inv_mass += s.w[triangle.b] * dot(ac, ac) + s.w[triangle.c] * dot(ab, ab)
        modulus = (triangle.shear + triangle.bulk) * s.h * s.h
        choice.triangles += 1
        choice.stiffness += modulus * inv_mass / (2.0 * cross(ab, ac))
        for p in (triangle.a, triangle.b, triangle.c):
            choice.odd_corners |= s.rigid_of[p] >= 0 or s.particles[p].anchor


@inline
def _choose(choice: MeshChoice) -> None:
    loops = choice.loops // 2
    cheap = loops <= (FEW_SLACK_LOOPS if choice.slack_links else MOST_LOOPS)
    cheap &= not choice.too_dense
    choice.watch_links = choice.stiff_links and not cheap
    # What lies on a loose cloth only crushes it, which no solver can help.
    taut = choice.tethered or tied_mass(choice) > LEAST_CARRIED * own_mass(choice)
    choice.can_go_direct = taut and loops <= MOST_OVERLOADED_LOOPS
    choice.can_go_direct &= not (choice.beyond_direct or choice.tears)
    choice.direct_links = (choice.stiff_links and cheap) or (
        choice.stiff_links and choice.can_go_direct and choice.overloaded
    )
    possible = 0 < choice.triangles <= MOST_TRIANGLES and not choice.odd_corners
    stiff = choice.stiffness > STIFF_TRIANGLES * choice.triangles
    choice.watch_triangles = possible and not stiff
    choice.direct_triangles = possible and (stiff or choice.overloaded)


@kernel
def choose_solvers(s: State, part: Part) -> None:
    watch_links = False
    for g in range(s.totals.groups, len(s.groups)):
        choice = s.mesh_choices[g]
        _choose(choice)
        s.totals.any_overloaded |= choice.overloaded
        watch_links |= choice.watch_links
        s.totals.any_watched |= choice.watch_links | choice.watch_triangles | choice.overloaded
    for i in range(part.links.first, part.links.end if watch_links else 0):
        link = s.links[i]
        watched = s.mesh_choices[max(s.group_of[link.a], s.group_of[link.b])].watch_links
        if watched and link.stiffness == inf and link.length > 0.0 and not link.broken:
            s.watched_links[append(s.watched_links)] = i
