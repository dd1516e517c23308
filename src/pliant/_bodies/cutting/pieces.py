"""What a cut or a merge leaves: bodies with new parts, and attachments carried over to them."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import copy, deepcopy
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pliant._base.check import Floats, Ints
from pliant._base.geometry import norm
from pliant._layout.rows import NONE
from pliant._store.table import Table
from pliant._world.handles.scope import Scope
from pliant._world.objects.anchors import blend_weights, host_anchor
from pliant._world.objects.body import Body
from pliant._world.objects.closed import ClosedBody
from pliant._world.objects.falling import FALLING, mean_by_mass
from pliant._world.objects.joints import keeping_poses

B = TypeVar("B", bound=ClosedBody)

_PARTS = ("particles", "links", "areas", "shapes", "outlines", "triangles")


def surface_of(body: Body) -> dict[str, Any]:
    """The columns that give new particles the surface of this body's."""
    particles = body._scope.store["particles"]
    rows = (particles["body"] == body._row).nonzero()[0]
    greatest = ("restitution", "layer", "mask")
    surface = {column: particles[column].take(rows).max().item() for column in greatest}
    return surface | {"friction": particles["friction"].item(rows[0])}


def refill(
    body: B, count: int, fill: Callable[[list[B]], None], absorbed: B | None = None
) -> list[Body]:
    """Makes a body the first of so many pieces, whose parts `fill` adds. Returns the others.

    They take the place of the `absorbed` body too.
    """
    scope, store = body._scope, body._scope.store
    owners = body._row, (absorbed or body)._row
    old = {table: _rows_of_either(store[table]["body"], *owners) for table in _PARTS}
    shared = _shared_columns(store["particles"], old["particles"])
    upright, first = store["shapes"]["upright"].take(old["shapes"]).any(), len(store["particles"])
    with keeping_poses(scope, old["shapes"]) if len(store["joints"]) else nullcontext():
        for table, rows in old.items():
            store[table]["body"][rows] = NONE
        store.changed("bodies", owners)
        pieces = [body, *(_sibling(body) for _ in range(count - 1))]
        fill(pieces)
        for column, value in shared.items():
            store["particles"][column][first:] = value
        _carry_over(scope, old, np.arange(first, len(store["particles"])))
        scope.remove_all(old if absorbed is None else old | {"bodies": [absorbed._row]})
    if upright:
        body.upright = True
    return list(pieces[1:])


def _rows_of_either(owners: Ints, one: int, other: int) -> Ints:
    return (owners == one if one == other else (owners == one) | (owners == other)).nonzero()[0]  # type: ignore[no-any-return]


def _shared_columns(particles: Table, rows: Ints) -> dict[str, float]:
    """Means by mass, so that the pieces weigh what the whole did."""
    means = {column: mean_by_mass(particles, column, rows) for column in (*FALLING, "stickiness")}
    return means | {"drops_through": particles["drops_through"].item(rows[0])}


def _sibling(body: B) -> B:
    """An empty body with the class, the style and the notes of another."""
    piece, notes = copy(body), deepcopy(body._notes)
    notes.pop("name", None)
    notes.setdefault("origin", body._id)
    with piece.build(body.world, style=body.style):
        piece._notes.update(notes)
    if len(body._scope.store["growths"]) and len(body._part_rows("growths")):
        own, whole = piece._growth_record, body._growth_record
        for column in ("scale", "goal", "rate"):
            own[column] = whole[column]
    return piece


def _carry_over(scope: Scope, old: dict[str, Ints], new: Ints) -> None:
    """Pins, links, grabs and anchors go to whichever piece now lies where they were.

    A link that is left with both ends on one particle joins the `old` rows.
    """
    store, was = scope.store, old["particles"]
    particles, links = store["particles"], store["links"]
    is_old = np.zeros(len(particles), bool)
    is_old[was] = True

    def nearest(point: Floats) -> int:
        return int(new[norm(particles["position"][new] - point).argmin()])

    for pin in was[particles["pinned"][was]]:
        scope.handle("particles", nearest(particles["position"][pin])).pinned = True
    for table, column in (("links", "a"), ("links", "b"), ("grab_members", "particle")):
        if len(store[table]):
            ends, moved = store[table][column], is_old.take(store[table][column])
            if table == "links":
                moved[old["links"]] = False
            for row in moved.nonzero()[0]:
                ends[row] = nearest(particles["position"][ends[row]])
    if len(links):
        old["links"] = np.append(old["links"], (links["a"] == links["b"]).nonzero()[0])
    if len(store["anchor_members"]):
        _rehost_anchors(scope, is_old, nearest)


def _rehost_anchors(
    scope: Scope, is_old: NDArray[np.bool_], nearest: Callable[[Floats], int]
) -> None:
    store = scope.store
    particles, members = store["particles"], store["anchor_members"]
    moved = is_old.take(members["particle"])
    anchors = np.unique(members["owner"][moved])
    if len(anchors):
        members.fill(members.rows[~moved])  # a removal would take their anchors too
        store.changed("particles", anchors)
    for anchor in anchors:
        point = particles["position"][anchor].copy()
        host = scope.handle("bodies", particles["body"][nearest(point)])
        weights = blend_weights(host.positions, host.particles.masses, point, host._spread())
        host_anchor(scope, anchor, host.particles.indices, weights)
        for end in "ab":
            joints = store["joints"]
            joints["shape_" + end][joints[end] == anchor] = host._turning_shape()
