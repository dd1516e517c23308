"""The stage: shows the scene, and takes the pointer's events to the editor."""

from functools import partial

import pygame
from pygame import Event, Rect, Surface

import pliant
from pliant._playground.editor.editor import Editor
from pliant._playground.editor.marks import TextMark
from pliant._playground.editor.viewport import Floats
from pliant._playground.window import panels, theme
from pliant._playground.window.graph import graph_card
from pliant._playground.window.graphics import Graphics
from pliant._playground.window.muscle_panel import MusclePanel
from pliant._playground.window.overlays import ROLES, OverlayPainter
from pliant.draw._adapters.pygame import paint_on

WHEEL_STEP = 1.15
GAUGE_INTERVAL = 0.1
"""Seconds between redrawings of the plot and the table."""
FLICKER = 0.3
"""Seconds. A shorter wait leaves the last picture up, and says nothing."""
COMPILE_THRESHOLD = 2.0
"""Seconds. A wait that is longer than this is a first compile."""
COMPILING = "Compiling for this machine", "This happens once. Later runs start at once."
LOADING = "Starting", "Loading the solver"
_PANNING_KEYS = pygame.KMOD_CTRL | pygame.KMOD_GUI | pygame.KMOD_LALT


def warm_painter() -> None:
    """Have the painter compiled. It is safe in any thread."""
    pliant.Blob(world := pliant.World(), (4, 4), 3)
    pliant.draw.pygame(Surface((8, 8), 0, 32), world)


