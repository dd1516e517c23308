"""The kernels compiled ahead of time into shared libraries, which run without Numba.

For each entry point, `translation` makes bitcode, which `machine_code` optimises and turns into an
object file for each of the `targets`. `objects` caches these, and has `workers` make what is
missing. `build` then runs one of the `linkers`. `library` finds and opens the result, whose `stamp`
says what it fits.
"""
