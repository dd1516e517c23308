"""Rigid bodies are loaded and saved in batches, with the same result as one by one."""

import numpy as np
import pytest
from worlds import assert_alike

import pliant
from pliant._scene.kinds import kind
from pliant._scene.kinds.rigid_batch import add_rigids
from pliant._scene.signatures import signature_of

SQUARE = [[0, 0], [30, 0], [30, 20], [0, 20]]
CALLS = [
    {"outline": SQUARE},
    {"outline": [[50, 0], [60, 25], [80, 0]], "mass": 3, "name": "wedge", "style": "gold"},
    {"outline": [[100, 0], [130, 0], [115, 8], [115, 30], [100, 0]], "material": "rubber"},
    {"outline": np.add(SQUARE, 150).tolist(), "velocity": [3, -4], "spin": 2, "layer": 2},
    {"outline": np.add(SQUARE, 200).tolist(), "upright": True, "mask": -3, "material": "ice"},
    {"outline": np.add(SQUARE, 250).tolist(), "friction": 0.9, "restitution": 0.4},
    {"outline": np.add(SQUARE, 300).tolist(), "gravity_scale": 0.5, "drag": 2, "stickiness": 9},
]


def test_a_batch_makes_the_rows_and_notes_that_the_constructor_does():
    assert {key for call in CALLS for key in call} == signature_of(pliant.Rigid).forms.keys()
    single, batched = pliant.World(), pliant.World()
    for world in (single, batched):
        pliant.Blob(world, (0, 500), 20)
    bodies = [pliant.Rigid(single, **call) for call in CALLS]
    assert [body._notes for body in add_rigids(batched, CALLS)] == [body._notes for body in bodies]
    for name, table in single._scope.store.tables.items():
        for column in table.rows.dtype.names:
            assert np.array_equal(batched._scope.store[name][column], table[column]), (name, column)
    assert batched["wedge"] is batched.bodies[2]


def _moved(world):
    world["box 3"].center = (185, 5)
    world["box 4"].velocity = (1, 2)


EDITS = {
    "nothing": lambda world: None,
    "some moved": _moved,
    "all fallen": lambda world: world.step(2),
    "a new mass": lambda world: setattr(world["box 4"], "mass", 7),
    "an attribute": lambda world: setattr(world["box 1"], "score", 3),
    "a pin": lambda world: setattr(world["box 7"].particles[0], "pinned", True),
    "a link": lambda world: world.add_link(*(world[f"box {i}"].particles[0] for i in (2, 6))),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_size_of_the_batches_changes_no_file_and_no_world(edit, tmp_path, monkeypatch):
    world, path, results = pliant.World(), tmp_path / "boxes.toml", []
    for i in range(8):
        pliant.Rigid.box(world, (60 * i, 0), (40, 20 + i), angle=i % 2, name=f"box {i}")
    EDITS[edit](world)
    for size in (1, 3):
        monkeypatch.setattr(kind, "BATCH", size)
        world.save(path)
        assert_alike(twin := pliant.load(path), world)
        results.append((path.read_text(), twin.state_hash()))
    assert results[0] == results[1]


def test_bodies_that_have_only_moved_need_no_constructor(tmp_path, monkeypatch):
    world = pliant.World()
    add_rigids(world, CALLS[:3])
    world.step()
    monkeypatch.setattr(pliant.Rigid, "build", lambda *_, **__: pytest.fail("one was made alone"))
    world.save(tmp_path / "boxes.toml")
    assert_alike(pliant.load(tmp_path / "boxes.toml"), world)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("mass = -1", "6: rigid 2: mass must be greater than 0"),
        ("mas = 1", "6: rigid 2: unknown key 'mas'"),
        ("name = 'first'", "6: rigid 'first': name 'first' is already taken"),
        ("state.particles.position = [[0, 0], [1, 1]]", "6: rigid 2: in its state, particles.pos"),
        ("state.bodies.notes.frame = 3", "6: rigid 2: in its state, .*frame"),
    ],
)
def test_a_mistake_in_a_batch_is_reported_once_at_its_line(mistake, message, tmp_path):
    table = f"[[rigid]]\noutline = {SQUARE}\n"
    (path := tmp_path / "boxes.toml").write_text(
        f"{table}name = 'first'\n{table}{mistake}\n{table}"
    )
    with pytest.raises(pliant.PliantError, match=rf"\A.*boxes.toml:{message}.*\Z"):
        pliant.load(path)
