"""What there is to start from, with thumbnails that are drawn once and kept."""

import hashlib
import os
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

import pliant
from pliant._playground.editor.document import EMPTY
from pliant._playground.editor.drafts import Draft
from pliant._playground.editor.viewport import home_of

THUMBNAIL = 400, 300
POSE = 1.4
"""Seconds into a built-in scene at which it is pictured."""


@dataclass(frozen=True)
class Card:
    title: str
    source: str | Path
    draft: Draft | None = None

    @property
    def is_empty(self) -> bool:
        return self.source == EMPTY

    @property
    def age(self) -> str:
        minutes = int(time.time() - self.draft.time) // 60 if self.draft else 0
        for unit, length in (("day", 1440), ("hour", 60), ("minute", 1)):
            if (count := minutes // length) > 0:
                return f"{count} {unit}{'s' * (count > 1)} ago"
        return "just now"


def scene_cards() -> list[Card]:
    built_in = [Card(name.replace("-", " ").capitalize(), name) for name in pliant.gallery_names()]
    return [Card("Empty scene", EMPTY), *built_in]


def draft_cards(drafts: list[Draft]) -> list[Card]:
    return [Card(draft.path.stem, draft.path, draft) for draft in drafts]


class Thumbnails:
    """Each is the bytes of a PNG, or None for a scene that cannot be drawn."""

    def __init__(self) -> None:
        home = os.environ.get("PLIANT_CACHE_DIR") or platformdirs.user_cache_dir("pliant", False)
        self._folder, self._painter = Path(home, "thumbnails"), ThreadPoolExecutor(1)
        self._jobs: dict[Card, Future[bytes | None]] = {}

    def get(self, card: Card) -> Future[bytes | None]:
        if card not in self._jobs or self._jobs[card].cancelled():
            self._jobs[card] = self._painter.submit(self._make, card)
        return self._jobs[card]

    def rest(self) -> None:
        """Start no more, which would slow the scene."""
        for job in self._jobs.values():
            job.cancel()

    def _make(self, card: Card) -> bytes | None:
        if card.is_empty:
            return None
        with suppress(pliant.PliantError, OSError):
            scene = pliant.open_scene(card.source)
            if card.draft is not None:
                return _picture(scene, 0)
            digest = hashlib.sha256(scene.path.read_bytes()).hexdigest()[:16]
            kept = self._folder / f"{scene.name}-{digest}.png"
            if kept.is_file():
                return kept.read_bytes()
            picture = _picture(scene, POSE)
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                (part := kept.with_suffix(f".{os.getpid()}")).write_bytes(picture)
                part.replace(kept)
            return picture
        return None


def _picture(scene: pliant.Scene, seconds: float) -> bytes:
    with TemporaryDirectory() as folder:
        [file] = pliant.render(
            scene.build(),
            Path(folder, "a.png"),
            seconds=seconds,
            size=THUMBNAIL,
            view=home_of(scene),
            background=scene.background,
        )
        return file.read_bytes()
