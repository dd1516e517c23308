"""Fast 2D soft bodies and procedural motion: ropes, springs, cloth, blobs and creatures."""

from pliant import draw
from pliant._bodies.blob import Blob
from pliant._bodies.cloth import Cloth
from pliant._bodies.rope import Rope
from pliant._creatures.follower import Follower, Part
from pliant._errors import PliantError
from pliant._export import render
from pliant._scene import load
from pliant._world.body import Body
from pliant._world.constraints import Area, Bend, Bends, Shape
from pliant._world.events import Event
from pliant._world.forces import Attractor, Force, Wind
from pliant._world.grab import Grab
from pliant._world.links import Link, Links
from pliant._world.particles import Particle, Particles
from pliant._world.world import World

__all__ = [
    "Area",
    "Attractor",
    "Bend",
    "Bends",
    "Blob",
    "Body",
    "Cloth",
    "Event",
    "Follower",
    "Force",
    "Grab",
    "Link",
    "Links",
    "Part",
    "Particle",
    "Particles",
    "PliantError",
    "Rope",
    "Shape",
    "Wind",
    "World",
    "draw",
    "load",
    "render",
]
