"""Drawing a world in your own program: `pliant.draw.pygame(surface, world)`, and its like."""

from pliant.draw._hosts import manim, matplotlib
from pliant.draw._meshes import Mesh, meshes
from pliant.draw._pygame import pygame
from pliant.draw._pyglet import pyglet
from pliant.draw._tracking import Camera

__all__ = ["Camera", "Mesh", "manim", "matplotlib", "meshes", "pygame", "pyglet"]
