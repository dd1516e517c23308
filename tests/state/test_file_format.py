"""The schema of saved files, its mapping to the store, and its migrations.

Running this file writes the present format's `columns.txt`, which fixes it for a release.
"""

import json
import re
import tomllib
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from worlds import assert_alike, medley

import pliant
from pliant._layout.rows import dtype_of, fields_of, refs_of
from pliant._layout.state import ROW_TYPES
from pliant._layout.tables import Settings
from pliant._scene.file_format import FORMAT, SCHEMA, SavedData, migrate, migrations
from pliant._scene.file_format.columns import TYPES, SavedTable
from pliant._scene.file_format.mapping import Schema
from pliant._scene.file_format.tables import NOT_SAVED

HERE = Path(__file__).parent
RELEASED = sorted(int(folder.name.removeprefix("format-")) for folder in HERE.glob("format-*"))
ROWS = {"settings": Settings} | ROW_TYPES
ROPE = "[[rope]]\nstart = [0, 0]\nend = [9, 0]\nsegments = 1\n[rope.state]\n"


def declared():
    return {
        table: {name: (each.type, float(each.default)) for name, each in saved.columns.items()}
        for table, saved in SCHEMA.tables.items()
    }


def released(version):
    tables = {}
    for line in (HERE / f"format-{version}" / "columns.txt").read_text().splitlines():
        table, name, kind, default = re.split(r"[. ]", line, maxsplit=3)
        default = float({"True": 1, "False": 0}.get(default, default))
        tables.setdefault(table, {})[name] = kind, default
    return tables


def loaded(text, folder):
    (folder / "a.toml").write_text(text)
    return pliant.load(folder / "a.toml")


def test_each_stored_column_is_saved_once_or_declared_as_not_saved():
    stored = [f"{table}.{name}" for table, row in ROWS.items() for name in fields_of(row)]
    saved = [
        f"{SCHEMA.stored_table(table)}.{column.stored or name}"
        for table, each in SCHEMA.tables.items()
        for name, column in each.columns.items()
    ]
    unsaved = [name for name in stored if {name, name.partition(".")[0]} & NOT_SAVED]
    assert sorted(saved + unsaved) == sorted(stored)
    assert {*stored, *ROWS} >= NOT_SAVED


def test_each_saved_column_has_the_type_and_the_target_of_its_stored_one():
    for table in map(SCHEMA.stored_table, SCHEMA.tables):
        for name, column in SCHEMA.columns(table).items():
            ref = refs_of(ROWS[table]).get(column.stored or name)
            assert TYPES[column.type] == dtype_of(ROWS[table])[column.stored or name], (table, name)
            assert SCHEMA.stored_table(column.refers_to) == (ref.table if ref else ""), (
                table,
                name,
            )


@pytest.mark.parametrize("version", RELEASED)
def test_the_migrations_account_for_every_change_since_a_release(version):
    data, now = SavedData(released(version), {}), declared()
    with_ids = {table for table, columns in data.tables.items() if "id" in columns}
    migrate(data, version)
    for table, columns in data.tables.items():
        assert columns.items() <= now.get(table, {}).items(), f"{table} needs a migration"
    assert with_ids <= now.keys(), "addresses name these tables, so only `stored` may change"
    if version == FORMAT:
        assert now == data.tables, "this format is released, so raise FORMAT"
    assert list(migrations.MIGRATIONS) == list(range(1, FORMAT))


