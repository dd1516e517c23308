"""The small language that kernels are written in: Numba, plus vectors and rows.

Numba's own arrays carry reference counts, strides and negative-index checks through every call.
These types carry a pointer and nothing else, which makes kernels quick to compile and to call.
"""

from pliant._compiler.lang.declare import inline, kernel, stage
from pliant._compiler.lang.lanes import (
    gather,
    gather_gaps,
    load,
    load_singles,
    pick,
    scatter,
    scatter_add,
    store,
)
from pliant._compiler.lang.lists import exceeds, insert, matches
from pliant._compiler.lang.masks import (
    above,
    at_least,
    at_most,
    below,
    count_bits,
    differs,
    lowest_bit,
)
from pliant._compiler.lang.memory import append, capacity, overflowed, prefetch, resize, scratch
from pliant._compiler.lang.parallel_for import parallel_for
from pliant._compiler.lang.profiling import start_clock
from pliant._compiler.lang.spans import indices
from pliant._compiler.lang.vectors import maximum, minimum, sqrt_wide, vec, where, wide, wide_vec

__all__ = [
    "above",
    "append",
    "at_least",
    "at_most",
    "below",
    "capacity",
    "count_bits",
    "differs",
    "exceeds",
    "gather",
    "gather_gaps",
    "indices",
    "inline",
    "insert",
    "kernel",
    "load",
    "load_singles",
    "lowest_bit",
    "matches",
    "maximum",
    "minimum",
    "overflowed",
    "parallel_for",
    "pick",
    "prefetch",
    "resize",
    "scatter",
    "scatter_add",
    "scratch",
    "sqrt_wide",
    "stage",
    "start_clock",
    "store",
    "vec",
    "where",
    "wide",
    "wide_vec",
]
