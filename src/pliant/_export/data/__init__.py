"""A run as numbers: arrays, tables and plots."""
