"""What measures a run: trails, a graph, force arrows, and the phases of the muscles."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import hypot, tau
from typing import Any

import numpy as np

from pliant import Body, Link, Particle, PliantError, World
from pliant._playground.editor import things
from pliant._playground.editor.marks import ArrowMark, LineMark, Mark, TextMark
from pliant._playground.editor.quantities import Quantity, Record, figure, quantities_of, unit_names
from pliant._playground.editor.session import Session
from pliant._playground.editor.viewport import Floats

MOST_TRAILS, MOST_FORCED, MOST_MUSCLES = 12, 30, 32
WEIGHT, LONGEST_ARROW = 60, 220
"""Pixels: for the weight of the heaviest thing shown, and for any force."""
Pushes = dict[Any, list[tuple[Floats, Floats]]]


class Instruments:
    def __init__(self) -> None:
        self.trails: dict[Any, Record] = {}
        self.quantity: Quantity | None = None
        self.graph: Record | None = None
        self.pushes: Pushes = {}

    def set_trail(self, thing: Any, is_on: bool) -> None:
        self.trails.pop(thing, None)
        if is_on:
            self.trails[thing] = Record(partial(things.place_of, thing))
            self.trails = dict(list(self.trails.items())[-MOST_TRAILS:])

    def plot(self, quantity: Quantity | None) -> None:
        self.quantity, self.graph = quantity, Record(quantity.read) if quantity else None

    def sample(self, world: World) -> None:
        for record in (*self.trails.values(), *filter(None, [self.graph])):
            record.sample(world)

    def hand_over(self, twins: Any, unit: float) -> None:
        """From things that were made during a run to those that stand for them in the design."""
        for thing in [each for each in self.trails if each in twins]:
            rows = self.trails.pop(thing).rows
            self.set_trail(twins[thing], True)
            self.trails[twins[thing]].rows = rows
        if (old := self.quantity) and self.graph and old.owner in twins:
            rows, same = self.graph.rows, quantities_of(twins[old.owner], unit)
            self.plot(next((each for each in same if each.label == old.label), None))
            self.graph.rows = rows

    def marks(self) -> Iterator[Mark]:
        for record in self.trails.values():
            for rows, role in ((record.earlier, "earlier"), (record.rows, "trail")):
                if len(rows) > 1:
                    yield LineMark(np.array(rows)[:, 1:], role)  # type: ignore[arg-type]


def forces_on(
    world: World, some: list[Any], pushes: Pushes
) -> Iterator[tuple[str, Floats, Floats]]:
    """The kind of each, where it acts, and its vector."""
    for thing in some:
        if not (getattr(thing, "hold", 0) or getattr(thing, "pinned", False)):
            yield "weight", things.place_of(thing), thing.mass * thing.gravity_scale * world.gravity
        yield from (("push", *push) for push in pushes.get(thing, ()))
    for joint in world.joints:
        sides = ((joint.a, 1), (joint.b, -1))
        yield from (("pull", joint.position, joint.force * s) for t, s in sides if t in some)
    links = world.links
    for link in links if len(links) < 400 else ():
        if (
            link.body is None
            and not link.broken
            and (span := link.b.position - link.a.position).any()
        ):
            pull = span * link.tension / hypot(*span)
            for end, sign in ((link.a, 1), (link.b, -1)):
                if things.whole_of(end) in some:
                    yield "pull", end.position, pull * sign


def _under_force(session: Session) -> list[Any]:
    world, chosen = session.world, [t for t in session.selection if isinstance(t, Body | Particle)]
    return (chosen or world.bodies or list(world.particles[:MOST_FORCED]))[:MOST_FORCED]


def note_pushes(session: Session, pushes: Pushes) -> None:
    """What sleeps has no contacts, so it keeps its last. If those were not seen, it is woken."""
    some, contacts = _under_force(session), session.world.contacts
    for thing in some:
        if thing not in pushes and getattr(thing, "asleep", False):
            thing.apply_impulse((0, 0))
        elif not getattr(thing, "asleep", False):
            pushes[thing] = []
    for k, pair in enumerate(zip(contacts.a, contacts.b, strict=True)):
        force = contacts.normals[k] * contacts.impulses[k] / session.world.dt
        for thing, sign in zip(pair, (-1, 1), strict=True):
            if thing in some and not getattr(thing, "asleep", False):
                pushes.setdefault(thing, []).append((contacts.points[k], sign * force))


def force_marks(session: Session, pushes: Pushes) -> list[Mark]:
    """On the selection, with their sizes; or with none, on the first few things."""
    world, zoom = session.world, session.viewport.camera.zoom
    some, chosen = _under_force(session), bool(session.selection)
    marks: list[Mark] = []
    with suppress(PliantError):
        forces = [force for force in forces_on(world, some, pushes) if force[2].any()]
        weights = [hypot(*force) for kind, _, force in forces if kind == "weight"]
        usual = max(weights or [hypot(*force) for _, _, force in forces], default=1)
        for kind, place, force in forces:
            size = hypot(*force)
            way = force / size * min(WEIGHT * size / usual, LONGEST_ARROW) / zoom
            marks.append(ArrowMark(place, way, kind))  # type: ignore[arg-type]
            if chosen and size > usual / 8:
                words = f"{figure(size)} {unit_names(session.viewport.unit)['F']}"
                marks.append(TextMark(place + way, words, kind))  # type: ignore[arg-type]
    return marks


def muscles_of(world: World) -> list[Link]:
    links = world.links
    return [link for link in (links if len(links) < 2000 else ()) if link.amplitude][:MOST_MUSCLES]


def set_phase(session: Session, muscle: Link, share: float, gesture: object) -> None:
    """To a share of the way from -180 to 180 degrees, in steps of 5."""
    phase = round(min(max(share, 0), 71 / 72) * 72 - 36) / 72 * tau
    session.selection = [muscle]
    if phase != muscle.phase:
        session.edit("the change of phase", lambda at: setattr(at(muscle), "phase", phase), gesture)
