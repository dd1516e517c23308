"""The kinds that make liquids, and their emitters and drains."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Any

from pliant._base.check import instance
from pliant._base.colors import hex_of
from pliant._bodies.liquid import Liquid
from pliant._scene.kinds.kind import Kind
from pliant._scene.kinds.selection import Selection, Values
from pliant._world.world import World


def _as_table(method: Callable[..., Any]) -> Callable[..., Any]:
    """A method of `Liquid` as a call whose first key, `liquid`, says whose."""

    @wraps(method)
    def call(world: World, liquid: Liquid, **keys: Any) -> Any:
        return method(instance("liquid", liquid, Liquid), **keys)

    own, *rest = (whole := signature(method)).parameters.values()
    leading = Parameter("world", own.kind), own.replace(name="liquid", annotation=Liquid)
    call.__signature__ = whole.replace(parameters=[*leading, *rest])  # type: ignore[attr-defined]
    return call


def _owner(fitting: Selection) -> Values:
    return {"liquid": fitting.reference("liquids", fitting.row["owner"])}


def _read_emitter(emitter: Selection) -> Values:
    keys, color = emitter.columns("position", "velocity", "width", "open"), emitter.thing.color
    return _owner(emitter) | keys | {"color": color and hex_of(color)}


def _read_drain(drain: Selection) -> Values:
    return _owner(drain) | {"box": list(drain.thing.box)} | drain.columns("open")


LIQUID = Kind(Liquid, "liquids", dispensable=("outline",))  # other things may have filled it
EMITTER = Kind(_as_table(Liquid.add_emitter), "emitters", _read_emitter)
DRAIN = Kind(_as_table(Liquid.add_drain), "drains", _read_drain)
