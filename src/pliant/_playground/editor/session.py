"""One document being worked on: its edits, its selection and its place in time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from pliant import PliantError, World
from pliant._playground.editor import design
from pliant._playground.editor.autosave import Autosave
from pliant._playground.editor.design import Design, Edit
from pliant._playground.editor.document import Document
from pliant._playground.editor.drafts import Drafts
from pliant._playground.editor.history import DocumentState, History, RewindBuffer
from pliant._playground.editor.notices import Notice
from pliant._playground.editor.viewport import Viewport

T = TypeVar("T")
_SCENE_KEYS = object()
"""The gesture of a scene's own keys, so that driving a car does not crowd out the real edits."""


def _at_start(state: DocumentState) -> DocumentState:
    return replace(state, snapshot=state.design.snapshot, design=state.design.at_start())


class Session:
    def __init__(self, document: Document, drafts: Drafts, notice: Notice) -> None:
        self.document, self.notice = document, notice
        self.viewport, self.autosave = Viewport(document.scene), Autosave(document, drafts)
        self.history, self.timeline = History(), RewindBuffer()
        self.paused, self.changes = False, 0  # the latter rises with whatever is not a step
        self._selection: list[Any] = []
        self._is_building = True  # at the start, where undo and redo then stay
        self._play_labels: set[str] = set()
        self._held: list[str] = []  # keys that drive motors
        # The past moment on show. The present is the last.
        self._scrubbed: DocumentState | None = None
        self._reset_present()

    @property
    def world(self) -> World:
        return self.document.world

    @property
    def selection(self) -> list[Any]:
        """Things that are gone leave it, and come back with an undo."""
        world = self.world
        return [thing for thing in self._selection if thing.world is world and not thing.removed]

    @selection.setter
    def selection(self, things: list[Any]) -> None:
        self._selection = list(dict.fromkeys(things))

    def edit(self, label: str, edit: Edit[T], gesture: object = None) -> T:
        """Make it to the run and to the design. If it fails in the run, nothing of it is left."""
        with self._undoable(label, gesture):
            result, revised = design.apply(edit, self.world, self.document.design)
            if revised is None:
                self.notice.say("That is not in the design, so the change lasts only for this run")
            else:
                self.document.design = revised
                self.document.revise()
        return result

    @contextmanager
    def playing(self, label: str, gesture: object = None) -> Iterator[None]:
        """The block can be undone, but it is part of this run, and leaves nothing to be saved."""
        with self._undoable(label, gesture):
            self._play_labels.add(label)
            yield
            self._leave_start()

    def _leave_start(self) -> None:
        self._is_building = False
        self.document.leave_start()

    @contextmanager
    def _undoable(self, label: str, gesture: object) -> Iterator[None]:
        self.resume_here()
        before = self.document.state()
        try:
            yield
        except PliantError:
            before.world.restore(before.snapshot)
            raise
        self.history.note(label, before, gesture)
        self._reset_present()

    @property
    def motor_keys(self) -> dict[str, str]:
        pairs = filter(None, (getattr(joint, "keys", None) for joint in self.world.joints))
        return {
            key: use for keys in pairs for key, use in zip(keys, ("reverse", "drive"), strict=True)
        }

    @property
    def keys(self) -> dict[str, str]:
        """What each of the scene's keys does."""
        motors, scene = self.motor_keys, self.document.scene
        return motors | {k: v for k, v in scene.keys.items() if v not in ("reverse", "drive")}

    def press_scene_key(self, key: str) -> bool:
        if key in self.motor_keys:
            self.resume_here()
            self._leave_start()
            self._held = [*(each for each in self._held if each != key), key]
            return self.document.scene.press(self.world, key)
        if key not in self.keys:
            return False
        with self.playing("the scene's keys", _SCENE_KEYS):
            return self.document.scene.press(self.world, key)

    def release_scene_key(self, key: str | None = None) -> None:
        """Or all of them. One that is still held takes over."""
        freed = [each for each in self._held if key in (each, None)]
        self._held = [each for each in self._held if each not in freed]
        for each in freed:
            self.document.scene.release(self.world, each)
        for each in self._held if freed else ():
            self.document.scene.press(self.world, each)

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def _travel(self, *, back: bool) -> None:
        if not (self.history.undoable if back else self.history.redoable):
            self.notice.say(f"Nothing to {'undo' if back else 'redo'}")
            return
        label, state = self.history.travel(self._present(), back=back)
        if state.draft != self.document.draft:
            self.autosave.start()
        self._go_to(_at_start(state) if self._is_building else state)
        self.notice.say(f"{'Undid' if back else 'Redid'} {label}")

    def restart(self) -> None:
        with self._replacing_world("the revert", self.document.is_edited):
            self.document.restart()

    def reload_if_changed(self) -> None:
        if changed := self.document.changed_scene():
            before = self.document.scene
            with self._replacing_world("the reload", self.document.is_unsaved):
                self.document.reload(*changed)
            if (before.view, before.build().bounds) != (changed[0].view, self.world.bounds):
                self.viewport = Viewport(changed[0])
            if not self.notice.text:
                self.notice.say(f"Reloaded {changed[0].path.name}")

    @contextmanager
    def _replacing_world(self, label: str, has_edits: bool) -> Iterator[None]:
        """The block replaces the world. Any edits stay in their draft, and one undo away."""
        self.autosave.start()
        self.notice.say("")
        if has_edits:
            self.history.note(label, self._present())
            self.notice.say(f"Undo {label} to have your edits back")
        yield
        self._is_building = False  # so that an undo brings back the very moment
        self._reset_present()

    def _present(self) -> DocumentState:
        return self.timeline.states[-1] if self._scrubbed else self.document.state()

    def _reset_present(self) -> None:
        """The world as it stands is the present."""
        self.timeline.add(self.document.state())
        self._scrubbed, self.changes = None, self.changes + 1

    def _go_to(self, state: DocumentState) -> None:
        twins = self.document.design.twins
        self.document.go_to(state)
        if not state.design.has_run:
            self._selection = [twins.get(thing, thing) for thing in self._selection]
        for joint in self.world.joints:  # no key is down any more
            if getattr(joint, "keys", None):
                joint.speed = 0  # type: ignore[attr-defined]
        self._reset_present()

    def back_to_start(self) -> None:
        """With every edit, so that what was built can be run again."""
        self._go_to(_at_start(self._present()))
        self.history.forget(self._play_labels)
        self.paused = self._is_building = True

    def start_from_here(self) -> None:
        """Make the moment on show the design."""
        with self._undoable("the new start", None):
            self.release_scene_key()
            self.document.design = Design(self.world.snapshot())
            self.document.revise()

    @property
    def span(self) -> tuple[float, float]:
        """The times that can be scrubbed to."""
        states = self.timeline.states
        return states[0].time, max(states[-1].time, self.world.time)

    def scrub(self, time: float) -> None:
        """Pause, and show an earlier moment. Nothing is given up until it plays on from there."""
        if self._scrubbed is None:
            self.autosave.start()
            self.timeline.add(self.document.state())
        present, self.paused = self.timeline.states[-1], True
        if (state := self.timeline.nearest(time)) is not self._scrubbed:
            self.document.go_to(replace(present, snapshot=state.snapshot))
            self._scrubbed, self.changes = state, self.changes + 1

    def step_back(self) -> None:
        now = self.world.time
        earlier = (state.time for state in reversed(self.timeline.states) if state.time < now)
        self.scrub(next(earlier, now))

    def resume_here(self) -> None:
        """Make the moment on show the present. That is an edit, if it leaves any behind."""
        if (past := self._scrubbed) is not None:
            if past.version != self.document.version:
                self.history.note("the rewind", self.timeline.states[-1])
                self.document.fall_back(past.version)
                self.notice.say("Undo the rewind to have your later edits back")
            self.document.design = past.design
            self._reset_present()

    def advance(self, seconds: float | None) -> None:
        """Run for so long, or for one step. A step that fails pauses it."""
        self.resume_here()
        self._leave_start()
        try:
            if seconds is None:
                self.world.step()
            else:
                self.world.advance(seconds)
        except PliantError:
            self.paused = True
            raise
        if self.timeline.is_due(self.world.time):
            self.timeline.add(self.document.state())
