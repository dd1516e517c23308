"""Gives `World` what it needs from the layers above it, which are imported only when used."""

from pathlib import Path

from pliant._world.keeping import WRITERS
from pliant._world.world import PORTRAITS, World


def _save_snapshot(world: World, path: Path) -> None:
    from pliant._scene import snapshot

    snapshot.write(world, path)


def _save_scene(world: World, path: Path) -> None:
    from pliant._scene import writing

    writing.write(world, path)


def _portrait(world: World) -> bytes:
    from pliant._export.notebook import portrait

    return portrait(world)


WRITERS.update({".toml": _save_scene, ".json": _save_scene, ".pliant": _save_snapshot})
PORTRAITS["image/png"] = _portrait
