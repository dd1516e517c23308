"""Decides when a document is written to its draft."""

from concurrent.futures import Future

from pliant._playground.editor.document import Document
from pliant._playground.editor.drafts import Drafts

QUIET = 0.5
"""Seconds after an edit in which another may follow."""
LONGEST_WAIT = 5.0
"""Seconds for which a stream of edits can put it off."""


class Autosave:
    def __init__(self, document: Document, drafts: Drafts) -> None:
        self._document, self._drafts = document, drafts
        self._kept = self._last = self._version
        self._quiet = self._waited = 0.0
        self._job: Future[None] | None = None
        self._failed = False

    @property
    def _version(self) -> tuple[str, int, bool]:
        return self._document.draft, self._document.version, self._document.is_unsaved

    def tick(self, seconds: float) -> None:
        """Raises the error of a draft that could not be written."""
        if self._job is not None and not self._job.done():
            return
        self._collect()
        if self._version != self._kept:
            self._quiet = self._quiet + seconds if self._version == self._last else 0.0
            self._last, self._waited = self._version, self._waited + seconds
            if self._quiet >= QUIET or self._waited >= LONGEST_WAIT:
                self.start()

    def start(self) -> None:
        """Bring the draft up to date, in the background."""
        document = self._document
        if self._version == self._kept and not self._failed:
            return
        if document.is_unsaved:
            where = document.draft, document.scene.name
            world = document.copy_of_design()
            self._job = self._drafts.keep(*where, world, document.file, document.stamp)
        else:  # it has been saved, or all its edits undone
            self._drafts.forget(document.draft)
        self._kept, self._waited, self._failed = self._version, 0.0, False

    def finish(self) -> None:
        """Returns once the draft is on disk, or raises."""
        self.start()
        self._drafts.wait()
        self._collect()

    def _collect(self) -> None:
        job, self._job = self._job, None
        if job is not None and (error := job.exception()):
            self._failed = True
            raise error
