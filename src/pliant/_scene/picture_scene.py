"""The scene that stands for a picture or a drawing: it drops, as a jelly, and wobbles."""

from pathlib import Path

from pliant._assets import images, svg
from pliant._assets.drawings import drawing_art
from pliant._assets.placement import Placement
from pliant._assets.silhouettes import picture_art
from pliant._base.libraries import shapely
from pliant._bodies.cutouts import cut_out
from pliant._bodies.jelly import Jelly
from pliant._scene.scene import Scene
from pliant._world.world import World

EXTENSIONS = (*images.EXTENSIONS, *svg.EXTENSIONS)
STAGE = 640, 480
ROOM = 400, 290
"""The most of the stage that the picture takes up."""
DROP = 130


def read(path: Path) -> Scene:
    art = drawing_art(path) if path.suffix.lower() in svg.EXTENSIONS else picture_art(path)
    left, top, right, bottom = shapely.MultiPolygon(art.islands).bounds
    scale = min(ROOM[0] / (right - left), ROOM[1] / (bottom - top))
    world = World(bounds=(0, 0, *STAGE), friction=0.8)
    corner = (STAGE[0] - (left + right) * scale) / 2, STAGE[1] - DROP - bottom * scale
    options = {"name": "picture", "softness": 0.03, "damping": 0.05, "spin": 0.15}
    cut_out(Jelly, world, art, Placement.of(corner, scale, world.y_up), True, options)
    return Scene(
        name=path.stem,
        path=path,
        title=path.stem,
        description="Your picture, as a jelly.",
        view=None,
        background=None,
        seconds=4.0,
        _bindings=[],
        contents={"svg" if path.suffix.lower() in svg.EXTENSIONS else "image": 1},
        _start=world,
    )
