"""Where the lines of a drawing cross, which decides what it costs to fill them."""

from collections.abc import Iterator, Sequence

import numpy as np

from pliant._assets.sources import cost_limit
from pliant._base.check import Floats, Ints
from pliant._base.libraries import shapely
from pliant._base.segments import is_astride

MOST_CROSSINGS = 5_000
"""Each makes a face, and a few hundred points can cross that often."""
MOST_NEIGHBOURS = 1_000_000
"""Pairs of segments whose boxes overlap. Finding the crossings takes a test for each."""
_AT_ONCE = 500_000
"""Pairs, to keep the memory small."""


def segments_of(paths: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Their starts and their ends."""
    return np.vstack([path[:-1] for path in paths]), np.vstack([path[1:] for path in paths])


def is_tangled(paths: Sequence[Floats]) -> bool:
    """Whether it is quicker to trace their picture than to fill them. It stops at the limit."""
    crossings = neighbours = 0
    a, b = segments_of(paths)
    if len(a) ** 2 <= 2 * cost_limit(min(MOST_CROSSINGS, MOST_NEIGHBOURS)):
        return False
    for one, other in _neighbours(a, b):
        p, q, r, s = a[one], b[one], a[other], b[other]
        crossings += int(np.count_nonzero(is_astride(p, q, r, s) & is_astride(r, s, p, q)))
        neighbours += len(one)
        if crossings > MOST_CROSSINGS or neighbours > MOST_NEIGHBOURS:
            return True
    return False


def _neighbours(a: Floats, b: Floats) -> Iterator[tuple[Ints, Ints]]:
    """The pairs of segments whose boxes overlap, a batch at a time."""
    tree = shapely.STRtree(np.array(shapely.linestrings(np.stack([a, b], axis=1))))
    step = max(_AT_ONCE // len(a), 16)
    for start in range(0, len(a), step):
        one, other = tree.query(tree.geometries[start : start + step])
        once = one + start < other
        yield one[once] + start, other[once]
