"""The public ways to draw, one for each host."""
