"""Writes what a page needs to draw: looks, textures and the camera."""

from math import exp
from typing import Any

import numpy as np

from pliant._creatures.follower import Follower
from pliant._export.frame_source import WorldFrames
from pliant._export.web.tables import PlayerTables
from pliant._layout.drawing import BACKDROP, OBSTACLES, THINGS
from pliant._layout.rows import fields_of
from pliant._layout.state import ROW_TYPES
from pliant._store.removal import field_of
from pliant._world.handles.addresses import find
from pliant._world.handles.handle import Handles
from pliant._world.objects.body import Body
from pliant._world.objects.joints import Joint
from pliant.draw._looks.writer import LookWriter
from pliant.draw._painters.canvas import RGB, canvas_scratch
from pliant.draw._painters.textures import Samplers
from pliant.draw._picture import shapes, viewport_fields
from pliant.draw._projection import View
from pliant.draw._shapes import Material, Triangles
from pliant.draw._viewing.camera import LAG, MOST_OFFSET

LONGEST_TEXTURE = 1024
"""Texels. A page holds them as they are, so a photograph would take tens of megabytes."""


def write_picture(tables: PlayerTables, frames: WorldFrames, view: View, zoom: float) -> None:
    world, camera, player = frames.world, frames.camera, tables.record[0]
    if (followed := find(world._scope, frames.follow)) is not None:
        camera.follow(followed, 0, lag=0, within=world.bounds)
        _write_followed(tables, followed)
    projection, size = camera._projection, np.subtract(view[2:], view[:2])
    player["framing"] = camera.center, size, zoom, camera.center, exp(-world.dt / LAG), MOST_OFFSET

    looks = LookWriter(tables.record["drawing"])
    looks.update(world._scope, projection.y_up)
    layers, drawing = BACKDROP | OBSTACLES | THINGS, player["drawing"]
    drawing["viewport"] = viewport_fields(projection, frames.background, camera.size, layers)
    drawing["stale"] = True

    meshes = [batch for batch in shapes(world, projection) if isinstance(batch, Triangles)]
    shown = {Material(t.image, t.smooth, t.repeats) for mesh in meshes if (t := mesh.texture)}
    samplers, canvas = Samplers(looks.tables.materials, RGB), player["canvas"]
    canvas["samplers"] = samplers.header()
    canvas["red_shift"], canvas["green_shift"], canvas["blue_shift"] = RGB
    for number, material in enumerate(samplers.materials):
        if material in shown:
            samplers.load(number, LONGEST_TEXTURE)
    tables.kept += [looks, samplers, canvas_scratch(tables.record["canvas"])]


def _write_followed(tables: PlayerTables, thing: Any) -> None:
    """What has no position of its own in a table does not move."""
    table, weights = thing._table, 1.0
    rows = thing._rows if isinstance(thing, Handles) else [thing._row]
    if isinstance(thing, Body):
        table, rows, weights = "particles", thing._part_rows("particles"), thing._members["mass"]
    elif isinstance(thing, Joint):
        table, rows = "particles", [thing._record["a"]]
    elif isinstance(thing, Follower):
        table, rows = "follower_parts", [part._row for part in thing.parts]
    if table == "liquids":  # the page takes the mean of whatever particles it has by then
        tables.add("followed", 1, target=tables.targets(table, [thing._row])[0])
    elif "position" in fields_of(ROW_TYPES[table]):
        targets, position = range(*tables.targets(table, rows)), field_of(table, "position")
        tables.add("followed", len(rows), position=position, target=targets, weight=weights)
