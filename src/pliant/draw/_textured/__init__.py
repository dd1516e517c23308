"""Textured triangles, for whatever wears a picture."""
