"""Pictures, animations and data, written to files."""

from pliant._export.notebook import animation
from pliant._export.pictures import render

__all__ = ["animation", "render"]
