"""Fills a polygon with well-shaped triangles of an even size."""

from pliant._bodies.meshing.build import Mesh, fill, mesh

__all__ = ["Mesh", "fill", "mesh"]
