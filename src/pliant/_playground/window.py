"""The window: turns pygame's events into a session's actions, and shows the session."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from time import perf_counter

import numpy as np
import pygame

from pliant import draw
from pliant._bodies.blob import Blob
from pliant._errors import PliantError
from pliant._kernels.loader import entry
from pliant._playground.chrome import Chrome
from pliant._playground.session import Session
from pliant._world.world import World
from pliant.draw._camera import Camera
from pliant.draw._palette import BACKGROUND
from pliant.draw._pygame import draw_on, paint_on
from pliant.draw._shapes import Batch, Paint, Plane, lines

SIZE = (960, 844)
FPS = 60
REACH = 14
"""Pixels from the pointer within which anything can be grabbed."""
PATIENCE = 2.0
"""Seconds. A start that takes longer than this is a first compile."""
COMPILING = "Compiling for this machine", "This happens once. Later runs start at once."


class Window:
    def __init__(self, session: Session) -> None:
        self.session, self._chrome, self._caption = session, Chrome(), ""
        desktop = pygame.display.get_desktop_sizes()[0]
        size = [min(side, most * 7 // 8) for side, most in zip(SIZE, desktop, strict=True)]
        pygame.display.set_caption("pliant")
        self._screen = pygame.display.set_mode(size, pygame.RESIZABLE)
        self._stage = self._screen.get_rect()
        self._mouse: tuple[int, int] | None = None

    def run(self) -> None:
        self._warm_up()
        if self.session.running:
            pygame.display.set_icon(_icon())
        clock, last = pygame.time.Clock(), perf_counter()
        while self.session.running:
            now = perf_counter()  # the clock's whole milliseconds would make motion uneven
            self.frame(now - last)
            last = now
            clock.tick(FPS)

    def frame(self, seconds: float) -> None:
        session = self.session
        for event in pygame.event.get():
            self._handle(event)
        session.tick(seconds)
        self._lay_out()
        if self._stage.width and self._stage.height:
            stage = self._screen.subsurface(self._stage)
            draw_on(stage, session.world, self._camera(), session.scene.background or BACKGROUND)
            if session.knife is not None:
                paint_on(stage, _blade(self._camera().project(np.array(session.knife))))
        if session.notice or session.paused:
            self._chrome.banner(self._screen, self._stage, session.notice or "Paused")
        caption = f"{session.scene.title}{' (paused)' * session.paused} - pliant"
        if caption != self._caption:
            self._caption = caption
            pygame.display.set_caption(caption.replace("\0", ""))
        pygame.display.flip()

    def _warm_up(self) -> None:
        """Load the kernels in a thread, so that the window can answer meanwhile."""
        with ThreadPoolExecutor(1) as worker:
            loading = worker.submit(_load_kernels, self.session.scene.build())
            start = perf_counter()
            while self.session.running and wait([loading], 1 / 30).not_done:
                for event in pygame.event.get():
                    if event.type == pygame.QUIT or _key(event) == "escape":
                        self.session.quit()
                waited = perf_counter() - start
                heading, detail = COMPILING if waited > PATIENCE else ("Starting", "")
                self._lay_out()
                self._chrome.waiting(self._screen, self._stage, heading, detail, waited)
                pygame.display.flip()
            if not self.session.running:
                pygame.display.quit()  # the compiler cannot be stopped, but the window can go
            loading.result()

    def _lay_out(self) -> None:
        self._screen = pygame.display.get_surface() or self._screen
        self._stage = self._chrome.frame(self._screen, self.session)

    def _camera(self) -> Camera:
        size = max(self._stage.width, 1), max(self._stage.height, 1)
        return Camera.showing(self.session.view, size, self.session.y_up)

    def _in_world(self, pixel: tuple[int, int]) -> tuple[float, float]:
        return self._camera().unproject((pixel[0] - self._stage.left, pixel[1] - self._stage.top))

    def _handle(self, event: pygame.event.Event) -> None:
        session = self.session
        if event.type == pygame.QUIT:
            session.quit()
        elif key := _key(event):
            session.press(key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if self._stage.collidepoint(event.pos):
                session.take_hold(self._in_world(event.pos), REACH / self._camera().scale)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            session.let_go()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            session.draw_knife(self._in_world(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_RIGHT:
            session.cut()
        elif event.type == pygame.MOUSEMOTION:
            if not event.buttons[2]:
                session.cut()
            if not event.buttons[0]:  # the release happened where the window could not see it
                session.let_go()
            # A window that opens under a still mouse is told of one motion.
            if self._mouse not in (None, event.pos) or session.grab or session.knife:
                session.point_at(self._in_world(event.pos))
            self._mouse = event.pos
        elif event.type == pygame.WINDOWFOCUSLOST:
            session.let_go()
            session.knife = None


def _blade(ends: Plane) -> list[Batch]:
    line = ends[0] + (ends[1] - ends[0]) * np.array([[0, 0.8, 1]])
    return [lines(line, (0.4, 2.2, 0.6), Paint((255, 255, 255, 255), (255, 80, 90, 150), 1.5))]


def _key(event: pygame.event.Event) -> str:
    """The name of the key pressed, if any. A sign goes by what it types, on any keyboard."""
    if event.type != pygame.KEYDOWN or event.mod & (pygame.KMOD_LALT | pygame.KMOD_GUI):
        return ""
    typed = getattr(event, "unicode", "")
    if len(typed) == 1 and "!" <= typed <= "~":
        return str(typed.lower())
    name = pygame.key.name(event.key)
    if name == "tab" and event.mod & pygame.KMOD_SHIFT:
        return "shift+tab"
    return "return" if name == "enter" else name


def _load_kernels(world: World) -> None:
    with suppress(PliantError):  # the session will meet it again, and show it
        world.step()
    entry("paint")


def _icon() -> pygame.Surface:
    icon, world = pygame.Surface((64, 64), pygame.SRCALPHA, 32), World()
    Blob(world, (32, 32), 29)
    draw.pygame(icon, world)
    return icon
