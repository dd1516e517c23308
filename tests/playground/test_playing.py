"""Playing, and going back in time, with no window."""

import ast
from pathlib import Path

import numpy as np
import pytest

import pliant
from pliant._playground import editor as core
from pliant._playground.editor import history
from pliant._playground.editor.commands import COMMANDS

PUCK = "[world]\nbounds = [0, 0, 900, 90]\ngravity = [0, 0]\n[[particle]]\nposition = [9, 9]"


def test_the_editor_uses_only_the_public_api_and_no_window():
    public = {"pliant": pliant.__all__, "pliant.draw": pliant.draw.__all__}
    files = list(Path(core.__file__).parent.rglob("*.py"))
    assert len(files) > 10
    for file in files:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and node.attr[0] == "_" != node.attr[1]:
                assert getattr(node.value, "id", "") in ("self", "document"), (file, node.lineno)
            elif isinstance(node, ast.Import):
                assert not any(n.name.startswith(("pliant.", "pygame")) for n in node.names), file
            elif isinstance(node, ast.ImportFrom) and node.module.startswith(("pliant", "pygame")):
                is_own = node.module.startswith(core.__name__)
                assert is_own or {n.name for n in node.names} <= {*public[node.module]}, file


@pytest.mark.parametrize("fps", [20, 30, 60, 144])
def test_a_throw_has_the_speed_of_the_hand_at_any_frame_rate(opened, fps):
    editor = opened(PUCK)
    editor.pointer.press((9, 9))
    for frame in range(1, fps // 2):
        editor.pointer.move((9 + 600 * frame / fps, 9))
        editor.tick(1 / fps)
    editor.pointer.release()
    assert editor.world.velocities[0] == pytest.approx((600, 0), abs=130)
    assert not editor.session.document.is_unsaved


def test_a_handle_stays_where_it_is_put_even_within_one_frame_until_that_is_undone(opened):
    editor = opened("springs")
    handle = editor.world["handles"][0]
    editor.drag("grab", handle.position, (300, 300))
    editor.tick(0.2)
    assert handle.position == pytest.approx((300, 300))
    editor.keys("ctrl+z")
    editor.tick(0.2)
    assert handle.position == pytest.approx((80, 110))


def test_a_scene_s_key_wins_and_shift_takes_it_back(opened):
    editor = opened("springs")
    editor.keys("space")
    shuffled = editor.world["balls"].masses.tolist()
    assert not editor.session.paused
    assert shuffled != pliant.load("springs")["balls"].masses.tolist()
    assert [COMMANDS["pause"].key_in(each) for each in (editor, opened("rod"))] == ["p", "space"]
    editor.keys("r", "space", "shift+space")
    assert editor.session.paused
    assert editor.world["balls"].masses.tolist() == shuffled


def test_no_two_commands_share_a_key():
    keys = [key for command in COMMANDS.values() for key in command.keys]
    assert len(keys) == len(set(keys))


def test_pause_step_slow_motion_and_restart(opened):
    editor = opened("rod")
    editor.keys("p")
    editor.tick(0.1)
    editor.keys(".", ".", ",")
    assert editor.world.time == editor.world.dt
    editor.keys("r", "[", "[")
    editor.play(2)
    assert editor.world.time == pytest.approx(0.5)


def test_switching_goes_round_the_gallery_and_back_to_one_s_own_file(opened, monkeypatch):
    monkeypatch.setattr(pliant, "gallery_names", lambda: ["blob", "rod"], raising=False)
    editor, seen = opened(PUCK), []
    for key in ("tab", "tab", "tab", "left"):
        editor.keys(key)
        seen.append(editor.session.document.scene.name)
    assert seen == ["blob", "rod", "mine", "rod"]


def test_a_key_that_asks_too_much_is_a_notice(opened):
    editor = opened('[[key]]\nkey = "d"\naction = "add"\nproperty = "drag"\nby = 1')
    editor.session.document.scene.press = lambda world, key: setattr(world, "drag", -1)
    editor.keys("d")
    assert "drag must be at least 0" in editor.notice.text
    editor.tick(10)
    assert not editor.notice.text


def test_a_step_that_fails_pauses_and_says_why(opened):
    editor = opened(PUCK)
    editor.world.add_force(lambda positions, velocities, time: positions * np.nan)
    editor.tick(0.1)
    assert editor.session.paused
    assert "must be finite" in editor.notice.text


def test_it_scrubs_back_over_ten_seconds_and_plays_on_exactly(opened):
    editor, straight = opened("springs"), pliant.load("springs")
    editor.play(25)
    first, last = editor.session.span
    assert (first, last) == pytest.approx((5, 25), abs=0.02)
    editor.scrub(24)
    editor.scrub(9.004)
    assert (editor.session.paused, editor.world.time) == (True, 9)
    assert editor.session.span == (first, last)
    editor.play(1)
    straight.step(600)
    assert editor.world.state_hash() == straight.state_hash()
    assert editor.session.span[1] == 10


def test_a_world_that_grows_keeps_its_span_within_the_memory(editor, monkeypatch):
    monkeypatch.setattr(history, "MOST_TIMELINE_BYTES", most := 2 << 20)
    monkeypatch.setattr(history, "MOST_UNDO_BYTES", most)
    for _ in range(24):
        with editor.session.playing("more"):
            editor.world.add_particles(np.full((20, 2), 50.0))
        for _ in range(4):
            editor.tick(0.25)
        assert sum(state.snapshot.nbytes for state in editor.session.timeline.states) <= most
    times = [state.time for state in editor.session.timeline.states]
    assert times[-1] - times[0] > 19
    assert np.diff(times).max() < 2
    for _ in range(30):
        editor.tune("Air drag", 1)
    assert most / 2 < sum(s.snapshot.nbytes for _, s in editor.session.history.undoable) <= most


def test_playing_on_from_before_an_edit_can_be_undone(editor):
    editor.play(1)
    editor.drag("particle", (100, 100))
    editor.play(1)
    editor.scrub(0.5)
    editor.play(0.1)
    assert not len(editor.world.particles)
    editor.keys("ctrl+z")
    assert (len(editor.world.particles), editor.world.time) == (1, 2)


def test_what_was_built_can_be_run_again_after_the_timeline_has_lost_it(editor):
    ball = editor.drag("particle", (100, 100))
    for _ in range(100):
        editor.tick(0.25)
    editor.keys("home")
    assert (ball.position.tolist(), editor.session.paused) == ([100, 100], True)


def test_no_hand_is_left_holding_on_after_a_rewind(opened):
    editor = opened("blob")
    editor.pointer.press(editor.world["blob"].center)
    editor.play(1)
    editor.scrub(0.9)
    editor.play(1)
    assert editor.world["blob"].center[1] > 400


def test_zoom_keeps_the_point_under_the_pointer_and_fit_goes_back(editor):
    viewport = editor.session.viewport
    viewport.resize((450, 400))
    under = viewport.camera.to_world((100, 120))
    viewport.zoom(3, (100, 120))
    viewport.pan((30, -20))
    assert viewport.camera.to_world((130, 100)) == pytest.approx(under)
    assert viewport.magnification == pytest.approx(3)
    editor.keys("f")
    assert viewport.camera.to_screen((900, 600)) == pytest.approx((450, 350))


def test_a_scene_with_no_walls_is_shown_where_it_goes(opened):
    editor = opened("world = { gravity = [0, -2] }\nparticle = [{ position = [0, 0], radius = 1 }]")
    camera = editor.session.viewport.camera
    (_, start), (_, end) = camera.to_screen([(0, 0), (0, -9)])
    assert 0 < start < 200 < 400 < end < 600


def test_the_energy_plot_follows_a_fall_and_a_rewind(opened):
    editor = opened("particle = [{ position = [0, 0], mass = 2 }]")
    editor.keys("f6")
    editor.play(1)
    editor.scrub(0.5)
    editor.tick(0)
    time, kinetic, potential, _ = np.array(editor.energies.rows).T
    assert 0.44 < time[-1] <= 0.5
    assert kinetic == pytest.approx((980 * time) ** 2)
    assert potential == pytest.approx(-kinetic)
