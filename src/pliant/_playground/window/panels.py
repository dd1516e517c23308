"""What floats over the stage: messages, badges, the energy plot and the frame's time."""

import numpy as np
import pygame
from pygame import Rect, Surface

from pliant._playground.editor.gauges import ENERGY_SPAN, EnergyLog, FrameTimes
from pliant._playground.window import theme
from pliant._playground.window.graphics import Graphics

WIDTH, PADDING, LINE = 236, 12, 17
FRAME = 1 / 60
ENERGIES = {"Motion": theme.TEAL, "Height": theme.SKY, "Elastic": theme.HARM, "Total": theme.TEXT}
OWN_STAGES = ("editor", "recording", "drawing", "overlays", "widgets", "display")


def _card(graphics: Graphics, size: tuple[int, int], edge: theme.RGB = theme.RULE) -> Surface:
    return graphics.plate(size, theme.PANEL, 8, edge)


def message(screen: Surface, graphics: Graphics, room: Rect, words: str, is_error: bool) -> Rect:
    """At the top of the room, of which it returns the rest."""
    width = min(room.width - graphics.px(56), graphics.px(640))
    block = graphics.wrapped(words, "body", theme.TEXT, width)
    box = block.get_rect().inflate(graphics.px(28), graphics.px(16))
    box.midtop = room.centerx, room.top + graphics.px(12)
    screen.blit(_card(graphics, box.size, theme.HARM if is_error else theme.FAINT), box)
    screen.blit(block, block.get_rect(center=box.center))
    return Rect(room.left, box.bottom, room.width, max(room.bottom - box.bottom, 0))


def badge(
    screen: Surface, graphics: Graphics, corner: tuple[int, int], icon: str, words: str
) -> int:
    """Returns the right of it."""
    color = theme.HARM if icon == "record" else theme.ACCENT
    content = graphics.row(graphics.icon(icon, color, 16), graphics.text(words, "small"), gap=5)
    box = Rect(corner, (content.get_width() + graphics.px(18), graphics.px(26)))
    screen.blit(_card(graphics, box.size), box)
    screen.blit(content, content.get_rect(center=box.center))
    return box.right


def caption(
    screen: Surface, graphics: Graphics, point: tuple[int, int], words: str, color: theme.RGB
) -> None:
    """Just above and to the right of a point."""
    text = graphics.text(words, "small", color)
    box = text.get_rect().inflate(graphics.px(10), graphics.px(4))
    box.bottomleft = point[0] + graphics.px(6), point[1] - graphics.px(4)
    screen.blit(_card(graphics, box.size), box)
    screen.blit(text, text.get_rect(center=box.center))


def waiting(
    screen: Surface, graphics: Graphics, room: Rect, heading: str, detail: str, time: float
) -> None:
    """A message over a bar that sweeps to and fro."""
    box = Rect(0, 0, min(graphics.px(380), room.width), graphics.px(124)).move_to(
        center=room.center
    )
    screen.blit(_card(graphics, box.size), box)
    for words, style, color, top in (
        (heading, "title", theme.TEXT, 24),
        (detail, "body", theme.MUTED, 52),
    ):
        line = graphics.text(words, style, color, box.width - graphics.px(16))
        screen.blit(line, line.get_rect(midtop=(box.centerx, box.top + graphics.px(top))))
    track = Rect(0, 0, box.width * 3 // 5, graphics.px(4)).move_to(
        midtop=(box.centerx, box.top + graphics.px(92))
    )
    runner = track.move_to(width=track.width // 4).move(0.75 * track.width * abs(time % 2 - 1), 0)
    for color, part in ((theme.HOVER, track), (theme.ACCENT, runner)):
        pygame.draw.rect(screen, color, part, border_radius=2)


def gauge(
    graphics: Graphics, title: str, figure: str, height: int, width: int = WIDTH
) -> tuple[Surface, Rect]:
    """A card with a heading, and the room below that."""
    card = _card(graphics, (graphics.px(width), height + graphics.px(2 * PADDING + 22))).copy()
    inner = card.get_rect().inflate(
        -2 * graphics.px(PADDING), -2 * graphics.px(PADDING) + graphics.px(6)
    )
    card.blit(graphics.text(title, "strong"), inner)
    words = graphics.text(figure, "body", theme.MUTED)
    card.blit(words, words.get_rect(topright=inner.topright))
    return card, Rect(inner.left, inner.top + graphics.px(25), inner.width, height)


def energy_plot(graphics: Graphics, log: EnergyLog) -> Surface:
    """Height counts from its least in the plot, since its zero is arbitrary."""
    times, *parts = np.nan_to_num(np.array(log.rows or [(0, 0, 0, 0)], float), posinf=0).T
    parts[1] = parts[1] - parts[1].min()
    curves = [*parts, np.sum(parts, axis=0)]
    card, room = gauge(graphics, "Energy", f"{curves[-1][-1]:.3g}", graphics.px(104))
    plot = room.move_to(height=room.height - graphics.px(22))
    card.fill(theme.GROUND, plot)
    plot, left = plot.inflate(-4, -6), room.left
    across = plot.right + (times - times[-1]) / ENERGY_SPAN * plot.width
    for (name, color), curve in zip(ENERGIES.items(), curves, strict=True):
        up = plot.bottom - curve / (curves[-1].max() or 1) * plot.height
        if len(times) > 1:
            pygame.draw.aalines(card, color, False, np.column_stack([across, up]).tolist())
        words = graphics.text(name, "small", color)
        card.blit(words, words.get_rect(bottomleft=(left, room.bottom)))
        left += words.get_width() + graphics.px(14)
    return card


def frame_times(graphics: Graphics, times: FrameTimes) -> Surface:
    """The solver's stages are amber, and the editor's own are blue."""
    order = sorted(times.means, key=lambda s: OWN_STAGES.index(s) if s in OWN_STAGES else -1)
    stages = {stage: times.means[stage] for stage in order if times.means[stage] > 5e-6}
    total, pitch = sum(stages.values()), graphics.px(LINE)
    card, room = gauge(
        graphics, "Frame", f"{1e3 * total:.1f} of {1e3 * FRAME:.1f} ms", pitch * len(stages)
    )
    for number, (stage, seconds) in enumerate(stages.items()):
        row = Rect(room.left, room.top + number * pitch, room.width, pitch)
        name, figure = (
            graphics.text(w, "small", theme.MUTED) for w in (stage, f"{1e3 * seconds:.2f}")
        )
        card.blit(name, name.get_rect(midleft=row.midleft))
        card.blit(figure, figure.get_rect(midright=row.midright))
        length = max(round(graphics.px(96) * seconds / max(stages.values())), 1)
        bar = Rect(0, 0, length, graphics.px(6)).move_to(
            midleft=(row.left + graphics.px(76), row.centery)
        )
        card.fill(theme.SKY if stage in OWN_STAGES else theme.ACCENT, bar)
    return card
