"""A page's liquid has the same bits as Python's, whatever is done to it."""

import ctypes

import numpy as np
import pytest
from native_host import Host

import pliant
from pliant._layout.liquids import LiquidParticle
from pliant._layout.player import Player
from pliant._layout.rows import dtype_of, offset_of

SCENE = """\
world = { gravity = [0, 250], bounds = [0, 0, 64, 64] }
scene = { view = [0, 0, 64, 64] }
box = [{ center = [40, 54], size = [10, 4] }]
liquid = [
    { name = "oil", material = "oil", spacing = 1 },
    { name = "water", outline = [[0, 56], [64, 56], [64, 64], [0, 64]] },
]
emitter = [
    { name = "spout", liquid = "oil", position = [55, 30], velocity = [0, 60], width = 9 },
    { name = "tap", liquid = "water", position = [8, 40] },
]
drain = [{ name = "plug", liquid = "water", box = [60, 62, 64, 64] }]
motion = [{ thing = "tap", property = "width", times = [0, 2], values = [1, 8] }]
cue = [{ time = 1.2, remove = "oil" }]
key = [
    { key = "o", action = "set", thing = "tap", property = "open", to = false },
    { key = "r", action = "restore", thing = "tap", property = "open" },
    { key = "c", action = "set", thing = "tap", property = "color", to = "#fd0307" },
    { key = "v", action = "add", thing = "tap", property = "velocity", by = [20, 9] },
    { key = "p", action = "add", thing = "plug", property = "position", by = [-9, 0] },
    { key = "d", action = "set", thing = "water", property = "color", to = "red" },
]
control = [{ thing = "water", property = "viscosity", within = [0, 1] }]
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "pool.toml").write_text(SCENE)
    return pliant.open_scene(tmp_path / "pool.toml")


def assert_same_after(steps, host, world):
    world.step(steps)
    host.step(steps)
    address, count = host._longs[offset_of(Player, "state", "liquid_particles") // 8 :][:2].tolist()
    row = dtype_of(LiquidParticle)
    theirs = np.frombuffer(ctypes.string_at(address, count * row.itemsize), row)
    np.testing.assert_array_equal(theirs, world._scope.store["liquid_particles"].rows)
    np.testing.assert_array_equal(host.positions, world.positions)


@pytest.mark.parametrize("start", [0, 20])
def test_it_pours_drains_and_goes(scene, start):
    world = scene.build()
    world.step(start)
    host = Host(world)
    assert_same_after(70 - start, host, world)
    assert len(world["oil"].positions) > 500  # so the table has had to grow
    assert_same_after(20, host, world)
    assert "oil" not in world


def test_keys_and_sliders(scene):
    world, host = scene.build(), Host(scene.build())
    assert host.losses == ["the key 'd', which changes each particle of a liquid"]
    for key in "cvporv":
        scene.press(world, key)
        host.press(key)
        assert_same_after(8, host, world)
    world["water"].viscosity = 0.5
    host.ask("slide", 0, 0.5, 1)
    assert_same_after(8, host, world)


def test_a_pointer_draws_it_along(scene):
    world, host = scene.build(), Host(scene.build(), size=(512, 512))
    assert host.ask("press", 0, 8 * 20, 8 * 10, 10)[0] == 0
    assert host.ask("press", 0, 8 * 20, 8 * 60, 10)[0] == 1
    grab = world.grab((20, 60))
    for y in range(59, 45, -1):
        grab.move_to((20, y))
        host.ask("move", 0, 8 * 20, 8 * y)
        assert_same_after(1, host, world)
    grab.release()
    host.ask("release", 0)
    assert_same_after(10, host, world)
