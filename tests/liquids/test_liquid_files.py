"""Liquids in scenes, snapshots, copies and the timeline."""

import pickle
import tomllib

import numpy as np
import pytest

import pliant
from pliant import Liquid, World

SCENE = """\
format = 2

[world]
gravity = [0, -250]
bounds = [0, 0, 40, 40]

[[box]]
center = [20, 10]
size = [10, 4]

# The pool
[[liquid]]
name = "water"
outline = [[0, 0], [40, 0], [40, 10], [0, 10]]
spacing = 1

[[liquid]]
name = "oil"
material = "oil"

[[emitter]]
name = "tap"
liquid = "water"
position = [8, 16]
velocity = [0, -40]
color = "crimson"

[[emitter]]
name = "spout"
liquid = "oil"
position = [32, 20]
width = 2

[[drain]]
name = "plug"
liquid = "water"
box = [36, 0, 40, 2]
"""


@pytest.fixture
def load(tmp_path):
    def load(text=SCENE):
        (tmp_path / "source.toml").write_text(text)
        return pliant.load(tmp_path / "source.toml")

    return load


def reloaded(world, path):
    world.save(path)
    return pliant.load(path)


def facts(world):
    colors = world._scope.store["liquid_particles"]["color"]
    return [
        (
            (each.name, type(each), each.spacing, each.density, each.viscosity, each.color),
            (each.positions.tolist(), each.velocities.tolist(), colors[each._rows].tolist()),
            [(e.name, *e.position, *e.velocity, e.width, e.color, e.open) for e in each.emitters],
            [e.poured for e in each.emitters],
            [(d.name, d.box, d.open, d.drained) for d in each.drains],
        )
        for each in world.liquids
    ]


def test_an_untouched_scene_is_saved_as_it_was(load, tmp_path):
    load().save(tmp_path / "a.toml")
    assert (tmp_path / "a.toml").read_text() == SCENE


def test_a_changed_property_is_saved_as_its_key(load, tmp_path):
    world = load()
    world["water"].viscosity, world["water"].color, world["tap"].open = 0.5, "#102030", False
    world["plug"].size = (2, 2)
    assert facts(reloaded(world, tmp_path / "a.toml")) == facts(world)
    text = (tmp_path / "a.toml").read_text()
    assert "state" not in text
    assert tomllib.loads(text)["liquid"][0]["color"] == "#102030"


def test_one_made_in_python_is_saved_as_its_call(tmp_path):
    world = World(bounds=(0, 0, 400, 300))
    honey = Liquid(world, [(0, 200), (400, 200), (200, 300)], material="honey", style="gold")
    honey.add_emitter((200, 20))
    twin = reloaded(world, tmp_path / "a.toml")
    assert np.array_equal(twin.liquids[0].positions, honey.positions)
    assert len(twin.liquids[0].emitters) == 1
    assert "state" not in (tmp_path / "a.toml").read_text()


@pytest.mark.parametrize("extension", ["toml", "json", "pliant"])
def test_a_world_in_mid_flow_comes_back(load, tmp_path, extension):
    world = load()
    world.grab((5, 5), name="hand").move_to((6, 8))
    world.step(50)
    assert len(set(facts(world)[0][1][2])) > 20  # colours have mixed
    assert min(world["plug"].drained, world["spout"].poured) > 0
    twin = reloaded(world, tmp_path / f"a.{extension}")
    assert facts(twin) == facts(world)
    assert twin["hand"].liquid_reach == 5
    assert facts(reloaded(twin, tmp_path / f"b.{extension}")) == facts(world)
    twin.step(10)
    world.step(10)
    assert twin["spout"].poured == world["spout"].poured


class Potion(Liquid):
    pass


