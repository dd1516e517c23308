"""What can be asked of a world. Nothing here changes it."""
