"""Fast 2D soft bodies and procedural motion: ropes, springs, cloth, blobs and creatures."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING
from typing import Any as _Any

from pliant import _hooks  # noqa: F401
from pliant._bodies.blob import Blob
from pliant._bodies.cloth import Cloth
from pliant._bodies.liquid import Liquid
from pliant._bodies.liquid_sources import Drain, Emitter
from pliant._bodies.materials import NAMES as MATERIALS
from pliant._bodies.rigid import Rigid
from pliant._bodies.rope import Rope
from pliant._creatures.follower import Follower, Part
from pliant._creatures.reach import reach
from pliant._errors import PliantError
from pliant._world.actions.grab import Grab
from pliant._world.api.state import Snapshot
from pliant._world.handles.handle import Handle
from pliant._world.objects.body import Body
from pliant._world.objects.bones import Bone
from pliant._world.objects.constraints import Area, Bend, Bends, Shape, Triangles
from pliant._world.objects.forces import Attractor, Force, Wind
from pliant._world.objects.joints import Hinge, Joint, Slider, Weld, WheelJoint
from pliant._world.objects.links import Link, Links
from pliant._world.objects.obstacles import Obstacle
from pliant._world.objects.particles import Particle, Particles
from pliant._world.objects.scenery import Scenery
from pliant._world.queries.contacts import Contacts
from pliant._world.queries.events import Event
from pliant._world.queries.spatial import Hit, Hits
from pliant._world.stepping.timeline import Cue, Motion
from pliant._world.style import Style
from pliant._world.world import World

if TYPE_CHECKING:
    from pliant import draw
    from pliant._assets.shapes import SvgShape, read_svg
    from pliant._bodies.jelly import Jelly
    from pliant._creatures.creature import Creature
    from pliant._creatures.leg import Leg
    from pliant._creatures.streamer import Streamer
    from pliant._creatures.walker import Walker
    from pliant._export import Recorder, animation, player, render, run
    from pliant._scene import Scene, gallery_names, load, open_scene

__all__ = [
    "MATERIALS",
    "Area",
    "Attractor",
    "Bend",
    "Bends",
    "Blob",
    "Body",
    "Bone",
    "Cloth",
    "Contacts",
    "Creature",
    "Cue",
    "Drain",
    "Emitter",
    "Event",
    "Follower",
    "Force",
    "Grab",
    "Handle",
    "Hinge",
    "Hit",
    "Hits",
    "Jelly",
    "Joint",
    "Leg",
    "Link",
    "Links",
    "Liquid",
    "Motion",
    "Obstacle",
    "Part",
    "Particle",
    "Particles",
    "PliantError",
    "Recorder",
    "Rigid",
    "Rope",
    "Scene",
    "Scenery",
    "Shape",
    "Slider",
    "Snapshot",
    "Streamer",
    "Style",
    "SvgShape",
    "Triangles",
    "Walker",
    "Weld",
    "WheelJoint",
    "Wind",
    "World",
    "animation",
    "draw",
    "gallery_names",
    "load",
    "open_scene",
    "player",
    "reach",
    "read_svg",
    "render",
    "run",
]

del TYPE_CHECKING

_LATE = {
    "Creature": "pliant._creatures.creature",
    "Jelly": "pliant._bodies.jelly",
    "Leg": "pliant._creatures.leg",
    "Streamer": "pliant._creatures.streamer",
    "Walker": "pliant._creatures.walker",
    **dict.fromkeys(("SvgShape", "read_svg"), "pliant._assets.shapes"),
    **dict.fromkeys(("Recorder", "animation", "player", "render", "run"), "pliant._export"),
    **dict.fromkeys(("Scene", "gallery_names", "load", "open_scene"), "pliant._scene"),
}


def __getattr__(name: str) -> _Any:
    """These are most of the time that an import would take, and a game may never need them."""
    if name == "draw":
        return _import_module("pliant.draw")
    if name in _LATE:
        return getattr(_import_module(_LATE[name]), name)
    raise AttributeError(f"module 'pliant' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
