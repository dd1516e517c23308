"""Loads a style's or a preset's picture, from a raster image or an SVG drawing."""

import os
from functools import lru_cache
from typing import Any

from pliant._assets.images import Image, image_of, read_image
from pliant._assets.sources import digest_of


def parse_image(name: str, source: Any) -> Image:
    # Late, since every world imports styles, and few have pictures.
    from pliant._assets.drawings import drawing_art
    from pliant._assets.svg import is_drawing

    if is_drawing(source):
        return drawing_art(source, name).image
    if isinstance(source, str | os.PathLike):
        return _file_image(name, os.fsdecode(source), digest_of(name, source))
    return source if isinstance(source, Image) else image_of(read_image(name, source)[0])


@lru_cache(8)
def _file_image(name: str, path: str, digest: bytes) -> Image:
    """Cached, since many things of a scene may wear one picture."""
    return image_of(read_image(name, path)[0])
