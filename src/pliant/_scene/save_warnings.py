"""Warns of whatever a file cannot hold."""

from pliant._base.user_warnings import warn_user
from pliant._world.world import World

_OWN_ATTRIBUTES = ("_scope", "_threads", "_y_up", "_stepper")


def without_forces(world: World) -> tuple[World, list[str]]:
    """The world, or a copy that has no Python functions, and what is lost by saving that."""
    losses = [
        f"the world's attribute {name!r}" for name in vars(world) if name not in _OWN_ATTRIBUTES
    ]
    if len(world._scope.store["forces"]):
        world = world.copy()
        losses += remove_forces(world)
    return world, losses


def remove_forces(world: World) -> list[str]:
    """Returns a loss for each Python function."""
    losses = []
    for force in world._all("forces"):
        called = force.name or getattr(force._function, "__name__", type(force._function).__name__)
        losses.append(f"the force function {called!r}")
        force.remove()
    return losses


def warn(heading: str, losses: list[str]) -> None:
    if losses:
        warn_user(f"{heading} {', '.join(dict.fromkeys(losses))}")
