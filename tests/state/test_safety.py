"""Failures, interruptions, threads, limits and long runs."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from worlds import crowd, medley, run

import pliant
from pliant._compiler.loader import collector_paused

SAVE = """
import os, resource, signal, sys
import pliant

path, failure = sys.argv[1:]
world = pliant.World()
pliant.Cloth(world, (0, 0), (9, 9)).velocity = (1, 0)
world.add_particles([(x, x * x) for x in range(900)])
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
world.save(path + ".whole" + os.path.splitext(path)[1])  # so that all is imported
# Past this size a write fails, as on a full disk, or else the process dies in the middle of it.
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if failure == "kill" else signal.SIG_IGN)
try:
    world.save(path)
except pliant.PliantError as error:
    sys.exit(str(error))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it limits a file's size as POSIX does")
@pytest.mark.parametrize(
    ("name", "failure"), [("a.pliant", "full"), ("a.pliant", "kill"), ("a.toml", "kill")]
)
def test_a_failed_save_leaves_the_old_file_whole(name, failure, tmp_path):
    pliant.World().save(path := tmp_path / name)
    old = path.read_bytes()
    command = [sys.executable, "-c", SAVE, path, failure]
    ended = subprocess.run(command, capture_output=True, text=True)
    if failure == "kill":
        assert ended.returncode == -signal.SIGXFSZ
    else:
        assert "cannot write" in ended.stderr
        assert not list(tmp_path.glob(".*"))
    assert path.read_bytes() == old


