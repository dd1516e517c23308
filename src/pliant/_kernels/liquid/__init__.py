"""Liquids, by position-based fluids (Macklin and Müller), in single precision."""
