"""Copies, snapshots and saved worlds run in lockstep with the original."""

import copy
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from worlds import Kite, crowd, medley, plant, run, workshop

import pliant
from pliant._scene import gallery_names
from pliant._store.state_hash import NOT_MOTION
from pliant._store.store import columns_of


def through_a_file(world, folder):
    world.save(folder / "a world é.PLIANT")
    return pliant.load(folder / "a world é.PLIANT")


def restored(world, folder):
    snapshot = world.snapshot()
    world.step(7)
    world["blob"].remove()
    world.cut((0, 60), (900, 61))
    pliant.Rope(world, (0, 0), (50, 50), name="later", style="plum")
    world.gravity, world.substeps = (100, 0), 3
    world.step(3)
    world.restore(snapshot)
    return world


WAYS = {
    "copy": lambda world, folder: world.copy(),
    "deepcopy": lambda world, folder: copy.deepcopy(world),
    "pickle": lambda world, folder: pickle.loads(pickle.dumps(world)),
    "file": through_a_file,
    "restore": restored,
}


@pytest.fixture(scope="module")
def future():
    return run(medley(), 60)


@pytest.mark.parametrize("way", WAYS)
def test_every_kind_of_copy_has_the_same_future(way, future, tmp_path):
    original, twin = medley(), WAYS[way](medley(), tmp_path)
    assert twin.names == original.names
    assert [type(body) for body in twin.bodies] == [type(body) for body in original.bodies]
    assert (twin["blob"].inflation, twin["blob"].style) == (1.3, original["blob"].style)
    kite = twin["kite"]
    assert kite.facts["tips"] == (kite.particles[0], kite.particles[2])
    assert kite.spar.world is twin
    assert kite.facts["span"].tolist() == [0, 1]
    assert run(twin, 60) == future


@pytest.mark.parametrize("name", gallery_names())
def test_each_built_in_scene_resumes_from_a_file(name, tmp_path):
    world = pliant.load(name)
    world.step(10)
    assert run(through_a_file(world, tmp_path), 5) == run(world, 5)


def test_a_crowd_resumes_in_a_new_process(tmp_path):
    world = crowd()
    world.step(300)
    assert any(link.broken for link in world["cloth"].links)
    assert world.touching(world["cloth"])
    assert world.touching(world["rope"])
    world.save(tmp_path / "crowd.pliant")
    program = (
        "import sys, pliant, worlds\n"
        "print(worlds.run(pliant.load(sys.argv[1]), 600)[0], worlds.run(worlds.crowd(), 900)[0])"
    )
    search = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    printed = subprocess.check_output(
        [sys.executable, "-c", program, tmp_path / "crowd.pliant"],
        env=os.environ | {"PYTHONPATH": search, "PYTHONHASHSEED": "7"},
        text=True,
    )
    assert printed.split() == [run(world, 600)[0]] * 2


def test_ten_thousand_cycles_of_restore_and_step():
    world = pliant.World(bounds=(0, 0, 400, 130))
    pliant.Cloth(world, (0, 0), (390, 120), columns=40, rows=25, pin="corners").radius = 0
    world.step(20)
    snapshot, first = world.snapshot(), run(world, 1)
    for cycle in range(10_000):
        world.restore(snapshot)
        world.step()
        assert world.positions.tobytes() == first[1]
        assert cycle % 100 or world.state_hash() == first[0]


@pytest.mark.parametrize("make", [medley, crowd, workshop, plant])
def test_planning_afresh_changes_no_bit(make):
    steady, replanned = make(), make()
    for step in range(240):
        replanned = replanned if step % 5 else replanned.copy()  # which also forgets all scratch
        replanned._scope.store.changed()
        assert run(replanned, 1) == run(steady, 1)


def test_sleepers_and_pending_forces_are_kept(tmp_path):
    world = pliant.World(bounds=(0, 0, 200, 100))
    crate = pliant.Rigid.box(world, (50, 85), (30, 30), name="crate")
    stone = world.add_particle((150, 20), name="stone")
    world.step(120)
    world.advance(0.01)
    stone.apply_force((0, -5000))
    twin = through_a_file(world, tmp_path)
    assert crate.asleep
    assert twin["crate"].asleep
    assert twin.advance(0.01) == world.advance(0.01) == 1
    assert twin["stone"].velocity[1] < 0
    assert twin.drawn_positions.tobytes() == world.drawn_positions.tobytes()


def test_handles_across_a_restore():
    world = pliant.World()
    old = pliant.Rope(world, (0, 0), (10, 0), name="old")
    end, before = old.particles[-1], world.snapshot()
    old.remove()
    new = world.add_particle((1, 2), name="new")
    after = world.snapshot()

    world.restore(before)
    assert world["old"] is old
    assert end.position.tolist() == [10, 0]
    other = world.add_particle((3, 4))
    assert new.removed
    assert "new" not in world
    with pytest.raises(pliant.PliantError, match="removed"):
        new.position = (0, 0)

    world.restore(after)
    assert (old.removed, other.removed, new.position.tolist()) == (True, True, [1, 2])


def test_a_rollback_that_spawns_again_gives_the_same_hash():
    def play(world):
        blob = pliant.Blob(world, (100, 440), 30)
        world.add_cue(0.9, remove=blob)
        return run(world, 40)

    straight, rolled = crowd(), crowd()
    snapshot = rolled.snapshot()
    play(rolled)
    rolled.restore(snapshot)
    assert rolled.events == []
    assert play(rolled) == play(straight)


def test_a_snapshot_belongs_to_one_world():
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match="another world"):
        world.copy().restore(world.snapshot())
    with pytest.raises(TypeError, match="snapshot must be a Snapshot"):
        world.restore(world)
    with pytest.raises(pliant.PliantError, match="save the world"):
        pickle.dumps(world.snapshot())


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_handles_go_with_their_world(clone):
    world = pliant.World()
    gone, kite = world.add_particle((0, 0)), Kite(world, (0, 0))
    gone.remove()
    tip, frame, twin_kite, gone, twin = clone((kite.frame[2], kite.frame, kite, gone, world))
    assert twin is not world
    assert twin.bodies == [twin_kite]
    assert tip is frame[2] is twin.particles[2] is twin_kite.facts["tips"][1]
    assert gone.removed


def test_the_hash_sees_every_column_and_no_padding():
    world = medley()
    store, start, snapshot = world._scope.store, world.state_hash(), world.snapshot()
    tables = {name: table.rows for name, table in store.tables.items() if len(table)}
    for table, rows in (tables | {"settings": store.state["settings"]}).items():
        if isinstance(rows, np.ndarray):  # columns have no padding
            padding = np.ones(rows.itemsize, bool)
            for dtype, offset in rows.dtype.fields.values():
                padding[offset : offset + dtype.itemsize] = False
            np.frombuffer(rows, np.uint8).reshape(len(rows), -1)[:, padding] = 0xAB
        assert world.state_hash() == start
        for name, column in columns_of(rows).items():
            if name not in (*NOT_MOTION, "id"):
                column[-1] = np.where(column[-1] == 1, 0, 1)
                assert world.state_hash() != start, (table, name)
                world.restore(snapshot)


def test_the_hash_sees_the_timeline_but_not_names_or_styles():
    def hashed(time=1, **looks):
        world = pliant.World()
        world.add_cue(time, remove=world.add_particle((0, 0), **looks))
        return world.state_hash()

    assert hashed() == hashed(name="bob", style="red") != hashed(time=2)
