"""Compiling with Numba at the first call, and the cache of what it makes."""

import os
import subprocess
import sys

# A query is the quickest thing to compile.
PROGRAM = """
import pliant
world = pliant.World()
world.add_particle((0, 0))
print(world.raycast((0, 500), (0, 0), radius=10).distance)
"""


def test_first_run_says_that_it_compiles_and_the_next_does_not(tmp_path):
    settings = os.environ | {"PLIANT_JIT": "1", "PLIANT_CACHE_DIR": str(tmp_path / "with space")}
    first, second = (
        subprocess.run(
            [sys.executable, "-c", PROGRAM], env=settings, capture_output=True, text=True
        )
        for _ in range(2)
    )
    assert (first.stdout, second.stdout) == ("490.0\n", "490.0\n")
    assert first.stderr.count("compiling") == 1
    assert second.stderr == ""
