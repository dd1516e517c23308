"""The graph of unbroken links between moving particles, and the trees in it."""

from math import inf

from pliant._compiler.lang import indices, inline, kernel
from pliant._layout.plan import Part
from pliant._layout.state import State
from pliant._layout.tables import Link


@inline
def joins_movers(s: State, link: Link) -> bool:
    return not link.broken and s.w[link.a] > 0.0 and s.w[link.b] > 0.0


@inline
def far_end(link: Link, particle: int) -> int:
    return link.a + link.b - particle


@kernel
def list_edges(s: State, part: Part) -> None:
    """Give each particle its span of `edges`. Pins cut the graph, so their links are left out."""
    for p in indices(part.particles):
        s.vertices[p].degree = 0
    for i in indices(part.links):
        link = s.links[i]
        if joins_movers(s, link):
            s.vertices[link.a].degree += 1
            s.vertices[link.b].degree += 1
    used = 0
    for p in indices(part.particles):
        vertex = s.vertices[p]
        vertex.edges.first = vertex.edges.end = used
        used += vertex.degree
    for i in indices(part.links):
        link = s.links[i]
        if joins_movers(s, link):
            for p in (link.a, link.b):
                edges = s.vertices[p].edges
                s.edges[edges.end] = i
                edges.end += 1


@kernel
def peel_trees(s: State, part: Part) -> None:
    """Pluck leaves until none is left. What remains, with its degrees, lies on or between loops."""
    for p in indices(part.particles):
        s.vertices[p].peeled = False
    for start in indices(part.particles):
        p = start
        while not s.vertices[p].peeled and s.vertices[p].degree <= 1:
            leaf = p
            s.vertices[leaf].peeled = True
            for e in range(s.vertices[leaf].edges.first, s.vertices[leaf].edges.end):
                other = far_end(s.links[s.edges[e]], leaf)
                if not s.vertices[other].peeled:
                    s.vertices[other].degree -= 1
                    p = other


@kernel
def _within_chain(s: State, p: int) -> bool:
    """Whether `p` and a neighbour both just pass a chain along, as a cloth's corner does not."""
    vertex = s.vertices[p]
    for e in range(vertex.edges.first, vertex.edges.end):
        other = s.vertices[far_end(s.links[s.edges[e]], p)]
        if other.degree == 2 and not other.peeled:
            return True
    return False


@inline
def on_tree_or_chain(s: State, link: Link) -> bool:
    """True for the links of trees, and of rigid chains that run between meshes or round a loop."""
    a, b = s.vertices[link.a], s.vertices[link.b]
    if a.peeled or b.peeled:
        return True
    return link.stiffness == inf and (
        (a.degree == 2 and _within_chain(s, link.a)) or (b.degree == 2 and _within_chain(s, link.b))
    )
