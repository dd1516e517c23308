"""The part of the editor that opens, saves and leaves documents without losing anything."""

import os
import time
from pathlib import Path
from typing import Any

import numpy as np

import pliant
from pliant import PliantError
from pliant._playground.editor.document import SCENE_EXTENSIONS, Document, is_built_in
from pliant._playground.editor.drafts import Draft, Drafts
from pliant._playground.editor.instruments import Instruments
from pliant._playground.editor.notices import Notice
from pliant._playground.editor.pictures import import_picture
from pliant._playground.editor.pointer import Pointer
from pliant._playground.editor.session import Session

Source = str | os.PathLike[str]
RECENT = 3 * 24 * 3600
"""Seconds for which a draft is mentioned at the start. It stays in the gallery for good."""


class Files:
    def __init__(self, source: Source) -> None:
        self.notice, self.drafts, self.pointer = Notice(), Drafts(), Pointer()
        self.dialog = ""  # the name of the one that the window should show
        self._own: Path | None = None  # the user's latest file, which has a place in the round
        self.folder = Path().absolute()  # where the dialogs start
        self._warned_of: int | None = None
        self._begin(Document(pliant.open_scene(source)))
        if count := sum(time.time() - draft.time < RECENT for draft in self.drafts.listed()):
            scenes = "A scene that was" if count == 1 else f"{count} scenes that were"
            self.notice.say(f"{scenes} not saved can be opened from the gallery (Ctrl+G)")

    def _begin(self, document: Document) -> None:
        self.session = Session(document, self.drafts, self.notice)
        self.instruments, self.followed = Instruments(), list[Any]()
        self.pointer.attach(self.session)
        self._own = document.source or self._own
        self.folder = document.source.parent if document.source else self.folder

    def _leave(self) -> None:
        """If its work cannot be kept, the first try fails and says so."""
        self.pointer.cancel()
        document = self.session.document
        try:
            self.session.autosave.finish()
        except PliantError as error:
            if self._warned_of != document.version:
                self._warned_of = document.version
                advice = "Save it, or do that again to leave without it"
                raise PliantError(f"Your work is not kept: {error}. {advice}") from None
        else:
            is_kept = document.is_unsaved
            self.notice.say(f"Your edits to {document.scene.name} are in the gallery" * is_kept)

    def open(self, source: Source) -> None:
        with self.notice.reporting():
            document = Document(pliant.open_scene(source))
            self._leave()
            self._begin(document)

    def recover(self, draft: Draft) -> None:
        with self.notice.reporting():
            self._leave()
            self._begin(Document.recovered(self.drafts.take_over(draft)))
            self.session.paused = True

    def unsaved(self) -> list[Draft]:
        """The drafts other than that of the open document."""
        return [draft for draft in self.drafts.listed() if draft.key != self.session.document.draft]

    def switch(self, by: int) -> None:
        """Go round the gallery and the user's own file."""
        document = self.session.document
        own = [self._own] if self._own and self._own.exists() else []
        sources: list[Any] = [*own, *pliant.gallery_names()]
        here = document.scene.name if is_built_in(document.scene) else document.source
        place = sources.index(here) if here in sources else min(-by, 0)
        self.open(sources[(place + by) % len(sources)])

    def save(self) -> None:
        document = self.session.document
        if document.file is None or document.would_overwrite:
            self.dialog = "save"
        else:
            self.save_as(document.file)

    def save_as(self, path: Source, *, this_moment: bool = False) -> bool:
        """The design, which `this_moment` first becomes."""
        self.pointer.cancel()
        session = self.session
        if this_moment:
            session.start_from_here()
        self.drafts.wait()  # warnings are caught for all threads at once
        with self.notice.reporting():
            losses = session.document.save(path)
            self._own = session.document.source
            for key in (session.document.draft, *session.document.given_up):
                self.drafts.forget(key)
            self.notice.say("\n".join([f"Saved {self._own}", *losses]), error=bool(losses))
            return True
        return False

    def export(self, path: Path, *, this_moment: bool = False) -> bool:
        """The same, as a web page."""
        self.pointer.cancel()
        if this_moment:
            self.session.start_from_here()
        self.drafts.wait()
        with self.notice.reporting():
            losses = self.session.document.export(path)
            self.notice.say("\n".join([f"Wrote {path}", *losses]), error=bool(losses))
            return True
        return False

    def drop(self, path: Path, point: Any = None) -> None:
        """A scene is opened. A picture joins this one, as obstacles if that is the tool."""
        if path.suffix.lower() in SCENE_EXTENSIONS:
            self.open(path)
            return
        self.pointer.cancel()
        place = self.session.viewport.camera.center if point is None else np.array(point, float)
        with self.notice.reporting():
            import_picture(
                self.session, path, place, as_obstacles=self.pointer.tool.name == "obstacle"
            )
