"""pliant where NumPy is the only package, against a full install.

`make test-pyodide` sets PYODIDE_DIR, and so runs it in Pyodide under Node. Otherwise it runs in
this Python, with the other dependencies blocked.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy_alone import STEPS, picture_of

import pliant

HERE = Path(__file__).parent
PROGRAM = HERE / "numpy_alone.py"
PYODIDE = os.environ.get("PYODIDE_DIR")
SCENES = pliant.gallery_names() if PYODIDE else ["art", "slice", "terrarium"]
BLOCKED = ["PIL", "charset_normalizer", "pydantic", "resvg_py", "shapely", "svgelements", "tomlkit"]
NEEDS = {
    "jelly": "Shapely",
    "scene": "pydantic",
    "saved scene": "pydantic",
    "png": "Pillow",
    "picture": "Pillow",
    "colour function": "Pillow",
}


def command(folder):
    if PYODIDE:
        importable = Path(pliant.__file__).parents[1], Path(PYODIDE, "packages")
        runtime = Path(PYODIDE, "node_modules", "pyodide")
        return ["node", HERE / "run.mjs", runtime, PROGRAM, folder, *importable]
    start = f"import runpy, sys; sys.modules.update(dict.fromkeys({BLOCKED}))\n"
    start += f"runpy.run_path({str(PROGRAM)!r}, run_name='__main__')"
    return [sys.executable, "-c", start, folder]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("alone")


@pytest.fixture(scope="module")
def report(folder):
    (folder / "gallery").mkdir()
    for name in SCENES:
        pliant.load(name).save(folder / "gallery" / f"{name}.pliant")
    done = subprocess.run(command(folder), capture_output=True, text=True)
    if done.returncode:
        pytest.fail(done.stderr, pytrace=False)
    return json.loads(done.stdout)


def assert_same(world, state_hash, picture_file):
    assert world.state_hash() == state_hash
    picture = picture_of(world).astype(int)
    assert len(np.unique(picture.reshape(-1, 4), axis=0)) > 20
    # NumPy's trigonometry, which shapes some markings, differs between platforms in its last bit.
    assert (abs(np.load(picture_file) - picture) > 1).mean() < 1e-4


def test_a_world_is_made_stepped_queried_drawn_and_saved(folder, report):
    assert_same(pliant.load(folder / "made.pliant"), report["hashes"]["made"], folder / "made.npy")


@pytest.mark.parametrize("name", SCENES)
def test_a_snapshot_steps_to_the_same_bits_and_draws_the_same(name, folder, report):
    world = pliant.load(name)
    world.step(STEPS)
    assert_same(world, report["hashes"][name], folder / "gallery" / f"{name}.npy")


@pytest.mark.parametrize(("call", "package"), NEEDS.items())
def test_what_needs_a_package_says_which(call, package, report):
    assert f"needs the package {package}" in report["refusals"][call]
