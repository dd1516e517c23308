"""The editor, apart from any window. It uses only pliant's public API."""
