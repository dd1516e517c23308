"""Mirrors the shapes at rest of things whose particles have been mirrored, x for -x."""

from typing import Any

import numpy as np

from pliant._base.check import Ints
from pliant._layout.rows import NONE, refs_of
from pliant._layout.state import ROW_TYPES
from pliant._layout.tables import HINGE, SLIDER
from pliant._store.table import Table
from pliant._world.handles.scope import Scope

FLIP = np.array([-1.0, 1.0])
_RING_PARTS = ("particles", "bends", "area_members", "shape_members", "outline_members")
"""These keep their numbers, as do a ring's own links. All else follows the particles."""


def _swap(table: Table, rows: Any, one: str, other: str, sign: int = 1) -> None:
    table[one][rows], table[other][rows] = sign * table[other][rows], sign * table[one][rows]


def _reverse_rings(members: Table, owners: Ints, column: str) -> None:
    for owner in owners:
        rows = np.flatnonzero(members["owner"] == owner)
        members[column][rows] = members[column][rows[::-1]]


def _mirror_notes(scope: Scope, table: str, rows: Ints) -> None:
    for identity in scope.store[table]["id"][rows].tolist():
        notes = scope.store.notes.get(identity, {})
        if "frame" in notes:
            notes["frame"] = (notes["frame"] * FLIP).tolist()
        if "outline" in notes:
            notes["outline"] = (notes["outline"] * FLIP)[::-1].tolist()


def mirror_bodies(scope: Scope, bodies: Ints) -> None:
    store = scope.store
    rings = [row for row in bodies if hasattr(scope.handle("bodies", row), "inflation")]
    for body in rings:
        _renumber_ring(scope, scope.handle("bodies", body)._part_rows("particles"))
    bodies = np.setdiff1d(bodies, rings)

    def own(table: str) -> Ints:
        return np.flatnonzero(np.isin(store[table]["body"], bodies))

    store["particles"]["rest_position"][own("particles")] *= FLIP
    store["shape_members"]["rest"][np.isin(store["shape_members"]["owner"], own("shapes"))] *= FLIP
    _reverse_rings(store["outline_members"], own("outlines"), "particle")
    _reverse_rings(store["area_members"], own("areas"), "particle")
    for table in ("faces", "triangles"):
        _swap(store[table], own(table), "b", "c")
    _swap(store["triangles"], own("triangles"), "ab", "ac")
    for table, column in (("triangles", "ab"), ("triangles", "ac"), ("bones", "pivot")):
        store[table][column][own(table)] *= FLIP
    children = own("bones")[store["bones"]["parent"][own("bones")] != NONE]
    store["bones"]["position"][children] *= FLIP
    for table in ("bends", "bones"):
        store[table]["angle"][own(table)] *= -1
    _swap(store["bends"], own("bends"), "low", "high", -1)
    _mirror_notes(scope, "bodies", bodies)


def _renumber_ring(scope: Scope, rows: Ints) -> None:
    """A blob's particles must run the same way round, and it is its own mirror image at rest."""
    store, particles = scope.store, scope.store["particles"]
    others = np.roll(rows[::-1], len(rows) // 2 + 1)
    for column in ("position", "previous", "target", "velocity", "pinned"):
        particles[column][rows] = particles[column][others]
    places = np.append(np.arange(len(particles)), NONE)  # so that NONE, as an index, stays NONE
    places[rows] = others
    for name, row in ROW_TYPES.items():
        if name in _RING_PARTS:
            continue
        table = store[name]
        outer = table["body"] != particles["body"][rows[0]] if name == "links" else slice(None)
        for column, ref in refs_of(row).items():
            if ref.table == "particles":
                table[column][outer] = places[table[column][outer]]


def mirror_obstacles(scope: Scope, rows: Ints) -> None:
    obstacles, points, joints = (scope.store[t] for t in ("obstacles", "obstacle_points", "joints"))
    points["offset"][np.isin(points["owner"], rows)] *= FLIP
    _reverse_rings(points, rows, "offset")
    obstacles["one_way"][rows] *= FLIP
    obstacles["spin"][rows] *= -1
    obstacles["surface_speed"][rows] *= -1
    joints["origin"][np.isin(joints["obstacle"], rows)] *= FLIP
    _mirror_notes(scope, "obstacles", rows)


def mirror_joints(scope: Scope, rows: Ints) -> None:
    """A motor turns the other way, unless keys drive it: right is still right."""
    joints = scope.store["joints"]
    joints["axis"][rows] *= FLIP
    joints["angle"][rows] *= -1
    joints["speed"][rows[joints["kind"][rows] != SLIDER]] *= -1
    _swap(joints, rows[joints["kind"][rows] == HINGE], "low", "high", -1)
