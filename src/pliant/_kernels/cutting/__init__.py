"""Cuts the mesh of a jelly along a knife, and gives the rows of its pieces."""
