"""Draws the manual's pictures, and writes the gallery's page: `make pictures`."""

import re
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

import pliant

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "docs" / "pictures"
SIZE = 360, 270
MOMENTS = {
    "blob": 1.12,
    "blob-pile": 1.3,
    "bunny": 0.6,
    "car": 2.6,
    "runner": 1.1,
    "word": 0.75,
    "cradle": 1.5,
    "piston": 3.0,
    "pulley": 0.8,
    "ragdoll": 0.9,
    "rope-bridge": 2.5,
    "truss-bridge": 5.4,
    "wrecking-ball": 1.5,
}
"""The second at which a scene is shown, where that is not half way through it."""
TILE, COVER_SECONDS = (272, 204), 3
COVER: dict[str, dict[str, Any]] = {
    "blob-pile": {},
    "car": {"follow": "car", "zoom": 2.6, "settle": 0.5},
    "pond": {"zoom": 1.2},
    "runner": {"follow": "runner", "zoom": 1.4},
    "slice": {"zoom": 1.1},
    "word": {},
}
GALLERY = """\
# Gallery

A built-in scene's name works wherever a file does, as in `pliant play car` or `pliant.load("car")`.
Each name here leads to its [scene file](scenes.md), which is a good one to start from.

| Scene | Shows |
| --- | --- |
"""


def draw_readme() -> None:
    """The picture is what the README's code draws."""
    code = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[0]
    names: dict[str, Any] = {}
    with TemporaryDirectory() as folder, chdir(folder):
        exec(code, names)
    pliant.render(names["world"], PICTURES / "readme.gif", seconds=4, fps=16, size=(400, 200))


def draw_cover() -> None:
    """Six scenes at once."""
    frames = [Image.new("RGB", (3 * TILE[0], 2 * TILE[1])) for _ in range(COVER_SECONDS * 20)]
    for number, (name, look) in enumerate(COVER.items()):
        with TemporaryDirectory() as folder:
            timing: dict[str, Any] = {"seconds": COVER_SECONDS, "fps": 20, "size": TILE}
            paths = pliant.render(pliant.open_scene(name), f"{folder}/##.png", **timing, **look)
            for frame, path in zip(frames, paths, strict=True):
                with Image.open(path) as tile:
                    frame.paste(tile, (number % 3 * TILE[0], number // 3 * TILE[1]))
    frames[0].save(
        PICTURES / "cover.webp", append_images=frames[1:], duration=50, quality=55, kmax=80
    )


def draw_character() -> None:
    """From the scene on its page."""
    page = (ROOT / "docs" / "characters.md").read_text("utf-8")
    with TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(pliant.open_scene("bunny").path.parent / "art/bunny.svg", ".")
        Path("hop.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0], "utf-8")
        hop = pliant.open_scene("hop.toml")
    pliant.render(hop, PICTURES / "bunny.gif", fps=20, size=(200, 240), background="#cfe8f5")


def draw_scene(name: str) -> str:
    """Returns its row of the page."""
    scene, path = pliant.open_scene(name), PICTURES / f"{name}.png"
    seconds = MOMENTS.get(name, scene.seconds / 2)
    look: dict[str, Any] = {"view": scene.view, "background": scene.background}
    pliant.render(scene.build(), path, seconds=seconds, size=SIZE, **look)
    with Image.open(path) as picture:
        picture.convert("RGB").quantize(200, kmeans=2).save(path, optimize=True)
    link = f"[`{name}`](../{scene.path.resolve().relative_to(ROOT).as_posix()})"
    return f"| ![{scene.title}](pictures/{name}.png) | {link}: {scene.description} |\n"


if __name__ == "__main__":
    draw_cover()
    draw_readme()
    draw_character()
    page = GALLERY + "".join(map(draw_scene, pliant.gallery_names()))
    (ROOT / "docs" / "gallery.md").write_text(page, "utf-8", newline="\n")
