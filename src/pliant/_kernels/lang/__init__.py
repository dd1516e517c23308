"""The small language that kernels are written in: Numba, plus vectors and rows.

Numba's own arrays carry reference counts, strides and negative-index checks through every call.
These types carry a pointer and nothing else, which makes kernels quick to compile and to call.
"""

from pliant._kernels.lang.declare import inline, kernel
from pliant._kernels.lang.memory import append, overflowed, resize
from pliant._kernels.lang.vectors import Wide, gather, load, root, scatter, store, vec, widest

__all__ = [
    "Wide",
    "append",
    "gather",
    "inline",
    "kernel",
    "load",
    "overflowed",
    "resize",
    "root",
    "scatter",
    "store",
    "vec",
    "widest",
]
