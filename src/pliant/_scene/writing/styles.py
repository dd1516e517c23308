"""A style as a scene writes it."""

from functools import cache
from typing import Any

from pliant._assets.images import Image
from pliant._world.style import Style


class StyleEncoder:
    """Caches the text of each picture, which many styles may share."""

    def __init__(self) -> None:
        self._as_text = cache(Image.as_text)

    def encode(self, style: Style | None) -> Any:
        """Its picture is written out in full, so that the scene is one file."""
        if style is None:
            return None
        keys = {key: value for key, value in vars(style).items() if value is not None}
        for key in keys.keys() & {"color", "edge"}:
            channels = keys[key][:3] if keys[key][3] == 255 else keys[key]
            keys[key] = "#" + bytes(channels).hex()
        if style.eyes_at:
            keys["eyes_at"] = list(style.eyes_at)
        if style.image:
            keys["image"] = self._as_text(style.image)
        return keys["color"] if list(keys) == ["color"] else keys
