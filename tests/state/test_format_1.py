"""Files of format 1 open whole, and move on as they did. `format-1/make.py` wrote them."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from fuzz import zipped
from public_state import positions_by_name, public_state
from worlds import assert_alike

import pliant
from pliant._scene.file_format import SCHEMA, SavedData, migrate

FOLDER = Path(__file__).parent / "format-1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
TOLERANCES = {"smooth": 0.01, "asleep": 0.5, "creatures": 1.0, "bodies": 4.0}
"""Pixels, after six steps. Where there are contacts, jellies or loops, the physics may improve."""
CORRECTED = {
    "ball": "it was saved inside another blob, and now leaves",
    "pip": "it is tied to the ball",
    "cape": "it is pinned outside the bounds, and is now drawn up to the wall",
}
"""Things that the release moved wrongly. They must open as they did, but may move otherwise."""


def members_of(name):
    with zipfile.ZipFile(FOLDER / name) as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def columns_in(name):
    """Read without pliant."""
    members = members_of(name)
    return {
        (table, column): np.frombuffer(members[f"{table}/{column}"], kind[-3:])
        for table, layout in json.loads(members["world.json"])["tables"].items()
        for column, kind in layout["columns"].items()
    }


def largest_drift(world, name):
    world.step(EXPECTED[name]["steps"])
    now, then = positions_by_name(world), EXPECTED[name]["later"]
    return max(
        abs(np.subtract(now[thing], then[thing])).max() for thing in then.keys() - CORRECTED.keys()
    )


def test_the_snapshots_give_every_column_a_value_of_its_own():
    saved = [columns_in(name) for name in EXPECTED if name.endswith(".pliant")]
    unused = []
    for name, _, default in map(str.split, (FOLDER / "columns.txt").read_text().splitlines()):
        key, default = tuple(name.split(".")), float({"True": 1, "False": 0}.get(default, default))
        if not any((columns[key] != default).any() for columns in saved if key in columns):
            unused.append(name)
    assert unused == ["outlines.style"]  # no call sets it


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".pliant")])
def test_every_saved_value_arrives(name):
    store, tables = pliant.load(FOLDER / name)._scope.store, {}
    for (table, column), values in columns_in(name).items():
        tables.setdefault(table, {})[column] = values
    migrate(SavedData(tables, json.loads(members_of(name)["world.json"])["contents"]), 1)
    for saved, columns in tables.items():
        table = SCHEMA.stored_table(saved)
        rows = store.state["settings"] if table == "settings" else store[table].rows
        for column, values in columns.items():
            assert np.array_equal(SCHEMA.views(table, rows)[column].ravel(), values), (
                saved,
                column,
            )


@pytest.mark.parametrize("name", EXPECTED)
def test_it_opens_as_it_did_and_moves_on_as_it_did(name):
    world = pliant.load(FOLDER / name)
    state = public_state(world)
    for thing, properties in EXPECTED[name]["state"].items():
        for key, value in properties.items():
            found = state[thing][key]
            if np.asarray(value).dtype.kind == "f":
                np.testing.assert_allclose(found, value, 1e-7, 1e-7, err_msg=f"{thing}.{key}")
            else:
                assert found == value, f"{thing}.{key}"
    assert largest_drift(world, name) < TOLERANCES[Path(name).stem]


@pytest.mark.parametrize("name", [name for name in EXPECTED if not name.endswith(".pliant")])
def test_a_scene_has_the_rows_of_its_snapshot(name):
    assert_alike(pliant.load(FOLDER / name), pliant.load((FOLDER / name).with_suffix(".pliant")))


@pytest.mark.parametrize("column", ["lag", "surge", "rough"])
def test_the_tolerance_would_show_a_loss_of_the_integrators_history(column, tmp_path):
    members = members_of("smooth.pliant")
    members[f"particles/{column}"] = bytes(len(members[f"particles/{column}"]))
    (path := tmp_path / "a.pliant").write_bytes(zipped(members))
    assert largest_drift(pliant.load(path), "smooth.pliant") > 10 * TOLERANCES["smooth"]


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
def test_the_medley_loads_as_it_was_saved_and_runs(name):
    world = pliant.load(FOLDER / name)
    assert facts(world) == json.loads((FOLDER / "facts.json").read_text())
    world.step(30)
    assert world["tie"].broken  # by a cue
    assert np.isfinite(world.positions).all()


CLIPPED = """<svg xmlns="http://www.w3.org/2000/svg">
<clipPath id="c"><rect width="40" height="60"/></clipPath>
<rect width="80" height="60" clip-path="url(#c)" fill="teal"/>
<g opacity="0"><circle cx="80" cy="30" r="9" opacity="1"/></g></svg>"""


@pytest.mark.parametrize(
    ("head", "state", "is_kept"),
    [
        ("format = 1", "", True),
        ("", "state = { particles = { friction = 0.9 } }", True),
        ("", "", False),
        ("format = 2", "state = { particles = { friction = 0.9 } }", False),
    ],
)
def test_a_saved_jelly_keeps_the_mesh_of_its_paths_and_takes_the_true_paint(
    tmp_path, head, state, is_kept
):
    (tmp_path / "art.svg").write_text(CLIPPED)
    (tmp_path / "a.toml").write_text(f'{head}\n[[svg]]\npath = "art.svg"\n{state}')
    world = pliant.load(tmp_path / "a.toml")
    [jelly] = world.bodies
    assert jelly.area == pytest.approx(4800 + np.pi * 81 / 2 if is_kept else 2400, rel=0.02)
    painted = (jelly.style.image.pixels == (0, 128, 128, 255)).all(axis=2).mean()
    assert painted == pytest.approx(40 / 89 if is_kept else 1, abs=0.01)
    world.save(tmp_path / "b.toml")
    assert_alike(pliant.load(tmp_path / "b.toml"), world)


def test_a_saved_level_keeps_its_obstacles(tmp_path):
    (tmp_path / "art.svg").write_text(CLIPPED)
    (tmp_path / "a.toml").write_text('format = 1\n[[level]]\npath = "art.svg"')
    world = pliant.load(tmp_path / "a.toml")
    assert [each.position for each in world.obstacles] == pytest.approx(
        np.array([(40, 30), (80, 30)])
    )
    world.save(tmp_path / "b.toml")
    assert_alike(pliant.load(tmp_path / "b.toml"), world)
