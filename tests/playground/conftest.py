import numpy as np
import pytest

from pliant._playground.editor import commands, inspector
from pliant._playground.editor.document import EMPTY
from pliant._playground.editor.editor import Editor


class Driven(Editor):
    """An editor, with words for what a user does to it."""

    @property
    def world(self):
        return self.session.world

    def keys(self, *keys):
        for key in keys:
            commands.press(self, key)

    def drag(self, tool, first, *rest, **manner):
        self.pointer.choose(tool)
        self.pointer.press(first, **manner)
        for point in rest:
            self.pointer.move(point)
        self.pointer.release(second=manner.get("second", False))
        return next(iter(self.session.selection), None)

    def play(self, seconds):
        self.session.paused = False
        for _ in range(round(seconds * 60)):
            self.tick(1 / 60)

    def tune(self, label, *values):
        """Set a field of the selection, or else of the world, as one drag of a slider would."""
        session, gesture = self.session, object()
        section = inspector.selection_section(session) or inspector.world_section(session)
        [field] = [field for field in section.fields if field.label == label]
        for value in values:
            inspector.change(session, section, field, value, gesture)


@pytest.fixture(autouse=True)
def drafts_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLIANT_DRAFTS_DIR", str(tmp_path / "drafts"))
    return tmp_path / "drafts"


@pytest.fixture
def opened(tmp_path):
    """Opens a scene by its name, its path or its text."""
    editors = []

    def open_editor(source=EMPTY):
        if isinstance(source, str) and "=" in source:
            (tmp_path / "mine.toml").write_text(f"format = 1\n{source}")
            source = tmp_path / "mine.toml"
        editors.append(Driven(source))
        return editors[-1]

    yield open_editor
    for editor in editors:
        editor.close()


@pytest.fixture
def editor(opened, tmp_path_factory):
    """An empty room with walls, which has no file of its own."""
    room = tmp_path_factory.mktemp("room") / "untitled.toml"
    room.write_text("world = { bounds = [0, 0, 900, 600], friction = 0.6 }")
    editor = opened(room)
    editor.session.document.source = editor._own = None
    return editor


@pytest.fixture
def loop():
    """A shaky stroke that goes a little more than once round a circle of radius 60."""
    turns = np.linspace(0, 6.6, 50)
    radii = 60 + np.random.default_rng(0).normal(0, 0.7, 50)
    return np.column_stack([400 + radii * np.cos(turns), 300 + radii * np.sin(turns)])