def test_one_of_ones_own_kind_whose_outline_has_been_filled_in_comes_back(tmp_path):
    world, square = World(), [(0, 0), (40, 0), (40, 40), (0, 40)]
    potion = Potion(world, square, spacing=5, name="potion")
    potion.strength = 3
    potion.add_emitter((99, 0), name="tap")
    world.step(30)
    world.add_obstacle(square)
    twin = reloaded(world, tmp_path / "a.toml")
    assert (facts(twin), twin["potion"].strength) == (facts(world), 3)
    assert {"liquid", "emitter"} < tomllib.loads((tmp_path / "a.toml").read_text()).keys()


def test_rewinding_and_copies_are_exact_while_the_count_changes(load, tmp_path):
    def future(world):
        world.step(40)
        return world.state_hash(), facts(world)

    world = load()
    world.step(20)
    moment, start = world.snapshot(), world.state_hash()
    twins = world.copy(), pickle.loads(pickle.dumps(world)), reloaded(world, tmp_path / "a.pliant")
    expected = future(world)
    assert expected[0] != start
    world["water"].fill([(0, 20), (40, 20), (40, 38), (0, 38)])
    world["oil"].remove()
    world.step(5)
    world.restore(moment)
    assert world.state_hash() == start
    assert [future(each) for each in (world, *twins)] == [expected] * 4


def test_the_hash_sees_its_motion_and_not_its_colour(load):
    world = load()
    before = world.state_hash()
    world["water"].color = world["tap"].color = "red"
    assert world.state_hash() == before
    world["water"].velocities = (1e-9, 0)
    assert world.state_hash() != before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("spacing = 1", "spacing = 0.001", r"\b15\b.*spacing is too small.*400,000,000 particles"),
        ("spacing = 1", "spacing = 1e-99", "spacing is too small"),
        ('material = "oil"', 'material = "oill"', "did you mean 'oil'"),
        ('material = "oil"', "spacing = 2", "spacing must be 1, which this world's liquids share"),
        ('liquid = "oil"', 'liquid = "oill"', "did you mean 'oil'"),
        ('liquid = "oil"', 'liquid = "tap"', "liquid must be a Liquid"),
        ('liquid = "oil"', "", "liquid is missing"),
        ("width = 2", "width = 200", "width must be"),
        ("box = [36, 0, 40, 2]", "box = [36, 0]", "box must be four numbers"),
        ('color = "crimson"', 'color = "crimsn"', "color is not a colour"),
        ('material = "oil"', "state.liquids.spacing = 2", "be the same for all"),
        ("spacing = 1", "spacing = 1\nstate.liquid_particles.color = 65535", "must be a colour"),
        ("spacing = 1", "spacing = 1\nstate.liquid_particles.count = 999", "be one of the 1 liq"),
        ("width = 2", "state.emitters.width = 61", "at most 60 spacings"),
    ],
)
def test_a_mistake_is_named(load, old, new, message):
    with pytest.raises(pliant.PliantError, match=message):
        load(SCENE.replace(old, new))


def test_a_snapshot_with_two_spacings_is_refused(load, tmp_path):
    world = load()
    world._scope.store["liquids"]["spacing"][1] = 2
    with pytest.raises(pliant.PliantError, match=r"spacing\[1\] must be the same"):
        reloaded(world, tmp_path / "a.pliant")


def test_keyframes_and_cues_reach_them_and_are_saved(load, tmp_path):
    goals = [
        ("tap", "position", (12, 18)),
        ("tap", "velocity", (9, -20)),
        ("tap", "width", 5),
        ("plug", "size", (6, 3)),
        ("water", "viscosity", 0.8),
        ("oil", "cohesion", 0.5),
    ]
    world = load()
    for name, key, goal in goals:
        values = [getattr(world[name], key), goal]
        world.add_motion(world[name], property=key, times=[0, 0.3], values=values)
    world.add_cue(0.2, remove=world["spout"])
    world.step(5)
    twin = reloaded(world, tmp_path / "a.toml")
    twin.step(15)
    assert "spout" not in twin
    for name, key, goal in goals:
        assert getattr(twin[name], key) == pytest.approx(goal)
    with pytest.raises(pliant.PliantError, match="values must suit"):
        twin.add_motion(twin["tap"], property="width", times=[1, 2], values=[1, 99])
