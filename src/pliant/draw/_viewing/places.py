"""Where a thing is drawn, for cameras and labels to keep up with it."""

from typing import Any

from pliant._base import check
from pliant._base.check import Floats
from pliant._creatures.follower import Follower
from pliant._errors import BadTypeError, BadValueError
from pliant._world.handles.handle import Handle, Handles
from pliant._world.objects.body import Body
from pliant._world.objects.joints import Joint


def place_of(name: str, thing: Any) -> Floats:
    """The middle of a thing where it is drawn, between the last two steps, or a point itself."""
    if not isinstance(thing, Handle | Handles):
        return check.point(name, thing)
    alpha = thing._scope.store.settings["interpolation_alpha"]
    return _middle(name, thing) - _last_move(thing) * (1 - alpha)  # type: ignore[no-any-return]


def _last_move(thing: Any) -> Any:
    if isinstance(thing, Body):
        return thing._mean("position") - thing._mean("previous")
    if isinstance(thing, Joint):
        rows = thing._scope.store["particles"].rows[[thing._record["a"]]]
    elif thing._table == "liquids":
        rows = thing._scope.store["liquid_particles"].rows[thing._rows]
    elif isinstance(thing, Handles):
        rows = thing._scope.store[thing._table].rows[thing._rows]
    else:
        things = thing.parts if isinstance(thing, Follower) else [thing]
        rows = thing._scope.store[things[0]._table].rows[[each._row for each in things]]
    if "previous" not in rows.dtype.names or not len(rows):
        return 0.0
    return (rows["position"] - rows["previous"]).mean(axis=0)


def _middle(name: str, thing: Any) -> Floats:
    if thing._table == "liquids" and not thing.area:
        return _source_of(name, thing)
    for attribute in ("center", "position", "positions"):
        if hasattr(type(thing), attribute):
            return getattr(thing, attribute).reshape(-1, 2).mean(axis=0)  # type: ignore[no-any-return]
    raise BadTypeError(f"{name} must be something that has a place, not {thing!r}")


def _source_of(name: str, liquid: Any) -> Floats:
    """Where an empty liquid will appear, or else where it went."""
    if not (fittings := liquid.emitters or liquid.drains):
        raise BadValueError(f"{name} has no place, since {liquid!r} is empty")
    return fittings[0].position  # type: ignore[no-any-return]
