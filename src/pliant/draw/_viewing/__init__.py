"""Chooses what is in the picture."""
