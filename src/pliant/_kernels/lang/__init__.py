"""The small language that kernels are written in: Numba, plus vectors and rows.

Numba's own arrays carry reference counts, strides and negative-index checks through every call.
These types carry a pointer and nothing else, which makes kernels quick to compile and to call.
"""

from pliant._kernels.lang.declare import inline, kernel, stage
from pliant._kernels.lang.machine import start_clock
from pliant._kernels.lang.memory import append, capacity, overflowed, resize
from pliant._kernels.lang.vectors import (
    at_least,
    at_most,
    gather,
    if_less,
    load,
    lowest_bit,
    root,
    scatter,
    store,
    vec,
)

__all__ = [
    "append",
    "at_least",
    "at_most",
    "capacity",
    "gather",
    "if_less",
    "inline",
    "kernel",
    "load",
    "lowest_bit",
    "overflowed",
    "resize",
    "root",
    "scatter",
    "stage",
    "start_clock",
    "store",
    "vec",
]
