"""What surrounds the compiled step: the timeline before it, and the way back if it fails."""
