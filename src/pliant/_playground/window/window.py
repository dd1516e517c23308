"""The window: turns pygame's events into the editor's actions, and shows the editor."""

import gc
import warnings
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import pygame
from pygame import Event, Rect

from pliant._playground.editor import commands
from pliant._playground.editor.editor import Editor
from pliant._playground.editor.warmup import Warmup
from pliant._playground.window import layout, panels, theme
from pliant._playground.window.bars import Bars
from pliant._playground.window.choosers import OpenDialog, RecordingDialog, SaveDialog
from pliant._playground.window.dialog import Dialog
from pliant._playground.window.gallery import GalleryDialog
from pliant._playground.window.inspector import Inspector
from pliant._playground.window.keys import HelpDialog, key_of, name_of
from pliant._playground.window.stage import Stage, warm_painter
from pliant._playground.window.widgets import WidgetManager

SIZE = (1280, 820)
FPS = 60
STAGE_MARGIN = 14
DIALOGS: dict[str, Callable[[WidgetManager, Editor], Dialog]] = {
    "gallery": GalleryDialog,
    "open": OpenDialog,
    "save": SaveDialog,
    "recording": RecordingDialog,
    "help": HelpDialog,
}
_MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class Window:
    """It holds the widgets of the bars, or else those of a dialog over a picture of the bars."""

    def __init__(self, editor: Editor, size: tuple[int, int] | None = None) -> None:
        self.editor, self.stage, self._caption = editor, Stage(editor), ""
        across, down = pygame.display.get_desktop_sizes()[0]
        grown = layout.scale_for((across, down))
        size = size or (
            min(round(SIZE[0] * grown), across * 15 // 16),
            min(round(SIZE[1] * grown), down * 7 // 8),
        )
        pygame.display.set_caption("pliant")
        with warnings.catch_warnings(action="ignore"):  # a tiling desktop picks another size
            self._screen = pygame.display.set_mode(size, pygame.RESIZABLE)
        self.manager = WidgetManager(size, layout.scale_for(size))
        pygame.display.set_icon(self.manager.graphics.icon("blob", theme.ACCENT, 64))
        editor.warmup = Warmup(warm_painter)
        self.bars: Bars | None = None
        self.inspector: Inspector | None = None
        self.dialog: Dialog | None = None
        self._built_for: tuple[object, ...] = ()
        self._tab, self._was_roomy = "World", None
        self._arrange()

    def run(self) -> None:
        clock, last = pygame.time.Clock(), perf_counter()
        is_settled = False
        while self.editor.running:
            if not is_settled and (is_settled := self.editor.is_ready):
                gc.freeze()  # Numba's objects live on, and every scan of them would cost frames
            now = perf_counter()  # the clock's whole milliseconds would make motion uneven
            self.frame(now - last)
            last = now
            clock.tick(FPS)

    def frame(self, seconds: float) -> None:
        editor = self.editor
        with editor.times.timing("widgets"):
            for event in _thinned(pygame.event.get(), keep_moves=self.stage.is_dragging):
                self._handle(event)
                self._arrange()
            editor.tick(seconds)
            self._arrange()
            self._draw(seconds)
        with editor.times.timing("display"):
            self._name()
            pygame.display.flip()
        editor.times.end_frame()

    def _handle(self, event: Event) -> None:
        editor, manager, key = self.editor, self.manager, key_of(event)
        if event.type in _MOUSE_EVENTS:
            manager.pointer = event.pos
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP, pygame.WINDOWFOCUSLOST):
            self.stage.modifiers = getattr(event, "mod", 0)
        if event.type in (pygame.KEYUP, pygame.WINDOWFOCUSLOST):
            editor.session.release_scene_key(name_of(event) if event.type == pygame.KEYUP else None)
        if event.type == pygame.QUIT or key == "ctrl+q":
            editor.quit()
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.stage.let_go()
        elif event.type == pygame.DROPFILE:
            editor.dialog = ""
            editor.drop(Path(event.file), editor.pointer.point)
        elif self.dialog is not None:
            if key == "escape":
                self.dialog.close()
            manager.process_events(event)
            self.dialog.handle(event)
        elif manager.typing is not None and self._is_for_typing(event, key):
            manager.process_events(event)
        elif key:
            commands.press(editor, key)
        else:
            if event.type == pygame.WINDOWLEAVE or self.stage.is_dragging:
                manager.pointer = -1, -1
            if self.stage.is_dragging or not manager.process_events(event):
                self.stage.handle(event)

    def _is_for_typing(self, event: Event, key: str) -> bool:
        """Esc, or a click elsewhere, gives up on a number that is being typed."""
        entry = self.manager.typing
        assert entry is not None
        is_away = event.type == pygame.MOUSEBUTTONDOWN and not entry.rect.collidepoint(event.pos)
        if key == "escape" or is_away:
            entry.kill()
        return not is_away and event.type in (pygame.KEYDOWN, pygame.TEXTINPUT)

    def _arrange(self) -> None:
        """Make the widgets afresh, if what they were made for has changed."""
        editor, session = self.editor, self.editor.session
        self._screen = pygame.display.get_surface() or self._screen
        size = self._screen.get_size()
        if (is_roomy := size[0] >= layout.ROOMY) != self._was_roomy:
            editor.shows_inspector = self._was_roomy = is_roomy  # type: ignore[assignment]
        shown = session.document.scene, session.viewport, tuple(session.motor_keys)
        wanted = size, session, shown, editor.shows_inspector
        if (*wanted, editor.dialog) == self._built_for:
            return
        if (
            self.dialog is not None
            and self._built_for[0] == size
            and editor.dialog == self._built_for[-1]
        ):
            return  # the file changed behind it, which must not cost what has been typed
        self._built_for = *wanted, editor.dialog
        editor.thumbnails.rest()
        self._build_bars(size)
        if editor.dialog:
            self.stage.let_go()
            self.manager.pointer = -1, -1
            self._draw_editor(0)
            self._backdrop = self._screen.copy()
            self._backdrop.fill((96, 96, 104), special_flags=pygame.BLEND_RGB_MULT)
            self._clear(size)
            self.dialog = DIALOGS[editor.dialog](self.manager, editor)
            self.dialog.paint(self._backdrop)

    def _clear(self, size: tuple[int, int]) -> None:
        self._tab = self.inspector.tab if self.inspector else self._tab
        self.bars = self.inspector = self.dialog = None
        self.manager.clear(size)

    def _build_bars(self, size: tuple[int, int]) -> None:
        self._clear(size)
        if (scale := layout.scale_for(size)) != self.manager.graphics.scale:
            self.manager = WidgetManager(size, scale)
        if (plan := layout.lay_out(size, scale, self.editor.shows_inspector)) is None:
            self.stage.place(Rect((0, 0), size), 0)
            return
        self.bars = bars = Bars(self.manager, self.editor, plan)
        if plan.inspector.width:
            self.inspector = Inspector(self.manager, self.editor, plan.inspector, self._tab)
        self.stage.place(bars.stage, self.manager.px(STAGE_MARGIN))

    def _draw(self, seconds: float) -> None:
        editor, graphics = self.editor, self.manager.graphics
        if self.dialog is None:
            self._draw_editor(seconds)
            room = self.stage.rect
        else:
            self._screen.blit(self._backdrop, (0, 0))
            self.dialog.refresh()
            self._draw_widgets(seconds)
            room = self._screen.get_rect()
        if (fault := editor.session.document.fault) and self.dialog is None:
            words = f"{fault}\nThe scene goes on as it was until the file is mended."
            room = panels.message(self._screen, graphics, room, words, True)
        if editor.notice.text:
            panels.message(self._screen, graphics, room, editor.notice.text, editor.notice.is_error)

    def _draw_editor(self, seconds: float) -> None:
        self.stage.draw(self._screen, self.manager.graphics, seconds)
        if self.bars is not None:
            self.bars.paint(self._screen)
        if self.inspector is not None:
            self.inspector.refresh()
        self._draw_widgets(seconds)

    def _draw_widgets(self, seconds: float) -> None:
        self.manager.update(seconds)
        self.manager.draw_ui(self._screen)

    def _name(self) -> None:
        session = self.editor.session
        marks = "*" * session.document.is_unsaved + " (paused)" * session.paused
        if (caption := f"{session.document.scene.title}{marks} - pliant") != self._caption:
            self._caption = caption
            pygame.display.set_caption(caption.replace("\0", "").encode(errors="replace").decode())


def _thinned(events: list[Event], *, keep_moves: bool) -> list[Event]:
    """Of moves in a row with no button down, only the last matters. A mouse can send hundreds."""
    return [
        event
        for event, after in zip(events, [*events[1:], None], strict=False)
        if keep_moves
        or not (after and event.type == after.type == pygame.MOUSEMOTION and not any(event.buttons))
    ]
