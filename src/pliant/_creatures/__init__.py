"""Things that steer themselves."""
