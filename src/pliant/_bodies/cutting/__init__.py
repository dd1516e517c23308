"""What a knife does to a blob or a jelly, and how two blobs are joined."""
