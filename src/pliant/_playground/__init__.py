"""The window in which scenes are played with. Only `play` brings in pygame."""

import os

from pliant._errors import PliantError
from pliant._playground.session import Session

__all__ = ["NoWindowError", "play"]

INSTALL = 'pip install "pygame-ce>=2.5"'
_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")


class NoWindowError(PliantError):
    """There is no pygame, or no display."""


def play(source: str | os.PathLike[str] | None = None) -> None:
    """Open a scene file or a built-in scene, `blob` by default, until the window is closed."""
    session = Session("blob" if source is None else source)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "pliant")
    # The click that brings the window forward can grab something too.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    try:
        import pygame
    except ImportError:
        raise NoWindowError(f"the playground needs pygame-ce: {INSTALL}") from None
    from pliant._playground.window import Window

    try:
        try:
            pygame.display.init()
            # With no display, SDL falls back on a window that nobody can see.
            driver = pygame.display.get_driver()
            if driver in _UNSEEN_DRIVERS and os.environ.get("SDL_VIDEODRIVER") != driver:
                raise pygame.error("there is no display")
            window = Window(session)
        except pygame.error as error:
            advice = "`pliant render` writes a picture or a GIF without one"
            raise NoWindowError(f"cannot open a window: {error}; {advice}") from None
        window.run()
    finally:
        pygame.quit()
