"""A file makes the very world that the same calls make."""

import inspect
import json
import tomllib

import numpy as np
import pytest

import pliant
from pliant._scene import kinds

EVERY_KIND = """
format = 1

[[link]]
name = "tie"
a = "line[-1]"
b = "bob[12]"
slack = true

[[attractor]]
position = [100, 100]
strength = 50
radius = 30

[[wind]]
velocity = [40, 0]

[[shape]]
particles = ["dots[:2]", "dot"]
frequency = 2

[[area]]
particles = "dots"
stiffness = 0.1

[[bends]]
triples = [["line[0]", "line[1]", "line[2]"]]
stiffness = [500]

[[bend]]
a = "line[3]"
b = "line[4]"
c = "line[5]"
limits = [-0.1, 0.1]

[[links]]
pairs = [[1, 2], ["dots[1]", "dots[2]"]]
stiffness = [inf, 30]

[[spring]]
a = 0
b = "sheet[-1]"
stiffness = 5

[[follower]]
name = "fish"
positions = [[0, 0], [-9, 0], [-9, 9]]
leaders = [-1, 0, 0]
target = [300, 200]

[[blob]]
name = "bob"
center = [700, 40]
radius = 40
style = { color = "teal", edge = [1, 2, 3] }

[[cloth]]
name = "sheet"
top_left = [50, 50]
size = [60, 60]
columns = 3
rows = 3
pin = "top"

[[rope]]
name = "line"
start = [400, 40]
end = [650, 40]
segments = 25
pin = "start"

[[particles]]
name = "dots"
positions = [[200, 200], [260, 200], [230, 250]]
mass = [1, 2, 3]
pinned = [true, false, false]

[[particle]]
name = "dot"
position = [180, 240]

[world]
gravity = [0, 500]
bounds = [0, 0, 800, 600]
"""


def every_kind_by_hand():
    world = pliant.World(gravity=(0, 500), bounds=(0, 0, 800, 600))
    dot = world.add_particle((180, 240))
    dots = world.add_particles(
        [(200, 200), (260, 200), (230, 250)], mass=[1, 2, 3], pinned=[True, False, False]
    )
    line = pliant.Rope(world, (400, 40), (650, 40), segments=25, pin="start").particles
    sheet = pliant.Cloth(world, (50, 50), (60, 60), columns=3, rows=3, pin="top")
    bob = pliant.Blob(world, (700, 40), 40)
    parts = [(0, 0), (-9, 0), (-9, 9)]
    pliant.Follower(world, parts, leaders=[-1, 0, 0], target=(300, 200), name="fish")
    world.add_link(line[-1], bob.particles[12], slack=True)
    world.add_spring(dot, sheet.particles[-1], stiffness=5)
    world.add_links([(1, 2), (2, 3)], stiffness=[np.inf, 30])
    world.add_bend(line[3], line[4], line[5], limits=(-0.1, 0.1))
    world.add_bends([line.indices[:3]], stiffness=500)
    world.add_area(dots, stiffness=0.1)
    world.add_shape([dots[0], dots[1], dot], frequency=2)
    world.add_wind((40, 0))
    world.add_attractor((100, 100), strength=50, radius=30)
    return world


@pytest.mark.parametrize("name", ["scene.toml", "scene.json"])
def test_every_kind_moves_as_the_same_calls_do(tmp_path, name):
    data = tomllib.loads(EVERY_KIND)
    (tmp_path / name).write_text(EVERY_KIND if name.endswith("toml") else json.dumps(data))
    loaded, by_hand = pliant.load(tmp_path / name), every_kind_by_hand()
    for world in loaded, by_hand:
        world.step(30)
    assert np.array_equal(loaded.positions, by_hand.positions)
    assert np.array_equal(loaded["fish"].positions, by_hand["fish"].positions)
    assert loaded["tie"].b is loaded["bob"].particles[12]
    assert loaded["bob"].style.color == (0, 128, 128, 255)
    assert loaded["bob"].style.edge == (1, 2, 3, 255)


def test_everything_that_can_be_made_from_data_has_a_table():
    methods = [getattr(pliant.World, name) for name in dir(pliant.World) if name.startswith("add_")]
    classes = [
        kind
        for kind in (getattr(pliant, name) for name in pliant.__all__)
        if isinstance(kind, type) and "world" in inspect.signature(kind.__init__).parameters
    ]
    calls = {kind.call for kind in kinds.KINDS.values()}
    assert {*methods, *classes} - calls == {pliant.World.add_force, pliant.World.add_copies}


def test_a_new_kind_needs_only_its_line(scene_of, mistakes_of, monkeypatch):
    def add_twin(world, of: pliant.Body, *, copies: int = 1, side: str = "left"):
        for _ in range(copies):
            world.add_particle(of.center + np.array([{"left": -1, "right": 1}[side], 0]))

    monkeypatch.setitem(kinds.KINDS, "twin", kinds.Kind(add_twin))
    text = '[[blob]]\nname = "b"\ncenter = [5, 5]\nradius = 1\n[[twin]]\nof = "b"\n'
    world = scene_of(text + 'copies = 2.0\nside = "Right"').build()
    assert world.positions[24:] == pytest.approx(np.array([[6, 5], [6, 5]]))
    assert mistakes_of(text + "copies = 2.5") == [
        "scene.toml:7: twin: copies must be a whole number, not 2.5"
    ]


def test_each_build_is_fresh(scene_of):
    scene = scene_of("[[particle]]\nposition = [1, 2]")
    scene.build().step(5)
    assert scene.build().positions.tolist() == [[1, 2]]
    assert scene.build().time == 0


def test_the_scene_table_and_its_defaults(scene_of):
    bare = scene_of("format = 1", "My scene.toml")
    assert (bare.title, bare.view, bare.background, bare.seconds) == ("My scene", None, None, 5)
    full = scene_of('[scene]\ntitle = "T"\nview = [0, 0, 4, 3]\nbackground = "red"\nseconds = 2')
    assert (full.title, full.view, full.seconds) == ("T", (0, 0, 4, 3), 2)
    assert full.background == (255, 0, 0, 255)
