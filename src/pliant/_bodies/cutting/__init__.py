"""What a knife does to a blob or a jelly."""
