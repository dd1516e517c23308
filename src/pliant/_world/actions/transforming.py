"""Moves, turns, resizes and mirrors things together, with whatever joins them."""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._base.geometry import norm, rotated
from pliant._compiler.loader import entry
from pliant._errors import BadValueError
from pliant._layout.growth import LEAST_GROWTH, MOST_GROWTH
from pliant._layout.rows import NONE
from pliant._layout.state import FULL
from pliant._layout.tables import ATTRACTOR, HINGE, SLIDER, WELD
from pliant._world.actions.copying import rows_of_wholes
from pliant._world.actions.mirroring import FLIP, mirror_bodies, mirror_joints, mirror_obstacles
from pliant._world.handles.scope import Scope
from pliant._world.objects.joints import relative_angle
from pliant._world.objects.particles import teleport


@dataclass(frozen=True)
class Similarity:
    """Mirrors, scales and turns about a point, in that order, and then shifts."""

    about: Floats
    offset: Floats
    angle: float
    scale: float
    mirror: bool

    def way(self, vectors: Floats) -> Floats:
        return rotated(vectors * FLIP if self.mirror else vectors, self.angle)

    def __call__(self, points: Floats) -> Floats:
        return self.about + self.offset + self.way(points - self.about) * self.scale


def transform(scope: Scope, things: Any, change: Similarity) -> None:
    store, rows = scope.store, rows_of_wholes(scope, things)
    bodies = [scope.handle("bodies", row) for row in rows["bodies"]]
    if any(not LEAST_GROWTH <= body.growth * change.scale <= MOST_GROWTH for body in bodies):
        raise BadValueError(f"scale must leave each body's growth within {MOST_GROWTH:g} times")
    animals = [body for body in bodies if hasattr(body, "beckon") or hasattr(body, "preset")]
    # An animal's pose is its own affair, so it is only put elsewhere.
    plain = np.array([body._row for body in bodies if body not in animals], np.intp)
    moved = _moved_particles(scope, plain, rows)
    places = change(store["particles"]["position"][moved])
    centers = [change(animal.center) for animal in animals]
    joints = np.flatnonzero(np.isin(store["joints"]["a"], moved))
    turns = [relative_angle(scope, store["joints"].rows[row]) for row in joints]
    if change.scale != 1:
        _resize(scope, bodies, rows, moved, change.scale)
    store["particles"]["velocity"][moved] = change.way(store["particles"]["velocity"][moved])
    teleport(scope, moved, places)
    for animal, center in zip(animals, centers, strict=True):
        animal.center = center
    if change.mirror:
        mirror_bodies(scope, plain)
        mirror_obstacles(scope, rows["obstacles"])
    _move_fixtures(scope, rows, plain, change)
    _move_joints(
        scope, joints, np.isin(store["joints"]["b"][joints], [*moved, NONE]), turns, change
    )
    store.changed()
    store.wake()


def _moved_particles(scope: Scope, bodies: Ints, rows: dict[str, Ints]) -> Ints:
    store = scope.store
    own = np.flatnonzero(np.isin(store["particles"]["body"], bodies))
    anchors, carried = store["anchor_members"], store["carried_pins"]
    riders = anchors["owner"][np.isin(anchors["particle"], own)]
    hooks = carried["owner"][np.isin(carried["obstacle"], rows["obstacles"])]
    return np.unique(np.concatenate([own, riders, hooks, rows["particles"]]))


def _resize(scope: Scope, bodies: list[Any], rows: dict[str, Ints], moved: Ints, by: float) -> None:
    """As growth does, but at once, and with the mass following the area."""
    store, loose = scope.store, rows["particles"]
    for body in bodies:
        growth = body._growth_record
        growth["goal"], growth["rate"] = growth["scale"] * by, 0
    while entry("resize_bodies")(store.state.ctypes.data) == FULL:
        store.work["growth_states"].grow_if_asked()
    for body in bodies:
        growth = body._growth_record
        growth["scale"], growth["rate"] = growth["goal"], inf
        body.mass *= by * by
    store["particles"]["radius"][loose] *= by
    store["particles"]["mass"][loose] *= by * by
    links, joints, points = store["links"], store["joints"], store["obstacle_points"]
    within = (links["body"] == NONE) & np.isin(links["a"], moved) & np.isin(links["b"], moved)
    for column, power in (("length", 1), ("next_length", 1), ("stiffness", 1), ("damping", 1.5)):
        links[column][within] *= by**power
    own = np.isin(joints["a"], moved)
    slides = own & ~np.isin(joints["kind"], (HINGE, WELD))
    joints["low"][slides] *= by
    joints["high"][slides] *= by
    joints["stiffness"][own] *= np.where(slides[own], by, by**3)
    joints["damping"][own] *= np.where(slides[own], by**1.5, by**3.5)
    joints["strength"][own] *= np.where(joints["kind"][own] == SLIDER, by**2, by**3)
    joints["origin"][np.isin(joints["obstacle"], rows["obstacles"])] *= by
    points["offset"][np.isin(points["owner"], rows["obstacles"])] *= by
    store["obstacles"]["radius"][rows["obstacles"]] *= by
    for identity in store["obstacles"]["id"][rows["obstacles"]].tolist():
        if "frame" in (notes := store.notes.get(identity, {})):
            notes["frame"] = np.multiply(notes["frame"], by).tolist()


def _move_fixtures(scope: Scope, rows: dict[str, Ints], bodies: Ints, change: Similarity) -> None:
    store, sign = scope.store, -1 if change.mirror else 1
    obstacles, own = store["obstacles"], rows["obstacles"]
    obstacles["position"][own] = obstacles["previous"][own] = change(obstacles["position"][own])
    angles = sign * obstacles["angle"][own] + change.angle
    obstacles["angle"][own] = obstacles["previous_angle"][own] = angles
    obstacles["velocity"][own] = change.way(obstacles["velocity"][own])
    obstacles["teleported"][own] = True
    pulls = rows["fields"][store["fields"]["kind"][rows["fields"]] == ATTRACTOR]
    store["fields"]["vector"][pulls] = change(store["fields"]["vector"][pulls])
    bones, shapes = store["bones"], store["shapes"]
    roots = np.isin(bones["body"], bodies) & (bones["parent"] == NONE)
    bones["position"][roots] = change(bones["position"][roots])
    bones["angle"][roots] += change.angle
    level = np.isin(shapes["body"], bodies) & shapes["upright"]
    shapes["upright_angle"][level] = sign * shapes["upright_angle"][level] + change.angle


def _move_joints(
    scope: Scope, rows: Ints, whole: Any, turns: list[float], change: Similarity
) -> None:
    """One whose sides have both moved keeps its angle, and its place on the world."""
    joints, sign = scope.store["joints"], -1 if change.mirror else 1
    if change.mirror:
        mirror_joints(scope, rows[whole])
    for row, turn in zip(rows[whole], np.array(turns)[whole], strict=True):
        joint = joints.rows[row]
        joint["reference"] = relative_angle(scope, joint) - sign * (turn - joint["reference"])
        if joint["b"] == NONE == joint["obstacle"] and norm(joint["axis"]):
            joint["origin"], joint["axis"] = (
                change(joint["origin"]),
                rotated(joint["axis"], change.angle),
            )
