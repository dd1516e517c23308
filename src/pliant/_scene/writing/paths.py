"""Keeps the paths of a scene's pictures right when it is saved in another folder."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pliant._assets.sources import PACKAGE, as_data_address, is_built_in, locate

_PATH_KEYS = ("path", "image", "softness_map", "font")


@dataclass(frozen=True)
class PathMover:
    old: Path
    new: Path

    def moved(self, value: Any, key: str = "") -> Any:
        """A value of the old file, at any depth, as the new one must have it."""
        if isinstance(value, dict):
            return {key: self.moved(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self.moved(item) for item in value]
        is_path = isinstance(value, str) and key.lower() in _PATH_KEYS
        if not is_path or (file := locate(value, self.old)) is None:
            return value
        if is_built_in(file) and not self.new.is_relative_to(PACKAGE):
            return as_data_address(file)  # the next environment has the package elsewhere
        if self.old == self.new or os.path.isabs(os.path.expanduser(value)):
            return value
        try:
            return Path(os.path.relpath(file, self.new)).as_posix()
        except ValueError:  # it is on another drive
            return file.as_posix()
