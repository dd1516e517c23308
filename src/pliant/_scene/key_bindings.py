"""The `[[key]]` tables, which bind keys of the keyboard to actions."""

from dataclasses import dataclass, field, replace
from typing import Any

from pliant._base import check
from pliant._base.keys import parse_key
from pliant._errors import PliantError
from pliant._scene.actions import ACTIONS, Press
from pliant._scene.references import Resolver
from pliant._scene.scene_tables import SceneTable
from pliant._scene.signatures import signature_of, try_call, without_keys
from pliant._world.handles.handle import Handle
from pliant._world.world import World


@dataclass
class Binding:
    key: str  # as `pygame.key.name` gives it
    label: str
    steps: list[tuple[str, dict[str, Any]]] = field(default_factory=list, repr=False)
    release: "Binding | None" = None  # what letting go of it does

    def run(self, world: World, start: World, count: int) -> None:
        for action, values in self.steps:
            try:
                arguments = arguments_of(world, action, values)
            except PliantError:
                continue  # it was there at the start, so it has been removed since
            if not getattr(arguments.get("thing"), "removed", False):
                ACTIONS[action](Press(world, count, start, values.get("thing")), **arguments)


def arguments_of(world: World, action: str, values: dict[str, Any]) -> dict[str, Any]:
    signature, resolver = signature_of(ACTIONS[action]), Resolver(world)
    return {
        key: value if isinstance(value, Handle) else signature.find(resolver, key, value)
        for key, value in values.items()
    }


def with_motors(bindings: list[Binding], world: World) -> list[Binding]:
    """And those of the joints whose motors run while a key is held."""
    found = {each.key: replace(each, steps=list(each.steps)) for each in bindings}
    for joint in world.joints:
        for key, sign in zip(getattr(joint, "keys", None) or (), (-1, 1), strict=False):
            binding = found.setdefault(key, Binding(key, "reverse" if sign < 0 else "drive"))
            binding.release = binding.release or Binding(key, "")
            speed = {"thing": joint, "property": "speed"}
            binding.steps.append(("set", speed | {"to": sign * joint.key_speed}))  # type: ignore[attr-defined]
            binding.release.steps.append(("set", speed | {"to": 0.0}))
    return list(found.values())


def key_heading(key: str, action: str, label: str = "") -> tuple[str, str, str]:
    return parse_key("key", key), check.choice("action", action, ACTIONS), label


def bind(tables: list[SceneTable], resolver: Resolver) -> list[Binding]:
    """Each action is tried on a copy of the world, so that its mistakes show before any press."""
    bindings: dict[str, Binding] = {}
    trial = replace(resolver, world=resolver.world.copy()) if tables else resolver
    for table in tables:
        rest = without_keys(table, *signature_of(key_heading).forms)
        if heading := try_call(without_keys(table, *rest.values), key_heading):
            key, action, label = heading
            values = signature_of(ACTIONS[action]).clean(rest)
            press = Press(trial.world, 0, resolver.world, values.get("thing"))
            try_call(rest, ACTIONS[action], press, resolver=trial)
            binding = bindings.setdefault(key, Binding(key, ""))
            binding.label = binding.label or label
            binding.steps.append((action, values))
    for binding in bindings.values():
        action, values = binding.steps[0]
        binding.label = binding.label or f"{action} {values.get('property', '')}".strip()
    return list(bindings.values())
