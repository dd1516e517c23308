"""`Creature.outline` for many creatures at once."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._creatures.geometry import silhouettes
from pliant._world.handles.scope import Scope
from pliant._world.objects.body import Body
from pliant._world.queries.outlines import Reader, particle_plane


def creature_outlines(scope: Scope, creatures: list[Body]) -> Reader:
    by_length: dict[int, dict[Body, Ints]] = defaultdict(dict)
    for creature in creatures:
        spine = creature._part_rows("particles")
        by_length[len(spine)][creature] = spine
    batches = [(batch, np.array(list(batch.values()))) for batch in by_length.values()]

    def read() -> Iterator[tuple[Body, Floats]]:
        positions, radii = particle_plane(scope, "position"), scope.store["particles"]["radius"]
        for batch, spines in batches:
            yield from zip(batch, silhouettes(positions[spines], radii[spines]), strict=True)

    return read