class Stage:
    def __init__(self, editor: Editor) -> None:
        self._editor, self.rect, self.margin = editor, Rect(0, 0, 1, 1), 0
        self._mouse: tuple[int, int] | None = None
        self.modifiers = 0  # as of the event in hand; the keyboard itself may be further on
        self._panning = 0  # the button that does it
        self._gauges: list[Surface] = []
        self._gauged_for, self._gauge_age = None, 0.0
        self._has_shown, self.muscles = False, MusclePanel(editor)

    def place(self, rect: Rect, margin: int) -> None:
        self.rect = rect
        self._editor.session.viewport.resize((max(rect.width, 1), max(rect.height, 1)), margin)

    def in_world(self, pixel: tuple[int, int]) -> Floats:
        return self._editor.session.viewport.camera.to_world(self._local(pixel))

    def _local(self, pixel: tuple[int, int]) -> tuple[int, int]:
        return pixel[0] - self.rect.left, pixel[1] - self.rect.top

    @property
    def is_dragging(self) -> bool:
        return bool(self._panning) or self._editor.pointer.is_down or self.muscles.is_held

    def let_go(self) -> None:
        self._panning, self._editor.pointer.point = 0, None
        self.muscles.let_go()
        self._editor.pointer.cancel()

    def handle(self, event: Event) -> None:
        pointer, viewport = self._editor.pointer, self._editor.session.viewport
        is_free = hasattr(event, "pos") and not (pointer.is_down or self._panning)
        if is_free and self.muscles.handle(event, self._local(event.pos)):
            return
        if event.type == pygame.MOUSEBUTTONUP:
            self._panning *= event.button != self._panning
            if event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
                pointer.release(second=event.button == pygame.BUTTON_RIGHT)
        elif event.type == pygame.WINDOWLEAVE and not self.is_dragging:
            pointer.point = None
        elif not (self._editor.is_ready or self.is_dragging):
            return
        elif event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos):
            self._press(event)
        elif event.type == pygame.MOUSEMOTION:
            self._move(event)
        elif (
            event.type == pygame.MOUSEWHEEL and self._mouse and self.rect.collidepoint(self._mouse)
        ):
            turn = min(max(getattr(event, "precise_y", event.y), -10), 10)
            viewport.zoom(WHEEL_STEP**turn, self._local(self._mouse))

    def _press(self, event: Event) -> None:
        held, self._mouse = self.modifiers, event.pos
        is_left = event.button == pygame.BUTTON_LEFT
        if event.button == pygame.BUTTON_MIDDLE or (is_left and held & _PANNING_KEYS):
            self._panning = event.button
        elif is_left or event.button == pygame.BUTTON_RIGHT:
            adding = bool(held & pygame.KMOD_SHIFT)
            self._editor.pointer.press(self.in_world(event.pos), second=not is_left, adding=adding)

    def _move(self, event: Event) -> None:
        pointer, before, self._mouse = self._editor.pointer, self._mouse, event.pos
        # A release may have happened where the window could not see it.
        for second in (False, True):
            if not event.buttons[2 * second]:
                pointer.release(second=second)
        if self._panning and not event.buttons[self._panning - 1]:
            self._panning = 0
        if before in (None, event.pos):  # a window that opens under a still mouse is told of it
            return
        if self._panning and before:
            self._editor.session.viewport.pan((event.pos[0] - before[0], event.pos[1] - before[1]))
        elif pointer.is_down or (self.rect.collidepoint(event.pos) and not any(event.buttons)):
            pointer.move(self.in_world(event.pos))
        else:
            pointer.point = None

    def draw(self, screen: Surface, graphics: Graphics, seconds: float) -> None:
        editor = self._editor
        if editor.warmup is not None and not editor.is_ready:
            waited = editor.warmup.waited
            if waited > FLICKER or not self._has_shown:
                screen.fill(theme.GROUND, self.rect)
                words = COMPILING if waited > COMPILE_THRESHOLD else LOADING
                panels.waiting(screen, graphics, self.rect, *words, waited)
        elif self.rect.width and self.rect.height:
            self._has_shown = True
            self._draw_scene(surface := screen.subsurface(self.rect), graphics)
            with editor.times.timing("overlays"):
                self._draw_gauges(surface, graphics, seconds)
                self._draw_badges(surface, graphics)

    def _draw_scene(self, surface: Surface, graphics: Graphics) -> None:
        editor, session = self._editor, self._editor.session
        world, camera = session.world, session.viewport.camera
        with editor.times.timing("drawing"):
            background = session.document.scene.background or theme.STAGE
            pliant.draw.pygame(surface, world, camera=camera, background=background)
        with editor.times.timing("overlays"):
            painter = OverlayPainter(camera, graphics.scale)
            names = ("mesh", "tension", "velocity", "contacts")
            layers = [getattr(painter, name)(world) for name in names if name in editor.overlays]
            layers += [painter.grid(session.viewport.grid)] if editor.pointer.snaps else []
            layers.append(painter.marks(marks := editor.marks()))
            if batches := [batch for layer in layers for batch in layer]:
                paint_on(surface, batches)
            for mark in (mark for mark in marks if isinstance(mark, TextMark)):
                x, y = camera.to_screen(mark.center).clip(-1e4, 1e4)
                panels.caption(
                    surface, graphics, (int(x), int(y)), mark.words, ROLES[mark.role][:3]
                )

    def _draw_gauges(self, surface: Surface, graphics: Graphics, seconds: float) -> None:
        editor = self._editor
        makers = {
            "energy": partial(panels.energy_plot, graphics, editor.energies),
            "frame time": partial(panels.frame_times, graphics, editor.times),
            "graph": partial(graph_card, graphics, editor.instruments),
        }
        wanted = editor.overlays | ({"graph"} if editor.instruments.graph else set())
        shown = [name for name in makers if name in wanted]
        self._gauge_age += seconds
        if self._gauge_age >= GAUGE_INTERVAL or self._gauged_for != (shown, graphics):
            self._gauges = [makers[name]() for name in shown]
            self._gauged_for, self._gauge_age = (shown, graphics), 0.0  # type: ignore[assignment]
        gap = graphics.px(10)
        right, top = surface.get_width() - gap, gap
        for gauge in self._gauges:
            if top > gap and top + gauge.get_height() > surface.get_height():
                right, top = right - gauge.get_width() - gap, gap
            top = surface.blit(gauge, gauge.get_rect(topright=(right, top))).bottom + gap
        self.muscles.draw(surface, graphics)

    def _draw_badges(self, surface: Surface, graphics: Graphics) -> None:
        editor, left = self._editor, 0
        badges = [("pause", "Paused")] * editor.session.paused
        if editor.recording and editor.recording.is_rolling:
            badges.append(("record", f"Recording {editor.recording.seconds:.0f} s"))
        for icon, words in badges:
            left = panels.badge(
                surface, graphics, (left + graphics.px(10), graphics.px(10)), icon, words
            )
