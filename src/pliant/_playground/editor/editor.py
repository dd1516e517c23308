"""The whole editor: a session, the pointer, and the passing of time."""

from concurrent.futures import Future
from math import ceil
from pathlib import Path
from time import strftime

import numpy as np

from pliant import PliantError
from pliant._playground.editor import arranging, things
from pliant._playground.editor.files import Files, Source
from pliant._playground.editor.gallery import Thumbnails
from pliant._playground.editor.gauges import EnergyLog, FrameTimes
from pliant._playground.editor.instruments import force_marks, note_pushes
from pliant._playground.editor.marks import Mark
from pliant._playground.editor.recording import Recording
from pliant._playground.editor.warmup import Warmup

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0)
OVERLAYS = ("tension", "velocity", "contacts", "mesh", "energy", "frame time", "forces", "muscles")
LONGEST_FRAME = 0.25
"""Seconds. `World.advance` drops any more than this."""
WATCH_INTERVAL = 0.3
"""Seconds between looks at the scene's file."""


class Editor(Files):
    """Without a `warmup`, a step simply waits for its kernels."""

    def __init__(self, source: Source, warmup: Warmup | None = None) -> None:
        super().__init__(source)
        self.running, self.speed, self.warmup = True, 1.0, warmup
        self.shows_inspector, self.thumbnails = True, Thumbnails()
        self.overlays: set[str] = set()
        self.energies, self.times = EnergyLog(), FrameTimes()
        self.recording: Recording | None = None
        self.clipping: arranging.Clipping | None = None
        self._unwatched = 0.0
        self._tried: tuple[object, int, Future[None]] | None = None

    @property
    def is_ready(self) -> bool:
        """Whether the kernels that this world needs are loaded."""
        session = self.session
        if self.warmup is None:
            return True
        if self._tried is None or self._tried[:2] != (session, session.changes):
            self._tried = session, session.changes, self.warmup.trial(session.world)
        return self._tried[2].done() and self._tried[2].result() is None

    def tick(self, seconds: float) -> None:
        self.notice.age(seconds)
        if self.warmup is not None and not self.is_ready:
            self.warmup.yield_gil()
        with self.times.timing("editor"):
            self._poll_files(seconds)
            if self.is_ready and not self.session.paused and not self.dialog:
                with self.notice.reporting():
                    self._play(min(seconds, LONGEST_FRAME))
        with self.times.timing("overlays"):
            self.instruments.sample(self.session.world)
            if "energy" in self.overlays:
                self.energies.sample(self.session.world)
        if self.is_ready and not self.pointer.is_down:
            for thing in (each for each in self.followed if not each.removed):
                self.session.viewport.follow(things.place_of(thing), seconds)

    def marks(self) -> list[Mark]:
        forces = (
            force_marks(self.session, self.instruments.pushes) if "forces" in self.overlays else []
        )
        return [*self.instruments.marks(), *forces, *self.pointer.marks()]

    def back_to_start(self) -> None:
        twins = self.session.document.design.twins
        self.session.back_to_start()
        self.instruments.pushes = {}
        self.instruments.hand_over(twins, self.session.viewport.unit)
        self.followed = [twins.get(thing, thing) for thing in self.followed]

    def toggle_following(self) -> None:
        chosen = arranging.wholes(self.session.selection)[:1]
        if not (chosen or self.followed):
            raise PliantError("Select a thing for the camera to follow")
        self.followed = [] if chosen in ([], self.followed) else chosen

    def copy(self) -> None:
        self.clipping = arranging.copy(self.session)

    def cut(self) -> None:
        self.copy()
        self.remove_selection()

    def paste(self) -> None:
        if self.clipping is None:
            raise PliantError("Nothing has been copied")
        arranging.paste(self.session, self.clipping, self.pointer.point)

    def duplicate(self) -> None:
        arranging.paste(self.session, arranging.copy(self.session), None, "duplicate")

    def _poll_files(self, seconds: float) -> None:
        try:
            self.session.autosave.tick(seconds)
        except PliantError as error:
            self.notice.say(f"Your work is not being kept: {error}", error=True)
        self._unwatched += seconds
        if self._unwatched >= WATCH_INTERVAL and not self.pointer.is_down:
            self._unwatched = 0.0
            self.session.reload_if_changed()
        if self.recording and self.recording.is_written(self.notice):
            self.recording = None

    def _play(self, seconds: float) -> None:
        # The hand moves in every step of a long frame. If it rested in the last, throws would die.
        session, played = self.session, seconds * self.speed
        slices = min(max(ceil(played / session.world.dt), 1), 64) if self.pointer.is_down else 1
        for left in range(slices, 0, -1):
            self.pointer.hold(1 / left)
            self._advance(played / slices)
        if self.recording and self.recording.is_rolling:
            with self.times.timing("recording"):
                self.recording.capture(session, seconds)

    def _advance(self, seconds: float | None) -> None:
        self.session.advance(seconds)
        self.times.add(self.session.world.timings)
        if "forces" in self.overlays:
            note_pushes(self.session, self.instruments.pushes)

    def toggle_pause(self) -> None:
        self.session.paused = not self.session.paused

    def single_step(self) -> None:
        self.session.paused = True
        if self.is_ready:
            self.pointer.hold(1)
            self._advance(None)

    def change_speed(self, by: int, *, wrap: bool = False) -> None:
        place = SPEEDS.index(self.speed) + by
        self.speed = SPEEDS[place % len(SPEEDS) if wrap else min(max(place, 0), len(SPEEDS) - 1)]

    def scrub(self, time: float) -> None:
        self.pointer.cancel()
        self.session.scrub(time)

    def toggle_overlay(self, name: str) -> None:
        self.overlays ^= {name}
        self.instruments.pushes = {}

    def select_all(self) -> None:
        session, far = self.session, np.full(2, 1e12)
        session.selection = things.selectable_in(session.world, -far, far, session.viewport.home)

    def remove_selection(self) -> None:
        if doomed := self.session.selection:
            world = self.session.world
            self.session.edit("the removal", lambda at: things.remove(world, at.all(doomed)))

    def toggle_recording(self) -> None:
        if self.recording is None:
            if self.is_ready:
                self.recording, self.session.paused = Recording(self.session), False
        elif not self.recording.seconds:
            self.discard_recording()
        elif not self.recording.is_writing:
            self.recording.is_rolling, self.dialog = False, "recording"

    def discard_recording(self) -> None:
        if self.recording is not None:
            self.recording.discard()
        self.recording = None

    def back_out(self) -> None:
        """Out of the innermost thing that the user is in, and at last out of the program."""
        if self.pointer.is_down:
            self.pointer.cancel()
        elif self.session.selection:
            self.session.selection = []
        elif self.pointer.tool.name != "grab":
            self.pointer.choose("grab")
        else:
            self.quit()

    def quit(self) -> None:
        with self.notice.reporting():
            self._leave()
            self.running = False

    def close(self) -> list[str]:
        """Put all that is unsaved on disk, even after a crash. Returns what to tell the user."""
        news = []
        try:
            self.session.autosave.finish()
            if self.session.document.is_unsaved:
                news.append("your unsaved work is kept; open the playground's gallery to go on")
        except PliantError as error:
            news.append(f"your unsaved work could not be kept: {error}")
        if (recording := self.recording) and recording.seconds:
            if not recording.is_writing:
                recording.write(self._spare_path(recording.name))
            recording.is_written(self.notice, wait=True)
            news.append(self.notice.text)
        self.discard_recording()
        self.thumbnails.rest()
        if self.warmup is not None:
            self.warmup.close()
        return news

    def _spare_path(self, name: str) -> Path:
        try:
            self.drafts.folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            return Path(f"{name}-{strftime('%Y%m%d-%H%M%S')}.gif").absolute()
        return self.drafts.folder / f"{name}-{strftime('%Y%m%d-%H%M%S')}.gif"
