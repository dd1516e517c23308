"""The file that `render` writes, its options, and `[[control]]` tables."""

import html
import json
import re
from html.parser import HTMLParser

import pytest

import pliant
from pliant._cli import main

PENDULUM = """
[scene]
title = "Swing"
view = [-200, -50, 200, 250]
background = "white"
[[particle]]
name = "pin"
position = [0, 0]
pinned = true
[[particle]]
name = "bob"
position = [100, 0]
[[link]]
name = "rod"
a = "pin"
b = "bob"
"""


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def manifest_of(text):
    [attributes] = [attributes for tag, attributes in Tags(text).found if tag == "pliant-player"]
    return json.loads(attributes["data-manifest"])


def page(world, folder, **options):
    assert pliant.render(world, folder / "toy.html", **options) == [folder / "toy.html"]
    return (folder / "toy.html").read_text("ascii")


def scene(folder, more=""):
    (folder / "a.toml").write_text(PENDULUM + more, "utf-8")
    return folder / "a.toml"


@pytest.mark.parametrize("name", ["rod", "hopper", "tear", "pond"])
def test_a_page_is_small_and_refers_to_nothing(name, tmp_path):
    text = page(pliant.load(name), tmp_path)
    assert len(text) < 600_000
    assert not re.search(r"https?:|\bfetch\(|\bimport\(|\burl\(|\bsrc=", text)
    assert text == page(pliant.load(name), tmp_path)


def test_so_is_that_of_a_large_cloth(tmp_path):
    pliant.Cloth(world := pliant.World(), (0, 0), (600, 600), columns=80, rows=80)
    assert len(page(world, tmp_path, view=(0, 0, 600, 600))) < 600_000


def test_a_loaded_world_keeps_its_scenes_look_unless_told_otherwise(tmp_path):
    world = pliant.load(scene(tmp_path))
    own = manifest_of(page(world, tmp_path))
    assert (own["title"], own["size"], own["scheme"]) == ("Swing", [400, 300], "light")
    other = manifest_of(page(world, tmp_path, title="B", size=(90, 60), background="black"))
    assert (other["title"], other["size"], other["scheme"]) == ("B", [90, 60], "dark")


def test_text_stays_text(tmp_path):
    words = "</script></title><img src=x onerror=alert(1)> \"' $script &amp; \u00e9\u2028"
    control = {"property": "drag", "within": (0, 1), "label": words}
    plain = page(pliant.World(), tmp_path)
    text = page(pliant.World(), tmp_path, title=words, controls=[control])
    assert [tag for tag, _ in Tags(text).found] == [tag for tag, _ in Tags(plain).found]
    assert manifest_of(text)["title"] == manifest_of(text)["sliders"][0]["label"] == words
    assert html.unescape(re.search("<title>(.*?)</title>", text, re.S)[1]) == words


def test_a_notebook_shows_the_same_page_in_a_frame(tmp_path):
    player = pliant.player(world := pliant.load("rod"), size=(300, 200))
    [(tag, attributes)] = Tags(player._repr_html_()).found
    assert (tag, attributes["srcdoc"]) == ("iframe", page(world, tmp_path, size=(300, 200)))
    assert [tag for tag, _ in Tags(player.html).found] == ["pliant-player", "script"]
    with pytest.raises(pliant.PliantError, match="fps"):
        pliant.player(world, fps=3)


def test_the_command_writes_it_and_prints_what_is_lost(tmp_path, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["render", "terrarium", "-o", str(tmp_path / "Toy.HTML")])
    assert ended.value.code == 0
    assert "warning: 'Toy.HTML' runs without the key 'up', which adds" in capsys.readouterr().err
    assert manifest_of((tmp_path / "Toy.HTML").read_text())["title"] == "Terrarium"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.html", {"fps": 30}, "fps is for animations"),
        ("a.html", {"loop": True}, "loop is for animations"),
        ("a.gif", {"controls": []}, "controls are for a .html page"),
        ("a.htm", {}, "or .html"),
        ("a.html", {"controls": {"property": "drag"}}, "controls must be a list of dicts"),
        ("a.html", {"controls": [{"property": "drag"}]}, r"controls\[0\]: within is missing"),
        ("a.html", {"controls": [{"property": "drag", "whithin": (0, 1)}]}, "'within'"),
    ],
)
def test_bad_options_write_nothing(name, options, message, tmp_path):
    with pytest.raises(pliant.PliantError, match=message):
        pliant.render(pliant.World(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("keys", "label", "high", "steps"),
    [
        ('thing = "rod"\nproperty = "length"\nwithin = [50, 250]', "Rod length", [250], 40),
        ('property = "drag"\nwithin = [0, 1]\nstep = 0.3\nlabel = 7', "7", [0.9], 3),
        ('property = "substeps"\nwithin = [1, 9]', "Substeps", [9], 8),
        ('property = "Gravity"\nwithin = [[0, 0], [0, 9.81]]', "Gravity", [0, 9.81], 100),
        ('property = "gravity"\nwithin = [0, 2000]', "Gravity", [2000], 40),
    ],
)
def test_a_control_becomes_a_slider_and_is_saved(keys, label, high, steps, tmp_path):
    pliant.load(scene(tmp_path, f"[[control]]\n{keys}")).save(tmp_path / "b.json")
    [slider] = manifest_of(page(pliant.load(tmp_path / "b.json"), tmp_path))["sliders"]
    assert (slider["label"], slider["high"], slider["steps"]) == (label, pytest.approx(high), steps)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('thing = "bob"\nproperty = "mas"\nwithin = [1, 2]', "mass"),
        ('thing = "bib"\nproperty = "mass"\nwithin = [1, 2]', "nothing has that name"),
        ('thing = "bob"\nproperty = "mass"\nwithin = [0, 2]', "within must suit the property"),
        ('thing = "bob"\nproperty = "pinned"\nwithin = [0, 1]', "must be a number or a point"),
        ('thing = "bob"\nproperty = "velocity"\nwithin = [0, 9]', "within must be two points"),
        ('property = "length"\nwithin = [1, 2]', "with no thing, are drag, friction, gravity"),
        ('property = "drag"\nwithin = [1, 1]', "two different ends"),
        ('property = "drag"\nwithin = [0, inf]', "within"),
        ('property = "drag"\nwithin = [0, 1]\nstep = 2', "step must be"),
        ('property = "substeps"\nwithin = [1, 9]\nstep = 0.5', "within must suit the property"),
    ],
)
def test_a_mistake_in_a_control_is_found_on_loading(keys, message, tmp_path):
    with pytest.raises(pliant.PliantError, match=rf"(?s)a\.toml:\d+: control.*{message}"):
        pliant.load(scene(tmp_path, f"[[control]]\n{keys}"))


def test_a_slider_table_that_means_a_control_is_told_so(tmp_path):
    with pytest.raises(pliant.PliantError, match=r"write \[\[control\]\]$"):
        pliant.load(scene(tmp_path, '[[slider]]\nproperty = "drag"\nwithin = [0, 1]'))


def test_saving_says_when_a_controls_thing_is_gone(tmp_path):
    control = '[[control]]\nthing = "rod"\nproperty = "length"\nwithin = [1, 2]'
    world = pliant.load(scene(tmp_path, control))
    world["rod"].remove()
    with pytest.warns(UserWarning, match="the control 'length', whose thing is gone"):
        world.save(tmp_path / "b.toml")
    assert "control" not in pliant.open_scene(tmp_path / "b.toml").contents
