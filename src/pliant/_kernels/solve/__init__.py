"""The stages of a step, one file for each."""
