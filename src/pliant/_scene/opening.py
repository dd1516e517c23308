"""Finds a scene, a snapshot or a picture by its name, and hands it to the right reader."""

import os
from pathlib import Path

from pliant._assets import images, svg
from pliant._base import check
from pliant._errors import BadTypeError
from pliant._scene import picture_scene, snapshot
from pliant._scene.diagnostics import MissingSceneError
from pliant._scene.gallery import gallery_names, gallery_path
from pliant._scene.scene import SECONDS, Scene
from pliant._world.world import World

EXTENSIONS = (".toml", ".json", ".pliant")


def open_scene(path: str | os.PathLike[str]) -> Scene:
    """What `load` reads, with its title, view and keys. The error lists every mistake in it."""
    path = _locate(path)
    if path.suffix.lower() == snapshot.EXTENSION:
        return Scene(
            path.stem, path, path.stem, "", None, None, SECONDS, [], {}, snapshot.read(path)
        )
    if path.suffix.lower() in picture_scene.EXTENSIONS:
        return picture_scene.read(path)
    from pliant._scene import reading  # late, since it needs pydantic

    return reading.read(path)


def load(path: str | os.PathLike[str]) -> World:
    """The world of a `.toml` or `.json` scene, a `.pliant` snapshot, or a built-in scene.

    >>> load("rod")["rod"].length
    100.0
    """
    return open_scene(path)._start


def _locate(source: str | os.PathLike[str]) -> Path:
    if not isinstance(source, str | os.PathLike):
        raise BadTypeError(f"path must be a file or a scene's name, not {check.show(source)}")
    given, names = os.fsdecode(source), gallery_names()
    if (name := given.strip().lower().replace("_", "-").replace(" ", "-")) in names:
        return gallery_path(name)
    path = Path(os.path.expanduser(given))
    for spelling in (path, Path(os.path.expanduser(given.replace("\\", "/")))):
        if os.path.isfile(spelling):
            return spelling
    if given and os.path.isdir(path):
        raise MissingSceneError(f"{given!r} is a folder, not a scene file")
    if path.suffix.lower() in (*images.EXTENSIONS, *svg.EXTENSIONS):
        return path  # whose reader says that it is missing
    nearby = [str(file) for file in _scene_files(path.parent)]
    hint = check.suggestion(given, nearby) or check.suggestion(path.stem, names)
    hint = hint or f"; the built-in scenes are {', '.join(names)}"
    raise MissingSceneError(f"there is no scene file or built-in scene {given!r}{hint}")


def _scene_files(folder: Path) -> list[Path]:
    try:
        return [file for file in folder.iterdir() if file.suffix.lower() in EXTENSIONS]
    except (OSError, ValueError):
        return []
