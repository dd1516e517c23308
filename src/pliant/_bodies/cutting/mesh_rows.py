"""Adds the pieces of a cut mesh to the tables, with one addition to each for them all."""

from typing import Any

from pliant._base.check import Ints
from pliant._store.mesh_cut import MeshPieces
from pliant._store.store import Store
from pliant._world.objects.particles import motion_columns


def add_mesh_rows(
    store: Store,
    cut: MeshPieces,
    bodies: Ints,
    surface: dict[str, Any],
    moduli: dict[str, float],
    damping: float,
) -> None:
    """`surface` is columns of the particles, `moduli` of the triangles, `damping` of the shapes."""
    new, first = cut.particles, len(store["particles"])
    columns = motion_columns(new["position"], new["velocity"], pinned=False) | surface
    columns |= {"rest_position": new["rest_position"], "mass": new["mass"]}
    rows = store.add("particles", len(new), body=bodies.take(new["piece"]), **columns)

    shapes = store.add("shapes", len(bodies), body=bodies, damping=damping)
    rest = new["shape_rest"] - new["shape_rest"].take(new["piece"].searchsorted(new["piece"]), 0)
    store.add("shape_members", len(new), owner=shapes.take(new["piece"]), particle=rows, rest=rest)

    triangles = cut.triangles
    faces = {corner: triangles[corner] + first for corner in "abc"}
    faces["body"] = bodies.take(triangles["piece"])
    sides = {"ab": triangles["ab"], "ac": triangles["ac"]}
    store.add("triangles", len(triangles), **faces, **sides, **moduli)
    store.add("faces", len(triangles), **faces)

    outlines = store.add("outlines", len(cut.rings), body=bodies.take(cut.rings))
    owners, members = outlines.take(cut.ring_members["ring"]), cut.ring_members["particle"] + first
    store.add("outline_members", len(members), owner=owners, particle=members)
