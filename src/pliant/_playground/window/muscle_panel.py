"""One panel with the phases of all the muscles, on the wave that drives them."""

from math import tau

import numpy as np
import pygame
from pygame import Event, Rect, Surface

from pliant import Link
from pliant._playground.editor.editor import Editor
from pliant._playground.editor.instruments import muscles_of, set_phase
from pliant._playground.window import theme
from pliant._playground.window.graphics import Graphics
from pliant._playground.window.panels import gauge

WAVE, ROW, ROWS = 64, 16, 200
"""Heights: of the wave, of a muscle's row, and of all the rows at most."""


class MusclePanel:
    """Each muscle has a row, along which its knob is dragged, and a dot that rides the wave."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._card = editor, Rect(0, 0, 0, 0)
        self.rows: dict[Link, Rect] = {}  # on the stage
        self._held: tuple[Link, Rect, object] | None = None
        self._found: tuple[object, list[Link]] = None, []

    @property
    def is_held(self) -> bool:
        return self._held is not None

    def let_go(self) -> None:
        self._held = None

    def handle(self, event: Event, pixel: tuple[int, int]) -> bool:
        """Whether it has taken the event."""
        is_press = event.type == pygame.MOUSEBUTTONDOWN and self._card.collidepoint(pixel)
        for muscle, row in self.rows.items() if is_press and event.button == 1 else ():
            if row.top <= pixel[1] < row.bottom:
                self._held = muscle, row, object()
        if self._held is None:
            return bool(is_press)
        (muscle, row, gesture), session = self._held, self._editor.session
        if event.type == pygame.MOUSEBUTTONUP or not getattr(event, "buttons", (1,))[0]:
            self.let_go()
        else:
            with session.notice.reporting():
                set_phase(session, muscle, (pixel[0] - row.left) / row.width, gesture)
        return True

    def _muscles(self) -> list[Link]:
        session = self._editor.session
        if self._found[0] != (edition := (session, session.changes)):
            self._found = edition, muscles_of(session.world)
        return [muscle for muscle in self._found[1] if not muscle.removed]

    def draw(self, stage: Surface, graphics: Graphics) -> None:
        self.rows, self._card = {}, Rect(0, 0, 0, 0)
        if "muscles" not in self._editor.overlays:
            return
        session, muscles, px = self._editor.session, self._muscles(), graphics.px
        pitch = min(px(ROW), px(ROWS) // max(len(muscles), 1))
        figure = "phase, -180° to 180°" if muscles else "there are none"
        card, room = gauge(graphics, "Muscles", figure, px(WAVE + 8) + pitch * len(muscles))
        self._card = card.get_rect(topleft=(px(10), px(46)))
        wave = room.move_to(height=px(WAVE))
        card.fill(theme.GROUND, wave)

        def on_wave(share: float, frequency: float) -> tuple[float, float]:
            height = np.sin(tau * (frequency * session.world.time + share - 0.5))
            return wave.left + share * wave.width, wave.centery - 0.38 * wave.height * float(height)

        beat = muscles[0].frequency if muscles else 0
        pygame.draw.aalines(card, theme.MUTED, False, [on_wave(k / 48, beat) for k in range(49)])
        for number, muscle in enumerate(muscles):
            row = Rect(room.left, wave.bottom + px(8) + number * pitch, room.width, pitch)
            self.rows[muscle] = row.move(self._card.topleft)
            dot = on_wave((muscle.phase / tau + 0.5) % 1, muscle.frequency)
            color = theme.ACCENT if muscle in session.selection else theme.HARM
            card.fill(theme.RULE, (row.left, row.centery, row.width, 1))
            pygame.draw.aaline(card, theme.FAINT, dot, (dot[0], row.centery))
            for center in (dot, (dot[0], row.centery)):
                pygame.draw.aacircle(card, color, center, min(px(5), pitch // 2 + 1))
        stage.blit(card, self._card)
