"""What an export is of: a world, and what its scene says about showing it."""

from typing import Any

from pliant._scene.scene import SECONDS, Scene
from pliant._world.handles.scope import scope_of
from pliant._world.world import World

_DEFAULTS = {"view": None, "background": None, "title": "", "seconds": SECONDS, "settle": 0.0}


def world_and_defaults(subject: World | Scene) -> tuple[World, dict[str, Any]]:
    if isinstance(subject, Scene):
        return subject.build(), {key: getattr(subject, key) for key in _DEFAULTS}
    if (source := scope_of(subject).source) is None:
        return subject, dict(_DEFAULTS)
    from pliant._scene.inputs import details_of  # it imports pydantic, which is slow

    details = details_of(source)
    return subject, {key: details[key] for key in _DEFAULTS}
