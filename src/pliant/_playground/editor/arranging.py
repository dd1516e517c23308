"""Copies, pastes, mirrors, turns and resizes the selection."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant import Attractor, Body, Bone, Link, Obstacle, Particle, PliantError, World
from pliant._playground.editor import things
from pliant._playground.editor.design import Site
from pliant._playground.editor.session import Session
from pliant._playground.editor.viewport import Floats

SHIFT = 24
"""Between a duplicate and its original, in the viewport's units."""


def wholes(selection: list[Any]) -> list[Any]:
    """The things that can be copied or turned, for which the selection stands."""
    found: list[Any] = []
    for thing in selection:
        for each in (thing.a, thing.b) if isinstance(thing, Link) else (thing,):
            whole = things.whole_of(each) if isinstance(each, Particle) else each
            whole = whole.body if isinstance(whole, Bone) else whole
            found += [whole] * isinstance(whole, Body | Particle | Obstacle | Attractor)
    return list(dict.fromkeys(found))


def box_round(some: list[Any]) -> Floats:
    """Its least corner and its greatest."""
    points = []
    for thing in some:
        own = getattr(thing, "positions" if isinstance(thing, Body) else "points", None)
        own = np.array([things.place_of(thing)]) if own is None else own
        reach = thing.radius if isinstance(thing, Particle | Obstacle) else 0
        points += [own - reach, own + reach]
    return np.array([np.vstack(points).min(axis=0), np.vstack(points).max(axis=0)])


def _chosen(session: Session) -> list[Any]:
    if not (some := wholes(session.selection)):
        raise PliantError("Select something first")
    return some


def transform(session: Session, label: str, gesture: object = None, **change: Any) -> None:
    """About the selection's middle, unless the change says."""
    some = [each for group in things.assemblies(session.world, _chosen(session)) for each in group]
    about = change.pop("about", box_round(some).mean(axis=0))

    def edit(at: Site) -> None:
        session.world.transform(at.all(some), about=at.place(some[0], about), **change)

    session.edit(label, edit, gesture)


@dataclass(frozen=True)
class Clipping:
    """Things in a world of their own, so that they outlast an undo or a change of scene."""

    things: list[Any]
    unit: float


def copy(session: Session) -> Clipping:
    return Clipping(World().add_copies(_chosen(session)), session.viewport.unit)


def paste(session: Session, clipping: Clipping, point: Floats | None, name: str = "paste") -> None:
    """At a point, or else beside where it was copied from."""
    middle, unit = box_round(clipping.things).mean(axis=0), session.viewport.unit
    scale = float(np.clip(unit / clipping.unit, 1e-3, 1e3))
    scale = 1 if 0.2 < scale < 5 else scale  # only between units, as from pixels to metres
    if point is None:
        left, top, right, bottom = session.viewport.camera.view
        width = scale * np.ptp(box_round(clipping.things)[:, 0]) + SHIFT * unit
        point = middle + np.array([width if middle[0] < (left + right) / 2 else -width, 0])
        point = point.clip((left, top), (right, bottom))

    def edit(at: Site) -> list[Any]:
        copies = session.world.add_copies(clipping.things)
        session.world.transform(copies, about=middle, offset=point - middle, scale=scale)
        things.remove_unused_points(session.world)
        return copies

    session.selection = session.edit(f"the {name}", edit)
