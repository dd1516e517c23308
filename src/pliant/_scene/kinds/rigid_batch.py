"""`Rigid(world, ...)` for many bodies at once, with one append to each table."""

from collections.abc import Sequence
from inspect import signature
from math import inf
from typing import Any, NamedTuple

import numpy as np

from pliant._base import check
from pliant._base.polygons import clean_ring
from pliant._base.rings import as_array, as_ring
from pliant._bodies.common import frame_round
from pliant._bodies.materials import material_named
from pliant._bodies.rigid import Rigid
from pliant._bodies.rigid_layout import Plate, lay_out
from pliant._scene.kinds.selection import Values
from pliant._world.handles.constructor_args import ARGUMENTS, recorded
from pliant._world.objects.particles import motion_columns
from pliant._world.objects.surface import surface_columns
from pliant._world.style import parse_style
from pliant._world.world import World

_DEFAULTS = {key: each.default for key, each in signature(Rigid).parameters.items()}


class _Checked(NamedTuple):
    """One body's arguments."""

    first_corner: complex
    plate: Plate
    mass: float
    surface: dict[str, Any]
    style: int
    notes: dict[str, Any]


def add_rigids(world: World, calls: Sequence[Values]) -> list[Rigid]:
    """Each of `calls` is a body's arguments. After an error, the caller removes what was added."""
    scope, checked = world._scope, [_check(world, _DEFAULTS | call) for call in calls]
    rows = scope.store.add(
        "bodies", len(calls), meets_itself=False, style=[each.style for each in checked]
    )
    _add_parts(world, rows, checked)
    ids = scope.store["bodies"]["id"][rows].tolist()
    bodies = [object.__new__(Rigid) for _ in calls]
    for body, identity, call, each in zip(bodies, ids, calls, checked, strict=True):
        body._bind(scope, identity)
        scope.owned_handles[identity], keys = body, _DEFAULTS | call
        scope.check_name(keys["name"])
        scope.give_name(keys["name"], "bodies", identity)
        body._notes.update(each.notes | {ARGUMENTS: recorded(call)})
        body._set_options(keys["gravity_scale"], keys["drag"], keys["stickiness"])
        body._launch(keys["velocity"], keys["spin"])
        if keys["upright"]:
            body.upright = True
    return bodies


def _check(world: World, keys: Values) -> _Checked:
    ring, stuff = as_ring(clean_ring("outline", keys["outline"])), material_named(keys["material"])
    plate = lay_out(ring)
    surface = stuff.surface(keys["friction"], keys["restitution"], keys["layer"], keys["mask"])
    arms = [[arm.real, arm.imag] for arm in plate.arms]
    return _Checked(
        ring[0],
        plate,
        check.number("mass", keys["mass"], positive=True),
        surface_columns(1, plate.skin, **surface),
        world._scope.store.style_number(parse_style(keys["style"])),
        {"outline": arms, "frame": frame_round(world, ring)},
    )


def _add_parts(world: World, bodies: check.Ints, checked: list[_Checked]) -> None:
    store, (corners, plates, masses, surfaces, *_) = world._scope.store, zip(*checked, strict=True)
    counts = np.array([len(plate.points) for plate in plates])
    which, ends = np.arange(len(bodies)).repeat(counts), counts.cumsum()
    places = as_array(list(corners))[which] + np.concatenate([plate.points for plate in plates])
    mass = np.take(masses, which) * np.concatenate([plate.shares for plate in plates])
    particles = store.add(
        "particles",
        len(which),
        body=bodies[which],
        mass=check.numbers("mass", mass, len(which), positive=True),
        **{key: np.take([each[key] for each in surfaces], which) for key in surfaces[0]},
        **motion_columns(check.points("positions", places), None, False),
    )
    shapes = store.add("shapes", len(bodies), body=bodies, frequency=inf)
    rest = places - places[ends - counts][which]
    store.add("shape_members", len(which), owner=shapes[which], particle=particles, rest=rest)
    outlines = store.add("outlines", len(bodies), body=bodies)
    rim = np.delete(particles, ends - 1)  # each body's last particle is its core
    store.add("outline_members", len(rim), owner=outlines.repeat(counts - 1), particle=rim)
    # Ids count body by body, as the constructor gives them, since `state_hash` covers them.
    first = store["bodies"]["id"][bodies[0]]
    others = 3 * np.arange(len(bodies)) + first  # each body has a row, a shape and an outline
    store["bodies"]["id"][bodies] = others + ends - counts
    store["particles"]["id"][particles] = others[which] + 1 + np.arange(len(which))
    store["shapes"]["id"][shapes] = others + ends + 1
    store["outlines"]["id"][outlines] = others + ends + 2
