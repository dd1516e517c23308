"""Gives `World` what it needs from the layers above it. Files and drawing are imported late."""

from pathlib import Path

from pliant._bodies.rigid import Rigid
from pliant._bodies.rigid_outlines import rigid_outlines
from pliant._world.api.state import WRITERS
from pliant._world.queries.outlines import READERS
from pliant._world.world import REPR_RENDERERS, World


def _save_snapshot(world: World, path: Path) -> None:
    from pliant._scene import snapshot

    snapshot.write(world, path)


def _save_scene(world: World, path: Path) -> None:
    from pliant._scene import writing

    writing.write(world, path)


def _portrait(world: World) -> bytes:
    from pliant._export.notebook import still_png

    return still_png(world)


WRITERS.update({".toml": _save_scene, ".json": _save_scene, ".pliant": _save_snapshot})
READERS[Rigid.outline] = rigid_outlines
REPR_RENDERERS["image/png"] = _portrait
