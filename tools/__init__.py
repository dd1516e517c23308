"""What builds the manual, and what lists the public names. None of it is installed."""
