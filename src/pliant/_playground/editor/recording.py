"""Records what is played, and writes it out while the editor goes on."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pliant import Recorder
from pliant._playground.editor.notices import Notice
from pliant._playground.editor.session import Session
from pliant.draw import Camera

EXTENSIONS = (".gif", ".mp4", ".webp")
SIDE = 720
"""Pixels along the longer side."""


class Recording:
    """It is rolling, then stopped and waiting for a name, then being written."""

    def __init__(self, session: Session) -> None:
        left, top, right, bottom = session.viewport.shown
        scale = SIDE / max(right - left, bottom - top)
        # An MP4's sides must be even.
        width, height = (2 * max(round(s * scale / 2), 1) for s in (right - left, bottom - top))
        self._recorder = Recorder((width, height), background=session.document.scene.background)
        self.name, self.is_rolling, self.progress = session.document.scene.name, True, 0.0
        self._writing: Future[Path] | None = None

    @property
    def seconds(self) -> float:
        return self._recorder.seconds

    @property
    def is_writing(self) -> bool:
        return self._writing is not None

    def capture(self, session: Session, seconds: float) -> None:
        camera = Camera(self._recorder.size, y_up=session.viewport.y_up)
        camera.fit(session.viewport.shown)
        self.is_rolling = False  # which is how a full disk leaves it
        self._recorder.capture(session.world, camera, seconds)
        self.is_rolling = True

    def write(self, path: Path) -> None:
        def report(done: int, total: int) -> None:
            self.progress = done / total

        self.is_rolling, self.progress = False, 0.0
        writer = ThreadPoolExecutor(1)
        self._writing = writer.submit(self._recorder.save, path, progress=report)
        writer.shutdown(wait=False)

    def is_written(self, notice: Notice, *, wait: bool = False) -> bool:
        """If writing has failed, the frames are still there to be written elsewhere."""
        if (job := self._writing) is None or not (wait or job.done()):
            return False
        self._writing = None
        with notice.reporting():
            notice.say(f"Saved {job.result()}")
            self.discard()
            return True
        return False

    def discard(self) -> None:
        self._recorder.close()
