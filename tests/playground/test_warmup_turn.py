"""The compiler's thread gets on even if the window never rests."""

import time

from pliant._playground.editor import warmup
from pliant._playground.editor.editor import Editor


def test_a_frame_leaves_the_compiler_its_turn(monkeypatch, tmp_path):
    monkeypatch.setenv("PLIANT_DRAFTS_DIR", str(tmp_path))
    monkeypatch.setattr(warmup, "TURN", 600)
    editor = Editor("rod", warmup.Warmup(lambda: time.sleep(0.3)))
    assert not editor.is_ready
    editor.tick(1 / 30)
    assert editor.session.world.time > 0
    editor.close()
