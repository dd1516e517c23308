"""The scene that stands for a picture or a drawing: it drops, as a jelly, and wobbles."""

from pathlib import Path

import numpy as np

from pliant._assets import images, svg
from pliant._assets.placement import Art, Placement
from pliant._assets.silhouettes import picture_art
from pliant._base.libraries import shapely
from pliant._base.polygons import polygons_of
from pliant._bodies.jelly import Jelly
from pliant._scene.contrast import background_for_outline
from pliant._scene.scene import Scene
from pliant._scene.source import Source, SourceTable
from pliant._world.world import World

EXTENSIONS = (*images.EXTENSIONS, *svg.EXTENSIONS)
STAGE = 640, 480
ROOM = 400, 290
"""The most of the stage that the picture takes up."""
DROP = 130
THIN = 0.12
"""As a share of its size. A thinner part cannot bear the rest."""
HOLD, SWAY = 1.5, 0.2
FIRMNESS = 6.0
"""Hertz. Flimsy art is pulled back to its shape so firmly, or it would fall in a heap."""


def read(path: Path) -> Scene:
    art = picture_art(path)
    left, top, right, bottom = shapely.MultiPolygon(art.islands).bounds
    scale = min(ROOM[0] / (right - left), ROOM[1] / (bottom - top))
    world = World(bounds=(0, 0, *STAGE), friction=0.8)
    corner = (STAGE[0] - (left + right) * scale) / 2, STAGE[1] - DROP - bottom * scale
    options = {"name": "picture", "softness": 0.03, "damping": 0.05, "spin": 0.15}
    placement = Placement.of(corner, scale, world.y_up)
    jelly = Jelly._from_art(world, path, art, placement, True, None, options)
    for root in (bone for bone in jelly.bones.values() if bone.parent is None):
        world.add_motion(root, property="angle", amplitude=SWAY)  # since it cannot drop
    if jelly.bones:
        jelly.hold = HOLD
    elif _is_flimsy(art):
        for holder in jelly._parts("shapes"):
            holder.frequency = FIRMNESS
    if background := background_for_outline(art.image):
        table = SourceTable("scene", {"background": "#" + bytes(background[:3]).hex()}, 0)
        world._scope.source = Source(path.parent.resolve(), "", [table])
    return Scene(
        name=path.stem,
        path=path,
        title=path.stem,
        description="Your picture, as a jelly.",
        view=None,
        background=background,
        seconds=4.0,
        _bindings=[],
        contents={"svg" if path.suffix.lower() in svg.EXTENSIONS else "image": 1},
        _start=world,
    )


def _is_flimsy(art: Art) -> bool:
    """Whether much of it lies beyond its largest thick part."""
    shape = shapely.MultiPolygon(art.islands)
    radius = THIN / 2 * float(np.ptp(np.reshape(shape.bounds, (2, 2)), axis=0).max())
    cores = polygons_of(shape.simplify(radius / 10).buffer(-radius))
    sturdy = cores[0].buffer(radius, join_style="mitre").convex_hull.area if cores else 0
    return sturdy < 0.75 * shape.convex_hull.area