@pytest.mark.parametrize(
    ("name", "cause"), [("a.npz", "must end in"), ("no/a.toml", "there is no folder"), (7, "name")]
)
def test_a_bad_path_is_an_error(name, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(pliant.PliantError, match=cause):
        pliant.World().save(name)


@pytest.mark.parametrize("contacts", [False, True])
def test_a_step_that_blows_up_names_the_body_and_changes_nothing(contacts):
    world = pliant.World()
    pliant.Rope(world, (0, 50), (90, 50), pin="start", radius=float(contacts))
    rocket = pliant.Rope(world, (0, 0), (90, 0), mass=1e-95, radius=0, name="rocket")
    world.step(3)
    rocket.particles[4].apply_force((1e100, 1e100))
    twin = world.copy()
    with pytest.raises(pliant.PliantError, match="Rope 'rocket'"):
        world.step(10)
    twin.step(round((world.time - twin.time) / world.dt))
    assert world.positions.tobytes() == twin.positions.tobytes()
    assert world.velocities.tobytes() == twin.velocities.tobytes()
    rocket.remove()
    world.step(10)
    assert np.isfinite(world.positions).all()


@pytest.mark.parametrize("cues", [False, True])
def test_a_failed_step_takes_back_the_timeline_and_the_creatures(cues):
    world = medley()
    world.add_motion(world["paddle"], times=[0, 9], values=[(850, 200), (850, 300)])
    if cues:
        world.add_cue(world.time, cut=[(0, 360), (900, 360)], remove=world["newt"])
        world.add_motion(world["blob"], property="firmness", times=[0, 9], values=[0, 1])
    world["cape"].particles[0].position = (300, 9)  # so that the whole of it is shifted
    rocket = world.add_particle((450, 5), mass=1e-100, name="rocket")
    world.bounds, world.sleep = None, False
    world.add_link(rocket, world.add_particle((460, 9), mass=1e-100))
    rocket.apply_force((1e100, 1e100))
    twin = world.copy()
    with pytest.raises(pliant.PliantError, match="no longer finite"):
        world.step()
    assert (world.state_hash(), world.events) == (twin.state_hash(), [])
    assert world["newt"].particles
    for each in (world, twin):
        each["rocket"].remove()
    assert run(world, 5) == run(twin, 5)


def test_a_cue_fires_once_though_a_force_function_fails_in_its_step():
    world = pliant.World()
    pliant.Blob(world, (0, 0), 30)
    world.add_cue(0, cut=[(0, -50), (1, 50)])
    force = world.add_force(lambda *state: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        world.step()
    assert len(world.bodies) == 1
    force.remove()
    world.step()
    assert len(world.bodies) == 2


def test_a_creature_that_blows_up_is_named_and_nothing_moves():
    world = pliant.World()
    pliant.Creature(world, (0, 0), target=(500, 0))
    pliant.Creature(world, (0, 0), size=1, speed=1e99, target=(1e99, -1e99), name="comet")
    twin = world.copy()
    with pytest.raises(pliant.PliantError, match="Creature 'comet'"):
        world.step(30)
    twin.step(round(world.time / world.dt))
    assert world.state_hash() == twin.state_hash()
    assert np.isfinite(world.positions).all()


def test_a_body_is_outlined_by_its_own_particles_only():
    world = pliant.World()
    blob, others = pliant.Blob(world, (0, 0), 9), world.add_particles([(0, 0), (1, 0), (0, 1)])
    with pytest.raises(pliant.PliantError, match="particle 24 is not"):
        blob.add_outline(others)
    with pytest.raises(pliant.PliantError, match="particle 25 is not"):
        blob.add_faces([(0, 1, 25)])


@pytest.mark.parametrize(("radius", "size"), [(1e-90, 50), (1e-14, 50), (2e-3, 1e15)])
def test_a_radius_lost_in_rounding_is_drawn_as_none(radius, size, tmp_path):
    for name, rounded in (("a.png", radius), ("b.png", 0)):
        world = pliant.World(bounds=(0, 0, 60, 60))
        world.add_obstacle([(5, 5), (size, 9), (7, size)], radius=rounded)
        pliant.render(world, tmp_path / name, size=(60, 60))
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_an_endless_box_trips_no_kernel():
    """This and the next fail only with bounds checks, or by luck."""
    world = medley()
    world["kite"].frame[1].position = (1e99, 300)
    with pytest.raises(pliant.PliantError, match="no longer finite"):
        world.step(6)


def test_a_motor_whose_turn_overflows_trips_no_kernel():
    world = pliant.World()
    crate = pliant.Rigid.box(world, (0, 0), (9, 9), mass=1e-95)
    world.add_hinge(crate, at=(0, 0), speed=1)
    world.step()
    crate.apply_force((1e100, 1e100), at=(4, 0))
    with pytest.raises(pliant.PliantError, match="no longer finite"):
        world.step(6)


def interrupted(call):
    """The seconds from Ctrl-C to the end of the call."""
    pressed = []
    timer = threading.Timer(
        0.15, lambda: (pressed.append(time.monotonic()), signal.raise_signal(signal.SIGINT))
    )
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        # Python drops an interrupt that comes in a weak reference's callback, as in a collection.
        with collector_paused(), pytest.raises(KeyboardInterrupt):
            call()
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    return time.monotonic() - pressed[0]


def test_ctrl_c_stops_between_two_steps():
    world = crowd()
    world.step()
    assert interrupted(lambda: world.step(10**9)) < 5
    assert run(world, 20) == run(crowd(), round(world.time / world.dt))


def test_ctrl_c_as_the_driver_returns_loses_none_of_its_news():
    class Interrupting(list):
        def extend(self, answers):
            super().extend(answers)
            if self[0]:
                raise KeyboardInterrupt

    world = pliant.World(drag=1)
    top, weight = world.add_particle((0, 0), pinned=True), world.add_particle((0, 5))
    link = world.add_link(top, weight, length=50, slack=True, break_force=10)
    world.step()
    twin, world._stepper._solver.unread = world.copy(), Interrupting()
    with pytest.raises(KeyboardInterrupt):
        world.step(100)
    twin.step(round((world.time - twin.time) / world.dt))
    assert [event.kind for event in world.events] == ["break"]
    assert link.broken
    assert world.state_hash() == twin.state_hash()


def test_ctrl_c_stops_a_force_function_that_hangs():
    world = pliant.World()
    world.add_force(lambda *state: [time.sleep(0.01) for _ in range(10**4)])
    assert interrupted(world.step) < 5
    assert world.time == 0


def test_ctrl_c_stops_a_render_and_leaves_no_file(tmp_path):
    world = pliant.load("rod")
    pliant.render(world, tmp_path / "warm.gif", seconds=0.1)
    assert interrupted(lambda: pliant.render(world, tmp_path / "long.gif", seconds=60)) < 5
    assert [file.name for file in tmp_path.iterdir()] == ["warm.gif"]


def test_separate_worlds_run_in_separate_threads():
    def live(make):
        world = make()
        return run(world, 40), run(world.copy(), 40)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(live, [medley, crowd] * 2)) == [live(medley), live(crowd)] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[cloth]]\ntop_left = [0, 0]\nsize = [1, 1]\nrows = 3e3\ncolumns = 3e3", "9,000,000"),
        ("[[rope]]\nstart = [0, 0]\nend = [1, 1]\nsegments = 999_999\n" * 9, ":17: rope 5: "),
        ("[[jelly]]\noutline = [[0, 0], [500, 0], [0, 500]]\nspacing = 1\n" * 40, "jelly 28: "),
        ("[[svg]]\npath = 'a.svg'\nscale = 40\nspacing = 1\n" * 40, "svg 22: "),
        ("[[particle]]\nposition = " + "[" * 40 + "]" * 40, "nested too deeply"),
        ("[[particle]]\nposition = " + "[" * 9000, "nested too deeply"),
    ],
    ids=["cloth", "ropes", "jellies", "drawings", "deep", "deeper"],
)
def test_a_scene_past_a_limit_is_refused_before_the_memory_is_taken(text, cause, tmp_path):
    (tmp_path / "a.svg").write_text('<svg><rect width="10" height="10"/></svg>')
    pliant.Jelly.from_svg(pliant.load("rod"), tmp_path / "a.svg")  # so that all is imported
    (tmp_path / "a.toml").write_text(text)
    tracemalloc.start()
    with pytest.raises(pliant.PliantError, match="limit") as caught:
        pliant.load(tmp_path / "a.toml")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cause in str(caught.value)
    assert peak < 2e7


