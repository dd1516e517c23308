"""Files of format 1 load for good.

Running this file writes them again. Once pliant has been released, that must never be done: a
change that breaks these tests needs a migration instead.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from worlds import medley

import pliant

FOLDER = Path(__file__).parent / "format-1"


def facts(world):
    bodies = [body for body in world.bodies if body.name]
    return {
        "time": world.time,
        "counts": [len(world.particles), len(world.links), len(world.bodies)],
        "broken": sum(link.broken for link in world.links),
        "kinds": {body.name: type(body).__name__ for body in bodies},
        "ends": {body.name: body.positions[-1].tolist() for body in bodies},
        "speeds": {body.name: body.particles.velocities[-1].tolist() for body in bodies},
        "inflation": world["blob"].inflation,
        "picture": world["crate"].style.image.pixels.sum().item(),
    }


@pytest.mark.parametrize("name", ["medley.pliant", "medley.toml"])
def test_it_loads_as_it_was_saved_and_runs(name):
    world = pliant.load(FOLDER / name)
    assert facts(world) == json.loads((FOLDER / "facts.json").read_text())
    world.step(30)
    assert world["tie"].broken  # by a cue
    assert np.isfinite(world.positions).all()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for extension in ("pliant", "toml"):
        medley().save(FOLDER / f"medley.{extension}")
    (FOLDER / "facts.json").write_text(json.dumps(facts(medley())) + "\n")
