"""A writer for each format of picture or animation."""
