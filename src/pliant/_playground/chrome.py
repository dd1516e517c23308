"""The window's furniture: the title above the stage, the keys below it, and messages over it."""

import pygame
from pygame import Rect, Surface

from pliant._playground.session import Session

RGB = tuple[int, int, int]

BAR = (14, 16, 27)
RULE = (38, 44, 66)
CAP = (44, 51, 77)
TEXT = (232, 236, 247)
MUTED = (143, 153, 180)
ACCENT = (255, 190, 72)

FAMILIES = "inter,segoeui,helveticaneue,notosans,ubuntu,cantarell,dejavusans,arial"
MARGIN, HEADER, ROW = 16, 46, 30
KEY_NAMES = {"escape": "Esc", "return": "Enter"}


class Chrome:
    def __init__(self) -> None:
        pygame.font.init()
        self._title = pygame.font.SysFont(FAMILIES, 18, bold=True)
        self._body = pygame.font.SysFont(FAMILIES, 13)
        self._cap = pygame.font.SysFont(FAMILIES, 11, bold=True)
        self._made_for: object = None

    def frame(self, screen: Surface, session: Session) -> Rect:
        """Draw the bars, and return the room that they leave for the stage."""
        width, height = screen.get_size()
        if self._made_for != (width, session.scene):
            self._made_for = width, session.scene
            self._bars = self._header(width, session), self._footer(width, session)
        header, footer = self._bars
        if height < 2 * (HEADER + footer.get_height()):  # the scene matters more
            return screen.get_rect()
        screen.blit(header, (0, 0))
        screen.blit(footer, (0, height - footer.get_height()))
        return Rect(0, HEADER, width, height - HEADER - footer.get_height())

    def banner(self, screen: Surface, stage: Rect, message: str) -> None:
        """A message at the top of the stage."""
        lines = [_text(self._body, line, TEXT) for line in self._wrap(message, stage.width - 80)]
        pitch = self._body.get_linesize()
        box = Rect(0, 0, max(line.get_width() for line in lines) + 28, len(lines) * pitch + 14)
        box.midtop = stage.centerx, stage.top + 14
        pygame.draw.rect(screen, CAP, box, border_radius=8)
        for row, line in enumerate(lines):
            screen.blit(line, (box.left + 14, box.top + 7 + row * pitch))

    def waiting(self, screen: Surface, stage: Rect, heading: str, detail: str, time: float) -> None:
        """Fill the stage with a message, over a bar that sweeps to and fro."""
        screen.fill(BAR, stage)
        lines = [_text(self._title, heading, TEXT)]
        lines += [_text(self._body, line, MUTED) for line in self._wrap(detail, stage.width - 40)]
        top = stage.centery - 40
        for line in lines:
            screen.blit(line, line.get_rect(midtop=(stage.centerx, top)))
            top += line.get_height() + 8
        track = Rect(stage.centerx - 110, top + 12, 220, 4)
        pygame.draw.rect(screen, RULE, track, border_radius=2)
        runner = Rect(track.left + round(160 * abs(time % 2 - 1)), track.top, 60, 4)
        pygame.draw.rect(screen, ACCENT, runner, border_radius=2)

    def _footer(self, width: int, session: Session) -> Surface:
        own, general = session.legend()
        rows = self._flow([self._chip(*pair, ACCENT, TEXT) for pair in own], width)
        rows += self._flow([self._chip(*pair, TEXT, MUTED) for pair in general], width)
        footer = _bar(width, len(rows) * ROW + 12, rule_at=0)
        for row, chips in enumerate(rows):
            for left, chip in chips:
                footer.blit(chip, chip.get_rect(midleft=(left, 7 + row * ROW + ROW // 2)))
        return footer

    def _header(self, width: int, session: Session) -> Surface:
        title, description = session.scene.title, session.scene.description
        count = f"{session.place + 1} / {session.scene_count}"
        header, baseline = _bar(width, HEADER, rule_at=HEADER - 1), HEADER // 2 + 6
        right = width - MARGIN - self._body.size(count)[0]
        header.blit(_text(self._body, count, MUTED), (right, baseline - self._body.get_ascent()))
        left = MARGIN
        for font, words, color in ((self._title, title, TEXT), (self._body, description, MUTED)):
            line = _text(font, _shortened(font, words, right - MARGIN - left), color)
            header.blit(line, (left, baseline - font.get_ascent()))
            left += line.get_width() + MARGIN
        return header

    def _chip(self, key: str, label: str, cap_color: RGB, color: RGB) -> Surface:
        name = _text(self._cap, KEY_NAMES.get(key, key.title()), cap_color)
        words = _text(self._body, _shortened(self._body, label, 260), color)
        cap = Rect(0, 0, max(name.get_width() + 14, 22), 22)
        chip = Surface((cap.width + 7 + words.get_width(), cap.height))
        chip.fill(BAR)
        pygame.draw.rect(chip, CAP, cap, border_radius=5)
        chip.blit(name, name.get_rect(center=cap.center))
        chip.blit(words, words.get_rect(midleft=(cap.right + 7, cap.centery)))
        return chip

    @staticmethod
    def _flow(chips: list[Surface], width: int) -> list[list[tuple[int, Surface]]]:
        rows: list[list[tuple[int, Surface]]] = []
        left = width
        for chip in chips:
            if left + chip.get_width() > width - MARGIN:
                rows.append([])
                left = MARGIN
            rows[-1].append((left, chip))
            left += chip.get_width() + 20
        return rows

    def _wrap(self, message: str, width: int) -> list[str]:
        lines = [""]
        for word in _plain(message).split():
            if lines[-1] and self._body.size(f"{lines[-1]} {word}")[0] > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
        return lines


def _bar(width: int, height: int, rule_at: int) -> Surface:
    bar = Surface((width, height))
    bar.fill(BAR)
    bar.fill(RULE, (0, rule_at, width, 1))
    return bar


def _text(font: pygame.font.Font, words: str, color: RGB) -> Surface:
    return font.render(words or " ", True, color)


def _plain(words: str) -> str:
    """On one line, and without the control characters that a font refuses."""
    return " ".join("".join(c if c.isprintable() else " " for c in words[:600]).split())


def _shortened(font: pygame.font.Font, words: str, width: int) -> str:
    words = _plain(words)
    if font.size(words)[0] <= width:
        return words
    while words and font.size(words + "…")[0] > width:
        words = words[:-1]
    return words and words.rstrip() + "…"