@pytest.mark.parametrize("extension", ["pliant", "json"])
def test_files_have_none_of_the_stores_own_names(extension, tmp_path, monkeypatch):
    """To the mapping, changing every saved name is the same as changing every stored one."""

    def renamed(name, column):
        target = column.refers_to and f"{column.refers_to}_x"
        source = column.copy_of and f"{column.copy_of}_x"
        return replace(column, stored=column.stored or name, refers_to=target, copy_of=source)

    tables = {
        f"{table}_x": SavedTable(
            stored=SCHEMA.stored_table(table),
            in_scenes=saved.in_scenes,
            **{
                name if name == "style" else f"{name}_x": renamed(name, column)
                for name, column in saved.columns.items()
            },
        )
        for table, saved in SCHEMA.tables.items()
    }
    world, path = medley(), tmp_path / f"a.{extension}"
    with monkeypatch.context() as patch:
        for name, value in vars(Schema(tables)).items():
            patch.setattr(SCHEMA, name, value)
        world.save(path)
        twin = pliant.load(path)
    assert_alike(twin, world)
    assert twin["kite"].facts["tips"][1] is twin["kite"].particles[2]
    if extension == "pliant":
        assert (twin.state_hash(), twin._scope.store.notes) == (
            world.state_hash(),
            json.loads(json.dumps(world._scope.store.notes), object_hook=_with_whole_keys),
        )
        with zipfile.ZipFile(path) as archive:
            text = archive.read("world.json").decode()
    else:
        data = json.loads(path.read_text())
        text = json.dumps(
            [t.get("state") for kind in data.values() if type(kind) is list for t in kind]
        )
    assert "position_x" in text
    assert not re.findall(rf'"(?:{"|".join(ROW_TYPES)})\\?"(?:, |: \{{)', text)


def _with_whole_keys(table):
    return {int(key) if key.isdecimal() else key: value for key, value in table.items()}


@pytest.mark.parametrize("extension", ["pliant", "toml"])
def test_one_migration_serves_scenes_and_snapshots(extension, tmp_path, monkeypatch):
    def double_the_mass(data):
        if "mass" in (particles := data.tables.get("particles", {})):
            particles["mass"] = np.multiply(particles["mass"], 2)
        if data.kind == "rope":
            data.values["name"] = data.values["name"].upper()

    text = ROPE.replace("start", 'name = "a"\nstart') + "particles.mass = [3, 4]\nlinks.phase = 0.5"
    loaded(text, tmp_path).save(path := tmp_path / f"b.{extension}")
    steps = [double_the_mass, migrations.drop_column("links", "phase")]
    monkeypatch.setattr(migrations, "FORMAT", FORMAT + 1)
    monkeypatch.setitem(migrations.MIGRATIONS, FORMAT, steps)
    world = pliant.load(path)
    assert world.particles.masses.tolist() == [6, 8]
    assert world.links[0].phase == 0
    assert world.bodies[0].name == ("A" if extension == "toml" else "a")


@pytest.mark.parametrize(
    ("top", "key"),
    [("", "Home"), ("", "rest_position"), ("format = 1", "home"), ("format = 2", "rest_position")],
)
def test_a_scene_is_read_in_its_own_format_and_saved_in_the_present_one(top, key, tmp_path):
    world = loaded(f"# mine\n{top}  # too\n{ROPE}particles.{key} = [[1, 2], [3, 4]]", tmp_path)
    world.save(tmp_path / "a.toml")
    data = tomllib.loads(text := (tmp_path / "a.toml").read_text())
    assert data["format"] == FORMAT
    assert data["rope"][0]["state"] == {"particles": {"rest_position": [[1, 2], [3, 4]]}}
    assert re.search(r"# mine\n.*  # too\n\[\[rope", text)


@pytest.mark.parametrize(
    ("top", "state", "cause"),
    [
        ("format = 2", "particles.home = [0, 0]", "a key of particles must be one of"),
        ("", "particles = {home = [0, 0], rest_position = [1, 1]}", "is given twice"),
        ("", "particles.home = [0, inf]", r"particles.rest_position\[0\] must be finite"),
        ("", "tufts.count = 1", "mounted_particles.particle must be"),
        ("format = 99", "", "format 99, which needs a newer pliant"),
    ],
)
def test_errors_use_the_names_in_files(top, state, cause, tmp_path):
    with pytest.raises(pliant.PliantError, match=cause):
        loaded(f"{top}\n{ROPE}{state}", tmp_path)


if __name__ == "__main__":
    (folder := HERE / f"format-{FORMAT}").mkdir()
    with (folder / "columns.txt").open("w") as file:
        for table, columns in declared().items():
            for name, (kind, default) in columns.items():
                print(f"{table}.{name}", kind, default, file=file)
