"""Scene files, snapshots, and the gallery of built-in scenes."""

from pathlib import Path

from pliant._scene.gallery import gallery_names
from pliant._scene.scene import Scene, load, open_scene
from pliant._world.keeping import WRITERS
from pliant._world.world import World

__all__ = ["Scene", "gallery_names", "load", "open_scene"]


def _save_snapshot(world: World, path: Path) -> None:
    from pliant._scene import snapshot

    snapshot.write(world, path)


def _save_scene(world: World, path: Path) -> None:
    from pliant._scene import writing

    writing.write(world, path)


WRITERS.update({".toml": _save_scene, ".json": _save_scene, ".pliant": _save_snapshot})
