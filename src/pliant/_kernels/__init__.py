"""Compiled functions over flat arrays: no objects, no I/O and no allocation.

`layout` says what the arrays hold, `lang` lets Numba read them, `plan` orders the work whenever
the topology changes, `solve` steps it, and `loader` hands out the compiled entry points.
`ahead` compiles them into a library. Only `layout`, `loader` and `ahead` may be imported from
above, since everything else imports Numba.
"""
