"""`world.outlines`, against each body's own `outline`."""

import pickle

import numpy as np
import pytest

import pliant

SQUARE = np.array([(0, 0), (60, 0), (60, 60), (0, 60)])


class Frame(pliant.Body):
    def __init__(self, world, corners):
        with self.build(world):
            self.add_outline(world.add_particles(corners, pinned=True))


class Shadowed(pliant.Blob):
    @property
    def outline(self):
        return super().outline + 5


def medley():
    world = pliant.World(bounds=(0, 0, 1200, 600))
    pliant.Blob(world, (100, 500), 30, name="blob")
    pliant.Rigid(world, [(200, 400), (290, 420), (230, 440), (210, 490)], spin=4, name="rock")
    pliant.Rope(world, (20, 20), (120, 20), pin="start")
    pliant.Jelly(world, SQUARE + 400, holes=[SQUARE / 3 + 420], name="jelly")
    pliant.Creature(world, (800, 100), preset="snake", target=(820, 110))
    pliant.Rigid.wheel(world, (600, 500), 25, spin=-9)
    pliant.Creature(world, (1000, 300))
    Shadowed(world, (700, 500), 20, points=9)
    pliant.Creature(world, (1000, 450), size=60)
    world.step(40)
    return world


def assert_all_agree(world):
    outlines = world.outlines
    assert list(outlines) == [body for body in world.bodies if hasattr(body, "outline")]
    for body, outline in outlines.items():
        np.testing.assert_allclose(outline, body.outline, rtol=0, atol=1e-9)
        assert outline.flags.writeable == body.outline.flags.writeable


CHANGES = {
    "a step": lambda world: world.step(),
    "a removal": lambda world: world["blob"].remove(),
    "a burst": lambda world: world["blob"].particles[3].remove(),
    "a cut": lambda world: world.cut((0, 570), (1200, 580)),
    "a new mass": lambda world: setattr(world["rock"].particles[0], "mass", 7),
    "more particles": lambda world: world.add_particles(np.zeros((5000, 2))),
    "a new body": lambda world: pliant.Rigid.box(world, (50, 50), (30, 10), angle=2),
}


@pytest.mark.parametrize("change", CHANGES)
def test_they_agree_after_a_change_and_after_it_is_undone(change):
    world = medley()
    before, moment = world.outlines, world.snapshot()
    kept = {body: outline.copy() for body, outline in before.items()}
    CHANGES[change](world)
    assert_all_agree(world)
    assert all((before[body] == kept[body]).all() for body in kept)
    world.restore(moment)
    assert_all_agree(world)


def test_a_copy_has_its_own():
    world = medley()
    assert len(world.outlines) == 8
    for twin in world.copy(), pickle.loads(pickle.dumps(world)):
        twin.step(5)
        assert_all_agree(twin)


def test_a_body_of_ones_own_gives_its_first_ring():
    world = pliant.World()
    assert world.outlines == {}
    frame = Frame(world, SQUARE)
    assert world.outlines[frame].tolist() == SQUARE.tolist()
