"""Programs to run, read and copy. `python -m pliant.examples` lists them.

They use only pliant's public names. Their own names are no part of its API, and may change.
"""
