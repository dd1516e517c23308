"""The built-in scenes: every TOML file in this folder."""

import tomllib
from pathlib import Path

_FOLDER = Path(__file__).parent
_FIRST = ("blob", "rod", "springs", "snake")


def gallery_names() -> list[str]:
    """The names of the built-in scenes, which `load` takes: the four simplest, then the rest."""
    names = {path.stem for path in _FOLDER.glob("*.toml")}
    return [name for name in _FIRST if name in names] + sorted(names.difference(_FIRST))


def gallery_path(name: str) -> Path:
    return _FOLDER / f"{name}.toml"


def gallery_description(name: str) -> str:
    """Read without building the scene, so that a list of them all stays quick."""
    with gallery_path(name).open("rb") as file:
        return " ".join(tomllib.load(file)["scene"]["description"].split())
