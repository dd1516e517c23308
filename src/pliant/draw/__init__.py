"""Drawing a world in your own program: `pliant.draw.pygame(surface, world)`."""

from pliant.draw._pygame import pygame

__all__ = ["pygame"]
