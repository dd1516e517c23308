"""Drawing a world in your own program: `pliant.draw.pygame(surface, world)`, and its like."""

from pliant.draw._adapters.hosts import manim, matplotlib
from pliant.draw._adapters.meshes import Mesh, meshes
from pliant.draw._adapters.pixels import pixels
from pliant.draw._adapters.pygame import pygame
from pliant.draw._adapters.pyglet import pyglet
from pliant.draw._viewing.camera import Camera

__all__ = ["Camera", "Mesh", "manim", "matplotlib", "meshes", "pixels", "pygame", "pyglet"]
