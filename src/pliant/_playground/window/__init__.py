"""The window over the editor, in pygame-ce and pygame_gui."""
