"""Shapes for the things that steer themselves, and for what they wear."""
