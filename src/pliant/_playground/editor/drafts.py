"""Unsaved work, kept on disk so that no quit, change of scene or crash can lose it."""

import json
import os
import re
import shutil
import uuid
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import platformdirs

from pliant import PliantError, World

Stamp: TypeAlias = tuple[int, int] | None
"""When a file was last written, and its size; None if it is not there."""

_ORIGIN = "origin.json"


@dataclass(frozen=True)
class Draft:
    """A folder with a scene in it, and a note of the file that the scene came from."""

    path: Path
    time: float
    origin: Path | None
    stamp: Stamp  # of the origin, as the draft knew it

    @property
    def key(self) -> str:
        return self.path.parent.name


def new_key() -> str:
    return uuid.uuid4().hex[:12]


class Drafts:
    """It writes in a thread of its own, in the order asked."""

    def __init__(self) -> None:
        home = os.environ.get("PLIANT_DRAFTS_DIR")
        self.folder = Path(home or platformdirs.user_data_path("pliant", False) / "drafts")
        self._writer = ThreadPoolExecutor(1)

    def keep(
        self, key: str, name: str, world: World, origin: Path | None, stamp: Stamp
    ) -> Future[None]:
        """The world must be a copy that nothing else uses."""
        # What a scene cannot hold is said when the user saves it.
        warnings.filterwarnings("ignore", f".*{re.escape(key)}.* does not hold")
        return self._writer.submit(self._write, self.folder / key, name, world, origin, stamp)

    def forget(self, key: str) -> None:
        self._writer.submit(shutil.rmtree, self.folder / key, ignore_errors=True)

    def wait(self) -> None:
        self._writer.submit(int).result()

    def listed(self) -> list[Draft]:
        """The latest first."""
        self.wait()
        found = []
        for note in self.folder.glob(f"*/{_ORIGIN}"):
            with suppress(OSError, ValueError):
                found.append(_read(note))
        return sorted(found, key=lambda draft: -draft.time)

    def take_over(self, draft: Draft) -> Draft:
        """Under a new key, since another window may still be writing to the old one."""
        self.wait()
        try:
            folder = draft.path.parent.rename(self.folder / new_key())
        except OSError as error:
            raise PliantError(f"cannot open {str(draft.path)!r}: {error.strerror}") from None
        return Draft(folder / draft.path.name, draft.time, draft.origin, draft.stamp)

    def _write(
        self, folder: Path, name: str, world: World, origin: Path | None, stamp: Stamp
    ) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            note = {"file": origin and str(origin), "stamp": stamp}
            (folder / _ORIGIN).write_text(json.dumps(note), "utf-8")
        except OSError as error:
            raise PliantError(f"cannot write in {str(self.folder)!r}: {error.strerror}") from None
        try:
            world.save(folder / f"{name}.toml")  # which keeps the scene's keys and comments
        except Exception:  # whatever kept it from being a scene, the work matters more
            world.save(folder / f"{name}.pliant")


def _read(note: Path) -> Draft:
    scenes = [file for file in note.parent.iterdir() if file.suffix in (".toml", ".pliant")]
    time, path = max((file.stat().st_mtime, file) for file in scenes)
    try:
        origin = json.loads(note.read_text("utf-8"))
        file, (written, size) = Path(origin["file"]), origin["stamp"]
    except (ValueError, TypeError, KeyError):  # it had no file, or a crash cut the note short
        return Draft(path, time, None, None)
    return Draft(path, time, file, (written, size))
