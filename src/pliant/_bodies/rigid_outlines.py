"""`Rigid.outline` for many bodies at once."""

from typing import Any

import numpy as np

from pliant._bodies.rigid import Rigid
from pliant._world.handles.scope import Scope
from pliant._world.objects.body_growth import growths_of
from pliant._world.queries.outlines import Reader, particle_plane, splitter


def rigid_outlines(scope: Scope, bodies: list[Rigid]) -> Reader:
    members = [body._part_rows("particles") for body in bodies]
    rings = [body._notes["outline"] for body in bodies]
    counts, sizes = (np.array([len(part) for part in parts]) for parts in (members, rings))
    rows, firsts = np.concatenate(members), np.cumsum(counts) - counts
    corners = np.array([complex(*corner) for ring in rings for corner in ring])
    split, body_rows = splitter(bodies, rings), [body._row for body in bodies]

    def read() -> Any:
        masses = scope.store["particles"]["mass"][rows]
        shares = masses / np.add.reduceat(masses, firsts).repeat(counts)
        now, rest = (
            particle_plane(scope, column)[rows] for column in ("position", "rest_position")
        )
        centers, homes = (np.add.reduceat(shares * points, firsts) for points in (now, rest))
        arms, rest_arms = now - centers.repeat(counts), rest - homes.repeat(counts)
        turns = np.exp(1j * np.angle(np.add.reduceat(shares * arms * rest_arms.conj(), firsts)))
        if len(scope.store["growths"]):
            turns *= growths_of(scope)[body_rows]
        return split(centers.repeat(sizes) + corners * turns.repeat(sizes))

    return read
