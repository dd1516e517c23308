"""The window in which scenes are played with and built. Only `play` brings in pygame."""

import os
import sys

from pliant import PliantError

__all__ = ["NoWindowError", "play"]

INSTALL = 'pip install "pygame-ce>=2.5.3" "pygame_gui>=0.6.14,<0.7"'
_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")


class NoWindowError(PliantError):
    """There is no pygame, or no display."""


def play(source: str | os.PathLike[str] | None = None) -> None:
    """Open a scene file or a built-in scene, `blob` by default, until the window is closed."""
    from pliant._playground.editor.editor import Editor

    editor = Editor("blob" if source is None else source)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "pliant")
    # The click that brings the window forward can grab something too.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    try:
        import pygame
        import pygame_gui  # noqa: F401  (it does not import with classic pygame)
    except ImportError:
        raise NoWindowError(f"the playground needs pygame-ce and pygame_gui: {INSTALL}") from None
    from pliant._playground.window.window import Window

    try:
        try:
            pygame.display.init()
            # With no display, SDL falls back on a window that nobody can see.
            driver = pygame.display.get_driver()
            if driver in _UNSEEN_DRIVERS and os.environ.get("SDL_VIDEODRIVER") != driver:
                raise pygame.error("there is no display")
            if driver == "x11":  # or SDL goes through OpenGL, which is very slow with no GPU
                os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
            window = Window(editor)
        except pygame.error as error:
            advice = "`pliant render` writes a picture or a GIF without one"
            raise NoWindowError(f"cannot open a window: {error}; {advice}") from None
        window.run()
    finally:
        pygame.display.quit()  # at once, though a compile or a recording may have to finish
        for news in editor.close():
            print(f"pliant: {news}", file=sys.stderr)
        pygame.quit()
