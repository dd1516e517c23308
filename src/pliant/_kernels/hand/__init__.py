"""Takes hold of things, and drags them."""
