"""Edits do work in proportion to what they change, and their short cuts change no answer."""

import numpy as np
import pytest

import pliant
from pliant._scene import overrides
from pliant._store.validate import verify
from pliant._world.handles.scope import Scope, rows_of

MAKERS = {
    "crate": lambda world, **more: pliant.Rigid.box(world, (5, 7), (40, 30), angle=0.3, **more),
    "blob": lambda world, **more: pliant.Blob(world, (5, 7), 30, **more),
    "rope": lambda world: pliant.Rope(world, (0, 0), (100, 0), length=120),
}


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail(f"{name} was called"))


@pytest.mark.parametrize("kind", MAKERS)
def test_making_a_body_sorts_no_table_even_after_a_removal(kind, monkeypatch):
    world = pliant.World()
    bodies = [make(world) for make in MAKERS.values()]
    bodies[0].remove()
    forbid(monkeypatch, Scope, "grouped")
    assert MAKERS[kind](world).mass == pytest.approx(1)
    verify(world._scope.store)


@pytest.mark.parametrize("kind", ["crate", "blob"])
def test_a_body_starts_with_the_motion_that_it_is_given(kind):
    for velocity, spin in (((3, -4), 0), ((0, 0), 2), ((3, -4), 2)):
        body = MAKERS[kind](pliant.World(), velocity=velocity, spin=spin)
        assert (*body.velocity, body.spin) == pytest.approx((*velocity, spin), abs=1e-9)


def test_the_rows_of_every_body_are_right_through_random_edits():
    world, random = pliant.World(), np.random.default_rng(0)
    scope, makers = world._scope, list(MAKERS.values())
    for _ in range(150):
        bodies, edit = world.bodies, random.integers(7)
        if edit < 3 or not bodies:
            makers[edit % 3](world)
        elif len((body := bodies[random.integers(len(bodies))]).particles) < 3 or edit == 3:
            body.remove()
        elif edit == 4:
            body.particles[::3].remove()
        elif edit == 5:
            body.point(body.center + 1)
        elif isinstance(body, pliant.Rope):
            body.stiffness = random.random()
        verify(scope.store)
        for table in ("particles", "links", "bends", "shapes"):
            for row in range(len(scope.store["bodies"])):
                expected = np.flatnonzero(scope.store[table]["body"] == row)
                assert rows_of(scope, table, row).tolist() == expected.tolist()


def test_a_removal_of_scattered_particles_leaves_the_other_links_on_theirs():
    world, random = pliant.World(), np.random.default_rng(1)
    particles = world.add_particles([(x, 0) for x in range(3000)])
    pairs = random.permutation(3000).reshape(-1, 2)
    world.add_links(pairs)
    lost = random.choice(np.arange(700, 2500), 400, replace=False)
    particles[lost].remove()
    left = pairs[~np.isin(pairs, lost).any(axis=1)]
    assert world.positions[world.links.pairs, 0].tolist() == left.tolist()


def test_bodies_that_have_only_moved_are_saved_and_loaded_without_a_full_check(
    tmp_path, monkeypatch
):
    world = pliant.World()
    for kind in ("blob", "crate"):  # the order in which a scene makes them
        body = MAKERS[kind](world)
        body.center, body.spin = (300, 200), 2
    forbid(monkeypatch, overrides, "verify_rows")
    world.save(tmp_path / "it.toml")
    twin = pliant.load(tmp_path / "it.toml")
    assert twin.positions.tolist() == world.positions.tolist()
    assert twin.velocities.tolist() == world.velocities.tolist()


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ("particles.mass = 0", r"particles.mass\[0\] must be greater than 0"),
        ("particles.position = [0, inf]", r"particles.position\[0\] must be finite"),
        ("links.amplitude = 2", r"links.amplitude\[0\] must be at most 1"),
        ("bodies.notes = { firmness = 7 }", "firmness is not valid"),
        ("bodies.count = 3000000", "over the limit of 100,000"),
    ],
)
def test_a_bad_state_is_refused(tmp_path, state, message):
    (tmp_path / "it.toml").write_text(
        f"[[blob]]\ncenter = [0, 0]\nradius = 9\n[blob.state]\n{state}"
    )
    with pytest.raises(pliant.PliantError, match=message):
        pliant.load(tmp_path / "it.toml")


def test_a_reference_to_one_particle_lists_no_others(tmp_path, monkeypatch):
    rope = '[[rope]]\nname = "r"\nstart = [0, 0]\nend = [200, 0]\n'
    (tmp_path / "it.toml").write_text(rope + '[[link]]\na = "r[-2]"\nb = 3\n')
    monkeypatch.setattr(pliant.Body, "particles", property(lambda _: pytest.fail("a body's")))
    monkeypatch.setattr(pliant.World, "particles", property(lambda _: pytest.fail("the world's")))
    assert pliant.load(tmp_path / "it.toml").links.pairs[-1].tolist() == [19, 3]
