"""A file as people save or type it gives the same world as a clean one."""

import json
import tomllib

import pytest

import pliant

CLEAN = """format = 1
# Café scene
[world]
integrator = "verlet"

[[rope]]
name = "Tête"
start = [-4, 0]
end = [6, 0]
segments = 14
break_force = 1e9
pin = "start"
style = { color = "#ff0000", shape = "square" }

[[particle]]
name = "7"
position = [9, 0]

[[link]]
a = "Tête[-1]"
b = "7"
"""


def contents(scene):
    world = scene.build()
    return (
        world.integrator,
        world.names,
        world.positions.tolist(),
        world.links.pairs.tolist(),
        [particle.pinned for particle in world.particles],
        world.links[0].break_force,
        world["Tête"].style,
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(scene_of, encoding, newline):
    as_json = json.dumps(tomllib.loads(CLEAN), ensure_ascii=False, indent=1)
    for text, name in (CLEAN, "a.toml"), (as_json, "A b é.JSON"):
        saved = text.replace("\n", newline).encode(encoding)
        assert contents(scene_of(saved, name)) == contents(scene_of(CLEAN))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("format = 1", ""),
        ("format = 1", 'Format = "1"'),
        ("format = 1", "format = 1.0"),
        ("format = 1", "```toml\nformat = 1"),
        ("[world]", "[WORLD]"),
        ("[[rope]]", "[Rope]"),
        ("segments = 14", "Segments = 14.0"),
        ("segments = 14", 'segments = "14"'),
        ("break_force", "break-force"),
        ('"verlet"', '"Verlet "'),
        ('"start"', '"START"'),
        ('"start"', "\u201cstart\u201d"),
        ("[-4, 0]", "[\u22124,\u00a00]"),
        ('color = "#ff0000"', 'Color = "Red"'),
        ('"#ff0000"', "[255, 0, 0]"),
        ('"#ff0000"', '"#F00"'),
        ('"square"', '"Square"'),
        ('name = "7"', "name = 7"),
        ("Tête[-1]", "tête [ 14 ]"),
        ("Tête[-1]", "Te\u0302te[-1]"),
    ],
)
def test_spellings(scene_of, clean, typed):
    assert clean in CLEAN
    assert contents(scene_of(CLEAN.replace(clean, typed))) == contents(scene_of(CLEAN))


def test_headings_in_mixed_case_keep_their_file_order(scene_of):
    headings = ["particle", "Particle", "particle"]
    text = "".join(f"[[{kind}]]\nposition = [{x}, 0]\n" for x, kind in enumerate(headings))
    assert scene_of(text).build().positions[:, 0].tolist() == [0, 1, 2]


def test_null_is_the_default(scene_of):
    text = '{"world": {"bounds": null}, "particle": {"position": [0, 0], "mass": null}}'
    assert scene_of(text, "a.json").build().particles[0].mass == 1


def test_windows_separators_and_gallery_names(tmp_path, monkeypatch):
    (tmp_path / "my scenes").mkdir()
    (tmp_path / "my scenes" / "a.toml").write_text(CLEAN, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert "Tête" in pliant.load("my scenes\\a.toml")
    assert pliant.load("Wrecking ball").names == pliant.load("wrecking-ball").names
