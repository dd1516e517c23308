"""Choosing a file: what is in a folder, and what a typed name means."""

import os
from collections.abc import Sequence
from pathlib import Path

from pliant import PliantError

PICTURE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg", ".svgz")
UP = ".."
MOST_LISTED = 2000


class Browser:
    def __init__(self, folder: Path, extensions: Sequence[str]) -> None:
        self.extensions = tuple(extensions)
        self.folder = folder if os.path.isdir(folder) else Path.home()

    def listing(self) -> list[str]:
        """The folders, each with a slash after it, and then the files that would do."""
        try:
            names = sorted(os.listdir(self.folder), key=str.casefold)
        except OSError:
            names = []
        seen = [name for name in names if name.isprintable() and not name.startswith(".")]
        folders = [f"{name}/" for name in seen if os.path.isdir(self.folder / name)]
        files = [name for name in seen if name.lower().endswith(self.extensions)]
        return [*[f"{UP}/"] * (self.folder != self.folder.parent), *folders, *files][:MOST_LISTED]

    def choose(self, typed: str) -> Path | None:
        """The file that a name or a path stands for. If it is a folder, go there instead."""
        name = typed.strip().strip("\"'")
        if not name or not name.isprintable():
            raise PliantError("type a file's name, or pick one from the list")
        path = Path(os.path.normpath(self.folder / os.path.expanduser(name)))
        if os.path.isdir(path):
            self.folder = path
            return None
        if not os.path.isdir(path.parent):
            raise PliantError(f"there is no folder {str(path.parent)!r}")
        if path.suffix.lower() in self.extensions:
            return path
        return path.with_name(path.name + self.extensions[0])
