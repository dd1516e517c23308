"""A scene that is open: its world, its file, and whether the two agree."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Self

import pliant
from pliant import PliantError, Scene, World
from pliant._playground.editor.design import Design
from pliant._playground.editor.drafts import Draft, Stamp, new_key
from pliant._playground.editor.history import DocumentState

EMPTY = Path(__file__).with_name("empty.toml")
SCENE_EXTENSIONS = (".toml", ".json", ".pliant")
PAGE = ".html"
HAND = "the editor's hand"
"""The name of the pointer's grab, which is no part of the scene."""

_versions = count()


def is_built_in(scene: Scene) -> bool:
    return scene.path.resolve().is_relative_to(Path(pliant.__file__).resolve().parent)


def stamp_of(path: Path | None) -> Stamp:
    if path is None:
        return None
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _without_hand(world: World) -> World:
    if HAND in world:
        world[HAND].release()
    return world


@contextmanager
def _collected_warnings() -> Iterator[list[str]]:
    """The list is filled when the block ends."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield messages
    messages += [str(warning.message) for warning in caught]


class Document:
    def __init__(self, scene: Scene) -> None:
        if scene.path == EMPTY:
            scene = replace(scene, name="untitled", title="Untitled")
        self.scene = scene
        self.source = None if is_built_in(scene) else scene.path.absolute()  # it may be a picture
        self.stamp = self._seen = stamp_of(self.source)
        self.fault = ""  # what is wrong with the file as it is now
        self._start_version = self._saved_version = next(_versions)
        self.draft = new_key()
        self.given_up: set[str] = set()  # the drafts of edits that the user has gone back on
        self.version = self._start_version
        self._begin()

    def _begin(self) -> None:
        self.world = self.scene.build()
        self.design = Design(self.world.snapshot())

    @classmethod
    def recovered(cls, draft: Draft) -> Self:
        document = cls(pliant.open_scene(draft.path))
        document.source, document.stamp = draft.origin, draft.stamp
        document._seen = stamp_of(draft.origin)
        document._saved_version, document.draft = next(_versions), draft.key
        return document

    @property
    def file(self) -> Path | None:
        """Where it is saved."""
        is_scene = self.source and self.source.suffix.lower() in SCENE_EXTENSIONS
        return self.source if is_scene else None

    @property
    def is_unsaved(self) -> bool:
        return self.version != self._saved_version

    @property
    def is_edited(self) -> bool:
        """Whether starting again would take an edit away."""
        return self.version != self._start_version

    @property
    def would_overwrite(self) -> bool:
        """Whether its file holds changes that it has not taken in."""
        return self.file is not None and stamp_of(self.file) not in (None, self.stamp)

    def restart(self) -> None:
        self._begin()
        self.fall_back(self._start_version)

    def fall_back(self, version: int) -> None:
        """The edits since then stay in their draft until the next save."""
        if version != self.version:
            self.given_up.add(self.draft)
            self.version, self.draft = version, new_key()

    def revise(self) -> None:
        self.version = next(_versions)

    def state(self) -> DocumentState:
        return DocumentState(
            self.world, self.world.snapshot(), self.design, self.version, self.draft
        )

    def go_to(self, state: DocumentState) -> None:
        state.world.restore(state.snapshot)
        self.world = _without_hand(state.world)
        self.design, self.version, self.draft = state.design, state.version, state.draft

    def leave_start(self) -> None:
        if not self.design.has_run:
            self.design = replace(self.design, has_run=True)

    def copy_of_design(self) -> World:
        now = self.world.snapshot()
        self.world.restore(self.design.snapshot)
        design = _without_hand(self.world.copy())
        self.world.restore(now)
        return design

    def save(self, path: str | os.PathLike[str]) -> list[str]:
        """Returns what the file could not hold."""
        file = Path(os.path.expanduser(path)).absolute()
        with _collected_warnings() as losses:
            self.copy_of_design().save(file)
            self.source = file
            self._adopt(pliant.open_scene(file), stamp_of(file), self.version)
        return losses

    def export(self, path: Path) -> list[str]:
        """As a web page, which does not count as saving. Returns what that cannot do."""
        scene = self.scene
        look = {"view": scene.view, "background": scene.background, "title": scene.title}
        with _collected_warnings() as losses:
            pliant.render(self.copy_of_design(), path, **look)  # type: ignore[arg-type]
        return losses

    def changed_scene(self) -> tuple[Scene, Stamp] | None:
        """The scene in its file, if that has changed and is right. Otherwise `fault` says why."""
        if self.source is None or (stamp := stamp_of(self.source)) == self._seen:
            return None
        self._seen = stamp
        try:
            return pliant.open_scene(self.source), stamp
        except PliantError as error:
            self.fault = str(error).replace(f"{self.source.parent}{os.sep}", "")
        if stamp is None:  # the only copy is now this one
            self._saved_version = next(_versions)
        return None

    def reload(self, scene: Scene, stamp: Stamp) -> None:
        """The user did not choose to give up the edits, so no save will remove their draft."""
        self._adopt(scene, stamp, next(_versions))
        self.version, self.draft = self._start_version, new_key()
        self._begin()

    def _adopt(self, scene: Scene, stamp: Stamp, version: int) -> None:
        self.scene, self.stamp, self._seen, self.fault = scene, stamp, stamp, ""
        self._start_version = self._saved_version = version
