"""A start is quick because of what it leaves unimported."""

import subprocess
import sys

import pytest

from pliant._compiler.aot.library import installed_library
from pliant._compiler.aot.targets import targets_matching
from pliant._compiler.loader import is_prebuilt

BUILD = """
import pliant
world = pliant.World(bounds=(0, 0, 800, 600))
pliant.Rope(world, (400, 40), (650, 40), pin="start", style="tomato")
pliant.Blob(world, (200, 200), 40)
pliant.Rigid.box(world, (100, 100), (40, 30), angle=1)
"""
SLOW = (
    "pliant._assets.drawings",
    "pliant._bodies.meshing",
    "pliant._creatures.anatomy",
    "pliant._export",
    "pliant._kernels",
    "pliant._scene",
    "pliant.draw",
    "numpy.ma",
    "numpy.random",
    "importlib.metadata",
    "subprocess",
    "tomllib",
    "xml",
)


def assert_imports_little(program):
    """Beyond what NumPy imports itself."""
    start = "import numpy, sys; before = set(sys.modules)"
    program = f"{start}\n{program}\nprint(*set(sys.modules) - before)"
    imported = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    packages = {module.partition(".")[0] for module in imported}
    assert packages - sys.stdlib_module_names - {"numpy"} == {"pliant"}
    assert not imported.intersection(SLOW)


def test_building_a_world_imports_no_package_but_numpy():
    assert_imports_little(BUILD)


def test_nor_does_the_first_step():
    if not (is_prebuilt() and installed_library(*targets_matching(["native"]))):
        pytest.skip("these kernels are not in a library, so Numba runs them")
    assert_imports_little(BUILD + "world.step()")
