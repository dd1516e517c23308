"""Finding what touches what, keeping it apart, and putting it to sleep."""
