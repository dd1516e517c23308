"""Brings a picture or a drawing into the scene, at a size that suits it."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from pliant import Jelly, World
from pliant._playground.editor.session import Session
from pliant._playground.editor.viewport import Floats

JELLY_SIDE, LEVEL_SIDE = 190, 450
"""Its longer side, in the viewport's units."""


def import_picture(session: Session, path: Path, point: Floats, *, as_obstacles: bool) -> None:
    def make(world: World, **placing: Any) -> list[Any]:
        if as_obstacles:
            return world.add_level(path, **placing)
        is_drawing = path.suffix.lower() in (".svg", ".svgz")
        return [(Jelly.from_svg if is_drawing else Jelly.from_image)(world, path, **placing)]

    with warnings.catch_warnings(record=True) as omissions:
        warnings.simplefilter("always")
        trial = make(World(y_up=session.world.y_up))
        points = np.concatenate(
            [thing.points if as_obstacles else thing.outline for thing in trial]
        )
        margin = max(thing.radius for thing in trial) if as_obstacles else 0
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        side = (LEVEL_SIDE if as_obstacles else JELLY_SIDE) * session.viewport.unit
        scale = side / float((high - low).max())
        if (bounds := session.world.bounds) is not None:
            half = np.minimum(scale * (high - low), np.subtract(bounds[2:], bounds[:2])) / 2
            point = np.clip(point, bounds[:2] + half, bounds[2:] - half)
        placing = {"position": point - scale * (low + high) / 2, "scale": scale}
        label = f"the new {path.name}"
        session.selection = session.edit(label, lambda at: make(session.world, **placing))
    if omissions:
        session.notice.say(str(omissions[0].message), error=True)
