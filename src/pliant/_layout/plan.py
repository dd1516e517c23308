"""The parts that a plan is made in, so that an edit keeps those that come before it."""

from pliant._layout.rows import Long, Row
from pliant._layout.span import Span
from pliant._layout.tables import CONSTRAINT_ENDS

LEAST_PART = 512
"""Particles. A smaller part would leave vector lanes idle."""


class TableSpans(Row):
    """Consecutive rows of each table that the plan follows from."""

    bodies: Span
    particles: Span
    links: Span
    bends: Span
    triangles: Span
    areas: Span
    area_members: Span
    shapes: Span
    shape_members: Span
    outlines: Span
    outline_members: Span
    anchor_members: Span
    joints: Span
    collision_exceptions: Span
    grabs: Span
    grab_members: Span
    obstacles: Span  # the first part has them all, and nothing else
    obstacle_points: Span


TableSpans.__annotations__.update(dict.fromkeys(CONSTRAINT_ENDS, Span))


class DirectLengths(Row):
    """Of the arrays of these names, as planned. A step's contacts add to them until the next."""

    components: int
    systems: int
    nodes: int
    direct_links: int
    winches: int
    watched_links: int
    jacobian_rows: int
    gradients: int
    columns: int
    entry_nodes: int
    entries: int
    saved_entries: int
    updates: int


class PlanTotals(Row):
    """The lengths of the arrays of these names, and what holds of the parts so far."""

    constraint_edges: int
    rigids: int
    anchors: int
    groups: int
    mesh_choices: int
    ranges: int
    blocks: int
    driven_links: int
    patches: int
    link_batches: int
    link_weights: int
    weights_users: int
    first_pinned_range: int
    any_watched: bool  # some group could change its solver
    any_overloaded: bool
    any_soft_joint: bool  # whose body two systems might turn at once
    shared_members: bool  # two areas, or two shapes, share a particle


class ContactTotals(Row):
    """The same for the half of the plan that only contacts need."""

    meshes: int
    triangle_batches: int
    colliders: int
    boundaries: int
    any_sleeper: bool
    any_sticky: bool
    shared_layers: Long  # that every point is in and meets
    layers: Long  # that any is in
    masks: Long


class Part(TableSpans):
    """Whole bodies that nothing ties to any other part's. The last part may be empty."""

    constraint_edges: Span
    rigids: Span
    swept_bends: Span  # of `bend_states`
    seams: Span  # the batches of links that join one of its patches to another
    direct: DirectLengths  # these three as they stood when it had been planned
    totals: PlanTotals
    contact_totals: ContactTotals
