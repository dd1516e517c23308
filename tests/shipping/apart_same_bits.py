"""The wheel on another platform, against the machine that built it.

There, `python tests/shipping/apart_same_bits.py` saves the gallery's snapshots in `FOLDER`, with
their state hashes some steps later. Snapshots, since NumPy builds a scene a little otherwise on
each platform.
"""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest

import pliant
from pliant._compiler.aot import library, targets

FOLDER = Path(__file__).parents[2] / "build" / "same-bits"
STEPS = 60


def later_hash(name):
    world = pliant.load(FOLDER / f"{name}.pliant")
    world.step(STEPS)
    return world.state_hash()


def test_the_kernels_are_the_wheels_own_at_the_best_level():
    assert find_spec("numba") is None
    [best] = targets.targets_matching(["native"])
    assert library.libraries_to_try() == [library.INSTALLED / best.file_name]


@pytest.mark.unlimited
@pytest.mark.parametrize("name", pliant.gallery_names())
def test_a_snapshot_steps_to_the_same_bits(name):
    assert later_hash(name) == json.loads((FOLDER / "hashes.json").read_text("ascii"))[name]


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in pliant.gallery_names():
        pliant.load(name).save(FOLDER / f"{name}.pliant")
    hashes = {name: later_hash(name) for name in pliant.gallery_names()}
    (FOLDER / "hashes.json").write_text(json.dumps(hashes), "ascii")
