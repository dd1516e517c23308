"""A scene that has been read and checked."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from pliant._assets.sources import relative_to
from pliant._base.colors import Color
from pliant._world.world import World

if TYPE_CHECKING:  # it imports pydantic, which is slow
    from pliant._scene.key_bindings import Binding

SECONDS = 5.0
"""How long a scene runs in an animation, unless it says."""


@dataclass(eq=False)
class Scene:
    """A scene file that has been read: how to show it, its keys, and a world to start from."""

    name: str
    """The file's name, without its extension."""
    path: Path
    """The file."""
    title: str
    """Its heading, which is its name unless it gives one."""
    description: str
    """A sentence or two, or nothing."""
    view: tuple[float, float, float, float] | None
    """What to show, as `(min_x, min_y, max_x, max_y)`, if it says."""
    background: Color | None
    """Red, green, blue and alpha, if it says."""
    seconds: float
    """How long an animation of it runs."""
    _bindings: "list[Binding]"
    contents: dict[str, int]
    """How many tables of each kind it has."""
    _start: World
    _presses: WeakKeyDictionary[World, Counter[str]] = field(default_factory=WeakKeyDictionary)
    settle: float = 0.0
    """How long it runs before the first frame of an export."""

    @property
    def keys(self) -> dict[str, str]:
        """The label of each key of the keyboard that does something, by its name for `press`."""
        return {binding.key: binding.label for binding in self._bindings_in(self._start)}

    def build(self) -> World:
        """A new world, at the start of the scene."""
        return self._start.copy()

    def press(self, world: World, key: str) -> bool:
        """Do what the key does to a world of this scene. False if it is not one of its keys."""
        for binding in self._bindings_in(world):
            if binding.key == key.lower():
                presses = self._presses.setdefault(world, Counter())
                with relative_to(self.path.parent):
                    binding.run(world, self._start, presses[binding.key])
                presses[binding.key] += 1
                return True
        return False

    def release(self, world: World, key: str) -> bool:
        """Let go of a key, which stops the motors that it drives. False if it drives none."""
        for binding in self._bindings_in(world):
            if binding.key == key.lower() and binding.release:
                binding.release.run(world, self._start, 0)
                return True
        return False

    def _bindings_in(self, world: World) -> "list[Binding]":
        if not any(getattr(joint, "keys", None) for joint in world.joints):
            return self._bindings
        from pliant._scene.key_bindings import with_motors

        return with_motors(self._bindings, world)
