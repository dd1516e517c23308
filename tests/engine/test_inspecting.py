"""What an editor asks of a world: lists, owners, contacts, and materials given later."""

import numpy as np
import pytest

import pliant

SQUARE = [(0, 0), (80, 0), (80, 80), (0, 80)]
MAKERS = {
    "rope": lambda world, **more: pliant.Rope(world, (0, 0), (150, 0), pin="start", **more),
    "cloth": lambda world, **more: pliant.Cloth(
        world, (0, 0), (90, 90), columns=4, rows=4, pin="left", **more
    ),
    "blob": lambda world, **more: pliant.Blob(world, (0, 40), 40, velocity=(90, 0), **more),
    "jelly": lambda world, **more: pliant.Jelly(world, SQUARE, spacing=30, **more),
    "rigid": lambda world, **more: pliant.Rigid(world, SQUARE, velocity=(90, 0), **more),
}


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("material", [*pliant.MATERIALS, None])
def test_a_material_applied_later_moves_as_one_given_at_the_start(kind, material):
    given, applied = (pliant.World(bounds=(-300, -300, 300, 100)) for _ in range(2))
    MAKERS[kind](given, material=material)
    MAKERS[kind](applied, material="clay").apply_material(material)
    given.step(25)
    applied.step(25)
    assert applied.positions == pytest.approx(given.positions, abs=1e-3)


def test_a_rope_s_numbers_read_back_and_are_saved_as_its_keys(tmp_path):
    rope = MAKERS["rope"](world := pliant.World(), name="line")
    values = {"stiffness": 0.02, "stretch": 0.3, "damping": 4, "break_force": 9000}
    for name, value in values.items():
        setattr(rope, name, value)
    world.save(tmp_path / "a.toml")
    assert "stretch = 0.3" in (tmp_path / "a.toml").read_text()
    loaded = pliant.load(tmp_path / "a.toml")["line"]
    assert {name: getattr(loaded, name) for name in values} == pytest.approx(values)


def test_a_material_does_not_mend_a_cut_rope():
    rope = MAKERS["rope"](world := pliant.World())
    world.cut((70, -9), (70, 9))
    rope.apply_material("clay")
    world.step(30)
    assert rope.links.broken.sum() == 1
    assert rope.positions[-1, 1] == pytest.approx(980 * 0.5**2 / 2, rel=1e-3)
    with pytest.raises(pliant.PliantError, match="did you mean 'rubber'"):
        rope.apply_material("ruber")


def test_contacts_carry_the_weight_of_what_rests():
    world = pliant.World(bounds=(0, 0, 100, 100), sleep=False)
    world.add_particle((50, 90), radius=10, mass=3)
    start = world.snapshot()
    world.step(20)
    assert world.contacts.points == pytest.approx(np.array([[50, 100]]))
    assert world.contacts.normals == pytest.approx(np.array([[0, 1]]))
    assert world.contacts.impulses == pytest.approx([3 * 980 / 60], rel=0.01)
    resting = world.snapshot()
    for moment in (start, resting):
        world.restore(moment)
        assert len(world.contacts) == 0


def test_things_are_listed_and_know_their_bodies():
    world = pliant.World()
    crate, rope = MAKERS["rigid"](world), MAKERS["rope"](world)
    hinge, wind = world.add_hinge(crate, at=(9, 9)), world.add_wind((1, 0))
    tie = world.add_link(crate.point((40, 40)), rope.particles[-1])
    assert (world.hinges, world.fields) == ([hinge], [wind])
    assert (tie.body, rope.links[0].body) == (None, rope)
    assert (tie.a.host, tie.b.host) == (crate, None)


def test_a_snapshot_s_size_follows_its_world_s():
    world = pliant.World()
    empty = world.snapshot().nbytes
    world.add_particles(np.zeros((1000, 2)))
    assert 32 * 1000 < world.snapshot().nbytes - empty < 1000 * 1000


def test_a_step_that_fails_leaves_no_contacts():
    world = pliant.World(bounds=(0, 0, 100, 100), sleep=False)
    world.add_particle((50, 90), radius=10)
    world.step(5)
    assert len(world.contacts) == 1
    world.add_force(lambda positions, velocities, time: positions * np.nan)
    with pytest.raises(pliant.PliantError):
        world.step()
    assert len(world.contacts) == 0