def test_memory_is_steady_while_things_come_and_go():
    """Set `PLIANT_STEPS` to 1000000 for the whole run, which takes a minute or so."""
    world, alive = pliant.World(bounds=(0, 0, 200, 100), substeps=2), []
    steps = int(os.environ.get("PLIANT_STEPS", 1500))
    rounds = min(steps, 20_000)

    def live(first, last):
        for k in range(first, last):
            looks = {"name": str(k), "style": {"color": (k % 256, k // 256 % 256, k // 65536)}}
            if k % 10:
                alive.append(world.add_particles([(k % 190, 90), (k % 170, 80)], radius=4, **looks))
            else:
                alive.append(pliant.Blob(world, (k % 150 + 25, 60), 15, points=6, **looks))
            if len(alive) > 10:
                alive.pop(0).remove()
            world.step(steps // rounds)

    def blocks_held(first, last):
        """The least over a while, since names and styles are swept up now and then."""
        live(first, last - 300)
        gc.collect()
        counts = []
        for k in range(last - 300, last):
            live(k, k + 1)
            counts.append(sys.getallocatedblocks())
        buffers = [*world._scope.store.tables.values(), *world._stepper._solver.buffers.values()]
        return min(counts), sum(buffer.nbytes for buffer in buffers)

    early, late = blocks_held(0, rounds // 3), blocks_held(rounds // 3, rounds)
    print(f"blocks and bytes held: {early} after a third, and {late} at the end")
    assert late[0] - early[0] < 500
    assert late[1] < 3 * early[1]
    assert alive[-1][0].style.color[0] == (rounds - 1) % 256
