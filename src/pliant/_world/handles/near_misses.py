"""Warns of setting `crate.position` for `crate.center`, which would do nothing, in silence."""

import sys
import warnings
from difflib import get_close_matches
from functools import lru_cache
from inspect import get_annotations
from typing import TYPE_CHECKING, Any

SIMILARITY = 0.84
"""By `difflib`, for a misspelling. "later" is not taken for "layer", and "postion" is found."""

_MEANINGS = {
    (
        "center",
        "position",
        "positions",
    ): "position center centre pos x y center_x center_y",
    ("velocity", "velocities"): "velocity vel linear_velocity vx vy change_x change_y",
    ("spin",): "angular_velocity angular_speed angvel omega",
    ("angle",): "rotation orientation",
    ("restitution",): "elasticity bounciness",
    ("length",): "rest_length",
    ("pinned",): "fixed static is_static",
    ("upright",): "fixed_rotation",
    ("break_force",): "max_force",
    ("layer",): "category_bits",
    ("mask",): "mask_bits",
    ("masses",): "mass",
    ("radii",): "radius",
    ("drags",): "drag",
    ("drag",): "damping linear_damping",
    ("substeps",): "iterations",
    ("open",): "enabled active on running",
    ("cohesion",): "surface_tension stickiness",
    ("limit",): "max_particles",
}
"""The names that other engines and habit give to each. The first that a class has is meant."""


@lru_cache(1024)
def _meant(kind: type, name: str) -> str | None:
    if hasattr(kind, name) or any(name in get_annotations(base) for base in kind.__mro__):
        return None
    own = [base for base in kind.__mro__ if base.__module__.startswith("pliant.")]
    known = [each for base in own for each, member in vars(base).items() if _holds_a_value(member)]
    meanings = [one for names, words in _MEANINGS.items() if name in words.split() for one in names]
    alike = [each for each in known if each[0] == name[:1].lower() != "_"]
    meanings += get_close_matches(name.lower(), alike, 1, SIMILARITY)
    return next((meaning for meaning in meanings if meaning in known), None)


def _holds_a_value(member: Any) -> bool:
    return hasattr(member, "__set__")


class WarnsOfNearMisses:
    """Any attribute can still be set. A subclass's `__init__` and annotations raise no warning."""

    if not TYPE_CHECKING:  # or a type checker would let every name pass

        def __setattr__(self, name: str, value: Any) -> None:
            if name[:1] != "_" and (meant := _meant(type(self), name)) and name not in vars(self):
                caller = sys._getframe(1)
                if caller.f_code.co_name != "__init__" or caller.f_locals.get("self") is not self:
                    warnings.warn(
                        f"{type(self).__name__} has no {name!r}, so setting it changes nothing in "
                        f"the world; did you mean {meant!r}?",
                        stacklevel=2,
                    )
            object.__setattr__(self, name, value)
