"""All of a world's state, as growable flat arrays, and the calls that step it."""
