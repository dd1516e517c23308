"""Walkers: a spine of particles, held up by massless legs through virtual model control.

Before each step these kernels choose the footholds and set up servos, which the solver applies.
"""
