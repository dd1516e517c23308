"""Turns the kernels into machine code.

`lang` extends Numba with the types that kernels are written in, and `aot` builds the kernels into
shared libraries. `loader` hands out the `entry_points` from one of those, or else from `jit`.
"""
