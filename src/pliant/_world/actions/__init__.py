"""Changes that look at the world first: the knife, the hand, grains and levels."""
