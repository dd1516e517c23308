"""Saving, reloading, dropping and recording, and that no work is lost on the way."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pliant
from pliant._playground.editor.browsing import Browser

SCENE = """# A comment of my own
[world]
bounds = [0, 0, 800, 600]

[[key]]
key = "0"
action = "set"
property = "gravity"
to = [0, 0]
"""
ART = Path(pliant.open_scene("art").path).with_name("art")


def balls(world):
    return len(world.particles)


def rewrite(editor, text):
    editor.session.document.source.write_text(text)
    editor.tick(0.31)


def test_a_built_in_scene_is_saved_under_a_new_name_and_without_the_hand(opened, tmp_path):
    editor = opened("springs")
    editor.drag("particle", (100, 500))
    editor.keys("ctrl+s")
    assert editor.dialog == "save"
    assert not editor.save_as(tmp_path / "no" / "a.toml")
    assert editor.session.document.is_unsaved
    editor.pointer.choose("grab")
    editor.pointer.press((100, 500))
    assert editor.save_as(tmp_path / "a.toml")
    saved = pliant.open_scene(tmp_path / "a.toml")
    assert (balls(saved.build()), len(saved.keys)) == (8, 5)
    assert "[[parts]]" not in saved.path.read_text()
    editor.tick(1)
    assert editor.notice.text.startswith("Saved")  # and its own write is not reloaded
    assert (editor.session.document.is_unsaved, editor.drafts.listed()) == (False, [])


def test_a_changed_file_reloads_and_a_wrong_one_leaves_the_old_scene_running(opened):
    editor = opened(SCENE)
    rewrite(editor, good := SCENE + "[[particle]]\nposition = [5, 5]\n")
    assert balls(world := editor.world) == 1
    rewrite(editor, good + "radius = -1")
    assert "mine.toml:12: particle" in editor.session.document.fault
    editor.play(0.2)
    assert editor.world is world
    assert world.time > 0.5
    editor.keys("ctrl+s")
    assert editor.dialog == "save"  # rather than overwrite what is half typed
    rewrite(editor, SCENE)
    assert (balls(editor.world), editor.session.document.fault) == (0, "")


@pytest.mark.parametrize("way", ["quit", "switch", "restart", "reload", "rewind"])
def test_unsaved_work_is_there_for_the_next_run(opened, tmp_path, way):
    editor = opened(SCENE)
    editor.play(0.1)
    editor.drag("particle", (100, 100))
    if way == "reload":
        rewrite(editor, SCENE + "\n")
    elif way == "rewind":
        editor.scrub(0)
        editor.play(1)
    else:
        editor.keys({"quit": "ctrl+q", "switch": "tab", "restart": "r"}[way])
    editor.tick(1)
    editor.tick(1)
    editor.close()
    later = opened("rod")
    assert "not saved" in later.notice.text
    later.recover(*later.unsaved())
    assert (balls(later.world), later.session.document.is_unsaved) == (1, True)
    later.keys("ctrl+s")
    assert (later.dialog == "save") == (way == "reload")
    later.save_as(tmp_path / "mine.toml")
    assert "# A comment of my own" in (tmp_path / "mine.toml").read_text()
    saved = pliant.open_scene(tmp_path / "mine.toml")
    assert (balls(saved.build()), len(saved.keys), later.drafts.listed()) == (1, 1, [])


def test_a_restart_and_a_reload_can_be_undone_and_undoing_all_leaves_no_draft(opened):
    editor = opened(SCENE)
    editor.drag("particle", (100, 100))
    editor.keys("r")
    assert balls(editor.world) == 0
    editor.keys("ctrl+z")
    assert balls(editor.world) == 1
    editor.keys("ctrl+z")
    editor.session.autosave.finish()
    assert editor.drafts.listed() == []
    editor.keys("ctrl+y")
    rewrite(editor, SCENE + "\n")
    editor.keys("ctrl+z")
    assert (balls(editor.world), editor.session.document.is_unsaved) == (1, True)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_work_outlives_a_killed_process(opened):
    program = """if True:
        import os, signal, time
        from pliant._playground.editor.editor import Editor
        editor = Editor("rod")
        editor.session.paused = True
        editor.pointer.choose("pin")
        editor.pointer.press((300, 50))
        editor.pointer.release()
        for _ in range(60):
            editor.tick(1 / 60)
        editor.drafts.wait()
        os.kill(os.getpid(), signal.SIGKILL)
    """
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
    later = opened()
    later.recover(*later.unsaved())
    assert later.world.positions[-1].tolist() == [300, 50]


def test_if_no_draft_can_be_written_the_first_quit_is_refused(editor, drafts_folder):
    drafts_folder.write_text("a file is in the way")
    editor.drag("particle", (100, 100))
    editor.quit()
    assert editor.running
    assert "Your work is not kept" in editor.notice.text
    editor.quit()
    assert not editor.running


def test_a_file_that_is_deleted_leaves_the_scene_as_unsaved_work(opened):
    editor = opened(SCENE)
    editor.session.document.file.unlink()
    editor.tick(0.31)
    editor.keys("tab")
    assert len(editor.unsaved()) == 1


@pytest.mark.parametrize("name", ["frog.png", "monster.svg"])
def test_a_dropped_picture_is_a_jelly_at_the_pointer_in_scale_with_the_scene(opened, name):
    editor = opened("world = { bounds = [0, 0, 8, 6], gravity = [0, -9.8] }")
    editor.drop(ART / name, (2, 4))
    [jelly] = editor.world.bodies
    low, high = jelly.outline.min(axis=0), jelly.outline.max(axis=0)
    assert (*(low + high) / 2, max(high - low)) == pytest.approx((2, 4, 1.9), abs=0.06)
    assert jelly.style.image is not None
    editor.keys("ctrl+z")
    assert not editor.world.bodies


def test_a_drop_can_be_a_level_or_a_scene_and_rubbish_is_only_a_notice(editor, tmp_path):
    editor.keys("o")
    editor.drop(ART / "level.svg")
    assert editor.world.obstacles
    for name in ("notes.txt", "broken.png", "broken.toml"):
        (tmp_path / name).write_text("= rubbish")
        editor.drop(tmp_path / name)
        assert editor.notice.is_error
        assert name in editor.notice.text
        assert editor.world.obstacles
    editor.drop(pliant.open_scene("rod").path)
    assert "rod" in editor.world


def test_a_recording_shows_what_was_played_and_survives_a_bad_path(opened, tmp_path):
    editor = opened("rod")
    editor.keys("ctrl+r")
    editor.play(0.2)
    editor.keys("p")
    editor.tick(5)
    editor.keys("ctrl+r")
    assert editor.dialog == "recording"
    for path in (tmp_path / "no" / "a.gif", tmp_path / "a.gif"):
        editor.recording.write(path)
        while editor.recording and editor.recording.is_writing:
            time.sleep(0.01)
            editor.tick(0)
        assert editor.notice.is_error == (editor.recording is not None) != path.exists()
    with Image.open(tmp_path / "a.gif") as gif:
        first = np.array(gif.convert("RGB"))
        gif.seek(4)
        assert (gif.size, gif.n_frames) == ((720, 524), 5)
        assert (first != np.array(gif.convert("RGB"))).any()


def test_a_recording_is_not_lost_to_a_quit(opened, drafts_folder):
    editor = opened("rod")
    editor.keys("ctrl+r")
    editor.play(0.05)
    [news] = editor.close()
    assert news == f"Saved {next(drafts_folder.glob('rod-*.gif'))}"


def test_names_as_people_type_them(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.TOML", "a.txt", ".hidden.toml"):
        (tmp_path / name).touch()
    browser = Browser(tmp_path, (".toml", ".json"))
    assert browser.listing() == ["../", "sub/", "b.TOML"]
    assert browser.choose(' "v1.2" ') == tmp_path / "v1.2.toml"
    assert browser.choose(f"sub{os.sep}x.JSON") == tmp_path / "sub" / "x.JSON"
    assert (browser.choose("sub"), browser.folder) == (None, tmp_path / "sub")
    for typed in ("", "no/x", "a\0"):
        with pytest.raises(pliant.PliantError):
            browser.choose(typed)


def test_drafts_do_not_pile_up(opened):
    editor = opened(SCENE)
    for _ in range(2):
        editor.drag("particle", (100, 100))
        editor.keys("r", "r")
    editor.recover(editor.unsaved()[0])
    editor.keys("r", "r")
    editor.session.autosave.finish()
    assert len(editor.drafts.listed()) == 2
    editor.drag("particle", (100, 100))
    editor.keys("r", "ctrl+s")
    assert len(editor.drafts.listed()) == 1  # which is of the earlier session
