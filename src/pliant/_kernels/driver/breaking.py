"""Breaks the links in `snapped` and the joints in `snapped_joints`.

Whatever held things together across them goes into `doomed`: bends and faces, and the areas,
shapes and outlines of a body in pieces.
"""

from pliant._compiler.lang import append, inline, resize, vec
from pliant._compiler.lang.tables import reserve
from pliant._kernels.topology.parts import replan_from
from pliant._layout.rows import NONE
from pliant._layout.state import TABLE_NUMBERS, State

BENDS, FACES, AREAS, OUTLINES, SHAPES = (
    TABLE_NUMBERS[table] for table in ("bends", "faces", "areas", "outlines", "shapes")
)


@inline
def _is_animal(s: State, body: int) -> bool:
    found = s.bodies[body].steered
    for k in range(len(s.walkers)):
        found |= s.walkers[k].body == body
    return found


@inline
def _break_link(s: State, i: int) -> None:
    link = s.links[i]
    if link.body != NONE:
        if _is_animal(s, link.body):  # a knife does it no harm
            return
        s.burst[link.body] = True
    link.broken, link.tension, link.last_tension = True, 0.0, 0.0
    replan_from(s, link.a)
    s.particles[link.a].teleported = s.particles[link.b].teleported = True
    k, lower = append(s.cuts), min(link.a, link.b)
    s.cuts[k].other, s.cuts[k].next, s.first_cut[lower] = max(link.a, link.b), s.first_cut[lower], k
    for m in range(len(s.mounted_particles) if link.body != NONE else 0):
        mounted = s.mounted_particles[m]
        mounted.loose |= mounted.particle >= link.b and s.mounts[mounted.mount].rope == link.body


@inline
def _break_joint(s: State, k: int) -> None:
    """Its sides may now be found inside each other."""
    joint = s.joints[k]
    joint.broken, s.particles[joint.a].pinned = True, False
    replan_from(s, joint.a)
    joint.force = joint.last_force = vec(0.0, 0.0)
    for i in range(len(s.anchor_members)):
        if s.anchor_members[i].owner == joint.a:
            host = s.particles[s.anchor_members[i].particle]
            host.may_overlap, host.sleep_time = True, 0.0


@inline
def _is_cut(s: State, p: int, q: int) -> bool:
    k = s.first_cut[min(p, q)]
    while k != NONE and s.cuts[k].other != max(p, q):
        k = s.cuts[k].next
    return k != NONE


@inline
def _doom(s: State, table: int, row: int) -> None:
    doomed = s.doomed[append(s.doomed)]
    doomed.table, doomed.row = table, row


@inline
def _has_burst(s: State, body: int) -> bool:
    return body != NONE and s.burst[body]


@inline
def _doom_what_holds(s: State) -> None:
    resize(s.doomed, 0)
    for i in range(len(s.bends)):
        if _is_cut(s, s.bends[i].a, s.bends[i].b) or _is_cut(s, s.bends[i].b, s.bends[i].c):
            _doom(s, BENDS, i)
    for i in range(len(s.faces)):
        a, b, c = s.faces[i].a, s.faces[i].b, s.faces[i].c
        if _is_cut(s, a, b) or _is_cut(s, b, c) or _is_cut(s, c, a):
            _doom(s, FACES, i)
    for k in range(len(s.areas)):
        if _has_burst(s, s.areas[k].body):
            _doom(s, AREAS, k)
    for k in range(len(s.outlines)):
        if _has_burst(s, s.outlines[k].body):
            _doom(s, OUTLINES, k)
    for k in range(len(s.shapes)):
        if _has_burst(s, s.shapes[k].body):
            _doom(s, SHAPES, k)


@inline
def break_snapped(s: State) -> bool:
    """False if some array needs more room first."""
    links, owners = len(s.snapped), len(s.areas) + len(s.outlines) + len(s.shapes)
    fits = resize(s.first_cut, len(s.particles)) & resize(s.burst, len(s.bodies))
    fits &= reserve(s.doomed, owners + len(s.bends) + len(s.faces))
    if not fits & reserve(s.cuts, links + len(s.snapped_joints)):
        return False
    resize(s.cuts, 0)
    for p in range(len(s.particles)):
        s.first_cut[p] = NONE
    for body in range(len(s.bodies)):
        s.burst[body] = False
    for k in range(links + len(s.snapped_joints)):
        if k >= links:
            _break_joint(s, s.snapped_joints[k - links])
        link = s.snapped[k] if k < links else s.joints[s.snapped_joints[k - links]].link
        if link != NONE:
            _break_link(s, link)
    _doom_what_holds(s)
    for k in range(len(s.joints)):
        joint = s.joints[k]
        if joint.link != NONE and s.links[joint.link].broken:
            joint.broken, joint.force = True, vec(0.0, 0.0)
    return True
