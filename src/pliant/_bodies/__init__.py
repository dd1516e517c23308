"""Ready-made bodies, built from the same public calls that a user has."""
